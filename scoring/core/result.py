"""What scoring returns."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Any


class Reason(StrEnum):
    """In the order in which they are checked."""

    BAD_TILES = "bad_tiles"
    BAD_CONTEXT = "bad_context"
    CHOW_NOT_ALLOWED = "chow_not_allowed"
    DISCARD_WIN_NOT_ALLOWED = "discard_win_not_allowed"
    NOT_WINNING = "not_winning"
    BELOW_MINIMUM = "below_minimum"


class Unit(StrEnum):
    FAN = "fan"
    POINTS = "points"
    DOUBLES = "doubles"
    TIMES = "times"


def as_number(amount: Decimal) -> int | float:
    """For JSON. Stakes have few enough digits that a float prints as the exact amount."""
    return int(amount) if amount == amount.to_integral_value() else float(amount)


class _JsonNumber:
    """Pydantic would write a decimal as a string."""

    def __get_pydantic_core_schema__(self, source: type, handler: Any) -> Any:
        return handler(source) | {
            "serialization": {"type": "function-plain", "function": as_number, "when_used": "json"}
        }

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> Any:
        return {"type": "number"}


Amount = Annotated[Decimal, _JsonNumber()]


@dataclass(frozen=True)
class ScoredPattern:
    id: str
    name: str
    name_zh: str
    value: int
    name_zh_hans: str
    unit: Unit


@dataclass(frozen=True)
class Answer:
    """One answer to a question, and the lowest result that is possible with it."""

    value: bool | str
    valid: bool
    total: int


@dataclass(frozen=True)
class Question:
    """A fact that was not given and can change the total. `id` is the input that supplies it."""

    id: str
    text: str
    answers: tuple[Answer, ...]


@dataclass(frozen=True)
class Payment:
    """Each player is a seat wind or, where that is not known, `winner`, `discarder`, `liable` or `other`."""

    payer: str
    payee: str
    amount: Amount
    cause: str = "win"  # or `kong`, or `difference`


@dataclass(frozen=True)
class Wait:
    """A tile that would complete the hand, and the lowest that it would then score."""

    tile: str
    valid: bool
    total: int
    patterns: tuple[ScoredPattern, ...]
    questions: tuple[Question, ...]


@dataclass(frozen=True)
class Score:
    """`total` is the lowest that the open `questions` allow. `hand` is the layout that gave it."""

    valid: bool
    reason: Reason | None = None
    message: str | None = None
    total: int = 0
    patterns: tuple[ScoredPattern, ...] = ()
    questions: tuple[Question, ...] = ()
    hand: str = ""
    unit: Unit = Unit.FAN
    payments: tuple[Payment, ...] = ()
    waits: tuple[Wait, ...] = ()
    points: int | None = None
    doubles: int | None = None
    joker: str | None = None
    jokers: tuple[str, ...] = ()  # the tile that each stood for
    message_zh: str | None = None
    message_zh_hans: str | None = None

"""What scoring returns."""

from dataclasses import dataclass, field, fields
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Any

from sikwu.scoring.core.names import Text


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
    HAN = "han"
    FU = "fu"
    TAI = "tai"


# How a value is written in each unit.
UNIT_WORDS = {
    Unit.FAN: Text("{} fan", "{} 番", "{}番"),
    Unit.POINTS: Text("{} points", "{} 分", "{}点"),
    Unit.DOUBLES: Text("{} doubles", "{} 番", "{}翻"),
    Unit.TIMES: Text("×{}", "×{}", "×{}"),
    Unit.HAN: Text("{} han", "{} 番", "{}翻"),
    Unit.FU: Text("{} fu", "{} 符", "{}符"),
    Unit.TAI: Text("{} tai", "{} 台", "{}台"),
}


def in_english(value: int, unit: Unit) -> str:
    words = UNIT_WORDS[unit].en.format(value)
    return words.removesuffix("s") if value == 1 else words


def without_trailing_zeros(amount: Decimal) -> Decimal:
    return amount.normalize() + 0  # adding 0 turns 1E+2 back into 100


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
    name_ja: str = ""
    tiles: tuple[str, ...] = ()  # those that earned it; none, if it is for how the hand was won


@dataclass(frozen=True)
class Note:
    """A remark on a score, such as the name of the limit that it reached."""

    text: str
    text_zh: str
    text_zh_hans: str
    text_ja: str


@dataclass(frozen=True)
class Answer:
    """One answer to a question, and the lowest result that is possible with it."""

    value: bool | int | str
    valid: bool
    total: int
    text: str = ""
    text_zh: str = ""
    text_zh_hans: str = ""
    text_ja: str = ""


@dataclass(frozen=True)
class Question:
    """A fact that was not given and can change the money. `id` is the input that gives it."""

    id: str
    text: str
    answers: tuple[Answer, ...]
    text_zh: str = ""
    text_zh_hans: str = ""
    text_ja: str = ""
    yes_no: "Question | None" = None  # a simpler one, whose answer settles this one too


@dataclass(frozen=True)
class Payment:
    """Each party is a seat or the `pot`; or, if not known, `winner`, `discarder`, `liable` or `other`."""

    payer: str
    payee: str
    amount: Amount
    cause: str = "win"  # or a system's own, such as `kong` or `difference`


@dataclass(frozen=True)
class Wait:
    """A tile that would complete the hand, and the lowest that it would then score."""

    tile: str
    valid: bool
    total: int
    patterns: tuple[ScoredPattern, ...]
    questions: tuple[Question, ...]
    may_win: bool = True  # with some answers to the questions, if not with all


@dataclass(frozen=True)
class UsefulTile:
    """A tile that would bring the hand nearer to a win."""

    tile: str
    left: int  # the copies that are neither in the hand nor known to lie beside it


@dataclass(frozen=True)
class Discard:
    """A tile that the hand can give up without getting further from ready."""

    tile: str
    left: int  # of all the tiles that would then be useful
    useful: tuple[UsefulTile, ...]
    waits: tuple[Wait, ...] = ()  # if it leaves the hand ready, at a table with a minimum


@dataclass(frozen=True)
class RuleChange:
    """House rules that would let a hand win, on top of the table's, and the least that it would win."""

    house_rules: dict[str, Any] = field(hash=False)
    total: int
    name: str
    name_zh: str
    name_zh_hans: str
    name_ja: str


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
    message_ja: str | None = None
    fu: int | None = None
    breakdown: tuple[ScoredPattern, ...] = ()  # how a second figure, such as `fu`, adds up
    notes: tuple[Note, ...] = ()
    needs: tuple[str, ...] = ()  # the facts that the payments wait for
    distance: int | None = None  # how many tiles a hand in play is from ready
    useful: tuple[UsefulTile, ...] = ()  # for a hand that is about to draw
    discards: tuple[Discard, ...] = ()  # for one that must discard, the best first
    may_win: bool = False  # with some answers to the questions, if not with all
    allowed_by: tuple[RuleChange, ...] = ()  # for a hand that cannot


_SCORE_DEFAULTS = {one.name: one.default for one in fields(Score)}


def score_of(given: dict[str, Any]) -> Score:
    """The same as `Score(**given)`, which takes a tenth of all scoring to set its frozen fields in turn."""
    score = object.__new__(Score)
    object.__setattr__(score, "__dict__", _SCORE_DEFAULTS | given)
    return score

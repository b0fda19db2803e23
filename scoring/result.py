"""What scoring returns."""

from dataclasses import dataclass
from enum import StrEnum


class Reason(StrEnum):
    BAD_TILES = "bad_tiles"
    BAD_CONTEXT = "bad_context"
    NOT_WINNING = "not_winning"
    BELOW_MINIMUM = "below_minimum"


@dataclass(frozen=True)
class ScoredPattern:
    id: str
    name: str
    name_zh: str
    value: int


@dataclass(frozen=True)
class Answer:
    """One answer to a question, and the lowest result that it leaves possible."""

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
class Score:
    """`total` is the lowest that the open `questions` allow. `hand` is the hand that gave it."""

    valid: bool
    reason: Reason | None = None
    message: str | None = None
    total: int = 0
    patterns: tuple[ScoredPattern, ...] = ()
    questions: tuple[Question, ...] = ()
    hand: str = ""

"""What a rule system is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sikwu.scoring.result import Score
from sikwu.scoring.shapes import Splitter
from sikwu.scoring.win import Win


@dataclass(frozen=True)
class Pattern:
    id: str
    name: str
    name_zh: str
    value: int
    times: Callable[[Win], int]  # how often the hand scores it; a plain condition counts as once
    absorbs: tuple[str, ...] = ()


@dataclass(frozen=True)
class RuleSystem:
    id: str
    shapes: tuple[Splitter, ...]
    judge: Callable[[list[Win]], Score]  # given a hand's splits, of which there is at least one


def matches(patterns: Sequence[Pattern], win: Win) -> list[Pattern]:
    """Each pattern once for each time that it scores, less those that another absorbs."""
    met = [pattern for pattern in patterns for _ in range(pattern.times(win))]
    absorbed = {name for pattern in met for name in pattern.absorbs}
    return [pattern for pattern in met if pattern.id not in absorbed]

"""The parts of a rule system, and a system with house rules applied."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from sikwu.scoring.core.context import Context
from sikwu.scoring.core.hand import WINNING_SIZE, Hand
from sikwu.scoring.core.names import Text
from sikwu.scoring.core.result import Reason, ScoredPattern, Unit
from sikwu.scoring.core.shapes import Split, Splitter
from sikwu.scoring.core.tiles import Tile, Tiles

if TYPE_CHECKING:
    from sikwu.scoring.systems.win import Win

LIMIT = -1  # as a pattern's value: whatever the table's limit is

Setting = bool | int | Decimal | str | None


@dataclass(frozen=True, eq=False, slots=True)
class Pattern:
    id: str
    name: str
    name_zh: str
    value: int
    times: Callable[["Win"], int]  # how often the hand scores it; a plain condition counts as once
    absorbs: tuple[str, ...] = ()
    unit: Unit = Unit.FAN
    scored: ScoredPattern = field(init=False)

    def __post_init__(self) -> None:
        name = Text(self.name, self.name_zh)
        object.__setattr__(self, "scored", ScoredPattern(self.id, *name, self.value, name.zh_hans, self.unit))


@dataclass(frozen=True)
class Option:
    """A house rule. One that has a pattern's id switches that pattern on, or gives its value."""

    id: str
    name: str
    name_zh: str
    default: Setting
    choices: tuple[tuple[Setting, Text], ...] = ()
    range: tuple[int | Decimal, int] | None = None


class Verdict(NamedTuple):
    """A system's judgement of one hand in one context."""

    total: int = 0
    patterns: Sequence[Pattern] = ()
    reason: Reason | None = None
    message: Text | None = None
    points: int | None = None
    doubles: int | None = None
    stand_ins: Tiles = ()
    as_self_draw: bool = False  # paid by all three, however it was won


@dataclass(frozen=True, eq=False)
class RuleSystem:
    id: str
    name: Text
    unit: Unit
    tables: Mapping[str, tuple[Pattern, ...]]
    options: tuple[Option, ...]
    facts: frozenset[str]  # beyond those that every system takes
    shapes: Callable[["HouseRules"], tuple[Splitter, ...]]
    judge: Callable[[Hand, Context, "HouseRules"], Verdict]
    # Takes a face and the hand's other faces. Face-down kongs with equal keys score the same.
    kong_key: Callable[[Tile, frozenset[Tile]], str]
    claims_chows: bool = True
    most_hands: int | None = None  # in a game; otherwise a game is four rounds
    effort: int = 1  # the cost of judging one split, as a multiple of the simplest system's

    @cached_property
    def patterns(self) -> tuple[Pattern, ...]:
        return tuple(pattern for table in self.tables.values() for pattern in table)


@dataclass(frozen=True, eq=False)
class HouseRules:
    """A system with a table's options and values applied. `sikwu.scoring.house_rules` makes one."""

    system: RuleSystem
    options: Mapping[str, Any]
    tables: Mapping[str, tuple[Pattern, ...]]  # without the patterns that are off
    limit_hands: tuple[Pattern, ...]  # moved out of their tables, and worth the limit
    amounts: Mapping[int, Decimal]  # the table's own price for a number of fan
    given: Mapping[str, Any]

    @cached_property
    def patterns(self) -> dict[str, Pattern]:
        return {
            pattern.id: pattern for table in (self.limit_hands, *self.tables.values()) for pattern in table
        }

    @cached_property
    def shapes(self) -> tuple[Splitter, ...]:
        return self.system.shapes(self)

    def splits(self, concealed: Tiles, joker: Tile | None = None) -> list[Split]:
        return _splits(self.shapes, concealed, joker)

    def completes(self, hand: Hand, joker: Tile | None = None) -> bool:
        return hand.size == WINNING_SIZE and bool(self.splits(hand.concealed, joker))


@lru_cache(256)  # a hand is judged again for each answer to its questions
def _splits(shapes: tuple[Splitter, ...], concealed: Tiles, joker: Tile | None) -> list[Split]:
    tiles = concealed if joker is None else tuple(tile for tile in concealed if tile is not joker)
    found = []
    for shape in shapes:
        found += shape(tiles, len(concealed) - len(tiles))
    return found


def matches(patterns: Iterable[Pattern], win: "Win") -> list[Pattern]:
    """Each pattern once for each time that it scores, without those that another absorbs."""
    met: list[Pattern] = []
    absorbed: tuple[str, ...] = ()
    for pattern in patterns:
        if times := pattern.times(win):
            met += [pattern] * times
            absorbed += pattern.absorbs
    return [pattern for pattern in met if pattern.id not in absorbed] if absorbed else met


def worth(patterns: Iterable[Pattern]) -> int:
    total = 0
    for pattern in patterns:
        total += pattern.value
    return total


def refusal(reason: Reason, en: str, zh: str) -> Verdict:
    return Verdict(reason=reason, message=Text(en, zh))


STAKE = Option("stake", "Stake", "底注", Decimal(1), range=(Decimal("0.0001"), 10**6))
FALSE_WIN = Option(
    "false_win", "A false win pays each player", "詐糊賠每家", None, range=(Decimal("0.0000"), 10**9)
)
NAMED_STAKES = {"二五雞": 1, "五一": 2, "一二蚊": 4}
FLOWERS = Option(
    "flowers",
    "The table plays with flowers",
    "有花牌",
    None,
    ((None, Text("Ask", "詢問")), (True, Text("Yes", "是")), (False, Text("No", "否"))),
)

"""The splitter: every way in which a hand's tiles make a winning shape."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from sikwu.scoring.hand import WINNING_SIZE, Hand, Meld
from sikwu.scoring.tiles import CHOW_STARTS, MAJORS, TILES, Tile


class Shape(Enum):
    STANDARD = auto()
    THIRTEEN_ORPHANS = auto()
    SEVEN_PAIRS = auto()


@dataclass(frozen=True)
class Split:
    """Only the standard shape has sets and a pair. Its sets include the declared melds."""

    shape: Shape
    sets: tuple[Meld, ...] = ()
    pair: Tile | None = None


Splitter = Callable[[Hand], Iterator[Split]]


def standard(hand: Hand) -> Iterator[Split]:
    tiles = hand.concealed
    for pair in dict.fromkeys(tiles):
        place = tiles.index(pair)
        if tiles[place + 1 : place + 2] == (pair,):
            for sets in _into_sets(tiles[:place] + tiles[place + 2 :]):
                yield Split(Shape.STANDARD, sets + hand.melds, pair)


def thirteen_orphans(hand: Hand) -> Iterator[Split]:
    if set(hand.concealed) == MAJORS:
        yield Split(Shape.THIRTEEN_ORPHANS)


def seven_pairs(hand: Hand) -> Iterator[Split]:
    if len(hand.concealed) == WINNING_SIZE and hand.concealed[::2] == hand.concealed[1::2]:
        yield Split(Shape.SEVEN_PAIRS)


def is_complete(hand: Hand) -> bool:
    """Whether the tiles make any shape that some table accepts."""
    splitters = (standard, thirteen_orphans, seven_pairs)
    return hand.size == WINNING_SIZE and any(any(split(hand)) for split in splitters)


@lru_cache(4096)
def _into_sets(tiles: tuple[Tile, ...]) -> tuple[tuple[Meld, ...], ...]:
    """The lowest of the sorted tiles must open a pung or a chow."""
    if not tiles:
        return ((),)
    lowest = tiles[0]
    openings = [(lowest,) * 3, TILES[lowest : lowest + 3]] if lowest in CHOW_STARTS else [(lowest,) * 3]
    ways = set()
    for opening in openings:
        if all(tiles.count(tile) >= opening.count(tile) for tile in opening):
            rest = list(tiles)
            for tile in opening:
                rest.remove(tile)
            ways |= {tuple(sorted((Meld(opening, exposed=False), *sets))) for sets in _into_sets(tuple(rest))}
    return tuple(sorted(ways))

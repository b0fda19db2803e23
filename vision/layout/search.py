"""The likeliest few hands, each weighed by the eye and by the rules."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from operator import itemgetter
from typing import TypeVar

import numpy as np

from sikwu.scoring.core.hand import COPIES, WAITING_SIZE, WINNING_SIZE, Hand, Meld
from sikwu.scoring.core.tiles import TILES, Tile
from sikwu.vision.arrays import Floats
from sikwu.vision.layout.groups import CLOSE, REMOTE, Group, Taken
from sikwu.vision.layout.parts import Part
from sikwu.vision.layout.play import Play

T = TypeVar("T")

_MOST_WEIGHED = 40  # bounds the time, and lets one unreadable tile be tried as every face


class Shape(IntEnum):
    WINS = 0
    LOSES = 1  # of a winning hand's size
    READY = 2  # one tile from a win
    WAITS = 3  # a tile short, and not ready
    OVERFULL = 4  # a win, but for a set too many
    WRONG_SIZE = 5


class Trait(IntEnum):
    """What else makes a hand more or less likely. These follow on from `Shape` in the fitted weights."""

    IMPOSSIBLE = 6  # each fifth copy, and each meld that is none
    BROKEN = 7
    REREAD_TO_WIN = 8


class FaceOdds:
    """The reader's calibrated probabilities for each box, given that it is a playing tile or a bonus tile."""

    def __init__(self, faces: Floats, sharpness: float) -> None:
        odds = (faces / (1 + 1e-6 - faces)) ** sharpness + 1e-12
        playing, bonus = odds[:, : Tile.PLUM], odds[:, Tile.PLUM :]
        self.shares = np.hstack([sort / sort.sum(1, keepdims=True) for sort in (playing, bonus)])
        self._ranked: dict[tuple[int, bool], list[tuple[float, Tile]]] = {}
        for box, face in np.argwhere((self.shares > REMOTE) & faces.any(1, keepdims=True)).tolist():
            option = self.shares.item(box, face), TILES[face]
            self._ranked.setdefault((box, face >= Tile.PLUM), []).append(option)

    def ranked(self, box: int, bonus: bool) -> list[tuple[float, Tile]]:
        """Empty for a box that lies face down."""
        return sorted(self._ranked.get((box, bonus), ()), reverse=True)


@dataclass(frozen=True, eq=False)
class Candidate:
    taken: tuple[Taken, ...]  # from each group
    faces: dict[int, Tile]  # of each box that is taken and lies face up
    reread: dict[int, float]  # the odds of each face that is not its box's likeliest
    seen: float  # its probability by the eye alone
    play: Play

    @cached_property
    def boxes(self) -> set[int]:
        return {box for one in self.taken for box in one.playing + one.bonus}

    @cached_property
    def hand(self) -> Hand:
        held = (self.faces[box] for one in self.taken if one.part is Part.HELD for box in one.playing)
        melds = [self.meld(one) for one in self.taken if one.part is not Part.HELD]
        bonus = (self.faces[box] for one in self.taken for box in one.bonus)
        return Hand(held, [*filter(None, melds)], bonus, melds.count(None))

    @cached_property
    def shape(self) -> Shape:
        if self.hand.size == WINNING_SIZE:
            return Shape.WINS if self.play.is_complete(self.hand) else Shape.LOSES
        if self.hand.size == WAITING_SIZE:
            return Shape.READY if self.play.is_ready(self.hand) else Shape.WAITS
        overfull = self.hand.size == WINNING_SIZE + 3 and self.play.house.splits(self.hand.concealed)
        return Shape.OVERFULL if overfull else Shape.WRONG_SIZE

    @property
    def traits(self) -> dict[int, int]:
        malformed = sum(not meld.is_well_formed for meld in self.hand.melds)
        return {
            self.shape: 1,
            Trait.IMPOSSIBLE: len(self.hand.surplus) + malformed,
            Trait.BROKEN: any(one.broken for one in self.taken),
            Trait.REREAD_TO_WIN: self.shape is Shape.WINS
            and any(self.faces[box] < Tile.PLUM for box in self.reread),
        }

    @property
    def is_close(self) -> bool:
        return all(odds > CLOSE for odds in self.reread.values())

    def meld(self, one: Taken) -> Meld | None:
        """None if every tile is face down. A kong's tiles that do not show are like those that do."""
        shown = sorted(self.faces[box] for box in one.playing if box in self.faces)
        hidden = COPIES - len(shown) if one.part >= Part.KONG else 0
        return Meld((*shown[:1] * hidden, *shown), one.part is not Part.CONCEALED_KONG) if shown else None


def candidates(groups: list[Group], odds: FaceOdds, play: Play) -> list[Candidate]:
    """Likeliest first, by the eye alone."""
    layouts = _likeliest(group.ways for group in groups)
    found = [
        one
        for seen, taken in layouts
        for one in _readings(taken, seen, min(REMOTE * layouts[0][0] / seen, 1), odds, play)
    ]
    return sorted(found, key=lambda one: one.seen, reverse=True)[:_MOST_WEIGHED]


def weighed(found: Sequence[Candidate], weights: Sequence[float]) -> list[float]:
    """Each one's probability, once the rules have had their say."""
    odds = [one.seen * math.exp(sum(weights[k] * count for k, count in one.traits.items())) for one in found]
    return [each / sum(odds) for each in odds]


def _readings(
    taken: tuple[Taken, ...], seen: float, least: float, odds: FaceOdds, play: Play
) -> Iterator[Candidate]:
    sorts = [(box, box in one.bonus) for one in taken for box in one.playing + one.bonus]
    ranked = {box: faces for box, bonus in sorts if (faces := odds.ranked(box, bonus))}
    read = {box: faces[0][1] for box, faces in ranked.items()}
    doubtful = {box: faces for box, faces in ranked.items() if len(faces) > 1}
    for share, chosen in _likeliest(doubtful.values(), least):
        changed = {box: face for box, face in zip(doubtful, chosen, strict=True) if face is not read[box]}
        reread = {box: odds.shares.item(box, face) / ranked[box][0][0] for box, face in changed.items()}
        yield Candidate(taken, read | changed, reread, seen * share, play)


def _likeliest(
    choices: Iterable[Sequence[tuple[float, T]]], least: float = REMOTE
) -> list[tuple[float, tuple[T, ...]]]:
    """The likeliest ways to make every choice, down to `least` times the best. Options are sorted."""
    made: list[tuple[float, tuple[T, ...]]] = [(1, ())]
    for options in choices:
        floor = least * made[0][0] * options[0][0]
        made = [
            (so_far * share, (*chosen, option))
            for so_far, chosen in made
            for share, option in options
            if so_far * share >= floor
        ]
        made = sorted(made, key=itemgetter(0), reverse=True)[:_MOST_WEIGHED]
    return made

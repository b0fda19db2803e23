"""One split of a hand in one context, in the terms that the rule books use."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from copy import copy
from enum import Enum, auto
from functools import cached_property
from typing import Any

from sikwu.scoring.core.context import Context, Wind
from sikwu.scoring.core.hand import PAIRS, Hand
from sikwu.scoring.core.shapes import GATE_RANKS, Split
from sikwu.scoring.core.tiles import DRAGONS, FLOWERS, HONOURS, MAJORS, SEASONS, WINDS, Tile, Tiles


class Place(Enum):
    PAIR = auto()
    CHOW = auto()
    PUNG = auto()


class Win:
    """Read a fact of `context` only where it can matter: every missing fact that is read is tried in full."""

    completed: Place | None = None  # what the winning tile completed; `placings` sets it

    def __init__(self, hand: Hand, split: Split, context: Context, options: Mapping[str, Any]) -> None:
        self.hand, self.split, self.context, self.options = hand, split, context, options
        pungs, chows, self.pairs, stand_ins, self.shape = split
        self.bonus = hand.bonus
        self.kongs, self.concealed = 0, True
        for tiles, exposed in hand.melds:
            if tiles[0] is tiles[1]:
                pungs += tiles[:1]
                self.kongs += len(tiles) == 4
            else:
                chows += tiles[:1]
            self.concealed &= not exposed
        self.pungs, self.chows = pungs, chows  # by their lowest tiles; the pungs include the kongs
        tiles = hand.playing_tiles
        if stand_ins:
            tiles = tuple(sorted([*stand_ins, *(tile for tile in tiles if tile is not context.joker)]))
        self.tiles = tiles
        self.faces = frozenset(tiles)
        self.has_honours = not self.faces.isdisjoint(HONOURS)
        suited = bisect_left(tiles, Tile.EAST)
        self.one_suit = suited > 0 and tiles[suited - 1].suit is tiles[0].suit
        self.dragon_pungs = len(DRAGONS.intersection(pungs)) if self.has_honours else 0
        self.wind_pungs = len(WINDS.intersection(pungs)) if self.has_honours else 0

    @property
    def half_flush(self) -> bool:
        return self.one_suit and self.has_honours

    @property
    def full_flush(self) -> bool:
        return self.one_suit and not self.has_honours

    @property
    def fully_concealed(self) -> bool:
        return self.concealed and self.context.self_draw is True

    def has_pung_of(self, wind: Wind | None) -> bool:
        return wind is not None and wind.tile in self.pungs

    def has_pair_of(self, wind: Wind | None) -> bool:
        return wind is not None and wind.tile in self.pairs

    def has_pair_in(self, faces: frozenset[Tile]) -> bool:
        return not faces.isdisjoint(self.pairs)

    @property
    def bonus_series(self) -> list[frozenset[Tile]]:
        return [one for one in (FLOWERS, SEASONS) if one.issubset(self.bonus)]

    @property
    def own_bonus_tiles(self) -> list[Tile]:
        seat = self.context.seat if self.bonus else None
        return [tile for tile in seat.bonus_tiles if tile in self.bonus] if seat else []

    @property
    def own_bonus_tiles_outside_series(self) -> int:
        return len(set(self.own_bonus_tiles).difference(*self.bonus_series))

    @property
    def fours_alike(self) -> int:
        """Counted only among seven pairs."""
        return sum(self.pairs.count(face) // 2 for face in self.faces) if len(self.pairs) == PAIRS else 0

    @property
    def winning_faces(self) -> Tiles:
        """The winning tile or, if it is a joker, every face that a joker stands for."""
        tile = self.context.winning_tile
        return () if tile is None else self.split.stand_ins if tile is self.context.joker else (tile,)

    @property
    def won_on_chow(self) -> bool:
        return any(0 <= face - start < 3 for face in self.winning_faces for start in self.split.chows)

    def placings(self) -> Iterator["Win"]:
        """This win, once for each kind of place that the winning tile could fill."""
        tile = self.context.winning_tile
        fits = {
            Place.PAIR: tile in self.pairs,
            Place.CHOW: self.won_on_chow,
            Place.PUNG: tile in self.split.pungs,
        }
        places: list[Place | None] = [place for place in fits if fits[place]]
        for place in places or [None]:
            placed = copy(self)
            placed.completed = place
            yield placed

    @cached_property
    def set_kinds(self) -> list[tuple[bool, bool, int]]:
        """For each pung or kong: exposed, major, and its size. One that a discard completed is exposed."""
        claimed = self.completed is Place.PUNG and not self.context.self_draw
        held = [
            (claimed and tile is self.context.winning_tile, tile in MAJORS, 3) for tile in self.split.pungs
        ]
        declared = (meld for meld in self.hand.melds if not meld.is_chow)
        return held + [(meld.exposed, meld.tiles[0] in MAJORS, len(meld.tiles)) for meld in declared]

    def is_nine_gates(self, any_wait: bool = False) -> bool:
        if self.hand.melds or self.has_honours or len(self.faces) < 9:
            return False
        for face in self.faces if any_wait else self.winning_faces:
            held = list(self.tiles)
            held.remove(face)
            if tuple(tile.rank for tile in held) == GATE_RANKS and self.one_suit:
                return True
        return False

"""One thing that may be a tile, as the two networks saw it."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from sikwu.scoring.core.tiles import TILES, Tile

Box = tuple[float, float, float, float]

MOST_MISREAD_COST = 3.0  # the rules may overrule the reader only between readings this close


@dataclass(frozen=True, eq=False)
class Detection:
    box: Box  # x0, y0, x1, y1
    presence: float  # the probability that it is a tile at all
    faces: tuple[float, ...] = ()  # if it is, the probability of each Tile; empty when it lies face down
    lift: complex = 0  # for a tile on top of another, from where it counts as lying to where it shows

    @cached_property
    def ranked(self) -> list[Tile]:
        """The faces, likeliest first."""
        return sorted(TILES[: len(self.faces)], key=self.faces.__getitem__, reverse=True)

    @cached_property
    def tile(self) -> Tile | None:
        return self.ranked[0] if self.faces else None

    @cached_property
    def close_faces(self) -> set[Tile]:
        return set(takewhile(lambda face: self.misread_cost(face) < MOST_MISREAD_COST, self.ranked))

    @cached_property
    def bonus_share(self) -> float:
        """The probability that it is one bonus tile or another."""
        return sum(self.faces[Tile.PLUM :])

    @property
    def is_bonus(self) -> bool:
        return self.bonus_share > 0.5

    @cached_property
    def belief(self) -> float:
        """That it is a tile, well boxed and well read. Which bonus tile it is says nothing of that."""
        return self.presence * max((self.bonus_share, *self.faces))

    @cached_property
    def centre(self) -> complex:
        """Points of the image are complex numbers, so that dividing by a direction turns them."""
        return complex(self.box[0] + self.box[2], self.box[1] + self.box[3]) / 2 - self.lift

    @property
    def extent(self) -> complex:
        return complex(self.box[2] - self.box[0], self.box[3] - self.box[1])

    @cached_property
    def side(self) -> float:
        return math.sqrt((self.box[2] - self.box[0]) * (self.box[3] - self.box[1]))

    def breadth(self, direction: complex) -> float:
        """Its extent along a unit direction, taking it for the ellipse inside its box."""
        width, height = self.box[2] - self.box[0], self.box[3] - self.box[1]
        return 1 / math.hypot(direction.real / width, direction.imag / height)

    def misread_cost(self, tile: Tile) -> float:
        """How much less likely this face is than the likeliest, as a natural logarithm."""
        return math.log(self.faces[self.ranked[0]] / max(self.faces[tile], 1e-9))

"""One thing that may be a tile, as the two networks saw it."""

import math
from dataclasses import dataclass
from functools import cached_property

from sikwu.scoring.tiles import BONUS_TILES, TILES, Tile

Box = tuple[float, float, float, float]


@dataclass(frozen=True, eq=False)
class Detection:
    box: Box  # x0, y0, x1, y1
    presence: float  # the probability that it is a tile at all
    faces: tuple[float, ...] = ()  # if it is, the probability of each Tile; empty when it lies face down

    @cached_property
    def ranked(self) -> list[Tile]:
        """The faces, likeliest first."""
        return sorted(TILES[: len(self.faces)], key=self.faces.__getitem__, reverse=True)

    @cached_property
    def tile(self) -> Tile | None:
        return self.ranked[0] if self.faces else None

    @property
    def is_bonus(self) -> bool:
        return self.tile in BONUS_TILES

    @cached_property
    def centre(self) -> complex:
        """Points of the image are complex numbers, so that dividing by a direction turns them."""
        return complex(self.box[0] + self.box[2], self.box[1] + self.box[3]) / 2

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

"""The facts of a win that the tiles do not show."""

from dataclasses import dataclass
from enum import StrEnum

from sikwu.scoring.errors import InputError
from sikwu.scoring.notation import tidy
from sikwu.scoring.tiles import TILES, Tile


class Wind(StrEnum):
    EAST = "east"
    SOUTH = "south"
    WEST = "west"
    NORTH = "north"

    @property
    def tile(self) -> Tile:
        return Tile[self.name]

    @property
    def bonus_tiles(self) -> tuple[Tile, Tile]:
        """The flower and the season that this seat owns."""
        place = self.tile - Tile.EAST
        return TILES[Tile.PLUM + place], TILES[Tile.SPRING + place]


_WIND_SPELLINGS = {
    spelling: wind
    for wind, chinese in zip(Wind, ("東东", "南", "西", "北"), strict=True)
    for spelling in (wind.value, wind[0], str(wind.tile), *chinese)
}


def parse_wind(text: str) -> Wind:
    if (wind := _WIND_SPELLINGS.get(tidy(text))) is None:
        raise InputError("bad_wind", f"{text!r} is not a wind. Use east, south, west or north.")
    return wind


@dataclass(frozen=True)
class Context:
    """`None` is a fact that was not given. The rare events are taken not to have happened unless given."""

    seat: Wind | None = None
    round: Wind | None = None
    self_draw: bool | None = None
    winning_tile: Tile | None = None
    flowers: bool | None = None  # whether the table plays with bonus tiles
    last_tile: bool = False
    robbing_kong: bool = False
    kong_replacement: bool = False
    heavenly: bool = False
    earthly: bool = False

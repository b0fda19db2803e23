"""The facts of a win that the tiles do not show."""

from enum import StrEnum
from functools import lru_cache
from typing import Final, Literal, NamedTuple

from sikwu.scoring.core.errors import InputError
from sikwu.scoring.core.notation import tidy
from sikwu.scoring.core.spelling import respelled
from sikwu.scoring.core.tiles import TILES, Tile, Tiles


class Wind(StrEnum):
    """In turn order."""

    EAST = "east"
    SOUTH = "south"
    WEST = "west"
    NORTH = "north"

    def __init__(self, value: str) -> None:
        self.tile = Tile[value.upper()]
        place = self.tile - Tile.EAST
        self.bonus_tiles = TILES[Tile.PLUM + place], TILES[Tile.SPRING + place]  # the two that this seat owns


SEATS = tuple(Wind)
_WIND_SPELLINGS = {spelling: wind for wind in SEATS for spelling in (wind.value, wind[0], str(wind.tile))}


@lru_cache(256)
def parse_wind(text: str) -> Wind:
    if (wind := _WIND_SPELLINGS.get(respelled(tidy(text)).strip())) is None:
        raise InputError("bad_wind", f"{text!r} is not a wind. Use east, south, west or north.")
    return wind


SOMEONE: Final = "liable"  # a liable player whose seat is not given


def parse_liable(text: str) -> Wind | Literal["liable"]:
    return SOMEONE if tidy(text) == "someone" else parse_wind(text)


class KongKind(StrEnum):
    CLAIMED = "claimed"
    ADDED = "added"
    CONCEALED = "concealed"


class Kong(NamedTuple):
    player: Wind
    kind: KongKind
    discarder: Wind | None = None


class Context(NamedTuple):
    """`None` is a fact that was not given. The rare events are taken not to have happened unless given."""

    seat: Wind | None = None
    round: Wind | None = None
    self_draw: bool | None = None
    winning_tile: Tile | None = None
    flowers: bool | None = None  # whether the table plays with bonus tiles
    winner: bool = True
    last_tile: bool = False
    robbing_kong: bool = False
    kong_replacement: bool = False
    double_kong: bool = False
    heavenly: bool = False
    earthly: bool = False
    human: bool = False
    original_call: bool = False
    manual_limit: bool = False
    joker: Tile | None = None
    joker_discarded: bool = False
    discarder: Wind | None = None
    liable: Wind | Literal["liable"] | None = None
    horses: Tiles = ()
    kongs: tuple[Kong, ...] = ()
    loser_scores: tuple[tuple[Wind, int], ...] = ()

    def known_winning_tile(self) -> Tile | None:
        """The winning tile, if given. Reading a missing `winning_tile` would have every tile tried."""
        return self.winning_tile

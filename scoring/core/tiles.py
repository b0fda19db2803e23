"""The 42 tile faces."""

from bisect import bisect_left
from enum import IntEnum, StrEnum


class Suit(StrEnum):
    CHARACTERS = "m"
    DOTS = "p"
    BAMBOO = "s"
    HONOURS = "z"
    BONUS = "f"


_SUIT_SIZES = {Suit.CHARACTERS: 9, Suit.DOTS: 9, Suit.BAMBOO: 9, Suit.HONOURS: 7, Suit.BONUS: 8}
_FACES = [(suit, rank) for suit, size in _SUIT_SIZES.items() for rank in range(1, size + 1)]


class Tile(IntEnum):
    """A face. Its value is its place in sorted hands and its class in the reader's output."""

    M1, M2, M3, M4, M5, M6, M7, M8, M9 = range(9)
    P1, P2, P3, P4, P5, P6, P7, P8, P9 = range(9, 18)
    S1, S2, S3, S4, S5, S6, S7, S8, S9 = range(18, 27)
    EAST, SOUTH, WEST, NORTH, WHITE, GREEN, RED = range(27, 34)
    PLUM, ORCHID, CHRYSANTHEMUM, BAMBOO, SPRING, SUMMER, AUTUMN, WINTER = range(34, 42)

    def __init__(self, value: int) -> None:
        self.suit, self.rank = _FACES[value]

    def __str__(self) -> str:
        return f"{self.rank}{self.suit}"

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


Tiles = tuple[Tile, ...]

TILES = tuple(Tile)
TILE_BY_CODE = {str(tile): tile for tile in TILES}
PLAYING_TILES = TILES[: Tile.PLUM]
WINDS = frozenset(TILES[Tile.EAST : Tile.WHITE])
DRAGONS = frozenset(TILES[Tile.WHITE : Tile.PLUM])
HONOURS = WINDS | DRAGONS
TERMINALS = frozenset(tile for tile in TILES[: Tile.EAST] if tile.rank in (1, 9))
MAJORS = TERMINALS | HONOURS
FLOWERS = frozenset(TILES[Tile.PLUM : Tile.SPRING])
SEASONS = frozenset(TILES[Tile.SPRING :])
BONUS_TILES = FLOWERS | SEASONS
CHOW_STARTS = frozenset(tile for tile in TILES[: Tile.EAST] if tile.rank <= 7)
CHOWS = frozenset(TILES[tile : tile + 3] for tile in CHOW_STARTS)
_DOTS, _BAMBOO, _HONOURS = Tile.P1, Tile.S1, Tile.EAST  # where each starts


def by_suit(tiles: Tiles) -> tuple[Tiles, Tiles, Tiles, Tiles]:
    """Cuts sorted tiles into characters, dots, bamboo and the rest."""
    dots, bamboo, rest = bisect_left(tiles, _DOTS), bisect_left(tiles, _BAMBOO), bisect_left(tiles, _HONOURS)
    return tiles[:dots], tiles[dots:bamboo], tiles[bamboo:rest], tiles[rest:]

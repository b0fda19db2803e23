"""A hand as it lies on the table."""

from collections import Counter
from dataclasses import dataclass, replace

from sikwu.scoring.tiles import BONUS_TILES, CHOW_STARTS, Tile

WINNING_SIZE = 14
COPIES = 4


@dataclass(frozen=True, order=True)
class Meld:
    """A declared set: exposed, or a concealed kong. Its tiles are sorted, and may be malformed."""

    tiles: tuple[Tile, ...]
    exposed: bool = True

    @property
    def is_kong(self) -> bool:
        return len(self.tiles) == 4

    @property
    def is_chow(self) -> bool:
        first = self.tiles[0]
        return first in CHOW_STARTS and self.tiles == (first, first + 1, first + 2)

    @property
    def is_well_formed(self) -> bool:
        alike = len(set(self.tiles)) == 1 and self.tiles[0] not in BONUS_TILES
        return (alike and self.is_kong) or (self.exposed and len(self.tiles) == 3 and (alike or self.is_chow))


@dataclass(frozen=True)
class Hand:
    """Any tiles at all: whether they make a legal hand is for the rules to say."""

    concealed: tuple[Tile, ...] = ()
    melds: tuple[Meld, ...] = ()
    bonus: tuple[Tile, ...] = ()
    hidden_kongs: int = 0  # concealed kongs with all four tiles face down

    def __post_init__(self) -> None:
        # Sorted, so that hands with the same tiles are equal.
        for part in ("concealed", "melds", "bonus"):
            object.__setattr__(self, part, tuple(sorted(getattr(self, part))))

    @property
    def size(self) -> int:
        """The count that must be 14 to win, in which a kong counts as three."""
        return len(self.concealed) + 3 * (len(self.melds) + self.hidden_kongs)

    @property
    def playing_tiles(self) -> tuple[Tile, ...]:
        return self.concealed + tuple(tile for meld in self.melds for tile in meld.tiles)

    @property
    def surplus(self) -> list[Tile]:
        """The faces that occur more often than a set of tiles has them."""
        counts = Counter(self.playing_tiles + self.bonus)
        return [tile for tile, count in counts.items() if count > (1 if tile in BONUS_TILES else COPIES)]

    def with_kongs_shown(self, faces: tuple[Tile, ...]) -> "Hand":
        kongs = tuple(Meld((face,) * 4, exposed=False) for face in faces)
        return replace(self, melds=self.melds + kongs, hidden_kongs=self.hidden_kongs - len(faces))

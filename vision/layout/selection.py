"""A choice of parts as the player's hand, with a face for each tile that the rules allow."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, product

from sikwu.scoring.core.hand import WINNING_SIZE, Hand, Meld
from sikwu.scoring.core.tiles import BONUS_TILES, PLAYING_TILES, Tile
from sikwu.vision.detection import MOST_MISREAD_COST, Detection
from sikwu.vision.layout.parts import STACKED, Part, Tiles, stacking
from sikwu.vision.layout.play import Play

# Together with MOST_MISREAD_COST, this bounds how far the hope of a win can sway a reading.
_NOT_WINNING = 2.5
_IDLE_TILE = 0.8
_WRONG_SIZE = 7.0
_IMPOSSIBLE = 4.0  # for a fifth copy or a malformed meld
_MOST_RECONSIDERED = 4


@dataclass(frozen=True, eq=False)
class Selection:
    parts: tuple[Part, ...]
    faces: Mapping[Detection, Tile]
    play: Play
    cost: float = 0

    @cached_property
    def tiles(self) -> frozenset[Detection]:
        return frozenset(tile for part in self.parts for tile in part.tiles)

    @cached_property
    def hand(self) -> Hand:
        """With every set declared, and exposed unless it has a tile face down."""
        sets = [tiles for part in self.parts for tiles in part.sets]
        melds = [meld for tiles in sets if (meld := self.meld(tiles))]
        loose = tuple(self.faces[tile] for part in self.parts for tile in part.loose)
        bonus = tuple(self.faces[tile] for part in self.parts for tile in part.bonus)
        return Hand(loose, tuple(melds), bonus, len(sets) - len(melds))

    @cached_property
    def is_complete(self) -> bool:
        return self.play.is_complete(self.hand)

    @cached_property
    def is_ready(self) -> bool:
        """One tile from a win."""
        hand = self.hand
        drawn = (replace(hand, concealed=(*hand.concealed, tile)) for tile in PLAYING_TILES)
        return hand.size == WINNING_SIZE - 1 and any(map(self.play.is_complete, drawn))

    def meld(self, tiles: Tiles) -> Meld | None:
        shown = sorted(self.faces[tile] for tile in tiles if tile.faces)
        if len(shown) == len(tiles):
            if len(set(shown)) == 1 and stacking(tiles) > STACKED:
                shown.append(shown[0])
            return Meld(tuple(shown))
        return Meld((shown[0],) * 4, exposed=False) if shown else None


def size_cost(size: int) -> float:
    """The least that a hand of this size can cost."""
    if size == WINNING_SIZE:
        return 0
    return _NOT_WINNING if size == WINNING_SIZE - 1 else _WRONG_SIZE


def select(parts: tuple[Part, ...], cost: float, play: Play) -> Selection:
    """Gives the tiles the faces that best suit both the reader and the rules."""
    best = min(_readings(parts, cost, play), key=lambda selection: selection.cost)
    return replace(best, cost=best.cost + _IDLE_TILE) if _has_idle_tile(best) else best


def _has_idle_tile(selection: Selection) -> bool:
    """A tile off the row that a ready hand is not waiting for, and so more likely a discard."""
    parts = selection.parts
    if selection.hand.size != WINNING_SIZE or selection.is_complete:
        return False
    row = max(parts, key=lambda part: len(part.loose)).run
    rest = tuple(part for part in parts if part.size != 1 or row.is_in_line(part.run))
    return replace(selection, parts=rest).is_ready


def _readings(parts: tuple[Part, ...], cost: float, play: Play) -> Iterator[Selection]:
    close = {
        tile: _close_faces(tile, tile in part.bonus) for part in parts for tile in part.tiles if tile.faces
    }
    read = {tile: next(iter(faces)) for tile, faces in close.items()}
    doubtful = sorted(
        (tile for tile in close if len(close[tile]) > 1), key=lambda tile: [*close[tile].values()][1]
    )
    doubtful = doubtful[:_MOST_RECONSIDERED]
    for faces in product(*(close[tile] for tile in doubtful)):
        misreading = sum(close[tile][face] for tile, face in zip(doubtful, faces, strict=True))
        if misreading < 2 * MOST_MISREAD_COST:
            chosen = read | dict(zip(doubtful, faces, strict=True))
            yield Selection(
                parts, chosen, play, cost + misreading + _rule_cost(Selection(parts, chosen, play))
            )


def _close_faces(tile: Detection, bonus: bool) -> dict[Tile, float]:
    """The likeliest few faces of the sort that its part takes it for, and what each costs over the first."""
    faces = list(islice((face for face in tile.ranked if (face in BONUS_TILES) == bonus), 3))
    costs = {face: tile.misread_cost(face) - tile.misread_cost(faces[0]) for face in faces}
    return {face: cost for face, cost in costs.items() if cost < MOST_MISREAD_COST}


def _rule_cost(selection: Selection) -> float:
    hand = selection.hand
    faults = len(hand.surplus) + sum(not meld.is_well_formed for meld in hand.melds)
    unfinished = hand.size == WINNING_SIZE and not selection.is_complete
    return size_cost(hand.size) + _NOT_WINNING * unfinished + _IMPOSSIBLE * min(faults, 2)

"""Doubts about which tiles belong to the hand."""

from collections.abc import Iterable, Iterator

from sikwu.scoring.core.hand import WINNING_SIZE
from sikwu.scoring.core.notation import format_hand
from sikwu.scoring.core.tiles import Tile
from sikwu.vision.detection import Detection
from sikwu.vision.layout.doubts import SURE_IN_ROW, SURE_TILE
from sikwu.vision.layout.parts import Part
from sikwu.vision.layout.runs import Run
from sikwu.vision.layout.selection import Selection
from sikwu.vision.reading import Doubt, DoubtKind

_MAYBE_BONUS, _LIKELY_BONUS, _UNREAD = 0.15, 0.3, 0.4
_BESIDE, _WELL_AWAY, _NEAR = 1.7, 2.5, 6  # between centres, in tile widths
_LOOKALIKE = Tile.WHITE  # any pale patch may pass for one


def membership_doubts(selections: list[Selection], places: dict[Detection, int]) -> Iterator[Doubt]:
    best, *rivals = selections
    rivals = [rival for rival in rivals if _is_worth_asking(rival, best, places)][:3]
    disputed = {tile for rival in rivals for tile in rival.tiles ^ best.tiles}
    disputed.update(_borderline(best, places))
    if rivals or disputed:
        named = " ".join(sorted(str(tile.tile) for tile in disputed if tile.faces)) or "a kong"
        message = f"It is unclear whether the hand includes {named}. Move other tiles away from it."
        hands = tuple(dict.fromkeys(format_hand(rival.hand) for rival in rivals))
        yield Doubt(DoubtKind.MEMBERSHIP, message, tuple(sorted(places[tile] for tile in disputed)), hands)


def _is_worth_asking(rival: Selection, best: Selection, everything: Iterable[Detection]) -> bool:
    if _holding(rival) == _holding(best):
        return False
    return not (_forgoes_a_win(rival, best, everything) or _adds_a_patch(rival, best))


def _forgoes_a_win(rival: Selection, best: Selection, everything: Iterable[Detection]) -> bool:
    """Whether it only leaves out the winning tile, where no other tile on the table shows its face."""
    shown = {tile for tile in everything if tile.faces and tile.presence > SURE_IN_ROW}
    if not best.is_complete or shown - best.tiles or rival.tiles - best.tiles:
        return False
    left_out = [best.faces.get(tile) for tile in best.tiles - rival.tiles]
    return rival.is_ready and len(left_out) == 1 and left_out != [_LOOKALIKE]


def _adds_a_patch(rival: Selection, best: Selection) -> bool:
    """Whether it only adds a White Dragon, from well away, to 13 tiles that no tile would complete."""
    added = rival.tiles - best.tiles
    if best.hand.size != WINNING_SIZE - 1 or best.tiles - rival.tiles or best.is_ready:
        return False
    distances = (part.run.distance(tile, own) for tile in added for part in best.parts for own in part.tiles)
    return [tile.tile for tile in added] == [_LOOKALIKE] and min(distances) > _WELL_AWAY


def _borderline(best: Selection, everything: Iterable[Detection]) -> Iterator[Detection]:
    """Tiles that no layout can settle, however clearly the search chose."""
    others = [
        tile
        for tile in everything
        if tile not in best.tiles
        and tile.faces
        and tile.presence > (_LIKELY_BONUS if tile.is_bonus else SURE_TILE)
    ]
    row = max((part.run for part in best.parts), key=lambda run: len(run.tiles))
    if len(others) == 1 and best.is_ready:  # however far away, it may be the winning tile
        yield from others
    for part in best.parts:
        second_row = len(part.loose) > 1 and part.run is not row and not row.is_in_line(part.run)
        if second_row and not best.is_complete:
            yield from part.loose  # a second row for which only the count vouches
        if not any(tile.faces for tile in part.tiles):  # a kong, or the end of a wall
            yield from part.tiles
        if others and len(part.loose) == len(part.tiles) == 1 and _lies_where_discards_fall(part.run, row):
            yield from part.tiles
        # The search has weighed the run's own ends.
        yield from (tile for tile in others if tile not in part.run.tiles and _may_join(tile, part, row))


def _lies_where_discards_fall(lone: Run, row: Run) -> bool:
    """Well beyond the row, or beyond its middle."""
    far = not row.is_in_line(lone) and row.gap_to(lone) > _WELL_AWAY
    return far or row.nearest(lone)[0] in row.tiles[1:-1]


def _may_join(tile: Detection, part: Part, row: Run) -> bool:
    """A tile that touches the hand may be meant as part of it, and a flower is never a discard."""
    # A face that cannot be read may be a flower, as may a bird in line with the row.
    bird = tile.tile is Tile.S1 and part.run is row and row.is_in_line(Run((tile,), row.width_share))
    maybe_bonus = bird or tile.bonus_share > _MAYBE_BONUS
    reach = _NEAR if maybe_bonus else _BESIDE * (1 + (tile.belief < _UNREAD))
    return any(
        part.run.distance(tile, own) < reach and 0.8 < tile.side / own.side < 1.45 for own in part.tiles
    )


def _holding(selection: Selection) -> tuple[object, ...]:
    """Its tiles, however they are grouped."""
    hand = selection.hand
    return hand.playing_tiles, hand.bonus, hand.size

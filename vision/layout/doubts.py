"""Doubts about the count of a hand's tiles, their faces and the edge of the photo."""

from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import combinations

from sikwu.scoring.core.hand import WINNING_SIZE
from sikwu.scoring.core.notation import format_tiles
from sikwu.scoring.core.tiles import BONUS_TILES, Tile
from sikwu.vision.detection import Detection
from sikwu.vision.frame import Frame
from sikwu.vision.layout.parts import STACKED, stacking
from sikwu.vision.layout.selection import Selection
from sikwu.vision.reading import Doubt, DoubtKind

NO_HAND = Doubt(DoubtKind.NO_HAND, "No tiles were found. Fill the frame with the hand, face up and in focus.")
BLUR = Doubt(DoubtKind.BLUR, "The tiles are blurred. Move closer, hold the phone still and add light.")
UNCALIBRATED = Doubt(
    DoubtKind.UNCALIBRATED, "This model's confidence has not been calibrated. Check every tile."
)

# A misread playing tile seldom leaves a win, but a misread bonus tile always does.
_SURE_FACE, _SURE_BONUS = 0.85, 0.9
SURE_TILE, SURE_IN_ROW = 0.75, 0.4
_WORTH_NAMING = 0.01
_TILE_SIZED = 0.15  # how near to one tile width a gap must be


def rival_faces(tile: Detection, chosen: Tile) -> list[Tile]:
    return [face for face in tile.ranked[:4] if face is not chosen and tile.faces[face] > _WORTH_NAMING]


def count_doubts(best: Selection) -> Iterator[Doubt]:
    size = best.hand.size
    if size not in (WINNING_SIZE - 1, WINNING_SIZE):
        advice = (
            "Get the whole hand in the frame and in focus" if size < WINNING_SIZE else "Move other tiles away"
        )
        yield Doubt(DoubtKind.TILE_COUNT, f"A hand has 13 or 14 tiles, but {size} were found. {advice}.")
    elif size < WINNING_SIZE:
        runs = [part.run for part in best.parts]
        gaps = [one.gap_to(other) for one, other in combinations(runs, 2) if one.is_in_line(other)]
        if any(abs(gap - 1) < _TILE_SIZED for gap in gaps):
            message = (
                "13 tiles were found, and a gap among them may hold a fourteenth. Avoid glare on the tiles."
            )
            yield Doubt(DoubtKind.TILE_COUNT, message)


def face_doubts(best: Selection, places: dict[Detection, int]) -> Iterator[Doubt]:
    surplus, enclosed = best.hand.surplus, {tile for part in best.parts for tile in part.loose[1:-1]}
    for tile, face in best.faces.items():
        rivals = [str(rival) for rival in rival_faces(tile, face)]
        if face is not tile.tile:
            message = f"A tile looks most like {tile.tile}, but was taken as {face}, which fits the hand."
        elif tile.faces[face] < (_SURE_BONUS if tile.is_bonus else _SURE_FACE):
            message = f"A tile was read as {face}, but may be {' or '.join(rivals) or 'another'}."
        elif winning := _winning_rivals(best, tile):
            message = f"A tile was read as {face}, but the hand would win if it were {winning[0]}."
        elif tile.presence < (SURE_IN_ROW if tile in enclosed else SURE_TILE):
            message = f"What was read as {face} may not be a tile."
        else:
            continue
        yield Doubt(DoubtKind.FACE, message, (places[tile],), tuple(rivals))
    for face in surplus:
        copies = tuple(places[tile] for tile in best.faces if best.faces[tile] is face)
        yield Doubt(DoubtKind.FACE, f"{face} was read more often than a set of tiles holds it.", copies)
    for part in best.parts:
        for tiles in part.sets:
            if (meld := best.meld(tiles)) and not meld.is_well_formed:
                message = f"{format_tiles(meld.tiles)} lies like a meld, but is none."
                yield Doubt(DoubtKind.FACE, message, tuple(places[tile] for tile in tiles))
            elif sum(not tile.faces for tile in tiles) == 1:
                message = "A pung may be a kong with one tile face down. Turn two face down, or none."
                yield Doubt(DoubtKind.TILE_COUNT, message, tuple(places[tile] for tile in tiles))
            elif meld and not meld.is_chow and 0.6 * STACKED < stacking(tiles) < 1.4 * STACKED:
                message = (
                    f"A fourth {meld.tiles[0]} may lie on top of the three. Lay a kong's tiles in a line."
                )
                yield Doubt(DoubtKind.TILE_COUNT, message, tuple(places[tile] for tile in tiles))


def _winning_rivals(best: Selection, tile: Detection) -> list[Tile]:
    """People photograph wins, so a near miss puts even a remote second reading in question."""
    if best.hand.size != WINNING_SIZE or best.is_complete or tile.is_bonus:
        return []
    rivals = (rival for rival in rival_faces(tile, best.faces[tile]) if rival not in BONUS_TILES)
    return [rival for rival in rivals if replace(best, faces={**best.faces, tile: rival}).is_complete]


def frame_doubts(
    best: Selection, places: dict[Detection, int], frame: Frame, open_ends: Container[Detection]
) -> Iterator[Doubt]:
    """A short hand may go on past the frame, and so may bonus tiles, or a pung that is really a kong."""
    short = best.hand.size < WINNING_SIZE
    cut = []
    for part in best.parts:
        pungs = [one for one in part.sets if len(one) == 3 and len({tile.tile for tile in one}) == 1]
        for end, step in part.run.ends(part.tiles):
            tight = not frame.holds(end.centre + step * 0.75)
            goes_on = end in open_ends and (short or end.is_bonus or any(end in pung for pung in pungs))
            # A winning tile or a flower need not touch the row, so a strip of table does not rule it out.
            if goes_on or (tight and (end.is_bonus or best.is_ready)):
                cut.append(places[end])
    if cut:
        message = "The hand reaches the edge of the photo and may go on past it. Leave some table round it."
        yield Doubt(DoubtKind.CUT_OFF, message, tuple(sorted(set(cut))))

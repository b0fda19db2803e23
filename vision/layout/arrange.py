"""From detections to a reading."""

import math
from collections.abc import Container

from sikwu.scoring.core.hand import WINNING_SIZE
from sikwu.scoring.core.notation import format_hand
from sikwu.scoring.core.tiles import Tile
from sikwu.vision.detection import Detection
from sikwu.vision.frame import Frame
from sikwu.vision.layout import doubts
from sikwu.vision.layout.exposure import layouts
from sikwu.vision.layout.membership import membership_doubts
from sikwu.vision.layout.play import ANY_PLAY, Play
from sikwu.vision.layout.runs import Run
from sikwu.vision.layout.search import search
from sikwu.vision.layout.selection import Selection
from sikwu.vision.reading import FACE_DOWN, Alternative, Doubt, DoubtKind, Reading, ReadTile, Role


def arrange(
    runs: list[Run],
    frame: Frame,
    play: Play = ANY_PLAY,
    *,
    blurred: bool = False,
    open_ends: Container[Detection] = (),
    calibrated: bool = True,
) -> Reading:
    width, height = frame.width, frame.height
    ordered = [tile for run in runs for tile in (run.tiles if run.direction.real >= 0 else run.tiles[::-1])]
    selections = search(runs, play)
    if not selections:
        tiles = tuple(_described(tile, tile.tile, Role.IGNORED, frame) for tile in ordered)
        return Reading("", None, False, (doubts.NO_HAND,), width, height, tiles)
    best, places = selections[0], {tile: place for place, tile in enumerate(ordered)}
    hands, unclear = layouts(best)
    found = [
        *[doubts.BLUR] * blurred,
        *doubts.count_doubts(best),
        *doubts.frame_doubts(best, places, frame, open_ends),
        *doubts.face_doubts(best, places),
        *membership_doubts(selections, places),
    ]
    if unclear:
        message = "The photo does not show which sets were exposed. Lay melds well apart from the row."
        involved = tuple(sorted(places[tile] for tiles in unclear for tile in tiles))
        found.append(Doubt(DoubtKind.MELDS, message, involved, tuple(map(format_hand, hands[1:]))))
    if not calibrated:
        found.append(doubts.UNCALIBRATED)
    roles, melds = _roles(best), _meld_places(best)
    tiles = tuple(
        _described(
            tile, best.faces.get(tile, tile.tile), roles.get(tile, Role.IGNORED), frame, melds.get(tile)
        )
        for tile in ordered
    )
    confidence = math.prod(tile.confidence for tile in tiles if tile.role is not Role.IGNORED) / len(hands)
    hand, winning = format_hand(hands[0]), _set_apart(best)
    return Reading(hand, winning, not found, tuple(found), width, height, tiles, round(confidence, 3))


def _meld_places(best: Selection) -> dict[Detection, int]:
    sets = [(best.meld(tiles), tiles) for part in best.parts for tiles in part.sets]
    sets.sort(key=lambda one: (one[0] is None, one[0] or ()))
    return {tile: place for place, (_, tiles) in enumerate(sets) for tile in tiles}


def _roles(best: Selection) -> dict[Detection, Role]:
    return {
        tile: role
        for part in best.parts
        for role, tiles in ((Role.MELD, part.tiles), (Role.CONCEALED, part.loose), (Role.BONUS, part.bonus))
        for tile in tiles
    }


def _set_apart(best: Selection) -> str | None:
    alone = [part.loose[0] for part in best.parts if len(part.loose) == part.size == 1]
    return str(best.faces[alone[0]]) if len(alone) == 1 and best.hand.size == WINNING_SIZE else None


def _described(
    tile: Detection, face: Tile | None, role: Role, frame: Frame, meld: int | None = None
) -> ReadTile:
    box = frame.box_in_photo(tile.box)
    if face is None:
        return ReadTile(FACE_DOWN, box, round(tile.presence, 3), (), role, meld)
    rivals = doubts.rival_faces(tile, face)
    alternatives = tuple(
        Alternative(str(rival), round(tile.presence * tile.faces[rival], 3)) for rival in rivals
    )
    return ReadTile(str(face), box, round(tile.presence * tile.faces[face], 3), alternatives, role, meld)

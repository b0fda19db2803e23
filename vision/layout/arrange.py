"""From detections to a reading."""

import math

import numpy as np

from sikwu.scoring.core.hand import WINNING_SIZE
from sikwu.scoring.core.notation import format_hand
from sikwu.scoring.core.tiles import TILES, Tile
from sikwu.vision.detections import Detections
from sikwu.vision.layout.doubts import NO_HAND, UNCALIBRATED, doubts
from sikwu.vision.layout.network import LayoutNetwork, load_layout
from sikwu.vision.layout.parts import Mark, Part
from sikwu.vision.layout.play import ANY_PLAY, Play
from sikwu.vision.layout.risks import Weighing, calibrated, confidence, risks, weigh
from sikwu.vision.layout.search import Candidate
from sikwu.vision.reading import FACE_DOWN, Alternative, Reading, ReadTile, Role

_APART = 0.75  # a winning tile can add fan, so it is named only on clear evidence
_WORTH_NAMING, _MOST_NAMED = 0.01, 3  # alternatives to a face, of which a player will look at few


def arrange(detections: Detections, play: Play = ANY_PLAY, network: LayoutNetwork | None = None) -> Reading:
    """Without a `network` it uses the shipped one."""
    network, frame = network or load_layout(), detections.frame
    weighing = weigh(detections, play, network)
    tiles = _described(detections, weighing.best if weighing else None)
    if not weighing:
        return Reading("", None, False, (NO_HAND,), frame.width, frame.height, (*tiles.values(),))
    found = calibrated(risks(weighing), float(network.weights["calibration"]))
    told = (*doubts(found, weighing.best, tiles), *[UNCALIBRATED] * (not detections.calibrated))
    hand, winning_tile = format_hand(weighing.best.hand), _set_apart(weighing)
    chance = math.floor(1000 * confidence(found)) / 1000
    return Reading(hand, winning_tile, not told, told, frame.width, frame.height, (*tiles.values(),), chance)


def _set_apart(weighing: Weighing) -> str | None:
    best, apart = weighing.best, weighing.beliefs.marks[:, Mark.APART]
    held = [box for one in best.taken if one.part is Part.HELD for box in one.playing]
    alone = [best.faces[box] for box in held if apart[box] > _APART]
    return str(alone[0]) if len(alone) == 1 and best.hand.size == WINNING_SIZE else None


def _described(detections: Detections, best: Candidate | None) -> dict[int, ReadTile]:
    """By box: concealed tiles, each meld, bonus tiles and then the rest, each in order along the view."""
    places = _places(best) if best else {}
    roles, corners = [*Role], detections.xyxy.tolist()
    ranks = np.argsort(-detections.faces, 1, kind="stable")[:, : _MOST_NAMED + 1].tolist()
    tiles = {}
    for box, (presence, faces) in enumerate(
        zip(detections.presence.tolist(), detections.faces.tolist(), strict=True)
    ):
        role, meld = places.get(box, (Role.IGNORED, None))
        xyxy = detections.frame.box_in_photo(corners[box])
        if not faces[ranks[box][0]]:
            tiles[box] = ReadTile(FACE_DOWN, xyxy, round(presence, 3), (), role, meld)
            continue
        face: Tile = best.faces[box] if best and box in best.faces else TILES[ranks[box][0]]
        others = [TILES[other] for other in ranks[box] if other != face and faces[other] > _WORTH_NAMING]
        alternatives = (
            Alternative(str(one), round(presence * faces[one], 3)) for one in others[:_MOST_NAMED]
        )
        tiles[box] = ReadTile(str(face), xyxy, round(presence * faces[face], 3), (*alternatives,), role, meld)
    order = sorted(
        tiles, key=lambda box: (roles.index(tiles[box].role), tiles[box].meld or 0, sum(corners[box]))
    )
    return {box: tiles[box] for box in order}


def _places(best: Candidate) -> dict[int, tuple[Role, int | None]]:
    """Each box's role, and its meld's place in the written hand: sorted, with those face down last."""
    sets = [one for one in best.taken if one.part is not Part.HELD]
    sets.sort(key=lambda one: (best.meld(one) is None, best.meld(one) or ()))
    places: dict[int, tuple[Role, int | None]] = {}
    for one in best.taken:
        places |= dict.fromkeys(one.bonus, (Role.BONUS, None))
        places |= dict.fromkeys(
            one.playing, (Role.MELD, sets.index(one)) if one in sets else (Role.CONCEALED, None)
        )
    return places

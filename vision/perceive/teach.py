"""Cuts examples for the tile memory from a photo whose tiles are named."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sikwu.scoring import InputError
from sikwu.scoring.core.tiles import TILES, Tile, Tiles
from sikwu.vision.arrays import Floats
from sikwu.vision.image.crops import crop_as_jpeg, tile_crops
from sikwu.vision.image.photo import Photo
from sikwu.vision.manifest import NOT_A_TILE
from sikwu.vision.memory import Example
from sikwu.vision.perceive.asking import Asking
from sikwu.vision.perceive.detect import located
from sikwu.vision.perceive.faces import SETTLED, read_faces
from sikwu.vision.perceive.find import CLEAR_SCORE

_MOST_MISTAKEN = 5  # different playing tiles; a strange design is clearly taken for only a few


@dataclass(frozen=True)
class Lesson:
    examples: list[Example]
    surprises: dict[int, Tile]  # by place: where the reader clearly sees another face than the one named


def lesson(photo: Photo, tiles: Tiles) -> Asking[Lesson]:
    """`tiles` name the photo's face-up tiles from left to right, and its rows from the top."""
    view, _, boxes = yield from located(photo)
    crops = tile_crops(view, boxes.xyxy)
    readings = yield from read_faces(crops)
    # The reader may take a strange design for no tile, so either network's word will do.
    is_tile = (boxes.face_up > CLEAR_SCORE) | (
        (boxes.face_up > CLEAR_SCORE / 2) & (readings[:, :NOT_A_TILE].max(1) > SETTLED)
    )
    order = np.flatnonzero(is_tile)[_reading_order(boxes.xyxy[is_tile])]
    read = [TILES[best] for best in readings[order, :NOT_A_TILE].argmax(1)]
    listed = " ".join(map(str, read))
    if len(read) != len(tiles):
        found = f"{len(read)} face-up tiles, which look like {listed}" if read else "no tiles"
        advice = "Name every tile in the photo, and leave some table round them."
        raise InputError(
            "bad_lesson", f"{len(tiles)} tiles were named, but the photo shows {found}. {advice}"
        )
    clear = np.flatnonzero(readings[order, :NOT_A_TILE].max(1) > SETTLED).tolist()
    surprises = {place: read[place] for place in clear if read[place] is not tiles[place]}
    if slip := _slip([(tiles[place], seen) for place, seen in surprises.items()], len(clear), len(tiles)):
        raise InputError("bad_lesson", f"{slip} From left to right they look like {listed}.")
    return Lesson(
        [Example(tile, crop_as_jpeg(crop)) for tile, crop in zip(tiles, crops[order], strict=True)], surprises
    )


def _slip(surprises: list[tuple[Tile, Tile]], clear: int, count: int) -> str | None:
    """From each name and the face clearly seen instead: what went wrong, if no strange design explains it."""
    # Makers differ on which series of bonus tiles is the seasons.
    odd = [
        (named, seen) for named, seen in surprises if min(named, seen) < Tile.PLUM or abs(named - seen) != 4
    ]
    misplaced = Counter(named for named, _ in odd) & Counter(seen for _, seen in odd)
    if misplaced.total() > max(clear, count / 2) / 2:
        return "The tiles were named in another order."
    if len({seen for _, seen in odd if seen < Tile.PLUM}) > _MOST_MISTAKEN:
        return "The photo shows other tiles than those named."
    return None


def _reading_order(xyxy: Floats) -> list[int]:
    """Follows each row from the left, so that rows may slope. Rows that lie side by side are one row."""
    middles, rows = (xyxy[:, 1] + xyxy[:, 3]) / 2, list[list[int]]()
    for place in np.argsort(xyxy[:, 0] + xyxy[:, 2]).tolist():
        row = min(rows, key=lambda row: abs(middles[row[-1]] - middles[place]), default=None)
        if row and xyxy[place, 1] < middles[row[-1]] < xyxy[place, 3]:
            row.append(place)
        else:
            rows.append([place])
    side_by_side = all(xyxy[left[-1], 2] < xyxy[right[0], ::2].mean() for left, right in pairwise(rows))
    return [
        place
        for row in (rows if side_by_side else sorted(rows, key=lambda row: middles[row].mean()))
        for place in row
    ]

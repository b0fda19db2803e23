"""Finds and reads everything in a photo that may be a tile."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from sikwu.scoring.core.tiles import Tile
from sikwu.vision.arrays import Floats, Pixels
from sikwu.vision.detection import Box, Detection
from sikwu.vision.frame import Frame, slant_of_rows
from sikwu.vision.image.crops import boxed_crop, is_inked, sharpness, stands_out
from sikwu.vision.image.decode import Photo, decode
from sikwu.vision.layout.runs import Run
from sikwu.vision.perceive.edges import open_ends
from sikwu.vision.perceive.faces import read_crops, read_faces
from sikwu.vision.perceive.find import Boxes, find_again, find_tiles
from sikwu.vision.perceive.gaps import mended_runs
from sikwu.vision.runtime import CROP_SIDE, NOT_A_TILE, Models, Network

_LEAST_PRESENCE = 0.2
_LEAST_FACE_UP, _LEAST_FACE_DOWN = 0.06, 0.35
_PLAIN_FACE = 0.99
_LEAST_TILE_SIDE = 0.7 * CROP_SIDE
_BLURRED = 0.14


@dataclass(frozen=True)
class Survey:
    """Every detection is in exactly one of the runs, and in the pixels of the frame's view."""

    runs: list[Run]
    frame: Frame
    blurred: bool
    open_ends: frozenset[Detection]
    photo: Photo

    @property
    def detections(self) -> list[Detection]:
        return [tile for run in self.runs for tile in run.tiles]


def survey(data: bytes, models: Models, *, square_rows: bool = True) -> Survey:
    """`square_rows` suits a hand. Without it, tiles that lie at other angles get tighter boxes."""
    photo = decode(data, spare=2)
    boxes = find_tiles(photo.pixels, models.finder)
    frame = Frame(photo.width, photo.height, slant_of_rows(boxes.clear) if square_rows else 0)
    side = (boxes.tile_side or 0) * photo.reduction
    # Small tiles are read from more of the pixels, where the file has more.
    if photo.reduction > 1 and 0 < side < _LEAST_TILE_SIDE * photo.reduction:
        photo = decode(
            data, round(max(photo.pixels.shape) * min(_LEAST_TILE_SIDE * photo.reduction / side, 4))
        )
        boxes = boxes.scaled(side / photo.reduction / (boxes.tile_side or 1))
    view = frame.view(photo)
    boxes = find_again(view, boxes, models.finder, frame.slant)
    detections = _read_boxes(view, boxes, photo, models.reader)
    runs = mended_runs(detections, partial(_look_at, view, photo, frame, models.reader))
    ends = frozenset(open_ends(runs, view, frame, photo.reduction))
    return Survey(runs, frame, _is_blurred(view, boxes), ends, photo)


def _read_boxes(view: Pixels, boxes: Boxes, photo: Photo, reader: Network) -> list[Detection]:
    # The reader is most of the work, so it is spared the walls.
    maybe_up = boxes.face_up > _LEAST_FACE_UP
    readings = np.eye(NOT_A_TILE + 1)[np.full(len(maybe_up), NOT_A_TILE)]
    readings[maybe_up] = read_faces(view, boxes.xyxy[maybe_up], reader)
    # The finder learned backs only from rendered scenes, and takes some patches of table for them.
    face_down = [
        score if score > _LEAST_FACE_DOWN and stands_out(view, box) else 0
        for score, box in zip(boxes.face_down.tolist(), boxes.xyxy, strict=True)
    ]
    xyxy = boxes.xyxy * photo.reduction
    return [*filter(None, map(_weighed, xyxy, boxes.face_up.tolist(), face_down, readings))]


def _weighed(xyxy: Floats, face_up: float, face_down: float, reading: Floats) -> Detection | None:
    """Joins the two networks' opinions of whether this is a tile."""
    x0, y0, x1, y1 = xyxy.tolist()
    is_face = max(1 - float(reading[NOT_A_TILE]), 1e-6)
    if face_down > max(face_up, _LEAST_FACE_DOWN) and is_face < 0.5:
        return Detection((x0, y0, x1, y1), face_down)
    # The finder's score is an overlap, not a probability: it gives a plain tile about 0.85.
    # It gives a lone tile far less, so less will do where the reader plainly sees an inked face.
    plain = is_face > _PLAIN_FACE and reading.argmax() != Tile.WHITE
    presence = is_face * min(max(face_up, face_down) / (0.3 if plain else 0.6), 1)
    if presence < _LEAST_PRESENCE:
        return None
    return Detection((x0, y0, x1, y1), presence, tuple((reading[:NOT_A_TILE] / is_face).tolist()))


def _look_at(view: Pixels, photo: Photo, frame: Frame, reader: Network, boxes: list[Box]) -> list[Detection]:
    inside = np.array([box for box in boxes if frame.holds(complex(box[0] + box[2], box[1] + box[3]) / 2)])
    crops = [boxed_crop(view, box / photo.reduction) for box in inside]
    # Any plain, pale patch would read as a blank White Dragon.
    inked = [place for place, crop in enumerate(crops) if is_inked(crop)]
    if not inked:
        return []
    readings = read_crops(np.stack(crops)[inked], reader)
    return [
        *filter(None, (_weighed(box, 1, 0, one) for box, one in zip(inside[inked], readings, strict=True)))
    ]


def _is_blurred(view: Pixels, boxes: Boxes) -> bool:
    crops = filter(
        is_inked, (boxed_crop(view, box) for box in boxes.xyxy[boxes.face_up > boxes.face_down][:8])
    )
    details = map(sharpness, crops)
    return next(details, 1) < _BLURRED and all(detail < _BLURRED for detail in details)

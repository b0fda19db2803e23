"""Decode, find, read, arrange."""

from os import PathLike
from pathlib import Path

import numpy as np

from sikwu.models.runtime import CROP_SIDE, NOT_A_TILE, SHIPPED, Models, load_models
from sikwu.vision.arrays import Floats
from sikwu.vision.decode import decode
from sikwu.vision.detection import Detection
from sikwu.vision.faces import read_faces
from sikwu.vision.find import find_tiles
from sikwu.vision.layout.arrange import arrange
from sikwu.vision.reading import Reading

_LEAST_PRESENCE = 0.2
_LEAST_FACE_UP, _LEAST_FACE_DOWN = 0.06, 0.35


def read(photo: bytes | str | PathLike[str], models: str | PathLike[str] | None = None) -> Reading:
    """Reads the hand in a photo, given as its file's bytes or path. `models` is a folder from `sikwu train`.

    Raises `InputError` if the file is no photo. A photo without a hand is a reading that says so.
    """
    data = photo if isinstance(photo, bytes) else Path(photo).read_bytes()
    return arrange(*detect(data, load_models(Path(models or SHIPPED))))


def detect(data: bytes, models: Models) -> tuple[list[Detection], int, int]:
    """Everything that may be a tile, in the upright original's pixels, then its width and height."""
    photo = decode(data)
    boxes = find_tiles(photo.pixels, models.finder)
    xyxy = boxes.xyxy * photo.reduction
    # Small tiles are read from more of the pixels, where the file has more.
    wanted = 0.8 * CROP_SIDE / (boxes.tile_side or CROP_SIDE)
    if wanted > 1 and photo.reduction > 1:
        photo = decode(data, round(max(photo.pixels.shape) * min(wanted, 4)))
    # The reader is most of the work, so it is spared the walls.
    maybe_up = boxes.face_up > _LEAST_FACE_UP
    readings = np.eye(NOT_A_TILE + 1)[np.full(len(xyxy), NOT_A_TILE)]
    readings[maybe_up] = read_faces(photo.pixels, xyxy[maybe_up] / photo.reduction, models.reader)
    detections = map(_weighed, xyxy, boxes.face_up.tolist(), boxes.face_down.tolist(), readings)
    return [found for found in detections if found], photo.width, photo.height


def _weighed(xyxy: Floats, face_up: float, face_down: float, reading: Floats) -> Detection | None:
    """Joins the two networks' opinions of whether this is a tile."""
    x0, y0, x1, y1 = xyxy.tolist()
    is_face = max(1 - float(reading[NOT_A_TILE]), 1e-6)
    if face_down > max(face_up, _LEAST_FACE_DOWN) and is_face < 0.5:
        return Detection((x0, y0, x1, y1), face_down)
    # The finder's score is an overlap, not a probability: it gives a plain tile about 0.85.
    presence = is_face * min(max(face_up, face_down) / 0.6, 1)
    if presence < _LEAST_PRESENCE:
        return None
    return Detection((x0, y0, x1, y1), presence, tuple((reading[:NOT_A_TILE] / is_face).tolist()))

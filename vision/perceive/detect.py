"""Finds and reads everything in a photo that may be a tile."""

import numpy as np

from sikwu.vision.arrays import Floats, Pixels
from sikwu.vision.detections import Detections
from sikwu.vision.frame import Frame, slant_of_rows
from sikwu.vision.image.crops import tile_crops
from sikwu.vision.image.photo import Photo
from sikwu.vision.image.resize import turned
from sikwu.vision.manifest import NOT_A_TILE
from sikwu.vision.perceive.asking import Asking
from sikwu.vision.perceive.faces import SETTLED, read_faces
from sikwu.vision.perceive.find import CLEAR_SCORE, Boxes, first_look, second_look
from sikwu.vision.perceive.recall import Recall

_LEAST_PRESENCE = 0.15  # below this a box is not worth passing on


def located(photo: Photo, *, square_rows: bool = True) -> Asking[tuple[Pixels, Frame, Boxes]]:
    """The photo turned so that its rows run square, and the boxes in that view.

    `square_rows` suits a hand. Without it, tiles that lie at other angles get tighter boxes.
    """
    boxes = yield from first_look(photo.pixels)
    frame = Frame(photo.width, photo.height, slant_of_rows(boxes.clear) if square_rows else 0)
    view = turned(photo, frame)
    height, width = photo.pixels.shape[:2]
    return view, frame, (yield from second_look(view, boxes, Frame(width, height, frame.slant)))


def perceive(photo: Photo, recall: Recall | None = None, *, square_rows: bool = True) -> Asking[Detections]:
    view, frame, boxes = yield from located(photo, square_rows=square_rows)
    # Plain backs are skipped: reading is the slow step, and walls hold many.
    maybe_up = boxes.face_up > _LEAST_PRESENCE * CLEAR_SCORE
    readings = np.eye(NOT_A_TILE + 1)[np.full(len(maybe_up), NOT_A_TILE)]
    readings[maybe_up] = yield from read_faces(tile_crops(view, boxes.xyxy[maybe_up]), recall)
    presence, faces = _joined(boxes, readings)
    return Detections(boxes.xyxy * photo.reduction, presence, faces, frame)[presence > _LEAST_PRESENCE]


def _joined(boxes: Boxes, readings: Floats) -> tuple[Floats, Floats]:
    """Both networks' opinion of whether each box is a tile, and the faces of those that lie face up."""
    is_face = readings[:, :NOT_A_TILE].sum(1)
    down = (boxes.face_down > boxes.face_up) & (is_face < 0.5)
    found = np.minimum(np.maximum(boxes.face_up, boxes.face_down) / CLEAR_SCORE, 1)
    found[readings[:, :NOT_A_TILE].max(1) > SETTLED] = 1  # the finder doubts tiles in odd places
    faces = readings[:, :NOT_A_TILE] / np.maximum(is_face, 1e-9)[:, None]
    return np.where(down, boxes.face_down, found * is_face), faces * ~down[:, None]

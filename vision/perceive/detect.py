"""Finds and reads everything in a photo that may be a tile."""

import numpy as np
from numpy.typing import NDArray

from sikwu.vision.core.arrays import Floats, Pixels
from sikwu.vision.core.detections import TURNS, Detections
from sikwu.vision.core.frame import Frame, slant_of_rows
from sikwu.vision.image.crops import tile_crops
from sikwu.vision.image.photo import Photo
from sikwu.vision.image.resize import turned
from sikwu.vision.networks.manifest import NOT_A_TILE
from sikwu.vision.perceive.faces import SETTLED, Faces, read_faces
from sikwu.vision.perceive.find import CLEAR_SCORE, Boxes, first_pass, second_pass
from sikwu.vision.perceive.inference import InferenceSteps
from sikwu.vision.perceive.recall import Recall

_LEAST_PRESENCE = 0.15  # below this a box is not worth passing on


def located(photo: Photo, *, square_rows: bool = True) -> InferenceSteps[tuple[Pixels, Frame, Boxes]]:
    """The photo turned so that its rows run square, and the boxes in that view.

    `square_rows` suits a hand. Without it, tiles that lie at other angles get tighter boxes.
    """
    boxes = yield from first_pass(photo.pixels)
    frame = Frame(photo.width, photo.height, slant_of_rows(boxes.clear) if square_rows else 0)
    view = turned(photo, frame)
    height, width = photo.pixels.shape[:2]
    return view, frame, (yield from second_pass(view, boxes, Frame(width, height, frame.slant)))


def perceive(
    photo: Photo, recall: Recall | None = None, *, square_rows: bool = True
) -> InferenceSteps[Detections]:
    view, frame, boxes = yield from located(photo, square_rows=square_rows)
    maybe_up = may_be_face_up(boxes)
    read = yield from read_faces(tile_crops(view, boxes.xyxy[maybe_up]), recall)
    read = read.spread(maybe_up)
    presence, faces = joined(boxes, read)
    up = np.asarray(faces.any(1))
    facing = np.where(up[:, None], read.facing, 1 / TURNS)
    xyxy, recalled = boxes.xyxy * photo.reduction, bool(read.recalled.any())
    found = Detections(xyxy, presence, faces, facing, read.red * up, frame, recalled=recalled)
    return found[presence > _LEAST_PRESENCE]


def may_be_face_up(boxes: Boxes) -> NDArray[np.bool_]:
    """Plain backs are not read: reading is the slow step, and walls hold many."""
    return boxes.face_up > _LEAST_PRESENCE * CLEAR_SCORE


def joined(boxes: Boxes, read: Faces) -> tuple[Floats, Floats]:
    """Both networks' opinion of whether each box is a tile, and the faces of those that lie face up."""
    tiles, is_back = read.tiles[:, :NOT_A_TILE], read.tiles[:, NOT_A_TILE] * read.back
    is_face = tiles.sum(1)
    # A plain back may read as a face that is hidden, which is no evidence against the finder.
    down = (boxes.face_down > boxes.face_up) & (tiles.max(1) < 0.5) | (is_back > 0.5)
    found = np.minimum(np.maximum(boxes.face_up, boxes.face_down) / CLEAR_SCORE, 1)
    found[tiles.max(1) > SETTLED] = 1  # the finder doubts tiles in odd places
    found_down = np.maximum(boxes.face_down, found * is_back)
    faces = tiles / np.maximum(is_face, 1e-9)[:, None]
    return np.where(down, found_down, found * is_face), faces * ~down[:, None]

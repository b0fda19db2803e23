"""Cuts the reader's input from a photo."""

import cv2
import numpy as np

from sikwu.models.runtime import CROP_MARGIN, CROP_SIDE
from sikwu.vision.arrays import Floats, Pixels
from sikwu.vision.resize import resized

BEYOND_FRAME = (114, 114, 114)

_LEAST_SLANT = 0.2  # the tangent of about 11 degrees


def boxed_crop(pixels: Pixels, xyxy: Floats) -> Pixels:
    x0, y0, x1, y1 = xyxy.tolist()
    across, down = CROP_MARGIN * (x1 - x0) + 0.5, CROP_MARGIN * (y1 - y0) + 0.5
    x0, y0, x1, y1 = round(x0 - across), round(y0 - down), round(x1 + across), round(y1 + down)
    height, width = pixels.shape[:2]
    beyond = (max(-y0, 0), max(y1 - height, 0), max(-x0, 0), max(x1 - width, 0))
    inside = pixels[max(y0, 0) : y1, max(x0, 0) : x1]
    padded = cv2.copyMakeBorder(inside, *beyond, cv2.BORDER_CONSTANT, value=BEYOND_FRAME)
    return resized(padded, (CROP_SIDE, CROP_SIDE))


def is_inked(crop: Pixels) -> bool:
    face = _face(crop)
    return bool(face.std() > 0.06 * face.mean() + 1)


def sharpness(crop: Pixels) -> float:
    """Fine detail as a share of the contrast."""
    face = _face(crop)
    return float((face - cv2.GaussianBlur(face, (0, 0), 1.5)).std() / (face.std() + 2))


def _face(crop: Pixels) -> Pixels:
    return cv2.cvtColor(crop[10:-10, 10:-10], cv2.COLOR_RGB2GRAY).astype(np.float32)


def straightened_crop(pixels: Pixels, xyxy: Floats, place: int) -> Pixels | None:
    """The face alone, set square, if it lies in a slanting row. Its box would be half full of neighbours."""
    centres = (xyxy[:, :2] + xyxy[:, 2:]) / 2
    along = _row_step(centres - centres[place])
    if along is None or np.abs(along).min() < _LEAST_SLANT * np.abs(along).max():
        return None
    # The face is a parallelogram that fills its box, so one edge and the box give the other edge.
    rest = 1.05 * (xyxy[place, 2:] - xyxy[place, :2]) - np.abs(along)
    across = rest * np.sign([-along[1], along[0]])
    if rest.min() < 0 or not 0.5 < np.linalg.norm(across) / np.linalg.norm(along) < 1.9:
        return None
    side = 2 * CROP_SIDE
    edges = np.column_stack([along, across]) * (1 + 2 * CROP_MARGIN) / side
    matrix = np.column_stack([edges, centres[place] - edges.sum(1) * (side - 1) / 2 - 0.5])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return resized(
        cv2.warpAffine(pixels, matrix, (side, side), flags=flags, borderValue=BEYOND_FRAME),
        (CROP_SIDE, CROP_SIDE),
    )


def _row_step(offsets: Floats) -> Floats | None:
    """The step from tile to tile, if the nearest box and a third are evenly spaced in line with this one."""
    if len(offsets) < 3:
        return None
    step = offsets[np.linalg.norm(offsets, axis=1).argsort()[1]]
    for steps in (-1, 2):
        misses = np.linalg.norm(offsets - steps * step, axis=1)
        if misses.min() < 0.25 * np.linalg.norm(step):
            mean: Floats = (step + np.sign(steps) * offsets[misses.argmin()]) / (1 + abs(steps))
            return mean
    return None

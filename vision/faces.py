"""Reads the face in each box."""

import cv2
import numpy as np

from sikwu.models.runtime import CROP_MARGIN, CROP_SIDE, NOT_A_TILE, Network
from sikwu.vision.arrays import Floats, Pixels
from sikwu.vision.resize import resized

_SETTLED = 0.93
_MOST_SECOND_LOOKS = 12


def read_faces(pixels: Pixels, xyxy: Floats, reader: Network) -> Floats:
    """For each box, the probability of each tile and then of NOT_A_TILE."""
    if not len(xyxy):
        return np.empty((0, NOT_A_TILE + 1))
    crops = np.stack([_crop(pixels, box) for box in xyxy])
    readings = reader(crops)
    # The reader's mistakes differ from one quarter turn to the next, so doubtful tiles get all four.
    doubtful = np.flatnonzero(readings.max(1) < _SETTLED)[:_MOST_SECOND_LOOKS]
    if len(doubtful):
        turned = np.concatenate([np.rot90(crops[doubtful], turns, (1, 2)) for turns in (1, 2, 3)])
        readings[doubtful] = (readings[doubtful] + reader(turned).reshape(3, len(doubtful), -1).sum(0)) / 4
    return readings


def _crop(pixels: Pixels, xyxy: Floats) -> Pixels:
    x0, y0, x1, y1 = xyxy.tolist()
    across, down = CROP_MARGIN * (x1 - x0) + 0.5, CROP_MARGIN * (y1 - y0) + 0.5
    x0, y0, x1, y1 = round(x0 - across), round(y0 - down), round(x1 + across), round(y1 + down)
    height, width = pixels.shape[:2]
    beyond = (max(-y0, 0), max(y1 - height, 0), max(-x0, 0), max(x1 - width, 0))
    inside = pixels[max(y0, 0) : y1, max(x0, 0) : x1]
    return resized(
        cv2.copyMakeBorder(inside, *beyond, cv2.BORDER_CONSTANT, value=(114,) * 3), (CROP_SIDE,) * 2
    )

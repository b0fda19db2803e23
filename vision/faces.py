"""Reads the face in each box."""

import numpy as np

from sikwu.models.runtime import NOT_A_TILE, Network
from sikwu.vision.arrays import Floats, Pixels
from sikwu.vision.boxes import areas
from sikwu.vision.crops import boxed_crop, straightened_crop

_SETTLED = 0.93
_MOST_SECOND_LOOKS = 8
_TRUST_IN_CERTAINTY = 1.5
_HAND, _LEAST_AREA = 14, 0.4  # far smaller than the clearest boxes is too far away to be in the hand


def read_faces(pixels: Pixels, xyxy: Floats, reader: Network) -> Floats:
    """For each box, clearest first, the probability of each tile and then of NOT_A_TILE."""
    if not len(xyxy):
        return np.empty((0, NOT_A_TILE + 1))
    straightened = (straightened_crop(pixels, xyxy, place) for place in range(len(xyxy)))
    crops = np.stack(
        [
            boxed_crop(pixels, box) if crop is None else crop
            for crop, box in zip(straightened, xyxy, strict=True)
        ]
    )
    readings = reader(crops)
    sizes = areas(xyxy)
    hand_sized = sizes > _LEAST_AREA * np.median(sizes[:_HAND])
    unsettled = (readings.max(1) < _SETTLED) & (readings[:, NOT_A_TILE] < 0.7)
    doubtful = np.flatnonzero(unsettled & hand_sized)[:_MOST_SECOND_LOOKS]
    # The reader knows a face best the right way up, so the turn that it is surest of counts for most.
    if len(doubtful):
        turned = np.concatenate([np.rot90(crops[doubtful], turns, (1, 2)) for turns in (1, 2, 3)])
        looks = np.concatenate([readings[doubtful], reader(turned)]).reshape(4, len(doubtful), -1)
        weights = (looks.max(2, keepdims=True) / (1.02 - looks.max(2, keepdims=True))) ** _TRUST_IN_CERTAINTY
        readings[doubtful] = (looks * weights).sum(0) / weights.sum(0)
    return readings

"""Reads the face in each box."""

import numpy as np
from numpy.typing import NDArray

from sikwu.scoring.core.tiles import Tile
from sikwu.vision.arrays import Floats, Pixels
from sikwu.vision.boxes import areas
from sikwu.vision.image.crops import tile_crops
from sikwu.vision.runtime import NOT_A_TILE, Network

_BONUS_RARITY = 0.5
_SETTLED = 0.93
_MOST_SECOND_LOOKS = 8
_TRUST_IN_CERTAINTY = 1.5
_HAND, _LEAST_AREA = 14, 0.4  # far smaller than the clearest boxes is too far away to be in the hand


def read_crops(crops: Pixels, reader: Network) -> Floats:
    """Training shows bonus tiles far more often than tables do, which is allowed for here."""
    readings = reader(crops)
    readings[:, Tile.PLUM : NOT_A_TILE] *= _BONUS_RARITY
    weighed: Floats = readings / readings.sum(1, keepdims=True)
    return weighed


def read_faces(pixels: Pixels, xyxy: Floats, reader: Network) -> Floats:
    """For each box, clearest first, the probability of each tile and then of NOT_A_TILE."""
    if not len(xyxy):
        return np.empty((0, NOT_A_TILE + 1))
    crops = tile_crops(pixels, xyxy)
    readings, sizes = read_crops(crops, reader), areas(xyxy)
    hand_sized = sizes > _LEAST_AREA * np.median(sizes[:_HAND])
    unsettled = _unsettled(readings) & hand_sized
    # A bonus tile can only be read upright, so doubtful discards must not use up its turns.
    bonus = readings[:, Tile.PLUM : NOT_A_TILE].sum(1) > 0.5
    doubtful = np.concatenate(
        [np.flatnonzero(unsettled & sort)[:_MOST_SECOND_LOOKS] for sort in (bonus, ~bonus)]
    )
    # The reader knows a face best the right way up, so the turn that it is surest of counts for most.
    weights = _certainty(readings)
    sums = readings * weights
    for turns in ((2,), (1, 3)):
        if len(doubtful):
            turned = np.concatenate([np.rot90(crops[doubtful], turn, (1, 2)) for turn in turns])
            for looks in np.split(read_crops(turned, reader), len(turns)):
                sums[doubtful] += looks * _certainty(looks)
                weights[doubtful] += _certainty(looks)
            readings = sums / weights
            doubtful = doubtful[_unsettled(readings[doubtful])]
    return readings


def _unsettled(readings: Floats) -> NDArray[np.bool_]:
    unsettled: NDArray[np.bool_] = (readings.max(1) < _SETTLED) & (readings[:, NOT_A_TILE] < 0.7)
    return unsettled


def _certainty(readings: Floats) -> Floats:
    best = readings.max(1, keepdims=True)
    certainty: Floats = (best / (1.02 - best)) ** _TRUST_IN_CERTAINTY
    return certainty

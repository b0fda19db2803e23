"""Reads the face in each crop."""

import numpy as np
from numpy.typing import NDArray

from sikwu.scoring.core.tiles import Tile
from sikwu.vision.arrays import Floats, Pixels
from sikwu.vision.manifest import NOT_A_TILE
from sikwu.vision.perceive.asking import Asking, Question

_BONUS_RARITY = 0.5  # training shows bonus tiles far more often than tables do
_SETTLED = 0.93  # a clear face reads at about 0.98
_MOST_TURNED = 8  # crops of each sort, bonus and other, which bounds the time that a heap takes


def read_faces(crops: Pixels) -> Asking[Floats]:
    """For each crop, the probability of each tile and then of NOT_A_TILE. Put those that matter first."""
    if not len(crops):
        return np.empty((0, NOT_A_TILE + 1))
    readings = yield from _read(crops)
    # A bonus tile can only be read upright, so doubtful discards must not use up its turns.
    bonus, unsettled = readings[:, Tile.PLUM : NOT_A_TILE].sum(1) > 0.5, _unsettled(readings)
    doubtful = np.concatenate([np.flatnonzero(unsettled & sort)[:_MOST_TURNED] for sort in (bonus, ~bonus)])
    # The reader knows a face best the right way up, so the turn that it is surest of counts for most.
    weights = _certainty(readings)
    sums = readings * weights
    for turns in ((2,), (1, 3)):
        if len(doubtful):
            turned = np.concatenate([np.rot90(crops[doubtful], turn, (1, 2)) for turn in turns])
            for looks in np.split((yield from _read(turned)), len(turns)):
                sums[doubtful] += looks * _certainty(looks)
                weights[doubtful] += _certainty(looks)
            readings = sums / weights
            doubtful = doubtful[_unsettled(readings[doubtful])]
    return readings


def _read(crops: Pixels) -> Asking[Floats]:
    [readings] = yield Question("reader", crops)
    readings[:, Tile.PLUM : NOT_A_TILE] *= _BONUS_RARITY
    weighed: Floats = readings / readings.sum(1, keepdims=True)
    return weighed


def _unsettled(readings: Floats) -> NDArray[np.bool_]:
    return np.asarray(readings.max(1) < _SETTLED)


def _certainty(readings: Floats) -> Floats:
    """The odds of the likeliest answer."""
    best = readings.max(1, keepdims=True)
    certainty: Floats = best / (1 - best + 1e-6)
    return certainty

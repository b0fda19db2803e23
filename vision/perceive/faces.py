"""Reads the face in each crop."""

import numpy as np
from numpy.typing import NDArray

from sikwu.scoring.core.tiles import Tile
from sikwu.vision.arrays import Floats, Pixels
from sikwu.vision.manifest import NOT_A_TILE
from sikwu.vision.perceive.asking import Asking, Question
from sikwu.vision.perceive.recall import Recall

_BONUS_RARITY = 0.5  # training shows bonus tiles far more often than tables do
SETTLED = 0.93  # a clear face reads at about 0.98
_MOST_TURNED = 8  # crops of each sort, bonus and other, which bounds the time that a heap takes


def read_faces(crops: Pixels, recall: Recall | None = None) -> Asking[Floats]:
    """For each crop, the probability of each tile and then of NOT_A_TILE. Put those that matter first."""
    if not len(crops):
        return np.empty((0, NOT_A_TILE + 1))
    first, *features = yield Question("reader", crops, ("output", "features") if recall else ("output",))
    readings = yield from _with_turns(crops, _allowing_for_rarity(first))
    return recall.weigh(readings, *features) if recall else readings


def _with_turns(crops: Pixels, readings: Floats) -> Asking[Floats]:
    """Reads the doubtful crops again, the other ways up."""
    # A bonus tile can only be read upright, so doubtful discards must not use up its turns.
    bonus, unsettled = readings[:, Tile.PLUM : NOT_A_TILE].sum(1) > 0.5, _unsettled(readings)
    doubtful = np.concatenate([np.flatnonzero(unsettled & sort)[:_MOST_TURNED] for sort in (bonus, ~bonus)])
    # The reader knows a face best the right way up, so the turn that it is surest of counts for most.
    weights = _certainty(readings)
    sums = readings * weights
    for turns in ((2,), (1, 3)):
        if len(doubtful):
            turned = np.concatenate([np.rot90(crops[doubtful], turn, (1, 2)) for turn in turns])
            [answer] = yield Question("reader", turned)
            for looks in np.split(_allowing_for_rarity(answer), len(turns)):
                sums[doubtful] += looks * _certainty(looks)
                weights[doubtful] += _certainty(looks)
            readings = sums / weights
            doubtful = doubtful[_unsettled(readings[doubtful])]
    return readings


def _allowing_for_rarity(readings: Floats) -> Floats:
    readings[:, Tile.PLUM : NOT_A_TILE] *= _BONUS_RARITY
    weighed: Floats = readings / readings.sum(1, keepdims=True)
    return weighed


def _unsettled(readings: Floats) -> NDArray[np.bool_]:
    return np.asarray(readings.max(1) < SETTLED)


def _certainty(readings: Floats) -> Floats:
    """The odds of the likeliest answer."""
    best = readings.max(1, keepdims=True)
    certainty: Floats = best / (1 - best + 1e-6)
    return certainty

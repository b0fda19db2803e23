"""Reads the face in each crop."""

import numpy as np
from numpy.typing import NDArray

from sikwu.scoring.core.tiles import Tile
from sikwu.vision.arrays import Floats, Pixels
from sikwu.vision.detections import LEAST_READABLE
from sikwu.vision.image.backend import stretched
from sikwu.vision.manifest import CROP_MARGIN, CROP_SIDE, NOT_A_TILE
from sikwu.vision.perceive.asking import Asking, Question
from sikwu.vision.perceive.recall import Recall

SETTLED = 0.93  # a clear face reads at about 0.98
_MOST_REREAD = 8  # crops of each sort, bonus and other, which bounds the time that a heap takes
_BONUS = np.s_[..., Tile.PLUM : NOT_A_TILE]
_CLOSER = round(CROP_SIDE * (1 - CROP_MARGIN))
_ENDS = (np.s_[:_CLOSER], np.s_[-_CLOSER:])


def read_faces(crops: Pixels, recall: Recall | None = None) -> Asking[Floats]:
    """For each crop, the probability of each tile and then of NOT_A_TILE. Put those that matter first."""
    if not len(crops):
        return np.empty((0, NOT_A_TILE + 1))
    first, *features = yield Question("reader", crops, ("output", "features") if recall else ("output",))
    looks = yield from _each_way_up(crops, first)
    readings = yield from _with_closer_looks(crops, looks)
    return recall.weigh(readings, *features) if recall else readings


def _each_way_up(crops: Pixels, first: Floats) -> Asking[Floats]:
    """Quarter turns x crops x answers. A crop is turned only until it is settled; the rest is left at 0."""
    looks = np.zeros((4, *first.shape))
    looks[0] = first
    # A bonus tile can only be read upright, so doubtful discards must not use up its turns.
    bonus, unsettled = first[_BONUS].sum(1) > 0.5, _unsettled(first)
    doubtful = np.concatenate([np.flatnonzero(unsettled & sort)[:_MOST_REREAD] for sort in (bonus, ~bonus)])
    for turns in ([2], [1, 3]):
        if len(doubtful):
            turned = np.concatenate([np.rot90(crops[doubtful], turn, (1, 2)) for turn in turns])
            [answer] = yield Question("reader", turned)
            looks[np.c_[turns], doubtful] = np.split(answer, len(turns))
            doubtful = doubtful[_unsettled(_merged(looks[:, doubtful]))]
    return looks


def _with_closer_looks(crops: Pixels, looks: Floats) -> Asking[Floats]:
    """A bonus tile is named by small marks in its corners, so each corner gets a look of its own."""
    readings, named = _merged(looks), looks[_BONUS].max(2)
    if len(bonus := np.flatnonzero(named.max(0) > LEAST_READABLE)[:_MOST_REREAD]):
        upright = [np.rot90(crops[place], named[:, place].argmax()) for place in bonus]
        corners = [crop[down, across] for down in _ENDS for across in _ENDS for crop in upright]
        closer = np.stack([stretched(corner, (CROP_SIDE, CROP_SIDE)) for corner in corners])
        [answer] = yield Question("reader", closer)
        readings[bonus] = np.mean([readings[bonus], *np.split(answer, len(_ENDS) ** 2)], 0)
    return readings


def _merged(looks: Floats) -> Floats:
    """The reader knows a face best the right way up, so the turn that it is surest of counts for most."""
    best = looks.max(2, keepdims=True)
    certainty = best / (1 - best + 1e-6)
    merged: Floats = (looks * certainty).sum(0) / certainty.sum(0)
    return merged


def _unsettled(readings: Floats) -> NDArray[np.bool_]:
    return np.asarray(readings.max(1) < SETTLED)

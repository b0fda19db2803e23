"""Reads the face in each crop."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sikwu.scoring.core.tiles import Tile
from sikwu.vision.core.arrays import Floats, Pixels
from sikwu.vision.core.detections import LEAST_READABLE, TURNS
from sikwu.vision.image.backend import stretched
from sikwu.vision.networks.manifest import CROP_MARGIN, CROP_SIDE, NOT_A_TILE, TRAITS
from sikwu.vision.perceive.inference import InferenceRequest, InferenceSteps
from sikwu.vision.perceive.recall import Recall

SETTLED = 0.93  # a clear face reads at about 0.98
_MOST_REREAD = 8  # crops of each sort, bonus and other, which bounds the time that a heap takes
_LIKELY_TURN, _LIKELY_BONUS_TURN = 0.3, 0.1
_COLOURED_LIGHT, _DARK_FACE = 1.3, 60  # its strongest channel over its weakest; and the level of black tiles
_FACE = np.s_[:, 10:-10:4, 10:-10:4]
_CLEAR_BONUS = 0.96  # from here, closer looks change no reading
_BONUS = np.s_[..., Tile.PLUM : NOT_A_TILE]
_CLOSER = round(CROP_SIDE * (1 - CROP_MARGIN))
_ENDS = (np.s_[:_CLOSER], np.s_[-_CLOSER:])


@dataclass(frozen=True, eq=False)
class Faces:
    """The reader's answer, as parallel arrays of probabilities with a row for each crop."""

    tiles: Floats  # of each Tile, and then of NOT_A_TILE
    facing: Floats  # of each number of quarter turns from upright
    red: Floats  # that it is a red five, if it is a five
    back: Floats  # that it is a tile's back, if it is no face
    recalled: NDArray[np.bool_]  # whether a tile memory had a say

    @classmethod
    def unread(cls, count: int) -> "Faces":
        tiles = np.eye(NOT_A_TILE + 1)[np.full(count, NOT_A_TILE)]
        facing = np.full((count, TURNS), 1 / TURNS)
        return cls(tiles, facing, np.zeros(count), np.zeros(count), np.zeros(count, bool))

    def spread(self, rows: NDArray[np.bool_]) -> "Faces":
        """With these crops where `rows` is true, and unread ones between."""
        spread = Faces.unread(len(rows))
        for name, column in vars(spread).items():
            column[rows] = getattr(self, name)
        return spread


def read_faces(crops: Pixels, recall: Recall | None = None) -> InferenceSteps[Faces]:
    """Put the crops that matter first."""
    if not len(crops):
        return Faces.unread(0)
    outputs = ("output", *TRAITS, *["features"] * bool(recall))
    first, facing, red, back, *features = yield InferenceRequest("reader", crops, outputs)
    first, back = yield from _in_white_light(crops, first, back)
    turns = yield from _turned_upright(crops, first, facing)
    tiles = yield from _with_closer_looks(crops, turns)
    weighed = recall.weigh(tiles, *features) if recall else tiles
    return Faces(weighed, facing, red[:, 1], back[:, 1], (weighed != tiles).any(1))


def _in_white_light(crops: Pixels, first: Floats, back: Floats) -> InferenceSteps[tuple[Floats, Floats]]:
    """Only colour tells a back from a blank face, so plain crops are read again without the light's colour.

    One crop hardly shows the light, but the other faces do.
    """
    is_plain = first[:, Tile.WHITE] + first[:, NOT_A_TILE] * back[:, 1] > 0.5
    is_inked = ~is_plain & (first[:, :NOT_A_TILE].max(1) > SETTLED)
    if is_plain.any() and is_inked.any():
        light = np.median(np.percentile(crops[is_inked][_FACE], 75, (1, 2)), 0) + 1
        if light.max() > max(_COLOURED_LIGHT * light.min(), _DARK_FACE):
            plain = np.flatnonzero(is_plain)[:_MOST_REREAD]
            balanced = (crops[plain] * (light.max() / light)).clip(0, 255).astype(np.uint8)
            first, back = first.copy(), back.copy()
            first[plain], back[plain] = yield InferenceRequest("reader", balanced, ("output", "back"))
    return first, back


def _turned_upright(crops: Pixels, first: Floats, facing: Floats) -> InferenceSteps[Floats]:
    """Quarter turns x crops x answers. A doubtful crop is read again each way that may be upright."""
    answers = np.zeros((TURNS, *first.shape))
    answers[0] = first
    # A bonus tile can only be read upright, so doubtful discards must not use up its turns.
    bonus, unsettled = first[_BONUS].sum(1) > 0.5, first.max(1) < SETTLED
    doubtful = np.concatenate([np.flatnonzero(unsettled & sort)[:_MOST_REREAD] for sort in (bonus, ~bonus)])
    is_likely = facing > np.where(bonus, _LIKELY_BONUS_TURN, _LIKELY_TURN)[:, None]
    likely = [(turn, place) for place in doubtful for turn in range(1, TURNS) if is_likely[place, turn]]
    if likely:
        upright = np.stack([np.rot90(crops[place], -turn) for turn, place in likely])
        [answers[tuple(np.transpose(likely))]] = yield InferenceRequest("reader", upright)
    return answers


def _with_closer_looks(crops: Pixels, turns: Floats) -> InferenceSteps[Floats]:
    """A bonus tile is named by small marks, so a doubtful one gets a look at each of its top corners."""
    readings, named = _merged(turns), turns[_BONUS].max(2)
    doubtful = (named.max(0) > LEAST_READABLE) & (readings.max(1) < _CLEAR_BONUS)
    if len(bonus := np.flatnonzero(doubtful)[:_MOST_REREAD]):
        upright = [np.rot90(crops[place], -named[:, place].argmax()) for place in bonus]
        corners = [crop[:_CLOSER, across] for across in _ENDS for crop in upright]
        closer = np.stack([stretched(corner, (CROP_SIDE, CROP_SIDE)) for corner in corners])
        [answer] = yield InferenceRequest("reader", closer)
        # In a geometric mean, a look that misses the marks does not dilute one that reads them.
        mean = np.prod([readings[bonus], *np.split(answer, len(_ENDS))], 0) ** (1 / (1 + len(_ENDS)))
        readings[bonus] = mean / mean.sum(1, keepdims=True)
    return readings


def _merged(turns: Floats) -> Floats:
    """The reader knows a face best the right way up, so the turn that it is surest of counts for most."""
    best = turns.max(2, keepdims=True)
    certainty = best / (1 - best + 1e-6)
    merged: Floats = (turns * certainty).sum(0) / certainty.sum(0)
    return merged

"""What the layout network sees of each box, and of each pair of boxes.

Lengths are in the boxes' own sizes, and left is not told from right, so neither a photo's scale nor a mirror
changes anything.
"""

from itertools import combinations, permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sikwu.scoring.core.hand import MELDS, WINNING_SIZE
from sikwu.scoring.core.tiles import TILES, Tile
from sikwu.vision.arrays import Floats
from sikwu.vision.detections import Detections

# In tiles. Each length is given on these scales, from a gap that means something to one that parts two hands.
NEAR, FAR = 0.3, 3.0
_NEIGHBOURS = 4  # enough to hold the rest of a set, on whichever side it lies
_NO_FACE = len(TILES)


def _face_tables() -> tuple[NDArray[np.bool_], Floats]:
    """Whether any three faces make a set; and whether any two are alike, adjacent, or next but one."""
    sets = np.zeros((_NO_FACE + 1,) * 3, bool)
    steps = np.zeros((3, _NO_FACE + 1, _NO_FACE + 1), np.float32)
    for meld in MELDS:
        for first, second, third in permutations(meld.tiles[:3]):
            sets[first, second, third] = steps[abs(first - second), first, second] = True
    return sets, steps


IS_SET, _STEPS = _face_tables()


def tabulated(detections: Detections) -> Floats:
    """A row for each box, with the axes swapped if the tiles' rows run down the view."""
    low, high = detections.xyxy[:, :2], detections.xyxy[:, 2:]
    centres, sizes = (low + high) / 2, np.maximum(high - low, 1)
    room = detections.frame.room(centres) / sizes[:, :, None]
    offsets = (centres[:, None] - centres) ** 2
    distances = offsets.sum(2) + np.diag(np.full(len(centres), np.inf))
    steps = offsets[np.arange(len(centres)), distances.argmin(1)]
    across, down = (detections.face_up * sizes.prod(1)) @ (steps / (steps.sum(1, keepdims=True) + 1))
    if swapped := down > across:
        centres, sizes, room = centres[:, ::-1], sizes[:, ::-1], room[:, ::-1]
    faces = detections.faces
    face = np.where(detections.readable, faces.argmax(1), _NO_FACE)
    reading = [detections.presence, faces.max(1), faces[:, Tile.PLUM :].sum(1), face]
    columns = [centres, sizes, room[:, 0].min(1), room[:, 1], *reading, np.full(len(face), swapped)]
    return np.column_stack(columns).astype(np.float32)


def features(tables: Floats) -> tuple[Floats, Floats]:
    """Of photos x boxes x columns: photos x boxes x features, and features x photos x boxes x boxes."""
    x, y, width, height, beside, above, below, presence, best, bonus, face, swapped = np.moveaxis(
        tables, 2, 0
    )
    face, face_up = face.astype(np.intp), best > 0
    size, shape = np.log(width * height) / 2, np.log(height / width)
    dx, dy = _differences(x), _differences(y)
    across, down = np.abs(dx) / _means(width), dy / _means(height)
    gap = np.maximum(across, np.abs(down)) - 1
    offset = (dx + 1j * dy) / _means(np.exp(size))
    distance = np.abs(offset)
    direction = offset / (distance + 1e-6)
    # With too few boxes the farthest is repeated.
    places = np.minimum(np.arange(1, _NEIGHBOURS + 1), x.shape[1] - 1)
    nearest = distance.argsort(2, kind="stable")[:, :, places]
    photo, box = np.arange(len(x))[:, None, None], np.arange(x.shape[1])[:, None]
    ways, reach = direction[photo, box, nearest], distance[photo, box, nearest] + 1e-3
    # Squaring a direction makes opposite ones agree. Its length then says how straight the run is.
    weights = reach**-4
    axis = (ways**2 * weights).sum(2) / weights.sum(2)
    aside = np.abs((offset * np.exp(-0.5j * np.angle(axis))[:, :, None].astype(np.complex64)).imag)
    pitch = np.minimum(reach[:, :, :1], reach[:, None, :, 0])
    chain = _widest_gap_on_best_path(gap + 2 * (1 - _means(presence)))
    pairs = np.stack(
        [
            *(scaled for length in (gap, chain, aside, down) for scaled in _scaled(length)),
            _scaled(across)[1],
            _scaled(distance - 1)[1],
            _scaled(distance / pitch - 1)[0],
            np.abs(_scaled(down)[0]),
            _scaled(_differences(size))[0],
            _scaled(_differences(shape))[0],
            (axis[:, :, None] * axis[:, None].conj()).real,
            *_STEPS[:, face[:, :, None], face[:, None]],
        ],
        dtype=np.float32,
    )
    shown = presence * face_up + 1e-3
    playing, usual = shown * (1 - bonus), shown / shown.sum(1, keepdims=True)
    own = [presence, face_up, best, face == _NO_FACE, bonus, (face >= Tile.EAST) & (face < Tile.PLUM)]
    relative = [value - (value * usual).sum(1, keepdims=True) for value in (size, shape)]
    own += [scaled for length in (*relative, shape) for scaled in _scaled(length)]
    own += [scaled for room in (beside, above, below) for scaled in _scaled(room - 0.5)]
    own += [above / (above + below + 1e-3), swapped, np.abs(axis), axis.real]
    for limit in (NEAR, 1, FAR, np.inf):
        counts = (chain < limit).astype(np.float32) @ np.stack([playing, shown * bonus, ~face_up], 2)
        own += [*np.moveaxis(_scaled(counts)[1], 2, 0), _scaled(counts[:, :, 0] - WINNING_SIZE)[1]]
    first, second = np.array([*combinations(range(_NEIGHBOURS), 2)]).T
    faces = face[photo, nearest]
    round_it = [
        IS_SET[face[:, :, None], faces[:, :, first], faces[:, :, second]],
        (ways[:, :, first] * ways[:, :, second].conj()).real,
        *(value[photo, nearest] for value in (presence, face_up, bonus)),
        *pairs[:, photo, box, nearest],
    ]
    return np.concatenate([np.stack(own, 2), *round_it], 2, dtype=np.float32), pairs


def _differences(values: Floats) -> Floats:
    return values[:, None] - values[:, :, None]


def _means(values: Floats) -> Floats:
    return (values[:, None] + values[:, :, None]) / 2


def _scaled(lengths: NDArray[Any]) -> tuple[Floats, Floats]:
    size = np.abs(lengths)
    return lengths / (size + NEAR), 2 * lengths / (size + FAR)


def _widest_gap_on_best_path(gaps: Floats) -> Floats:
    """Small between any two tiles of one run or heap, however far apart they are (Floyd-Warshall)."""
    for step in range(gaps.shape[1]):
        np.minimum(gaps, np.maximum(gaps[:, :, step, None], gaps[:, None, step]), out=gaps)
    return gaps

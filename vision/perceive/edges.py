"""Finds where a run may go on past the edge of the photo, as a sliver of a tile is too little to find."""

from collections.abc import Iterator

import numpy as np

from sikwu.vision.arrays import Pixels
from sikwu.vision.detection import Detection
from sikwu.vision.frame import Frame
from sikwu.vision.layout.runs import Run

# Places beyond an end tile's centre, in tile widths: from just past its edge to where a neighbour is found.
_BEYOND = (0.58, 0.64, 0.72, 0.82, 0.95, 1.1)
_OWN = (-0.35, -0.2, 0, 0.2, 0.35)
_AS_PALE = 0.65


def open_ends(runs: list[Run], view: Pixels, frame: Frame, reduction: float) -> Iterator[Detection]:
    """End tiles near the edge, unless what shows beyond them is plainly not a tile."""
    for run in runs:
        for end, step in run.ends(run.tiles):
            if not end.faces or frame.holds(end.centre + step * _BEYOND[-1]):
                continue
            own, beyond = (
                _paleness(view, [spot / reduction for spot in _spots(end, step, places) if frame.holds(spot)])
                for places in (_OWN, _BEYOND)
            )
            if not beyond or not own or beyond > _AS_PALE * own:
                yield end


def _spots(tile: Detection, step: complex, places: tuple[float, ...]) -> list[complex]:
    return [tile.centre + step * complex(along, across) for along in places for across in (-0.3, 0, 0.3)]


def _paleness(view: Pixels, spots: list[complex]) -> float:
    """Of the paler spots, so that ink does not count. 0 if there are none."""
    height, width = view.shape[:2]
    values = [view[min(int(spot.imag), height - 1), min(int(spot.real), width - 1)].min() for spot in spots]
    return 1 + float(np.percentile(values, 70)) if values else 0

"""Looks again where a row's own spacing says that a tile should be.

The finder may miss a tile, box half of one, or box two like tiles together. The row's sound tiles show the
size and place of their neighbours, and the reader says whether a tile is there.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import median

from sikwu.vision.detection import Box, Detection
from sikwu.vision.layout.runs import OVERLAP, Run, find_runs

_ROUNDS, _MOST_RUNS, _MOST_BOXES = 3, 7, 14
_SOUND, _BELIEVED = 0.6, 0.8
_MISSHAPEN = 1.22  # times its neighbours' width or height, either way
_HALF = 0.85  # of a tile's side; half of a dots tile reads as a sound, smaller tile
_PRESENCE = 0.85  # as only the reader vouches for such a tile


def mended_runs(detections: list[Detection], look: Callable[[list[Box]], list[Detection]]) -> list[Run]:
    """`look` reads boxes, and returns those that hold a tile."""
    runs, tried = find_runs(detections), list[complex]()
    for _ in range(_ROUNDS):
        detections = [tile for run in runs for tile in run.tiles]
        misshapen = set[Detection]().union(*map(_misshapen, runs))
        sound = [tile for tile in detections if tile not in misshapen and tile.belief > _SOUND]
        boxes: list[Box] = []
        for guess in (guess for run in _rows(runs) for guess in _neighbours(run, sound)):
            # A doubtful tile that is boxed well stays doubtful: a retry would only pick the bolder reading.
            placed = (tile.centre for tile in detections if tile.faces and tile not in misshapen)
            taken = (_covers(tile, guess) and tile.side > _HALF * guess.side for tile in sound)
            if not _is_near(guess, [*tried, *placed], 0.17) and not any(taken):
                boxes.append(guess.box)
                tried.append(guess.centre)
        found: list[Detection] = []
        for tile in sorted(look(boxes[:_MOST_BOXES]), key=lambda tile: tile.belief, reverse=True):
            if tile.belief > _BELIEVED and not any(_covers(other, tile) for other in found):
                found.append(replace(tile, presence=tile.presence * _PRESENCE))
        if not found:
            break
        detections = [tile for tile in detections if not any(_covers(tile, new) for new in found)] + found
        runs = find_runs(detections)
    return runs


def _rows(runs: list[Run]) -> list[Run]:
    rows = sorted((run for run in runs if len(run.tiles) > 1), key=lambda run: run.prominence, reverse=True)
    return [run for run in rows[:_MOST_RUNS] if run.side > 0.7 * rows[0].side and run.width_share < 1.15]


def _neighbours(run: Run, sound: list[Detection]) -> Iterator[Detection]:
    """A box on each side of each sound tile."""
    for tile in run.tiles:
        if tile in sound:
            extent = _usual_extent(tile, run)
            width = tile.breadth(run.direction)
            steps = [abs(one.centre - other.centre) for one, other in pairwise(_around(tile, run))]
            pitch = median([step for step in steps if 0.75 < step / width < 1.2] or [width])
            for way in (-1, 1):
                low, high = (
                    tile.centre + way * pitch * run.direction + half * extent for half in (-0.5, 0.5)
                )
                yield Detection((low.real, low.imag, high.real, high.imag), 0)


def _around(tile: Detection, run: Run) -> tuple[Detection, ...]:
    place = run.tiles.index(tile)
    return run.tiles[max(place - 3, 0) : place + 4]


def _usual_extent(tile: Detection, run: Run) -> complex:
    extents = [other.extent for other in _around(tile, run)]
    return complex(median(one.real for one in extents), median(one.imag for one in extents))


def _is_usual(tile: Detection, run: Run) -> bool:
    """A claimed tile that is turned sideways is the usual size too."""
    if len(run.tiles) < 3:
        return True
    usual = _usual_extent(tile, run)
    wide, tall = tile.extent.real / usual.real, tile.extent.imag / usual.imag
    sideways = (wide - 1) * (tall - 1) < 0 and 0.85 < wide * tall < 1.15
    return sideways or all(1 / _MISSHAPEN < ratio < _MISSHAPEN for ratio in (wide, tall))


def _misshapen(run: Run) -> set[Detection]:
    crowded = {
        tile
        for pair, gap in zip(pairwise(run.tiles), run.gaps, strict=True)
        if gap < OVERLAP
        for tile in pair
    }
    return crowded | {tile for tile in run.tiles if not _is_usual(tile, run)}


def _is_near(tile: Detection, points: list[complex], sides: float) -> bool:
    return any(abs(point - tile.centre) < sides * tile.side for point in points)


def _covers(tile: Detection, other: Detection) -> bool:
    first, second = tile.box, other.box
    across = min(first[2], second[2]) - max(first[0], second[0])
    down = min(first[3], second[3]) - max(first[1], second[1])
    return across > 0 and down > 0 and across * down > 0.4 * min(tile.side, other.side) ** 2

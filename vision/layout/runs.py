"""Joins tiles into runs: straight lines of tiles with no clear gap."""

from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, permutations
from statistics import median

import numpy as np

from sikwu.vision.detection import Detection

CLEAR_GAP = 0.5  # in tile widths, like every distance in the layout
OVERLAP = -0.27  # a gap below this is no row of whole tiles

_LONGEST_STEP = 1.7  # between neighbours' centres
_MOST_SIDEWAYS = 0.38  # off the line; a claimed tile turned on its side is about half this
_MOST_SIZE_RATIO = 1.5
_PARALLEL = 0.87  # the cosine of 30 degrees


@dataclass(frozen=True, eq=False)
class Run:
    tiles: tuple[Detection, ...]
    # A tile's width as a share of its box's side, which depends on how the camera sees the run.
    width_share: float

    @cached_property
    def direction(self) -> complex:
        return _direction(self.tiles)

    @cached_property
    def side(self) -> float:
        return median(tile.side for tile in self.tiles)

    @cached_property
    def prominence(self) -> float:
        """A hand's row is long, near the camera and close-set. Discards that happen to line up are loose."""
        return (
            sum(tile.presence * tile.side for tile in self.tiles if tile.faces)
            / max(self.width_share, 1) ** 2
        )

    @cached_property
    def spacing(self) -> float:
        """About 1 where most of its tiles touch."""
        return median([_reach(*pair) for pair in pairwise(self.tiles)] or [1])

    @cached_property
    def gaps(self) -> list[float]:
        return [self.distance(first, second) - 1 for first, second in pairwise(self.tiles)]

    def distance(self, first: Detection, second: Detection) -> float:
        return _step(first, second) / self.width_share

    def ends(self, among: Container[Detection]) -> Iterator[tuple[Detection, complex]]:
        """The first and last of its tiles that are `among` these, each with a step of one tile outwards."""
        tiles = [tile for tile in self.tiles if tile in among]
        for end, outwards in ((tiles[0], -self.direction), (tiles[-1], self.direction)):
            yield end, outwards * end.side * self.width_share

    def nearest(self, other: "Run") -> tuple[Detection, Detection]:
        pairs = ((mine, theirs) for mine in self.tiles for theirs in other.tiles)
        return min(pairs, key=lambda pair: abs(pair[0].centre - pair[1].centre))

    def gap_to(self, other: "Run") -> float:
        return self.distance(*self.nearest(other)) - 1

    def is_parallel(self, other: "Run") -> bool:
        return abs((other.direction / self.direction).real) > _PARALLEL

    def is_in_line(self, other: "Run") -> bool:
        mine, theirs = self.nearest(other)
        offset = (theirs.centre - mine.centre) / self.direction / mine.side
        return abs(offset.imag) < 0.45 + 0.08 * abs(offset.real)


def find_runs(tiles: list[Detection]) -> list[Run]:
    """Every tile ends in exactly one run, if only alone."""
    lines = _lines(_with_tops_lowered(tiles)) if tiles else []
    runs = []
    for line in lines:
        # A short line may be mostly gaps, so it borrows its measure from the longest.
        measured = line if len(line) > 4 else lines[0]
        steps = [_step(*pair) for pair in pairwise(measured)]
        whole = Run(tuple(line), float(np.percentile(steps, 40)) if len(steps) > 1 else 0.87)
        cuts = [place + 1 for place, gap in enumerate(whole.gaps) if gap >= CLEAR_GAP]
        runs += [
            Run(whole.tiles[start:end], whole.width_share) for start, end in pairwise([0, *cuts, len(line)])
        ]
    return _with_kongs_closed(runs)


def _with_tops_lowered(tiles: list[Detection]) -> list[Detection]:
    """A kong's fourth tile often lies on the middle one and hides it. Being higher, it shows out of line."""
    lowered, alike = {}, defaultdict(list)
    for tile in tiles:
        alike[tile.tile].append(tile)
    for face, copies in alike.items():
        for first, top, last in permutations(copies, 3) if face is not None and len(copies) <= 5 else ():
            middle, span = (first.centre + last.centre) / 2, last.centre - first.centre
            if not span or any(abs(one.centre - middle) < abs(span) / 4 for one in tiles if one is not top):
                continue
            direction = span / abs(span)
            offset, (width, length) = (
                (top.centre - middle) / direction,
                map(first.breadth, (direction, direction * 1j)),
            )
            # A claimed tile turned sideways is out of line too, but pushes its neighbours apart.
            upright = 0.8 < top.breadth(direction) / width < 1.17 and 1.5 < abs(span) / width < 2.2
            square = abs((direction**2).imag) < 0.55  # as rows are, once the photo has been turned
            if (
                upright
                and square
                and abs(offset.real) < 0.45 * width
                and 0.12 < abs(offset.imag) / length < 0.7
            ):
                lowered[top] = replace(top, lift=top.lift + top.centre - middle)
    return [lowered.get(tile, tile) for tile in tiles]


def _step(first: Detection, second: Detection) -> float:
    return 2 * abs(first.centre - second.centre) / (first.side + second.side)


def _direction(tiles: tuple[Detection, ...] | list[Detection]) -> complex:
    span = tiles[-1].centre - tiles[0].centre
    return span / abs(span) if span else 1


def _lines(tiles: list[Detection]) -> list[list[Detection]]:
    """Takes the best line, then the best of what is left, and so on."""
    neighbours = _neighbours(tiles)
    candidates, linked = [], set[tuple[Detection, Detection]]()
    for tile in tiles:
        for neighbour in neighbours[tile]:
            if (tile, neighbour) not in linked:
                line = _extended(_extended([tile, neighbour], neighbours)[::-1], neighbours)
                linked.update(pairwise(line), pairwise(line[::-1]))
                candidates.append(line)
    lines: list[list[Detection]] = []
    worths = [(_worth(line), line) for line in candidates]
    while worths:
        best = max(worths, key=lambda entry: entry[0] * _agreement(entry[1], lines))[1]
        lines.append(best)
        taken, left = set(best), []
        for worth, line in worths:
            left += (
                [(worth, line)]
                if taken.isdisjoint(line)
                else [(_worth(rest), rest) for rest in _less(line, taken)]
            )
        worths = left
    placed = {tile for line in lines for tile in line}
    return lines + [[tile] for tile in tiles if tile not in placed]


def _neighbours(tiles: list[Detection]) -> dict[Detection, list[Detection]]:
    centres, sides = np.array([tile.centre for tile in tiles]), np.array([tile.side for tile in tiles])
    steps = np.abs(centres[:, None] - centres) / sides[:, None]
    alike = np.abs(np.log(sides[:, None] / sides)) < np.log(_MOST_SIZE_RATIO)
    near = alike & (steps > 0.3) & (steps < 1.4 * _LONGEST_STEP)
    nearest = np.argsort(np.where(near, steps, np.inf), axis=1)[:, :6]
    return {
        tile: [
            tiles[other]
            for other in nearest[own]
            if near[own, other] and _reach(tile, tiles[other]) < _LONGEST_STEP
        ]
        for own, tile in enumerate(tiles)
    }


def _reach(first: Detection, second: Detection) -> float:
    """About 1 for tiles that touch, whichever edges meet."""
    span = second.centre - first.centre
    return 2 * abs(span) / (first.breadth(span / abs(span)) + second.breadth(span / abs(span)))


def _extended(line: list[Detection], neighbours: dict[Detection, list[Detection]]) -> list[Detection]:
    while True:
        last, direction = line[-1], _direction(line[-4:])
        for tile in neighbours[last]:  # nearest first
            offset = (tile.centre - last.centre) / direction
            straight = abs(offset.imag) < _MOST_SIDEWAYS * min(
                last.breadth(direction * 1j), 1.3 * offset.real
            )
            if straight and tile not in line:
                line.append(tile)
                break
        else:
            return line


def _worth(line: list[Detection]) -> float:
    """Long, close-set lines of related faces are rows; a column through stacked rows is none of these."""
    worth = 0.0
    for first, second in pairwise(line):
        related = first.tile is not None and second.tile is not None and abs(first.tile - second.tile) <= 2
        both_up = bool(first.faces and second.faces)
        weight = (0.5 + 0.5 * both_up + 0.6 * related) * min(first.presence, second.presence)
        worth += weight / max(_reach(first, second), 1) ** 2 / max(_step(first, second), 0.8)
    return worth


def _agreement(line: list[Detection], lines: list[list[Detection]]) -> float:
    return 1 + abs((_direction(line) / _direction(lines[0])).real) if lines else 1


def _less(line: list[Detection], taken: set[Detection]) -> list[list[Detection]]:
    cuts = [-1, *(place for place, tile in enumerate(line) if tile in taken), len(line)]
    return [line[start + 1 : end] for start, end in pairwise(cuts) if end - start > 2]


def _with_kongs_closed(runs: list[Run]) -> list[Run]:
    """A kong's fourth tile may lie askew, or on top. It joins the three alike that it touches."""
    for lone in [run for run in runs if len(run.tiles) == 1 and run.tiles[0].faces]:
        fourth = lone.tiles[0]
        for run in runs:
            places = [place for place, tile in enumerate(run.tiles) if tile.tile is fourth.tile]
            together = len(places) == 3 and places[2] - places[0] == 2
            if together and min(run.distance(run.tiles[place], fourth) for place in places) < 1.6:
                at = places[2] + 1 if run.nearest(lone)[0] is run.tiles[places[2]] else places[0]
                joined = Run((*run.tiles[:at], fourth, *run.tiles[at:]), run.width_share)
                runs = [joined if other is run else other for other in runs if other is not lone]
                break
    return runs

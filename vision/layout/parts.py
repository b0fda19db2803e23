"""The ways to take one run as part of a hand.

Costs are natural logarithms of how unlikely a choice is, so they add, and 0 is the ordinary case.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, permutations, takewhile

from sikwu.scoring.core.tiles import CHOW_STARTS, TILES, Tile
from sikwu.vision.detection import MOST_MISREAD_COST, Detection
from sikwu.vision.layout.runs import Run

Tiles = tuple[Detection, ...]

STACKED = 0.22  # see `stacking`; a claimed tile turned sideways gives about half this

_KONG_IN_ROW = 1.5
_ALL_FACE_DOWN = 1.5  # four backs may as well be the end of a wall
_ONE_FACE_DOWN = 1.5  # and one back may be the shadow of a pung
_WIND_INDICATOR = 0.5
_STRAY_BACK, _CLEAR_BACK = 2.5, 0.7
_CLOSE_SET, _SCATTERED = 1.1, 3.0
_MOST_KONG_PLACES = 7
_CLOSE_SORT = 0.05


@dataclass(frozen=True, eq=False)
class Part:
    run: Run
    loose: Tiles = ()
    sets: tuple[Tiles, ...] = ()
    bonus: Tiles = ()
    cost: float = 0

    @property
    def size(self) -> int:
        return len(self.loose) + 3 * len(self.sets)

    @property
    def tiles(self) -> Tiles:
        return self.loose + sum(self.sets, ()) + self.bonus


def parts_of(run: Run) -> list[Part]:
    parts = []
    for kept, trimming in _trimmed(run.tiles):
        for bonus, sorting in _bonus_choices(kept):
            playing = tuple(tile for tile in kept if tile not in bonus)
            for part in (*_as_sets(run, playing), *_as_row(run, playing)):
                if part.size or bonus:
                    parts.append(replace(part, bonus=bonus, cost=part.cost + sorting + trimming))
    return sorted(parts, key=lambda part: part.cost)[:12]


def _bonus_choices(tiles: Tiles) -> Iterator[tuple[Tiles, float]]:
    """The bonus tiles as they were read, then with each close call taken the other way."""
    read = tuple(tile for tile in tiles if tile.is_bonus)
    yield read, 0
    close = [tile for tile in tiles if _CLOSE_SORT < tile.bonus_share < 1 - _CLOSE_SORT]
    for doubtful in close[:2]:
        odds = abs(math.log(doubtful.bonus_share / (1 - doubtful.bonus_share)))
        yield tuple(tile for tile in tiles if tile.is_bonus != (tile is doubtful)), odds


def set_cost(tiles: Tiles) -> float:
    """The cost of reading three or four tiles as a meld. Only a kong may have some face down."""
    shown = [tile for tile in tiles if tile.faces]
    if len(shown) < len(tiles) and len(tiles) == 3:
        return math.inf
    if not shown:
        return _ALL_FACE_DOWN
    faces = {tile.ranked[0] for tile in shown}
    melds = [(face,) * len(shown) for face in faces]
    if len(tiles) == 3:
        starts = {TILES[face - back] for face in faces for back in range(3)} & CHOW_STARTS
        melds += [order for start in starts for order in permutations(TILES[start : start + 3])]
    melds = [meld for meld in melds if meld[0] in shown[0].close_faces and meld[-1] in shown[-1].close_faces]
    cost = min((sum(map(Detection.misread_cost, shown, meld)) for meld in melds), default=math.inf)
    faint = (
        sum(max(_CLEAR_BACK - tile.presence, 0) for tile in tiles if not tile.faces) if len(shown) == 3 else 0
    )
    return (
        cost + _ONE_FACE_DOWN * (len(shown) == 3 < len(tiles)) + 5 * faint
        if cost < MOST_MISREAD_COST
        else math.inf
    )


def stacking(tiles: Tiles) -> float:
    """How far out of line the middle of three tiles shows, in its own lengths."""
    lift = tiles[1].lift if len(tiles) == 3 else 0
    return abs(lift) / tiles[1].breadth(lift / abs(lift)) if lift else 0


def _trimmed(tiles: Tiles) -> Iterator[tuple[Tiles, float]]:
    """The run, with and without each end that may be no tile."""
    for start, start_cost in _end_choices(tiles):
        for end, end_cost in _end_choices(tiles[start:][::-1]):
            yield tiles[start : len(tiles) - end], start_cost + end_cost


def _end_choices(tiles: Tiles) -> list[tuple[int, float]]:
    if len(tiles) < 2:
        return [(0, 0)]
    if tiles[0].tile is Tile.EAST and tiles[1].is_bonus:
        return [(0, 0), (1, _WIND_INDICATOR)]
    backs = list(takewhile(lambda tile: not tile.faces, tiles[:-1]))
    if backs:  # a shadow, or the end of a wall. Next to a flower they can be no part of a kong
        return [(0, 0), (len(backs), _stray_cost(backs) * (0.3 if tiles[len(backs)].is_bonus else 1))]
    presence = tiles[0].presence
    if presence > 0.9:
        return [(0, 0)]
    odds = math.log(presence / (1 - presence))
    return [(0, max(-odds, 0)), (1, max(odds, 0))]


def _as_sets(run: Run, tiles: Tiles) -> Iterator[Part]:
    """Nothing but melds, of which a hand has at most four."""
    if not tiles:
        yield Part(run)
    for length in (3, 4):
        if length <= len(tiles) <= 16 and (cost := set_cost(tiles[:length])) < math.inf:
            for rest in _as_sets(run, tiles[length:]):
                yield replace(rest, sets=(tiles[:length], *rest.sets), cost=rest.cost + cost)


def _as_row(run: Run, tiles: Tiles) -> Iterator[Part]:
    """Loose tiles, among which any four alike may be a kong. Backs that are in no kong are left out."""
    fours = [tiles[start : start + 4] for start in range(len(tiles) - 3)]
    alike = [four for four in fours if len({tile.tile for tile in _face_up(four)}) <= 1][:_MOST_KONG_PLACES]
    for count in range(5):
        for kongs in combinations(alike, count):
            used = {tile for kong in kongs for tile in kong}
            loose = tuple(tile for tile in _face_up(tiles) if tile not in used)
            if loose and len(used) == 4 * count:
                cost = sum(set_cost(kong) + _KONG_IN_ROW * (len(_face_up(kong)) == 4) for kong in kongs)
                backs = [tile for tile in tiles if not tile.faces and tile not in used]
                yield Part(run, loose, kongs, cost=cost + _stray_cost(backs) + _scatter_cost(run))


def _scatter_cost(run: Run) -> float:
    """A hand's tiles are pushed together, and discards that happen to line up are not."""
    return min(4 * len(run.tiles) * max(run.spacing - _CLOSE_SET, 0), _SCATTERED)


def _stray_cost(backs: list[Detection]) -> float:
    return _STRAY_BACK * min(sum(back.presence**2 for back in backs), 2)


def _face_up(tiles: Tiles) -> Tiles:
    return tuple(tile for tile in tiles if tile.faces)

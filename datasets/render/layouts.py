"""Lays a hand on a table in each of the ways that players do. Larger y is further from the player."""

from dataclasses import dataclass, replace

from sikwu.datasets.render.ink import pick
from sikwu.datasets.render.props import add_disc
from sikwu.datasets.render.table import Table
from sikwu.scoring.core.groups import grouping
from sikwu.scoring.core.hand import WINNING_SIZE, Hand, Meld
from sikwu.scoring.core.notation import format_tiles
from sikwu.scoring.core.tiles import TILE_BY_CODE, Tile

_MELD_PLACES = ("beyond", "beyond", "in front", "right", "right", "left", "stacked")
_LEAST_TILT_FOR_DEPTH = 30  # from straight above, a tile on top of another looks like one tile


@dataclass(frozen=True)
class Layout:
    name: str
    hand: Hand  # as the table shows it, so with any kong that is wholly face down unnamed
    clear: bool = True  # it settles which sets were exposed


def lay_hand(table: Table, hand: Hand, tilt: float) -> Layout:
    """`tilt` is the camera's, in degrees from overhead."""
    rng = table.rng
    if hand.size == WINNING_SIZE and hand.melds and rng.random() < 0.08:
        return _unclear(table, hand)
    row = list(hand.concealed)
    apart = row.pop(rng.integers(len(row))) if hand.size == WINNING_SIZE and rng.random() < 0.35 else None
    place, flowers = pick(_MELD_PLACES, rng), pick(("own run", "own run", "by melds", "by hand"), rng)
    in_line = place in ("right", "left", "stacked")
    standing = tilt > 42 and place != "beyond" and apart is None and rng.random() < 0.4
    sets = _held_sets(row) if rng.random() < 0.15 and not hand.melds else [row]
    sets[-1] += hand.bonus if flowers == "by hand" else ()
    end = 0.0
    for tiles in sets:
        end = _lay_run(table, [*tiles], end, 0, standing) + rng.uniform(0.1, 0.22)
    if apart is not None:
        _lay_apart(table, apart, end, place if hand.melds or hand.bonus else "")
    x = {
        "right": end + rng.uniform(0.9, 2),
        "stacked": end + rng.uniform(1, 2),
        "left": -1 - rng.uniform(1, 2),
    }
    x_now = x.get(place, rng.uniform(0, 3))
    y = rng.normal(0, 0.15) if in_line else (1 if place == "beyond" else -1) * rng.uniform(2.1, 3.2)
    way, hidden = -1 if place == "left" else 1, list[Meld]()
    for number, meld in enumerate(hand.melds):
        all_down = not meld.exposed and not hidden and rng.random() < 0.25
        hidden += [meld] * all_down
        after = _lay_meld(table, meld, x_now, y, way, all_down, tilt)
        if place == "stacked":
            y += table.length + rng.uniform(0.03, 0.3)
        else:  # only two melds touch, as more would be a second row
            x_now = after + way * pick((0.05, 0.4, 0.8) if number == 0 and in_line else (0.4, 0.8), rng)
    if hand.bonus and flowers != "by hand":
        x_now = after if flowers == "by melds" and hand.melds and place != "stacked" else x_now
        after = _lay_run(table, [*hand.bonus], x_now, y, way=way)
        if rng.random() < 0.2:
            add_disc(table, after + way * 0.45, y)
    melds = tuple(meld for meld in hand.melds if meld not in hidden)
    return Layout(place if hand.melds else "one row", replace(hand, melds=melds, hidden_kongs=len(hidden)))


def _unclear(table: Table, hand: Hand) -> Layout:
    rng = table.rng
    sets: list[list[Tile | None]] = [[*meld.tiles] for meld in hand.melds]
    sets += [[*tiles] for tiles in _held_sets(list(hand.concealed))]
    wrapped, first_line = rng.random() < 0.5, pick((2, 3), rng)
    x, y = 0.0, 0.0
    for number, place in enumerate(rng.permutation(len(sets))):
        if number == first_line:
            x, y = rng.uniform(0, 1), table.length + rng.uniform(0.4, 1.2)
        x = _lay_run(table, sets[place], x, y if wrapped else y + rng.normal(0, 0.2))
        x += 0 if wrapped else rng.uniform(0.8, 1.8)
    _lay_run(table, [*hand.bonus], 0, y + 2.4)
    return Layout("two rows" if wrapped else "clusters", hand, clear=False)


def _held_sets(row: list[Tile]) -> list[list[Tile]]:
    return [[TILE_BY_CODE[code] for code in group.tiles] for group in grouping(format_tiles(row)).groups]


def _lay_apart(table: Table, tile: Tile, end: float, melds: str) -> None:
    """At an end that no meld is at, or just beyond the row."""
    rng = table.rng
    if melds not in ("beyond", "stacked") and rng.random() < 0.25:
        table.lay(tile, rng.uniform(0, end - 1), rng.uniform(1.7, 2.3), rng.normal(0, 15))
    else:
        at_left = melds != "left" and (melds in ("right", "stacked") or rng.random() < 0.5)
        x = -rng.uniform(1.4, 2.2) if at_left else end + rng.uniform(0.3, 1.1)
        table.lay(tile, x, rng.normal(0, 0.3), rng.normal(0, 25))


def _lay_meld(table: Table, meld: Meld, x: float, y: float, way: int, all_down: bool, tilt: float) -> float:
    rng, face = table.rng, meld.tiles[0]
    if not meld.exposed:
        shown = pick(((0, 1, 1, 0), (0, 1, 1, 0), (1, 0, 0, 1), (0, 0, 0, 1)), rng)
        return _lay_run(table, [face if up and not all_down else None for up in shown], x, y, way=way)
    if meld.is_kong and tilt > _LEAST_TILT_FOR_DEPTH and rng.random() < 0.3:
        table.lay(face, x + way, y, rng.normal(0, 3), level=1)
        return _lay_run(table, [face] * 3, x, y, way=way)
    sideways = int(rng.integers(len(meld.tiles))) if rng.random() < 0.2 else None
    return _lay_run(table, [*meld.tiles], x, y, way=way, sideways=sideways)


def _lay_run(
    table: Table,
    tiles: list[Tile | None],
    x: float,
    y: float,
    standing: bool = False,
    way: int = 1,
    sideways: int | None = None,
) -> float:
    """Returns where the next tile would lie."""
    rng = table.rng
    for place, tile in enumerate(tiles):
        extra = (table.length - 1) * (place == sideways)
        degrees = pick((0, 0, 180), rng) + rng.normal(0, 1) + 90 * (place == sideways)
        centre = (x + way * extra / 2, y - extra / 2 + rng.normal(0, 0.02))
        table.lay(tile, *centre, degrees, facing=0 if standing else None)
        x += way * (1 + extra + abs(rng.normal(0, 0.02)))
    return x

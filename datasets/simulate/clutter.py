"""What lies on a table and is not the hand: discards, walls, other players' tiles, dice and markers."""

import cmath
import math
from collections.abc import Callable

from sikwu.datasets.simulate.chance import pick, shuffled, weighted
from sikwu.datasets.simulate.hands import any_hand, random_hand
from sikwu.datasets.simulate.rows import lay_row
from sikwu.datasets.simulate.tabletop import Piece, Run, Tabletop, centred, middle, turned
from sikwu.scoring.core.tiles import BONUS_TILES, PLAYING_TILES, Tile
from sikwu.vision.layout.parts import Part
from sikwu.vision.layout.play import ANY_PLAY


def add_clutter(table: Tabletop) -> None:
    own = table.own
    shares: dict[Callable[[Tabletop, Run], None], float] = {
        _wind_indicator: 0.015,
        _other_hand: 0.13,
        _neighbours_runs: 0.14,
        _discards: 0.36,
        _strays: 0.14,
        _last_discards: 0.1,
        _first_discards: 0.05 if ANY_PLAY.is_complete(table.hand) else 0.2,
        _stray_flowers: 0.04,
        _wall: 0.4 if table.play.melds_apart else 0.25,
        _props: 0.3,
    }
    for add, share in shares.items():
        if table.chance(share):
            add(table, own)


def _outside(table: Tabletop, own: Run, distance: float, way: complex) -> complex:
    """A spot this far past the hand's last tile in a direction, and somewhere along that side."""
    places = [piece.at / way for piece in own]
    along = table.between(min(at.imag for at in places) - 1, max(at.imag for at in places) + 1)
    return complex(max(at.real for at in places) + distance, along) * way


def _some_way(table: Tabletop) -> complex:
    return weighted({1j: 82, 1 + 0j: 8, -1 + 0j: 8, -1j: 2}, table.rng)


def _spare_tile(table: Tabletop) -> Piece:
    """One of the rest of the set. Flowers turn up among discards once the hand is over."""
    while True:
        tile = pick(sorted(BONUS_TILES) if table.chance(0.025) else PLAYING_TILES, table.rng)
        if tile not in table.hand.bonus and table.rng.random() * 4 >= table.hand.playing_tiles.count(tile):
            return Piece(tile)


def _discards(table: Tabletop, own: Run) -> None:
    """A heap, a loose spread, or tidy lines."""
    rng, way, tidy = table.rng, _some_way(table), table.chance(0.25)
    count, columns = round(4 + 66 * rng.random() ** 2.8), pick((4, 6, 6, 8, 10), rng)
    pitch = complex(1.03, table.length + 0.05) if tidy else (1.25 + rng.random() ** 1.5) * (1 + 1j)
    backs, empty = pick((0, 0, 0, 0.15, 0.5), rng), 0 if tidy else table.between(0.05, 0.45)
    clearance = table.between(1.8 if tidy else 1, 5)
    depth = max(piece.at.imag for piece in own)
    if not tidy and way == 1j and depth > 2.5 and table.chance(0.4):
        clearance = table.between(
            1 - min(depth, 7), 0.8
        )  # round the melds and flowers that lie beyond the row
    start, turn = _outside(table, own, clearance + 1, way), cmath.rect(1, math.radians(table.some_turn()))
    heap: Run = []
    twist, own_spots = pick((15, 40, 180, 180), rng), [piece.at for piece in table.pieces]
    for place in range(count):
        line, column = divmod(place, columns)
        spot = complex((column - columns / 2 + line % 2 * (not tidy) / 2) * pitch.real, line * pitch.imag)
        spot += complex(*rng.normal(0, 0.02 if tidy else pitch.real * 0.15, 2))
        piece = Piece(None) if table.chance(backs) else _spare_tile(table)
        piece.at = start + spot * turn * way / 1j
        piece.degrees = math.degrees(cmath.phase(turn * way / 1j)) + 180 * table.chance(table.upside_down)
        piece.degrees += 0 if tidy else rng.normal(0, twist)
        piece.level = int(not tidy and table.chance(0.03))
        if not table.chance(empty) and all(abs(piece.at - other) > 1.4 for other in own_spots):
            heap.append(piece)
    table.pieces += heap


def _strays(table: Tabletop, own: Run) -> None:
    for _ in range(pick((1, 1, 2, 3, 4), table.rng)):
        piece, way = Piece(None) if table.chance(0.15) else _spare_tile(table), _some_way(table)
        distance = table.between(7 if piece.tile in BONUS_TILES else 3.2, 11)
        piece.at, piece.degrees = _outside(table, own, distance, way), table.between(0, 360)
        table.put([piece], way)


def _last_discards(table: Tabletop, own: Run) -> None:
    """A few loose tiles, of which the nearest lies where a winning tile might."""
    for distance in (table.between(1.7, 3), *table.rng.uniform(2.2, 6, pick((1, 2, 3), table.rng))):
        if (piece := _spare_tile(table)).tile not in BONUS_TILES:
            piece.at, piece.degrees = _outside(table, own, distance, 1j), table.rng.normal(0, 40)
            table.put([piece], 1j, 0.1)


def _first_discards(table: Tabletop, own: Run) -> None:
    """One tidy line, which only its faces tell from a meld."""
    line = table.lined([_spare_tile(table) for _ in range(pick((2, 4, 5, 5, 6, 6), table.rng))])
    if not any(piece.tile in BONUS_TILES for piece in line):
        spot = _outside(table, own, table.between(3, 8), 1j)
        table.put(centred(turned(line, table.some_turn()), spot), 1j, 0.5)


def _stray_flowers(table: Tabletop, own: Run) -> None:
    """Another player's, which nothing but their distance may tell from the hand's."""
    rng = table.rng
    if spare := shuffled(sorted(BONUS_TILES - {*table.hand.bonus}), rng)[: pick((1, 1, 1, 2, 3, 4), rng)]:
        run = table.lined([Piece(tile) for tile in spare])
        turned(run, pick((0, 0, 0, 90, 180, 270), rng) + rng.normal(0, 20 / len(run)))
        table.put(centred(run, _outside(table, own, table.between(6, 15), 1j)), 1j)


def _wall(table: Tabletop, own: Run) -> None:
    for _ in range(pick((1, 1, 2), table.rng)):
        way, length = _some_way(table), pick((2, 3, 4, 5, 6, 8, 10, 13), table.rng)
        wall = table.lined([Piece(None) for _ in range(length)], 0.01)
        degrees = math.degrees(cmath.phase(way / 1j)) + pick((0, 0, 90, 30, -30), table.rng)
        spot = _outside(table, own, 2.5 + 8 * table.rng.random() ** 1.5, way)
        table.put(centred(turned(wall, degrees + table.some_turn()), spot), way, 0.8)
        upper = wall[pick((0, 0, 0, 1), table.rng) :] if length < 5 or table.chance(0.85) else []
        upper = [Piece(None, at=piece.at, degrees=piece.degrees, level=1) for piece in upper]
        table.pieces += upper
        if length > 3 and table.chance(0.6 if table.play.melds_apart else 0.1):
            _turn_up(table, upper or wall)


def _turn_up(table: Tabletop, wall: Run) -> None:
    """Shows the joker, or the dora indicators: one, and one more for each kong."""
    first = min(pick((0, 1, 2, 2, 2, 4), table.rng), len(wall) - 2)
    for piece in wall[:: pick((1, -1), table.rng)][first : first + pick((1, 1, 1, 2, 2, 3), table.rng)]:
        piece.tile, piece.indicator = pick(PLAYING_TILES, table.rng), True


def _neighbours_runs(table: Tabletop, own: Run) -> None:
    """Another player's melds and flowers, which face that player."""
    rng, hand = table.rng, random_hand(table.rng)
    flowers = shuffled(sorted(BONUS_TILES - {*table.hand.bonus}), rng)[: pick((0, 1, 1, 2, 3, 4), rng)]
    melds = [meld.tiles for meld in hand.melds if table.chance(0.75)]
    runs = [table.lined([Piece(tile) for tile in tiles]) for tiles in (*melds, flowers)]
    if line := table.joined(shuffled(runs, rng), lambda: pick((0.02, 0.5), rng)):
        side = pick((-1, 1, 0), rng)
        left, right = table.ends(own)
        depth = max(piece.at.imag for piece in own) + len(line) / 2 + table.between(3, 9)
        spot = complex((right if side > 0 else left) + side * table.between(-2, 5), depth)
        spot = spot if side else _outside(table, own, table.between(8, 18), 1j)
        table.put(centred(turned(line, (90 * side or 180) + table.some_turn()), spot), 1j, 1)


def _other_hand(table: Tabletop, own: Run) -> None:
    """It mostly lies across the table, and faces the other way."""
    hand = pick((any_hand, random_hand), table.rng)(table.rng, 5 if table.hand.size > 15 else 4)
    other = Tabletop(table.rng, 0, table.length, table.thickness, hand, upside_down=table.upside_down)
    lay_row(other)
    pieces = [Piece(one.tile, at=one.at, degrees=one.degrees, level=one.level) for one in other.pieces]
    side = pick((0, 0, 0, 0, -1, 1), table.rng)
    turned(pieces, (90 * side or pick((0, 180, 180, 180), table.rng)) + table.some_turn())
    way = -1j if not side and table.chance(0.02) else 1j
    table.has_other_hand = way == 1j
    reach = max(abs((piece.at - middle(pieces)).imag) for piece in pieces)
    spot = _outside(table, own, reach + table.between(3, 12), way)
    table.put(centred(pieces, spot + side * table.between(5, 10)), way, 1.5)


def _wind_indicator(table: Tabletop, own: Run) -> None:
    """Some tables mark the round with an East tile, kept against the flowers."""
    flowers = [piece for piece in own if piece.part is Part.BONUS]
    if flowers and all(
        abs(piece.at - other.at) > 2 for piece in flowers for other in own if other not in flowers
    ):
        first = min(flowers, key=lambda piece: piece.at.real)
        table.put([Piece(Tile.EAST, at=first.at - 1.02, degrees=first.degrees)], -1)


def _props(table: Tabletop, own: Run) -> None:
    spot = _outside(table, own, table.between(-1, 5), _some_way(table))
    for _ in range(pick((1, 3, 4), table.rng)):
        spot += cmath.rect(table.between(1, 2), table.between(0, math.tau))
        if all(abs(spot - piece.at) > 1.7 for piece in table.pieces):
            table.props.append(spot)

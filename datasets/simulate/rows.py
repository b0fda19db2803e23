"""A hand whose concealed tiles are one row, with its melds, flowers and winning tile round it."""

import math

from sikwu.datasets.simulate.chance import pick, shuffled, weighted
from sikwu.datasets.simulate.sets import declared, held_groups, unsettle
from sikwu.datasets.simulate.tabletop import Piece, Run, Tabletop, centred, moved, turned
from sikwu.scoring.core.hand import WINNING_SIZE
from sikwu.vision.layout.parts import Part
from sikwu.vision.layout.play import ANY_PLAY

_PLAIN_GAP = 0.7  # in line with the row, a narrower gap may or may not be where the melds begin
_MELD_PLACES = {
    **{"beyond": 32, "in front": 13, "in line": 24, "stacked": 10, "corner": 8, "each apart": 7},
    **{"narrow gap": 3, "touching": 6},
}
_FLOWER_PLACES = {"own run": 44, "by melds": 26, "by row": 20, "far": 4, "in two": 7}


def lay_row(table: Tabletop) -> None:
    rng, hand = table.rng, table.hand
    place = weighted(_MELD_PLACES, rng) if hand.melds else "one row"
    flowers = [Piece(tile, Part.BONUS) for tile in shuffled(hand.bonus, rng)]
    flower_place = weighted(_FLOWER_PLACES, rng).replace("by melds", "by melds" if hand.melds else "own run")
    groups, wins = held_groups(table), ANY_PLAY.is_complete(hand)
    apart = None
    if hand.size == WINNING_SIZE and table.chance(0.33 if wins else 0.25):
        apart = (group := pick(groups, rng)).pop(int(rng.integers(len(group))))
    melds = [declared(table, meld, place in ("narrow gap", "touching")) for meld in shuffled(hand.melds, rng)]
    inside = [meld for meld in melds if len(meld) == 4 and _is_flat(meld) and table.chance(0.12)]
    melds = [meld for meld in melds if meld not in inside]
    row = _held_row(table, [*filter(None, groups)], [unsettle(table, kong) for kong in inside], wins)
    if flowers and flower_place == "by row":
        row, flowers = _with_flowers(table, row, flowers), []
    if table.tilt > 35 and not inside and table.chance(0.3 if wins else 0.75):
        for piece in row:
            piece.standing, piece.degrees = True, 0
    table.pieces += row
    table.arrangement = place
    if len(hand.concealed) <= 2 and not row[0].standing:  # a pair and four sets are five clusters
        melds = [unsettle(table, meld) for meld in melds]
    if melds:
        beside = flowers if flower_place == "by melds" else []
        _lay_melds(table, row, melds, beside, place)
        flowers = [] if beside else flowers
    if apart:
        _lay_apart(table, row, apart, wins)
    if flowers:
        cut = len(flowers) // 2 if flower_place == "in two" else 0
        for run in filter(None, (flowers[:cut], flowers[cut:])):
            _lay_flowers(table, row, run, flower_place == "far")


def _is_flat(run: Run) -> bool:
    return not any(piece.level for piece in run)


def _held_row(table: Tabletop, groups: list[Run], kongs: list[Run], wins: bool) -> Run:
    rng = table.rng
    looseness = pick((0.008, 0.008, 0.015, 0.015, 0.03, 0.05, 0.08), rng)
    order = weighted({"by sets": 65 if wins else 25, "sorted": 30, "anyhow": 4 if wins else 30}, rng)
    if order == "by sets":
        groups = shuffled(groups, rng) if table.chance(0.75) else groups
        spaced = table.chance(0.2)
    else:
        tiles = [piece for group in groups for piece in group]
        tiles = shuffled(tiles, rng) if order == "anyhow" else sorted(tiles, key=lambda one: one.tile or 0)
        cuts = sorted(rng.integers(1, len(tiles) + 1, pick((1, 2, 3), rng)).tolist())
        groups = [tiles[start:end] for start, end in zip([0, *cuts], [*cuts, len(tiles)], strict=True)]
        spaced = table.chance(0.12 if wins else 0.35)
    for kong in kongs:
        groups.insert(int(rng.integers(len(groups) + 1)), kong)
    # Wide gaps say nothing where the groups between them are neither sets nor a tile set apart.
    harmless = order != "by sets" and all(len(group) > 1 and (len(group) % 3 or not wins) for group in groups)
    widest = (pick((0.3, 0.8, 1.5, 1.5), rng) if harmless and not kongs else 0.3) * spaced
    usual, ragged = table.between(0.4, 1) * widest, pick((0, 0, 0, 0.06, 0.15), rng)
    groups = [moved(table.lined(group, looseness), 1j * ragged * rng.standard_normal()) for group in groups]
    row = table.joined(groups, lambda: usual * table.between(0.6, 1))
    bend = table.between(-0.012, 0.012) * table.chance(0.3)
    number = next(table.numbers)
    for piece in row:
        piece.at += 1j * bend * (piece.at.real - len(row) / 2) ** 2
        piece.run = piece.run if piece.set else number
    return row


def _with_flowers(table: Tabletop, run: Run, flowers: Run) -> Run:
    runs = [run, table.lined(flowers)]
    return table.joined(shuffled(runs, table.rng), lambda: pick((0, 0, 0.15, 0.4), table.rng))


def _lay_melds(table: Tabletop, row: Run, melds: list[Run], flowers: Run, place: str) -> None:
    rng, side = table.rng, pick((1, 1, -1), table.rng)
    if place == "each apart":
        for meld in filter(None, (*melds, flowers and table.lined(flowers))):
            _place(table, row, meld, pick(("beyond", "beyond", "in front", "corner"), rng), 0.5)
        return
    if place == "stacked":
        spacing, runs = table.between(0.02, 0.5), [*melds, *[table.lined(flowers)] * bool(flowers)]
        left, right = table.ends(row)
        x, y, way = table.between(_PLAIN_GAP, 2.5), table.between(-1, 1), pick((1, 1, -1), rng)
        for number, run in enumerate(runs):
            start, end = table.ends(run)
            across = right + x - start if side > 0 else left - x - end
            table.pieces += moved(run, complex(across, y + way * number * (table.length + spacing)))
        return
    touching = table.chance(0.3)
    gaps = [
        pick((0.02, table.between(0.3, 1.2)), rng) if touching else table.between(0.2, 1.1) for _ in melds
    ]
    if place in ("beyond", "in front") and len(melds) > 1 and max(gaps[1:]) < 0.1 and not row[0].standing:
        melds = [unsettle(table, meld) for meld in melds]  # two similar rows may be one hand, wrapped
    if place in ("narrow gap", "touching"):
        melds = [unsettle(table, meld) for meld in melds]
    if place == "touching":  # a tile lying sideways is all that tells these melds from the row
        for meld in melds:
            table.lined(meld, sideways=pick(meld, rng) if meld[0].unsettled else None)
        gaps = [0.02 for _ in melds]
    line = table.joined(melds, gaps.pop)
    line = _with_flowers(table, line, flowers) if flowers else line
    if place in ("beyond", "in front", "corner"):
        _place(table, row, line, place)
        return
    low, high = {"in line": (_PLAIN_GAP, 4), "narrow gap": (0.3, 0.65), "touching": (0, 0.33)}[place]
    gap = low + (high - low) * rng.random() ** 2
    (left, right), (start, end) = table.ends(row), table.ends(line)
    drift = rng.normal(0, 0.25 if place == "in line" else 0.03)
    table.pieces += moved(line, complex(right + gap - start if side > 0 else left - gap - end, drift))


def _place(table: Tabletop, row: Run, run: Run, place: str, clearance: float = 0) -> None:
    """Puts a run roughly parallel to the row."""
    left, right = table.ends(row)
    way = 1 if place == "beyond" else -1 if place == "in front" else pick((1, -1, -1), table.rng)
    half, least = (table.ends(run)[1] - table.ends(run)[0]) / 2, table.length
    if row[0].standing and way > 0:  # a standing row hides the table behind it
        least += (table.length - table.thickness) * math.tan(math.radians(table.tilt)) - 0.3
    x = table.between(left + half - 1.5, right - half + 1.5)
    if place == "corner":
        x = pick((left - table.between(-1, 2) - half, right + table.between(-1, 2) + half), table.rng)
    y = way * (least + 3.2 * table.rng.random() ** 1.6)
    degrees = pick((90, table.between(-60, 60)), table.rng) if table.chance(0.05) else table.some_turn()
    table.put(centred(turned(run, degrees), complex(x, y)), way * 1j, clearance)


def _lay_apart(table: Tabletop, row: Run, piece: Piece, wins: bool) -> None:
    rng, (left, right) = table.rng, table.ends(row)
    piece.apart, piece.run = True, next(table.numbers)
    if row[0].standing and table.chance(0.2):  # on top of the row
        piece.at, piece.level = pick(row, rng).at + table.between(-0.4, 0.4), table.length / table.thickness
        piece.standing = table.chance(0.5)
        piece.degrees = 0 if piece.standing else 90
        table.pieces.append(piece)
        return
    if table.chance(0.5 if wins else 0.9):
        side, askew = pick((1, 1, -1), rng), table.chance(0.65)
        piece.degrees = pick((-1, 1), rng) * pick((table.between(18, 60), 90), rng) if askew else 0
        gap = (
            table.between(0.35 if abs(piece.degrees) == 90 else 0.1, 1.3)
            if askew
            else table.between(0.55, 1.6)
        )
        piece.at = complex(
            (right if side > 0 else left) + side * (0.5 + gap), rng.normal(askew / 3, 0.1 + askew / 2)
        )
        piece.standing = row[0].standing and not askew
        if all(abs(piece.at - other.at) > 2.5 for other in table.own if other.set):
            table.put([piece], side)
            return
    way = 1 if table.chance(0.8) else -1
    hidden = (
        row[0].standing * (way > 0) * (table.length - table.thickness) * math.tan(math.radians(table.tilt))
    )
    far = table.between(2, 8) if table.chance(0.2 * wins) else table.between(0, 1.6)
    piece.at = complex(table.between(left, right), way * (table.length + hidden + far))
    piece.degrees, piece.standing = pick((0, 90, rng.normal(0, 25), rng.normal(0, 25)), rng), False
    table.put([piece], way * 1j, pick((0, 0.3), rng) if len(table.pieces) == len(row) else 0.4)


def _lay_flowers(table: Tabletop, row: Run, flowers: Run, far: bool) -> None:
    rng, (left, right) = table.rng, table.ends(row)
    table.lined(flowers, pick((0.015, 0.03, 0.2), rng))
    if len(flowers) > 3 and table.chance(0.25):
        moved(flowers[(cut := len(flowers) // 2) :], complex(-cut, table.length + 0.05))
    if len(flowers) == 1:
        flowers[0].degrees += rng.normal(0, 20)
    if far:
        spot = complex(table.between(left - 3, right + 3), 4 + 14 * rng.random() ** 2)
        table.put(centred(turned(flowers, table.some_turn()), spot), 1j)
    elif table.chance(0.25):
        side, reach = pick((1, -1), rng), len(flowers) / 2 + table.between(0.4, 3)
        spot = complex(right + reach if side > 0 else left - reach, rng.normal(0, 0.3))
        table.put(centred(flowers, spot), side, 0.2)
    else:
        _place(table, row, flowers, weighted({"beyond": 6, "in front": 2, "corner": 2}, rng))

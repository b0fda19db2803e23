"""A hand whose concealed tiles are one row, with its melds, flowers and winning tile round it."""

import math

from sikwu.datasets.simulate.chance import pick, shuffled, weighted
from sikwu.datasets.simulate.sets import called, declared, held_groups, unsettle
from sikwu.datasets.simulate.tabletop import Piece, Run, Tabletop, centred, moved, turned
from sikwu.scoring.melds import regrouped
from sikwu.vision.layout.parts import Part
from sikwu.vision.layout.play import ANY_PLAY

_PLAIN_GAP = 0.7  # in line with the row, a narrower gap may or may not be where the melds begin
_ROWS_APART = 0.35  # two rows with a narrower gap between them touch
_PARALLEL = ("second row", "beyond", "in front")
_MELD_PLACES = {
    **{"second row": 56, "beyond": 20, "in front": 9, "in line": 20, "stacked": 9, "corner": 7},
    **{"each apart": 6, "narrow gap": 3, "touching": 11, "gathered": 16},
}
_WHERE_MELDS_LIE_APART = _MELD_PLACES | {"second row": 18, "narrow gap": 10, "touching": 24, "gathered": 4}
_FLOWER_PLACES = {"own run": 40, "by melds": 34, "by row": 18, "far": 9, "in two": 7}


def lay_row(table: Tabletop) -> None:
    rng, places = table.rng, _WHERE_MELDS_LIE_APART if table.play.melds_apart else _MELD_PLACES
    place = weighted(places, rng) if table.hand.melds else "one row"
    if place == "gathered":  # pushed into the row for the photo, where only a kong still shows
        table.hand = regrouped(table.hand, tuple(meld for meld in table.hand.melds if meld.is_kong))
    hand = table.hand
    flowers = [Piece(tile, Part.BONUS) for tile in shuffled(hand.bonus, rng)]
    flower_place = weighted(_FLOWER_PLACES, rng)
    if place == "second row" and (flower_place == "by row" or table.chance(0.5)):
        flower_place = "by melds"
    elif flower_place == "by melds" and place in ("one row", "gathered"):
        flower_place = "by row"
    groups, wins = held_groups(table), ANY_PLAY.is_complete(hand)
    apart = None
    if hand.size in ANY_PLAY.winning_sizes and table.chance(0.33 if wins else 0.25):
        apart = (group := pick(groups, rng)).pop(int(rng.integers(len(group))))
    plain = place in ("narrow gap", "touching", "gathered") or (place == "second row" and table.chance(0.7))
    melds = [declared(table, meld, plain) for meld in shuffled(hand.melds, rng)]
    inside = _put_inside(table, melds, place)
    melds = [meld for meld in melds if meld not in inside]
    too_many = hand.size > max(table.play.winning_sizes)
    may_stray = melds and melds[-1][0].part is not Part.CONCEALED_KONG
    outlying = melds.pop() if may_stray and table.chance(0.7 if too_many else 0.04) else None
    row = _held_row(table, [*filter(None, groups)], inside, wins, bool(melds) and place in _PARALLEL)
    if flowers and flower_place == "by row":
        row, flowers = _with_flowers(table, row, flowers), []
    if table.tilt > 35 and not inside and table.chance(0.25 if wins else 0.75):
        for piece in row:
            piece.standing, piece.degrees = True, 0
    table.pieces += row
    table.arrangement = place
    if melds:
        beside = flowers if flower_place == "by melds" else []
        bare = not beside and all(len(meld) == 3 for meld in melds)
        if len(hand.concealed) <= 2 and not row[0].standing and (bare or place not in _PARALLEL):
            melds = [unsettle(table, meld) for meld in melds]  # a pair and its sets are so many clusters
        elif place in _PARALLEL and len(melds) > 1 and table.chance(0.04):  # the later ones lie in line
            cut = pick(range(1, len(melds)), rng)
            _lay_melds(table, row, melds[cut:], [], "in line")
            melds = melds[:cut]
        elif not bare and place in _PARALLEL and len(row) > 3 and table.chance(0.15):
            _part_end(table, row)
        _lay_melds(table, row, melds, beside, place)
        flowers = [] if beside else flowers
    if apart:
        _lay_apart(table, row, apart, wins)
    if flowers:
        cut = len(flowers) // 2 if flower_place == "in two" else 0
        for run in filter(None, (flowers[:cut], flowers[cut:])):
            _lay_flowers(table, row, run, flower_place == "far")
    if outlying:
        _lay_outlying(table, row, outlying)


def _part_end(table: Tabletop, row: Run) -> None:
    """The last two tiles, often the pair, are not pushed up to the rest."""
    if all(piece.part is Part.HELD for piece in row[-2:]):
        moved(row[-2:], complex(table.between(0.3, 1.6), table.rng.normal(0, 0.3)))


def _lay_outlying(table: Tabletop, row: Run, meld: Run) -> None:
    """One meld beyond all the rest, towards the discards."""
    depth = max(piece.at.imag for piece in table.pieces) + table.length + table.between(0.3, 3)
    turned(table.lined(meld), table.rng.normal(0, 15))
    table.put(centred(meld, complex(table.between(*table.ends(row)), depth + _hidden_depth(table, row))), 1j)


def _put_inside(table: Tabletop, melds: list[Run], place: str) -> list[Run]:
    """The melds that lie among the held tiles: kongs, and sets that a sideways tile marks."""
    if place == "touching" and table.chance(0.3):
        return [_marked(table, meld) for meld in melds]
    kongs = [meld for meld in melds if len(meld) == 4 and _is_in_line(meld)]
    return [unsettle(table, table.lined(kong)) for kong in kongs if place == "gathered" or table.chance(0.08)]


def _marked(table: Tabletop, meld: Run) -> Run:
    """With a tile sideways, which is certainly a call only where the table lays its melds apart."""
    if meld[0].part is Part.CONCEALED_KONG:
        return meld
    return called(table, meld if table.play.melds_apart else unsettle(table, meld))


def _is_in_line(run: Run) -> bool:
    return not any(piece.level or piece.at.imag > 0.6 for piece in run)


def _held_row(
    table: Tabletop, groups: list[Run], inside: list[Run], wins: bool, melds_elsewhere: bool
) -> Run:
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
    # Wide gaps say nothing where the groups between them are neither sets nor a tile set apart.
    harmless = order != "by sets" and all(len(group) > 1 and (len(group) % 3 or not wins) for group in groups)
    widest = (pick((0.3, 0.8, 1.5, 1.5), rng) if harmless and not inside else 0.3) * spaced
    if melds_elsewhere and spaced and not inside:
        widest = max(widest, pick((0.3, _PLAIN_GAP), rng))
    usual, ragged = table.between(0.4, 1) * widest, pick((0, 0, 0, 0.06, 0.15), rng)
    # With the melds in a row of their own, a tile that lies sideways in this one is the winning tile.
    turns = wins and melds_elsewhere and not table.play.melds_apart and table.chance(0.05)
    sideways = pick([piece for group in groups for piece in group], rng) if turns else None
    for group in groups:
        moved(table.lined(group, looseness, sideways), 1j * ragged * rng.standard_normal())
    for meld in inside:
        groups.insert(int(rng.integers(len(groups) + 1)), meld)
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
        spacing, runs = table.between(0.02, 0.5), [*melds, table.lined(flowers)] if flowers else melds
        left, right = table.ends(row)
        x, y, way = table.between(_PLAIN_GAP, 2.5), table.between(-1, 1), pick((1, 1, -1), rng)
        for number, run in enumerate(runs):
            start, end = table.ends(run)
            across = right + x - start if side > 0 else left - x - end
            table.put(moved(run, complex(across, y + way * number * (table.length + spacing))), way * 1j)
        return
    if place == "second row":
        _lay_second_row(table, row, melds, flowers)
        return
    touching = table.chance(0.3)
    gaps = [
        pick((0.02, table.between(0.3, 1.2)), rng) if touching else table.between(0.2, 1.1) for _ in melds
    ]
    if place == "narrow gap":
        marks = table.chance(0.8 if table.play.melds_apart else 0.2)
        melds = [_marked(table, meld) if marks else unsettle(table, meld) for meld in melds]
    if place == "touching":  # a tile lying sideways is all that tells these melds from the row
        melds, gaps = [_marked(table, meld) for meld in melds], [0.02 for _ in melds]
    line = table.joined(melds, gaps.pop)
    line = _with_flowers(table, line, flowers) if flowers else line
    if place in ("beyond", "in front", "corner"):
        _place(table, row, line, place, _ROWS_APART if touching and len(melds) > 1 else 0)
        return
    low, high = {"in line": (_PLAIN_GAP, 4), "narrow gap": (0.3, 0.65), "touching": (0, 0.33)}[place]
    gap = low + (high - low) * rng.random() ** 2
    (left, right), (start, end) = table.ends(row), table.ends(line)
    drift = rng.normal(0, 0.25 if place == "in line" else 0.03)
    table.pieces += moved(line, complex(right + gap - start if side > 0 else left - gap - end, drift))


def _lay_second_row(table: Tabletop, row: Run, melds: list[Run], flowers: Run) -> None:
    """Melds and flowers in one unbroken row. It touches the hand only if it can't be taken for its fold."""
    rng, cut = table.rng, len(flowers) // 2 if table.chance(0.15) else 0
    ends = [table.lined(run) for run in (flowers[:cut], flowers[cut:])]
    runs = shuffled([*melds, *ends], rng) if table.chance(0.25) else [ends[0], *melds, ends[1]]
    line = table.joined(runs[:: pick((1, -1), rng)], lambda: pick((0.01, 0.02, 0.03, 0.12), rng))
    # A folded row has halves of about one length, and its first half lies beyond the second.
    excess = math.inf if row[0].standing else abs(len(row) - len(line))
    has_kong = any(len(meld) == 4 for meld in melds)
    may_touch = flowers or row[0].standing or len(melds) == 1 or (has_kong and excess > 1)
    gap = table.between(0, 0.15) if may_touch and table.chance(0.5) else _ROWS_APART + 2.2 * rng.random() ** 2
    way = 1 if not excess and not has_kong else pick((1, 1, -1), rng)
    (left, right), (start, end) = table.ends(row), table.ends(line)
    slack = abs(right - left - (end - start)) / 2 + pick((0.3, 1.5, 4), rng)
    x = (left + right) / 2 + table.between(-slack, slack)
    spot = complex(x, way * (table.length + gap) + (_hidden_depth(table, row) if way > 0 else 0))
    table.put(centred(turned(line, table.some_turn() * min(gap, 0.6)), spot), way * 1j)


def _hidden_depth(table: Tabletop, row: Run) -> float:
    """How much of the table a standing row hides behind it."""
    return (
        (table.length - table.thickness) * math.tan(math.radians(table.tilt)) - 0.3 if row[0].standing else 0
    )


def _place(table: Tabletop, row: Run, run: Run, place: str, clearance: float = 0) -> None:
    """Puts a run roughly parallel to the row."""
    left, right = table.ends(row)
    way = 1 if place == "beyond" else -1 if place == "in front" else pick((1, -1, -1), table.rng)
    half, least = (table.ends(run)[1] - table.ends(run)[0]) / 2, table.length
    if way > 0:
        least += _hidden_depth(table, row)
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
    if table.chance(0.5 if wins else 0.98):
        side, askew = pick((1, 1, -1), rng), table.chance(0.65)
        piece.degrees = pick((-1, 1), rng) * pick((table.between(18, 60), 90), rng) if askew else 0
        gap = (
            table.between(0.2 if abs(piece.degrees) == 90 else 0.1, 1.3)
            if askew
            else table.between(0.55, 1.6)
        )
        gap += table.between(0, 2) * table.chance(0.2 * wins)
        piece.at = complex(
            (right if side > 0 else left) + side * (0.5 + gap), rng.normal(askew / 3, 0.1 + askew / 2)
        )
        piece.standing = row[0].standing and not askew
        if all(abs(piece.at - other.at) > 2.5 for other in table.own if other.set):
            table.put([piece], side)
            return
    way = 1 if table.chance(0.68) else -1
    hidden = _hidden_depth(table, row) + 0.3 if row[0].standing and way > 0 else 0
    far = table.between(2, 8) if table.chance(0.2 * wins) else table.between(0, 1.6)
    piece.at = complex(table.between(left, right), way * (table.length + hidden + far))
    piece.degrees, piece.standing = pick((0, 90, rng.normal(0, 25), rng.normal(0, 25)), rng), False
    table.put([piece], way * 1j, pick((0, 0.3), rng) if len(table.pieces) == len(row) else 0.4)


def _lay_flowers(table: Tabletop, row: Run, flowers: Run, far: bool) -> None:
    rng, (left, right) = table.rng, table.ends(row)
    table.lined(flowers, pick((0.015, 0.03, 0.2), rng))
    if len(flowers) > 3 and table.chance(0.25):
        cut, depths = len(flowers) // 2, [piece.at.imag for piece in flowers]
        moved(flowers[cut:], complex(-cut, max(depths[:cut]) - min(depths[cut:]) + table.length + 0.05))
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

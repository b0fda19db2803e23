"""A hand's tiles, and the ways in which they may lie in sets.

Sets name tiles by id, so that a corrected tile changes in every layout.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from sikwu.api.document.format import FACE_DOWN, Hand, HeldTile, Set
from sikwu.scoring.core import hand as core
from sikwu.scoring.core.notation import format_hand
from sikwu.scoring.core.tiles import BONUS_TILES, TILE_BY_CODE

SetKind = Literal["held", "exposed", "concealed_kong"]

FIVES = ("5m", "5p", "5s")  # the faces that may be red


def face_of(code: str) -> str:
    """A red five's is a five."""
    return code.replace("0", "5")


def codes_in(text: str) -> list[str]:
    """In the order written."""
    return [rank + suit for ranks, suit in re.findall("([0-9]+)([mpszf])", text) for rank in ranks]


def is_bonus(code: str) -> bool:
    return TILE_BY_CODE.get(code) in BONUS_TILES


def is_whole(one: Set) -> bool:
    return len(one.tiles) >= (3 if one.exposed else 4)


def kind_of(one: Set) -> SetKind:
    return "exposed" if one.exposed else "concealed_kong"


def codes_by_id(hand: Hand) -> dict[int, str]:
    return {tile.id: tile.code for tile in hand.tiles}


def as_meld(codes: Iterable[str], exposed: bool = True) -> core.Meld:
    return core.Meld(tuple(sorted(TILE_BY_CODE[code] for code in codes)), exposed)


def is_set(codes: Sequence[str], exposed: bool = True) -> bool:
    return FACE_DOWN not in codes and as_meld(codes, exposed).is_well_formed


def as_scored(hand: Hand, layout: Iterable[Set]) -> core.Hand:
    codes, melds, meld_of, hidden_kongs = codes_by_id(hand), [], dict[int, core.Meld](), 0
    for one in filter(is_whole, layout):
        faces = [codes.pop(tile) for tile in one.tiles]
        if FACE_DOWN in faces:
            hidden_kongs += 1
        else:
            melds.append(as_meld(faces, one.exposed))
            meld_of |= dict.fromkeys(one.tiles, melds[-1])
    rest = [TILE_BY_CODE[code] for code in codes.values()]
    bonus = [tile for tile in rest if tile in BONUS_TILES]
    red = tuple((TILE_BY_CODE[one.code], meld_of.get(one.id)) for one in hand.tiles if one.is_red)
    return core.Hand((tile for tile in rest if tile not in BONUS_TILES), melds, bonus, hidden_kongs, red)


def notations(hand: Hand) -> tuple[str, ...]:
    return tuple(dict.fromkeys(format_hand(as_scored(hand, layout)) for layout in hand.layouts))


def held_codes(hand: Hand) -> list[str]:
    """The faces that are concealed in some layout, any of which may have won the hand."""
    return [*map(str, sorted({tile for one in hand.layouts for tile in as_scored(hand, one).concealed}))]


def set_kinds(hand: Hand) -> dict[tuple[int, ...], list[SetKind]]:
    """Each set that some layout declares, and what the layouts take it for. Several kinds are a question."""
    layouts = [
        {tuple(one.tiles): kind_of(one) for one in filter(is_whole, layout)} for layout in hand.layouts
    ]
    sets = dict.fromkeys(tiles for layout in layouts for tiles in layout)
    return {tiles: [*dict.fromkeys(layout.get(tiles, "held") for layout in layouts)] for tiles in sets}


def added(hand: Hand, code: str, seen: int | None = None) -> HeldTile:
    number = max(codes_by_id(hand), default=-1) + 1
    hand.tiles.append(tile := HeldTile(number, face_of(code), seen, is_red=code != face_of(code)))
    return tile


def fill_gap(hand: Hand, tile: HeldTile) -> None:
    """To remove a tile and add another is to change it, so the new one takes the old one's place."""
    codes = codes_by_id(hand)
    for layout in hand.layouts:
        for one in layout:
            if not is_whole(one) and is_set([*(codes[held] for held in one.tiles), tile.code], one.exposed):
                one.tiles.append(tile.id)
                break


def leave_sets(hand: Hand, ids: Sequence[int]) -> None:
    for layout in hand.layouts:
        for one in layout:
            one.tiles = [tile for tile in one.tiles if tile not in ids]
    _keep(hand, [[one for one in layout if len(one.tiles) > 1] for layout in hand.layouts])


def remove(hand: Hand, ids: Sequence[int]) -> None:
    hand.tiles = [tile for tile in hand.tiles if tile.id not in ids]
    leave_sets(hand, ids)


def declare(hand: Hand, ids: Sequence[int], kind: SetKind) -> None:
    """Settles one set in every layout. What is unclear about the others stays unclear."""
    tiles, layouts = sorted(ids), []
    for layout in hand.layouts:
        if kind == "held":
            layouts.append([one for one in layout if one.tiles != tiles])
        else:
            apart = [one for one in layout if not {*one.tiles} & {*tiles}]
            layouts.append([*apart, Set([*tiles], kind == "exposed")])
    _keep(hand, layouts)


def _keep(hand: Hand, layouts: list[list[Set]]) -> None:
    ordered = [sorted(layout, key=lambda one: one.tiles) for layout in layouts]
    hand.layouts = [layout for place, layout in enumerate(ordered) if layout not in ordered[:place]]

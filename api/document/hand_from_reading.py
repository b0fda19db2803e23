"""Lays out a hand's tiles from a photo's reading, or from notation."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from sikwu.api.document import tiles
from sikwu.api.document.format import (
    FACE_DOWN,
    Box,
    Doubt,
    Hand,
    Notation,
    Photo,
    Place,
    SeenTile,
    Set,
    ShownCode,
    Typed,
)
from sikwu.scoring.core.hand import Meld
from sikwu.scoring.core.notation import face_counts, parse_hand
from sikwu.scoring.scorer import MOST_LAYOUTS

_LEAST_READABLE = 0.2  # below this confidence, as under glare or a finger, a face is only a guess


@dataclass
class Rival:
    tile: ShownCode


@dataclass
class ReadTile:
    tile: ShownCode
    box: Box
    confidence: float
    alternatives: list[Rival]
    role: Typed
    meld: Place | None = None


@dataclass
class ReadDoubt:
    kind: Typed
    tiles: list[Place]
    alternatives: list[Notation]


@dataclass
class Reading:
    """What the page uses of all that /v1/read gives."""

    hand: Notation
    winning_tile: ShownCode | None
    doubts: Annotated[list[ReadDoubt], range(201)]
    width: float
    height: float
    tiles: Annotated[list[ReadTile], range(201)]
    indicators: list[Place] = field(default_factory=list)
    one_row: bool = False

    def __post_init__(self) -> None:
        places = [*self.indicators, *(place for doubt in self.doubts for place in doubt.tiles)]
        if max(places, default=-1) >= len(self.tiles):
            raise ValueError("The reading lacks a tile.")


class Difference(NamedTuple):
    """What turns the hand that was read into another that the photo may show."""

    fewer: list[str]
    more: list[str]
    undeclared: list[Meld]
    declared: list[Meld]


def lay_layouts(hand: Hand, layouts: Sequence[str]) -> None:
    _lay_notation(hand, layouts[0] if layouts else "")
    for other in layouts[1:MOST_LAYOUTS]:
        hand.layouts.append(_layout(hand, other, ()))


def lay_reading(hand: Hand, reading: Reading, crops: Sequence[str | None], blob: str | None) -> None:
    _lay_notation(hand, reading.hand, reading.tiles)
    for doubt in reading.doubts:
        if doubt.kind == "melds":
            for other in doubt.alternatives[: MOST_LAYOUTS - len(hand.layouts)]:
                hand.layouts.append(_layout(hand, other, doubt.tiles))
    hand.photo = _photo(hand, reading, dict(enumerate(crops)), blob)


def _lay_notation(hand: Hand, text: str, seen: Sequence[ReadTile] = ()) -> None:
    """Each tile keeps its place among those `seen`."""
    parsed, places = parse_hand(text), [place for place, one in enumerate(seen) if one.role != "ignored"]
    red = [(str(five), meld) for five, meld in parsed.red]

    def add(code: str, number: int | None = None, meld: Meld | None = None) -> int:
        if (code, meld) in red:
            red.remove((code, meld))
            code = f"0{code[1]}"
        fitting = [
            place for place in places if seen[place].tile in (code, code if number is None else FACE_DOWN)
        ]
        place = min(fitting, key=lambda place: seen[place].meld != number, default=None)
        if place is not None:
            places.remove(place)
        return tiles.added(hand, code, place).id

    sets = [
        Set([add(str(tile), number, meld) for tile in meld.tiles], meld.exposed)
        for number, meld in enumerate(parsed.melds)
    ]
    for number in range(len(sets), len(sets) + parsed.hidden_kongs):
        sets.append(Set([add(FACE_DOWN, number) for _ in range(4)], exposed=False))
    hand.layouts = [sets]
    for tile in parsed.concealed + parsed.bonus:
        add(str(tile))


def difference(read: str, other: str) -> Difference:
    had, has = face_counts(read), face_counts(other)
    old, new = Counter(parse_hand(read).melds), Counter(parse_hand(other).melds)
    return Difference(
        [*(had - has).elements()],
        [*(has - had).elements()],
        [*(old - new).elements()],
        [*(new - old).elements()],
    )


def adopt(hand: Hand, photo: Photo, doubt: Doubt, other: str) -> None:
    """Makes only the difference, so that the player's own corrections stay."""
    change = difference(photo.hand, other)
    for meld in change.undeclared:
        codes = tiles.codes_by_id(hand)
        alike = [ids for ids in tiles.set_kinds(hand) if sorted(codes[one] for one in ids) == _codes(meld)]
        doubted = {one.id for one in hand.tiles if one.seen in doubt.tiles}
        if alike:
            tiles.declare(hand, min(alike, key=doubted.isdisjoint), "held")
    for code in change.fewer:
        read_so = [place for place in doubt.tiles if tiles.face_of(photo.tiles[place].code) == code]
        found = [one for one in hand.tiles if one.code == code or one.seen in read_so]
        if found:
            gone = min(found, key=lambda one: one.seen not in doubt.tiles)
            tiles.remove(hand, [gone.id])
    spare = [place for place in doubt.tiles if all(one.seen != place for one in hand.tiles)]
    backs = []
    for code in change.more:
        place = next((place for place in spare if tiles.face_of(photo.tiles[place].code) == code), None)
        spare = [one for one in spare if one != place]
        tile = tiles.added(hand, code if place is None else photo.tiles[place].code, place)
        if code == FACE_DOWN:
            backs.append(tile.id)
    for start in range(0, len(backs), 4):
        tiles.declare(hand, backs[start : start + 4], "concealed_kong")
    for meld in change.declared:
        taken = {one for ids in tiles.set_kinds(hand) for one in ids}
        if ids := _chosen(hand, _codes(meld), taken, doubt.tiles):
            tiles.declare(hand, ids, "exposed" if meld.exposed else "concealed_kong")


def _codes(meld: Meld) -> list[str]:
    return sorted(map(str, meld.tiles))


def _layout(hand: Hand, text: str, doubted: Sequence[int]) -> list[Set]:
    """A set that another layout has too is made of the same tiles, so that it is asked about once."""
    codes, known = tiles.codes_by_id(hand), tiles.set_kinds(hand)
    layout = [Set(tiles=[*ids], exposed=False) for ids in known if codes[ids[0]] == FACE_DOWN]
    melds = [*parse_hand(text).melds]
    for meld in [*melds]:
        for ids in known:
            if sorted(codes[one] for one in ids) == _codes(meld) and not _ids(layout) & {*ids}:
                layout.append(Set([*ids], meld.exposed))
                melds.remove(meld)
                break
    for meld in melds:
        elsewhere = {one for ids in known for one in ids}
        chosen = _chosen(hand, _codes(meld), _ids(layout) | elsewhere, doubted)
        if chosen := chosen or _chosen(hand, _codes(meld), _ids(layout), doubted):
            layout.append(Set(chosen, meld.exposed))
    return sorted(layout, key=lambda one: one.tiles)


def _ids(layout: Iterable[Set]) -> set[int]:
    return {tile for one in layout for tile in one.tiles}


def _chosen(hand: Hand, codes: list[str], taken: set[int], doubted: Sequence[int]) -> list[int]:
    """Tiles for a set: doubted ones that lie side by side, if any do. None, if the hand lacks them."""
    free = [one for one in hand.tiles if one.id not in taken]
    free.sort(key=lambda one: (one.seen not in doubted, one.seen or 0))
    for start in range(len(free)):
        row = free[start : start + len(codes)]
        if sorted(one.code for one in row) == codes and all(one.seen in doubted for one in row):
            return sorted(one.id for one in row)
    chosen = [one.id for code in {*codes} for one in [o for o in free if o.code == code][: codes.count(code)]]
    return sorted(chosen) if len(chosen) == len(codes) else []


def _photo(hand: Hand, reading: Reading, crops: dict[int, str | None], blob: str | None) -> Photo:
    """Keeps only the tiles that are in the hand or in a doubt, as a table may show a hundred others."""
    named = {place for doubt in reading.doubts for place in doubt.tiles}
    kept = {place: one for place, one in enumerate(reading.tiles) if one.role != "ignored" or place in named}
    for tile in hand.tiles:
        tile.seen = None if tile.seen is None else [*kept].index(tile.seen)
    seen = [
        SeenTile(
            one.tile,
            one.box,
            one.confidence >= _LEAST_READABLE or one.tile == FACE_DOWN,
            [rival.tile for rival in one.alternatives[:3]],
            None if one.tile == FACE_DOWN else crops.get(place),
        )
        for place, one in kept.items()
    ]
    doubts = []
    for doubt in reading.doubts:
        places = [[*kept].index(place) for place in doubt.tiles]
        if doubt.kind == "face" and len(places) == 1:
            seen[places[0]].rivals = [*dict.fromkeys([*doubt.alternatives, *seen[places[0]].rivals])][:3]
        doubts.append(Doubt(doubt.kind, places, doubt.alternatives[:4] if doubt.kind == "membership" else []))
    indicators = [code for place in reading.indicators if (code := reading.tiles[place].tile) != FACE_DOWN]
    return Photo(blob, (reading.width, reading.height), reading.hand, seen, doubts, indicators=indicators)

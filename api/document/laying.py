"""Lays out a hand's tiles from a photo's reading, or from notation."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, NamedTuple, NotRequired, TypedDict

from sikwu.api.document import tiles
from sikwu.api.document.format import (
    FACE_DOWN,
    BlobId,
    Doubt,
    Four,
    Hand,
    Photo,
    Place,
    SeenTile,
    Set,
    ShownCode,
    Typed,
)
from sikwu.scoring.core.hand import Meld
from sikwu.scoring.core.notation import parse_hand
from sikwu.scoring.scorer import MOST_LAYOUTS

_LEAST_READABLE = 0.2  # below this confidence, as under glare or a finger, a face is only a guess


class _Rival(TypedDict):
    tile: ShownCode
    confidence: float


class _ReadTile(TypedDict):
    tile: ShownCode
    box: Annotated[list[float], Four]
    confidence: float
    alternatives: list[_Rival]
    role: Typed
    meld: NotRequired[Place | None]


class _ReadDoubt(TypedDict):
    kind: Typed
    message: str
    tiles: list[Place]
    alternatives: list[str]


class Reading(TypedDict):
    """As /v1/read gives it."""

    hand: str
    winning_tile: ShownCode | None
    doubts: Annotated[list[_ReadDoubt], range(201)]
    width: float
    height: float
    tiles: Annotated[list[_ReadTile], range(201)]
    sure: bool
    confidence: NotRequired[Any]


class Difference(NamedTuple):
    """What turns the hand that was read into another that the photo may show."""

    fewer: list[str]
    more: list[str]
    undeclared: list[Meld]
    declared: list[Meld]


def lay_notation(hand: Hand, text: str, seen: Sequence[_ReadTile] = ()) -> None:
    """Each tile keeps its place among those `seen`."""
    parsed, places = parse_hand(text), [place for place, one in enumerate(seen) if one["role"] != "ignored"]

    def add(code: str, meld: int | None) -> int:
        fitting = [
            place
            for place in places
            if seen[place]["tile"] in (code, FACE_DOWN if meld is not None else code)
        ]
        place = min(fitting, key=lambda place: seen[place].get("meld") != meld, default=None)
        if place is not None:
            places.remove(place)
        return tiles.added(hand, code, place)["id"]

    declared = [([*map(str, meld.tiles)], meld.exposed) for meld in parsed.melds]
    declared += [([FACE_DOWN] * 4, False)] * parsed.hidden_kongs
    hand["layouts"] = [
        [
            {"tiles": [add(code, number) for code in codes], "exposed": exposed}
            for number, (codes, exposed) in enumerate(declared)
        ]
    ]
    for tile in parsed.concealed + parsed.bonus:
        add(str(tile), None)


def lay_reading(hand: Hand, reading: Reading, crops: Sequence[BlobId | None], blob: str | None) -> None:
    lay_notation(hand, reading["hand"], reading["tiles"])
    for doubt in reading["doubts"]:
        if doubt["kind"] == "melds":
            for other in doubt["alternatives"][: MOST_LAYOUTS - len(hand["layouts"])]:
                hand["layouts"].append(_layout(hand, other, doubt["tiles"]))
    hand["photo"] = _photo(hand, reading, crops, blob)


def difference(read: str, other: str) -> Difference:
    one, two = parse_hand(read), parse_hand(other)
    had, has = (Counter(map(str, hand.playing_tiles + hand.bonus)) for hand in (one, two))
    had[FACE_DOWN], has[FACE_DOWN] = 4 * one.hidden_kongs, 4 * two.hidden_kongs
    old, new = Counter(one.melds), Counter(two.melds)
    return Difference(
        [*(had - has).elements()],
        [*(has - had).elements()],
        [*(old - new).elements()],
        [*(new - old).elements()],
    )


def adopt(hand: Hand, photo: Photo, doubt: Doubt, other: str) -> None:
    """Makes only the difference, so that the player's own corrections stay."""
    change = difference(photo["hand"], other)
    for meld in change.undeclared:
        codes = tiles.codes_by_id(hand)
        alike = [ids for ids in tiles.set_kinds(hand) if sorted(codes[one] for one in ids) == _codes(meld)]
        doubted = {one["id"] for one in hand["tiles"] if one.get("seen") in doubt["tiles"]}
        if alike:
            tiles.declare(hand, min(alike, key=doubted.isdisjoint), "held")
    for code in change.fewer:
        found = [one for one in hand["tiles"] if one["code"] == code]
        if found:
            gone = min(found, key=lambda one: one.get("seen") not in doubt["tiles"])
            tiles.remove(hand, [gone["id"]])
    spare = [place for place in doubt["tiles"] if all(one.get("seen") != place for one in hand["tiles"])]
    backs = []
    for code in change.more:
        place = next((place for place in spare if photo["tiles"][place]["code"] == code), None)
        spare = [one for one in spare if one != place]
        tile = tiles.added(hand, code, place)
        backs += [tile["id"]] * (code == FACE_DOWN)
    for start in range(0, len(backs), 4):
        tiles.declare(hand, backs[start : start + 4], "concealed_kong")
    for meld in change.declared:
        taken = {one for ids in tiles.set_kinds(hand) for one in ids}
        if ids := _chosen(hand, _codes(meld), taken, doubt["tiles"]):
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
                layout.append({"tiles": [*ids], "exposed": meld.exposed})
                melds.remove(meld)
                break
    for meld in melds:
        elsewhere = {one for ids in known for one in ids}
        chosen = _chosen(hand, _codes(meld), _ids(layout) | elsewhere, doubted)
        if chosen := chosen or _chosen(hand, _codes(meld), _ids(layout), doubted):
            layout.append({"tiles": chosen, "exposed": meld.exposed})
    return sorted(layout, key=lambda one: one["tiles"])


def _ids(layout: Iterable[Set]) -> set[int]:
    return {tile for one in layout for tile in one["tiles"]}


def _chosen(hand: Hand, codes: list[str], taken: set[int], doubted: Sequence[int]) -> list[int]:
    """Tiles for a set: doubted ones that lie side by side, if any do. None, if the hand lacks them."""
    free = [one for one in hand["tiles"] if one["id"] not in taken]
    free.sort(key=lambda one: (one.get("seen") not in doubted, one.get("seen", 0)))
    for start in range(len(free)):
        row = free[start : start + len(codes)]
        if sorted(one["code"] for one in row) == codes and all(one.get("seen") in doubted for one in row):
            return sorted(one["id"] for one in row)
    chosen = [
        one["id"] for code in {*codes} for one in [o for o in free if o["code"] == code][: codes.count(code)]
    ]
    return sorted(chosen) if len(chosen) == len(codes) else []


def _photo(hand: Hand, reading: Reading, crops: Sequence[BlobId | None], blob: str | None) -> Photo:
    """Keeps only the tiles that are in the hand or in a doubt, as a table may show a hundred others."""
    named = {place for doubt in reading["doubts"] for place in doubt["tiles"]}
    kept = [place for place, one in enumerate(reading["tiles"]) if one["role"] != "ignored" or place in named]
    for tile in hand["tiles"]:
        if "seen" in tile:
            tile["seen"] = kept.index(tile["seen"])
    seen: list[SeenTile] = [
        {
            "code": one["tile"],
            "box": one["box"],
            "role": one["role"],
            "readable": one["confidence"] >= _LEAST_READABLE or one["tile"] == FACE_DOWN,
            "rivals": [rival["tile"] for rival in one["alternatives"][:3]],
            "crop": None if one["tile"] == FACE_DOWN else crop,
        }
        for one, crop in ((reading["tiles"][place], crops[place]) for place in kept)
    ]
    doubts: list[Doubt] = []
    for doubt in reading["doubts"]:
        places, is_face = [kept.index(place) for place in doubt["tiles"]], doubt["kind"] == "face"
        if is_face and len(places) == 1:
            rivals = [*doubt["alternatives"], *seen[places[0]]["rivals"]]
            seen[places[0]]["rivals"] = [*dict.fromkeys(rivals)][:3]
        hands = doubt["alternatives"][:4] if doubt["kind"] == "membership" else []
        doubts.append({"kind": doubt["kind"], "tiles": places, "hands": hands})
    size = [reading["width"], reading["height"]]
    return {
        "blob": blob,
        "size": size,
        "hand": reading["hand"],
        "tiles": seen,
        "doubts": doubts,
        "checked": [],
        "settled": [],
    }

"""The open hand's tiles, its photo and the doubts about it."""

from collections.abc import Iterator
from itertools import combinations

from sikwu.api.document import laying, tiles
from sikwu.api.document.format import FACE_DOWN, Hand, HeldTile, Json, Photo, Set
from sikwu.api.document.outcome import Outcome
from sikwu.api.document.scene import Scene
from sikwu.scoring.core.groups import MOST_CONCEALED, GroupKind, grouping
from sikwu.scoring.core.notation import format_hand, format_meld

_KINDS: tuple[tiles.SetKind, ...] = ("held", "exposed", "concealed_kong")


def hand_view(scene: Scene, found: Outcome) -> Json:
    hand, photo = scene.hand, scene.hand["photo"]
    doubts = [*_doubts(hand, photo)] if photo else []
    doubted = {one["place"] for doubt in doubts for one in doubt["tiles"]}
    groups, unclear = _groups(hand), [*_unclear_sets(hand)]
    held = [tile for group in groups if group["kind"] not in _KINDS[1:] for tile in group["tiles"]]
    codes = tiles.codes_by_id(hand)
    winning = [tile for tile in held if codes[tile] == hand["facts"].get("winning_tile")][-1:]
    return {
        "tiles": [
            _seen(photo, tile.get("seen"))
            | {
                "id": tile["id"],
                "code": tile["code"],
                "doubted": tile.get("seen") in doubted,
                "winning": tile["id"] in winning,
                "joker": bool(found.score and found.score.joker == tile["code"]),
                "sets": _declarable(hand, tile, held) if tile["id"] in held else [],
            }
            for tile in hand["tiles"]
        ],
        "size": tiles.as_scored(hand, hand["layouts"][0]).size,
        "groups": groups,
        "unclear": unclear,
        "doubts": doubts,
        "photo": photo and _photo(hand, photo, doubted),
    }


def _seen(photo: Photo | None, place: int | None) -> Json:
    if photo is None or place is None:
        return {"crop": None, "rivals": [], "readable": True}
    seen = photo["tiles"][place]
    rivals = [code for code in dict.fromkeys([seen["code"], *seen["rivals"]]) if code != FACE_DOWN]
    return {"crop": seen["crop"], "rivals": rivals, "readable": seen["readable"] or place in photo["checked"]}


def _groups(hand: Hand) -> list[Json]:
    """`kinds` are what one tap can make of a group."""
    codes, kinds = tiles.codes_by_id(hand), tiles.set_kinds(hand)
    declared: list[Set] = []
    groups: list[Json] = []
    for ids in sorted(kinds, key=lambda ids: len(kinds[ids])):
        if all(one in codes for one in ids):
            faces = [codes.pop(one) for one in ids]
            kind = "unclear" if kinds[ids][1:] else kinds[ids][0]
            declared.append({"tiles": [*ids], "exposed": FACE_DOWN not in faces})
            order = [one for _, one in sorted(zip(faces, ids, strict=True))]
            groups.append(
                {"kind": kind, "tiles": order, "kinds": [] if kind == "unclear" else _others(faces, kind)}
            )
    rest, sets = tiles.as_scored(hand, declared), []
    for group in grouping(format_hand(rest)).groups if len(rest.concealed) <= MOST_CONCEALED else ():
        if group.kind is GroupKind.SET:
            ids = tuple(_taken(codes, code) for code in group.tiles)
            sets.append({"kind": "held", "tiles": [*ids], "kinds": _others([*group.tiles], "held")})
    left = sorted(codes, key=lambda one: tiles.as_meld([codes[one]]))
    loose, bonus = ([one for one in left if tiles.is_bonus(codes[one]) is flag] for flag in (False, True))
    ordered = [
        *sets,
        {"kind": "loose", "tiles": loose, "kinds": []},
        *groups,
        {"kind": "bonus", "tiles": bonus, "kinds": []},
    ]
    return [group for group in ordered if group["tiles"]]


def _taken(codes: dict[int, str], code: str) -> int:
    del codes[found := next(one for one in codes if codes[one] == code)]
    return found


def _others(faces: list[str], kind: str) -> list[str]:
    if FACE_DOWN in faces:
        return []
    if len(faces) == 3:
        return ["exposed" if kind == "held" else "held"]
    return [other for other in _KINDS[1:] if other != kind and tiles.is_set(faces)] or ["held"]


def _unclear_sets(hand: Hand) -> Iterator[Json]:
    for ids, kinds in tiles.set_kinds(hand).items():
        if kinds[1:]:
            yield {"tiles": [*ids], "kinds": [kind for kind in _KINDS if kind in kinds]}


def _declarable(hand: Hand, tile: HeldTile, held: list[int]) -> list[Json]:
    """The sets that this tile could be declared in, though the groups do not show it so."""
    codes, found = tiles.codes_by_id(hand), dict[str, Json]()
    if tiles.is_bonus(code := tile["code"]):
        return []
    near = [
        one
        for one in held
        if one != tile["id"] and codes[one][1] == code[1] and abs(int(codes[one][0]) - int(code[0])) < 3
    ]
    alike = [one for one in near if codes[one] == code]
    unlike = {codes[one]: one for one in near}.values()
    pungs = [ids for ids, kinds in tiles.set_kinds(hand).items() if len(ids) == 3 and kinds == ["exposed"]]
    for others in (*combinations(unlike, 2), alike[:2], alike[:3], *pungs):
        ids = sorted([tile["id"], *others], key=codes.__getitem__)
        for kind in _KINDS[1:]:
            if tiles.is_set(faces := [codes[one] for one in ids], kind == "exposed"):
                found[format_meld(tiles.as_meld(faces, kind == "exposed"))] = {"tiles": ids, "kind": kind}
    return [*found.values()]


def _doubts(hand: Hand, photo: Photo) -> Iterator[Json]:
    """Those still open, but for the melds, which are open while the layouts differ."""
    by_place, asked = {tile["seen"]: tile for tile in hand["tiles"] if "seen" in tile}, set[int]()
    for number, doubt in enumerate(photo["doubts"]):
        places, kind = [place for place in doubt["tiles"] if place not in photo["checked"]], doubt["kind"]
        if kind == "face":
            places = [place for place in places if place not in asked]
        is_answered = kind in ("face", "membership") and doubt["tiles"] and not places
        if kind == "melds" or is_answered or number in photo["settled"]:
            continue
        asked |= {*places} if kind == "face" else set()
        changes = (laying.difference(photo["hand"], other) for other in doubt["hands"])
        yield {
            "number": number,
            "kind": kind,
            "tiles": [
                _seen(photo, place)
                | {"place": place, "id": None, "code": photo["tiles"][place]["code"]}
                | (
                    {"id": by_place[place]["id"], "code": by_place[place]["code"]}
                    if place in by_place
                    else {}
                )
                for place in places
            ],
            "others": [
                {
                    "fewer": one.fewer,
                    "more": one.more,
                    "sets": [[*map(str, meld.tiles)] for meld in one.declared],
                }
                for one in changes
            ],
        }


def _photo(hand: Hand, photo: Photo, doubted: set[int]) -> Json:
    """`frame` is the part of the photo that holds the hand."""
    by_place = {tile["seen"]: tile for tile in hand["tiles"] if "seen" in tile}
    marks = [
        {
            "box": seen["box"],
            "code": by_place[place]["code"] if place in by_place else seen["code"],
            "id": by_place[place]["id"] if place in by_place else None,
            "doubted": place in doubted,
        }
        for place, seen in enumerate(photo["tiles"])
    ]
    (width, height), boxes = photo["size"], [seen["box"] for seen in photo["tiles"]]
    margin = max((box[3] - box[1] for box in boxes), default=0) * 0.8
    left, top = (max(min((box[side] for box in boxes), default=0) - margin, 0) for side in (0, 1))
    right, bottom = (
        min(max((box[side] for box in boxes), default=end) + margin, end)
        for side, end in ((2, width), (3, height))
    )
    return {
        "blob": photo["blob"],
        "size": photo["size"],
        "frame": [left, top, right - left, bottom - top],
        "marks": marks,
    }

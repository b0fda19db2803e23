"""Actions on the open hand's tiles, and on the doubts about its photo."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Literal

from sikwu.api.document import laying, tiles
from sikwu.api.document.actions.registry import action
from sikwu.api.document.actions.storage import remember
from sikwu.api.document.format import FACE_DOWN, BlobId, Code, Earlier, Facts, Hand, HeldTile, Photo, Place
from sikwu.api.document.refusal import RefusedError
from sikwu.api.document.scene import Scene
from sikwu.api.document.tidying import close_all
from sikwu.scoring import InputError
from sikwu.scoring.core.hand import MOST_TILES
from sikwu.scoring.core.tiles import CHOW_STARTS, TILE_BY_CODE, TILES

_MOST_MISREAD = 2  # two deals all but never agree more closely than this
_MOST_IN_PHOTO = 3 * MOST_TILES


@action("hand")
def new_hand(scene: Scene, entry: Place | None = None) -> None:
    """New tiles are a past hand's only if they name its `entry`. Any others leave its correction unsaved."""
    if entry != scene.hand.get("entry"):
        if entry is not None:
            raise RefusedError("gone")
        close_all(scene.state)
    _clear(scene.hand)


def _clear(hand: Hand) -> None:
    """Facts that were given before any tiles or total are the new hand's."""
    if hand["tiles"]:
        codes = [tile["code"] for tile in hand["tiles"]]
        hand["earlier"] = {"codes": codes, "doubted": _was_doubted(hand), "facts": hand["facts"]}
    if hand["tiles"] or "total" in hand["facts"]:
        hand["facts"] = _lasting(hand)
    hand["tiles"], hand["layouts"], hand["photo"] = [], [[]], None


@action("hand")
def photo(
    scene: Scene,
    reading: laying.Reading,
    crops: list[BlobId | None],
    blob: BlobId | None = None,
    entry: Place | None = None,
) -> None:
    new_hand(scene, entry)
    hand = scene.hand
    try:
        laying.lay_reading(hand, reading, crops, blob)
    except (InputError, LookupError, ValueError) as error:
        raise InputError("bad_action", "The reading is damaged.") from error
    if len(hand["tiles"]) > _MOST_IN_PHOTO:
        raise RefusedError("too_many_tiles", MOST_TILES)
    if (earlier := hand["earlier"]) and hand["tiles"]:
        if _is_retake(hand, earlier):
            hand["facts"] = {**earlier["facts"], **hand["facts"]}
        hand["earlier"] = None
    if (apart := reading["winning_tile"]) in tiles.held_codes(hand):
        hand["facts"]["winning_tile"] = apart


@action("hand")
def add_tile(
    scene: Scene, code: Code, shape: Literal["tile", "chow", "pung", "kong", "concealed_kong"] = "tile"
) -> None:
    """Any shape but `tile` adds a declared set. A chow starts at this tile."""
    hand, face = scene.hand, TILE_BY_CODE[code]
    if shape == "chow" and face not in CHOW_STARTS:
        raise RefusedError("no_chow", field="keypad")
    if shape != "tile" and tiles.is_bonus(code):
        raise RefusedError("no_flower_set", field="keypad")
    codes = (
        [*map(str, TILES[face : face + 3])]
        if shape == "chow"
        else [code] * {"tile": 1, "pung": 3}.get(shape, 4)
    )
    if len(hand["tiles"]) + len(codes) > MOST_TILES:
        raise RefusedError("too_many_tiles", MOST_TILES, field="keypad")
    added = [tiles.added(hand, one) for one in codes]
    if shape == "tile":
        tiles.fill_gap(hand, added[0])
        return
    for tile in added:
        tile["entered_with"] = added[0]["id"]
    tiles.declare(
        hand, [tile["id"] for tile in added], "concealed_kong" if shape == "concealed_kong" else "exposed"
    )


@action("hand")
def set_tile(scene: Scene, tile: Place, code: Code) -> None:
    """Confirms a face or corrects it. Either way, the tile memory learns it."""
    hand = scene.hand
    kong = _concealed_kong(hand, _tile(hand, tile))
    if kong and tiles.is_bonus(code):
        raise RefusedError("no_flower_set", field="keypad")
    changed = kong or [_tile(hand, tile)]
    for one in changed:
        one["code"] = code
    _check(hand, changed)
    if tiles.is_bonus(code):
        tiles.leave_sets(hand, [tile])
    if crop := _crop(hand, _tile(hand, tile)):
        remember(scene.state, [{"crop": crop, "tile": code}])


@action("hand")
def remove_tile(scene: Scene, tile: Place) -> None:
    found = _tile(scene.hand, tile)
    _remove(scene, _concealed_kong(scene.hand, found) if found["code"] == FACE_DOWN else [found])


@action("hand")
def take_back(scene: Scene) -> None:
    """Removes what was entered last: a tile, or a set that was entered with one tap."""
    if not (held := scene.hand["tiles"]):
        return
    if "entered_with" in held[-1]:
        _remove(scene, [one for one in held if one.get("entered_with") == held[-1]["entered_with"]])
    else:
        remove_tile(scene, held[-1]["id"])


@action("hand")
def declare(scene: Scene, ids: Annotated[list[Place], range(3, 5)], kind: tiles.SetKind) -> None:
    codes = [_tile(scene.hand, one)["code"] for one in {*ids}]
    is_known = kind in tiles.set_kinds(scene.hand).get(tuple(sorted(ids)), ())
    is_possible = kind == "held" or is_known or tiles.is_set(codes, kind == "exposed")
    if FACE_DOWN in codes or len(codes) < len(ids) or not is_possible:
        raise RefusedError("no_set")
    tiles.declare(scene.hand, ids, kind)


@action("hand")
def add_seen(scene: Scene, place: Place) -> None:
    """Takes into the hand a tile that the photo shows beside it."""
    hand, seen = scene.hand, _photo(scene.hand)["tiles"][place : place + 1]
    if not seen or seen[0]["code"] == FACE_DOWN or any(one.get("seen") == place for one in hand["tiles"]):
        raise RefusedError("gone")
    if len(hand["tiles"]) >= _MOST_IN_PHOTO:
        raise RefusedError("too_many_tiles", MOST_TILES)
    tiles.fill_gap(hand, added := tiles.added(hand, seen[0]["code"], place))
    _check(hand, [added])


@action("hand")
def settle(scene: Scene, doubts: list[Place], instead: Place | None = None) -> None:
    """Accepts what was read or, with `instead`, takes that one of the first doubt's other hands."""
    photo = _photo(scene.hand)
    if not doubts or max(doubts) >= len(photo["doubts"]) or doubts[0] in photo["settled"]:
        raise RefusedError("gone")
    doubt = photo["doubts"][doubts[0]]
    if instead is not None:
        if instead >= len(doubt["hands"]):
            raise RefusedError("gone")
        laying.adopt(scene.hand, photo, doubt, doubt["hands"][instead])
    photo["settled"] = sorted({*photo["settled"], *doubts})


def _tile(hand: Hand, tile: int) -> HeldTile:
    for one in hand["tiles"]:
        if one["id"] == tile:
            return one
    raise RefusedError("gone")


def _photo(hand: Hand) -> Photo:
    if hand["photo"] is None:
        raise RefusedError("gone")
    return hand["photo"]


def _concealed_kong(hand: Hand, tile: HeldTile) -> list[HeldTile]:
    """The tiles that change with this one, as some of them lie face down."""
    for ids, kinds in tiles.set_kinds(hand).items():
        if tile["id"] in ids and kinds == ["concealed_kong"]:
            return [_tile(hand, one) for one in ids]
    return []


def _crop(hand: Hand, tile: HeldTile) -> str | None:
    return _photo(hand)["tiles"][tile["seen"]]["crop"] if "seen" in tile else None


def _check(hand: Hand, looked_at: Iterable[HeldTile]) -> None:
    if photo := hand["photo"]:
        photo["checked"] = sorted({*photo["checked"], *(one["seen"] for one in looked_at if "seen" in one)})


def _remove(scene: Scene, gone: list[HeldTile]) -> None:
    hand, crops = scene.hand, [_crop(scene.hand, one) for one in gone]
    scene.state["memory"] = [example for example in scene.state["memory"] if example["crop"] not in crops]
    _check(hand, gone)
    tiles.remove(hand, [one["id"] for one in gone])
    if not hand["tiles"]:
        _clear(hand)
        hand["facts"] = _lasting(hand)


def _lasting(hand: Hand) -> Facts:
    """A further winner on one discard has the same discarder, whatever the tiles."""
    return {"source": hand["facts"]["source"]} if hand.get("joins") and "source" in hand["facts"] else {}


def _was_doubted(hand: Hand) -> bool:
    return bool(hand["photo"] and any(doubt["kind"] != "melds" for doubt in hand["photo"]["doubts"]))


def _is_retake(hand: Hand, earlier: Earlier) -> bool:
    """Whether the tiles are the same or, if a photo of either left doubts, nearly the same."""
    new, old = Counter(tile["code"] for tile in hand["tiles"]), Counter(earlier["codes"])
    most = _MOST_MISREAD if earlier["doubted"] or _was_doubted(hand) else 0
    return max((new - old).total(), (old - new).total()) <= most

"""Actions on the open hand's tiles, and on the doubts about its photo."""

from collections import Counter
from collections.abc import Container, Iterable
from typing import Annotated, Literal

from sikwu.api.document import tiles
from sikwu.api.document.actions.memory import remember
from sikwu.api.document.actions.registry import action
from sikwu.api.document.doubts import open_doubts
from sikwu.api.document.format import (
    FACE_DOWN,
    BlobId,
    Code,
    Earlier,
    Example,
    Hand,
    HeldTile,
    Photo,
    Place,
    Typed,
)
from sikwu.api.document.hand_from_reading import Reading, adopt, lay_reading
from sikwu.api.document.refusal import RefusedError
from sikwu.api.document.scene import Scene
from sikwu.scoring.core.hand import MOST_TILES
from sikwu.scoring.core.tiles import CHOW_STARTS, TILE_BY_CODE, TILES

_MOST_MISREAD = 2  # two deals all but never agree more closely than this
_MOST_IN_PHOTO = 3 * MOST_TILES
_SIZES = {"tile": 1, "pung": 3, "kong": 4, "concealed_kong": 4}


@action("hand")
def new_hand(scene: Scene, event: Typed | None = None) -> None:
    """New tiles are a past hand's only if they name its `event`. Any others wait for its correction."""
    past = scene.past_deal
    if event is not None and event != scene.draft.event:
        raise RefusedError("gone")
    if event is None and past and scene.draft.win < max(len(past.wins), 1) and not scene.draft.loser:
        raise RefusedError("correcting")
    if not scene.draft.loser:
        scene.draft.is_overtaken, scene.draft.rival = False, None
    if scene.hand.tiles or scene.hand.total is not None:
        scene.notice = "replaced"
    _clear(scene.hand)


def _clear(hand: Hand) -> None:
    """Facts that were given before any tiles or total are the new hand's."""
    if hand.tiles:
        hand.earlier = Earlier([tile.code for tile in hand.tiles], _was_doubted(hand), hand.facts)
    if hand.tiles or hand.total is not None:
        hand.facts = {}
    hand.tiles, hand.layouts, hand.total, hand.feeds, hand.photo = [], [[]], None, {}, None


@action("hand")
def photo(
    scene: Scene,
    reading: Reading,
    crops: list[BlobId | None],
    blob: BlobId | None = None,
    event: Typed | None = None,
) -> None:
    new_hand(scene, event)
    lay_reading(hand := scene.hand, reading, crops, blob)
    if not hand.tiles:
        raise RefusedError("no_hand")
    if len(hand.tiles) > _MOST_IN_PHOTO:
        raise RefusedError("too_many_tiles", MOST_TILES)
    if earlier := hand.earlier:
        if _is_retake(hand, earlier):
            hand.facts = earlier.facts | hand.facts
        hand.earlier = None
    hand.facts.pop("gathered", None)  # a retake says it afresh
    if reading.one_row:
        hand.facts["gathered"] = True
    if (apart := tiles.face_of(reading.winning_tile or "")) in tiles.held_codes(hand):
        hand.facts["winning_tile"] = apart


@action("hand")
def add_tile(
    scene: Scene, code: Code, shape: Literal["tile", "chow", "pung", "kong", "concealed_kong"] = "tile"
) -> None:
    """Any shape but `tile` adds a declared set. A chow starts at this tile."""
    hand, face = scene.hand, TILE_BY_CODE[tiles.face_of(code)]
    if shape == "chow" and face not in CHOW_STARTS:
        raise RefusedError("no_chow", field="keypad")
    if shape != "tile" and tiles.is_bonus(code):
        raise RefusedError("no_flower_set", field="keypad")
    others = TILES[face + 1 : face + 3] if shape == "chow" else (face,) * (_SIZES[shape] - 1)
    codes = [code, *map(str, others)]
    if len(hand.tiles) + len(codes) > MOST_TILES:
        raise RefusedError("too_many_tiles", MOST_TILES, field="keypad")
    added = [tiles.added(hand, one) for one in codes]
    if shape == "tile":
        tiles.fill_gap(hand, added[0])
        return
    for tile in added:
        tile.entered_with = added[0].id
    tiles.declare(
        hand, [tile.id for tile in added], "concealed_kong" if shape == "concealed_kong" else "exposed"
    )


@action("hand")
def set_tile(scene: Scene, tile: Place, code: Code) -> None:
    """Confirms a face or corrects it. Only the answer to a doubt is learned: any other may be a what-if."""
    hand = scene.hand
    if _tile(hand, tile).code != tiles.face_of(code):
        _forget(scene, [_tile(hand, tile)])
    doubted = _in_doubt(hand)
    kong = _concealed_kong(hand, _tile(hand, tile))
    if kong and tiles.is_bonus(code):
        raise RefusedError("no_flower_set", field="keypad")
    changed = kong or [_tile(hand, tile)]
    for one in changed:
        one.code = tiles.face_of(code)
        one.is_red = code != one.code if one.id == tile else one.is_red and one.code in tiles.FIVES
    _check(hand, changed)
    if tiles.is_bonus(code):
        tiles.leave_sets(hand, [tile])
    _learn(scene, [one for one in doubted if one.id == tile])


@action("hand")
def remove_tile(scene: Scene, tile: Place) -> None:
    found = _tile(scene.hand, tile)
    _remove(scene, _concealed_kong(scene.hand, found) if found.code == FACE_DOWN else [found])


@action("hand")
def take_back(scene: Scene) -> None:
    """Removes what was entered last: a tile, or a set that was entered with one tap."""
    if not (held := scene.hand.tiles):
        return
    if held[-1].entered_with is not None:
        _remove(scene, [one for one in held if one.entered_with == held[-1].entered_with])
    else:
        remove_tile(scene, held[-1].id)


@action("hand")
def declare(scene: Scene, ids: Annotated[list[Place], range(3, 5)], kind: tiles.SetKind) -> None:
    codes = [_tile(scene.hand, one).code for one in {*ids}]
    is_known = kind in tiles.set_kinds(scene.hand).get(tuple(sorted(ids)), ())
    is_possible = kind == "held" or is_known or tiles.is_set(codes, kind == "exposed")
    if FACE_DOWN in codes or len(codes) < len(ids) or not is_possible:
        raise RefusedError("no_set")
    tiles.declare(scene.hand, ids, kind)
    if kind == "exposed":
        scene.hand.facts.pop("claimed", None)  # this set now says so


@action("hand")
def say_claimed(scene: Scene, answer: bool | None = None) -> None:
    """Whether any tile was claimed, where it does not matter which."""
    hand = scene.hand
    hand.facts["claimed"] = answer or None
    if answer is False:
        if not (concealed := [one for one in hand.layouts if not tiles.as_scored(hand, one).is_open]):
            raise RefusedError("gone")
        hand.layouts = concealed
        no_more_claimed(scene)


@action("hand")
def no_more_claimed(scene: Scene) -> None:
    """Of a hand that lay in one row: only the sets that are marked as exposed were claimed."""
    scene.hand.facts.pop("gathered", None)


@action("hand")
def add_seen(scene: Scene, place: Place) -> None:
    """Takes into the hand a tile that the photo shows beside it."""
    hand, photo = scene.hand, _photo(scene.hand)
    seen = photo.tiles[place : place + 1]
    if not seen or seen[0].code == FACE_DOWN or any(one.seen == place for one in hand.tiles):
        raise RefusedError("gone")
    if len(hand.tiles) >= _MOST_IN_PHOTO:
        raise RefusedError("too_many_tiles", MOST_TILES)
    tiles.fill_gap(hand, added := tiles.added(hand, seen[0].code, place))
    photo.checked = [other for other in photo.checked if other != place]
    _settle_membership(hand, [added])


@action("hand")
def settle(scene: Scene, doubts: list[Place], instead: Place | None = None) -> None:
    """Accepts what was read or, with `instead`, takes that one of the first doubt's other hands."""
    photo = _photo(scene.hand)
    if not doubts or max(doubts) >= len(photo.doubts) or doubts[0] in photo.settled:
        raise RefusedError("gone")
    doubt = photo.doubts[doubts[0]]
    if instead is not None:
        if instead >= len(doubt.hands):
            raise RefusedError("gone")
        adopt(scene.hand, photo, doubt, doubt.hands[instead])
    _learn(scene, _in_doubt(scene.hand, doubts))
    photo.settled = sorted({*photo.settled, *doubts})


def _tile(hand: Hand, tile: int) -> HeldTile:
    for one in hand.tiles:
        if one.id == tile:
            return one
    raise RefusedError("gone")


def _photo(hand: Hand) -> Photo:
    if hand.photo is None:
        raise RefusedError("gone")
    return hand.photo


def _concealed_kong(hand: Hand, tile: HeldTile) -> list[HeldTile]:
    """The tiles that change with this one, as some of them lie face down."""
    for ids, kinds in tiles.set_kinds(hand).items():
        if tile.id in ids and kinds == ["concealed_kong"]:
            return [_tile(hand, one) for one in ids]
    return []


def _crop(hand: Hand, tile: HeldTile) -> str | None:
    return None if tile.seen is None else _photo(hand).tiles[tile.seen].crop


def _in_doubt(hand: Hand, among: Container[int] | None = None) -> list[HeldTile]:
    """The tiles whose faces are still asked about: by any doubt, or by those with these numbers."""
    if not (photo := hand.photo):
        return []
    asked = {
        place
        for number, places in open_doubts(hand).items()
        if photo.doubts[number].kind == "face" and (among is None or number in among)
        for place in places
    }
    return [one for one in hand.tiles if one.seen in asked]


def _learn(scene: Scene, settled: list[HeldTile]) -> None:
    named = [(_crop(scene.hand, one), one.code) for one in settled if one.code != FACE_DOWN]
    remember(scene.state, [Example(crop, code) for crop, code in named if crop])


def _forget(scene: Scene, changed: list[HeldTile]) -> None:
    """An answer that the player goes back on may have been a slip."""
    crops = [_crop(scene.hand, one) for one in changed]
    memory = scene.state.memory
    scene.state.memory = [one for one in memory if one.lesson or one.crop not in crops]


def _check(hand: Hand, looked_at: Iterable[HeldTile]) -> None:
    if photo := hand.photo:
        photo.checked = sorted({*photo.checked, *(one.seen for one in looked_at if one.seen is not None)})


def _settle_membership(hand: Hand, moved: list[HeldTile]) -> None:
    """A doubt about more tiles than these stays open, until the player says that all are right."""
    if photo := hand.photo:
        for number, places in open_doubts(hand).items():
            if photo.doubts[number].kind == "membership" and {*places} == {one.seen for one in moved}:
                photo.settled = sorted([*photo.settled, number])


def _remove(scene: Scene, gone: list[HeldTile]) -> None:
    hand = scene.hand
    _forget(scene, gone)
    _check(hand, gone)
    _settle_membership(hand, gone)
    tiles.remove(hand, [one.id for one in gone])
    if not hand.tiles:
        _clear(hand)
        hand.facts = {}


def _was_doubted(hand: Hand) -> bool:
    return bool(hand.photo and any(doubt.kind != "melds" for doubt in hand.photo.doubts))


def _is_retake(hand: Hand, earlier: Earlier) -> bool:
    """Whether the tiles are the same or, if a photo of either left doubts, nearly the same."""
    new, old = Counter(tile.code for tile in hand.tiles), Counter(earlier.codes)
    most = _MOST_MISREAD if earlier.doubted or _was_doubted(hand) else 0
    return max((new - old).total(), (old - new).total()) <= most

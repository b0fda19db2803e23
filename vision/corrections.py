"""A reading with a person's corrections, ready to be scored without the photo."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any

from sikwu.scoring import InputError
from sikwu.scoring.core.arguments import as_text, short_repr, wrong_type
from sikwu.scoring.core.groups import GroupKind, grouping
from sikwu.scoring.core.hand import COPIES, MOST_SETS, Hand, Meld
from sikwu.scoring.core.notation import HIDDEN_KONG, format_hand, parse_hand, parse_tiles, tidy
from sikwu.scoring.core.tiles import Tile, Tiles
from sikwu.scoring.melds import regrouped
from sikwu.scoring.scorer import MOST_LAYOUTS, CorrectedHand, parse_layouts
from sikwu.vision.reading import FACE_DOWN, DoubtKind, Reading, Role


def corrected(reading: Reading, corrections: Mapping[Any, str | None]) -> CorrectedHand:
    """`corrections` gives a tile, or None to leave it out, by its place in the reading's `tiles`.

    To name a tile that was ignored is to add it. Whatever the photo left open stays open.
    """
    if not isinstance(reading, Reading):
        raise wrong_type(reading, "reading", "the reading of a photo", "bad_reading")
    layouts = parse_layouts(reading.layouts)
    read = {place: one.tile for place, one in enumerate(reading.tiles) if one.role is not Role.IGNORED}
    if _tiles(_laid(reading, read, layouts[0])) != _tiles(layouts[0]):
        message = "The reading's `hand` is not its `tiles`. Send it unchanged, with `corrections` beside it."
        raise InputError("bad_reading", message)
    named = read | dict(_checked(corrections, reading))
    codes = {place: code for place, code in named.items() if code}
    if codes == read:
        return CorrectedHand(reading.layouts, reading.winning_tile, reading.one_row)

    was, added = layouts[0], _faces(codes, codes.keys() - read.keys())
    hand = _with_kong(_laid(reading, codes, was), added)
    if (hand.playing_tiles, hand.hidden_kongs) == (was.playing_tiles, was.hidden_kongs):
        others = [regrouped(hand, layout.melds) for layout in layouts[1:]]
    else:
        unclear = [
            place for doubt in reading.doubts if doubt.kind is DoubtKind.MELDS for place in doubt.tiles
        ]
        if unclear:  # a misread tile would have hidden its set from that doubt
            unclear += [place for place in codes if codes[place] != read.get(place)]
        others = _other_layouts(hand, {*_faces(codes, unclear), *(added if added[2:] else ())})
    return CorrectedHand(
        tuple(map(format_hand, dict.fromkeys([hand, *others])))[:MOST_LAYOUTS],
        _winning_tile(reading, codes),
        reading.one_row or (len(was.melds) > len(hand.melds) == 0),
    )


def _tiles(hand: Hand) -> tuple[object, ...]:
    return hand.concealed, hand.melds, hand.bonus, hand.hidden_kongs


def _checked(corrections: Mapping[Any, str | None], reading: Reading) -> Iterator[tuple[int, str | None]]:
    if not isinstance(corrections, Mapping):
        raise wrong_type(corrections, "corrections", "tiles by their places", "bad_corrections")
    places = {str(place): place for place in range(len(reading.tiles))}
    for key, typed in corrections.items():
        if (place := places.pop(str(key).strip(), None)) is None:
            message = f"There is no tile {short_repr(key)} to correct, or it is named twice."
            raise InputError("bad_corrections", f"{message} The reading's are 0 to {len(reading.tiles) - 1}.")
        yield place, None if typed is None else _code(as_text(typed, "corrections", "bad_corrections"))


def _code(typed: str) -> str:
    if tidy(typed) == FACE_DOWN:
        return FACE_DOWN
    hand = parse_hand(typed)
    if hand.size + len(hand.bonus) != 1:
        raise InputError("bad_corrections", f"{typed!r} is not one tile. To leave a tile out, give null.")
    return format_hand(hand)


def _laid(reading: Reading, codes: Mapping[int, str], read: Hand) -> Hand:
    """The hand that has these tiles, each lying where the reading has it."""
    left, parts = dict(codes), []
    for number, meld in enumerate([*read.melds, *[None] * read.hidden_kongs]):
        places = [place for place, one in enumerate(reading.tiles) if one.meld == number]
        kept = [place for place in places if place in left and not left[place].endswith("f")]
        # A kong may have a tile that does not show, under the one on top.
        size = (len(meld.tiles) if meld else COPIES) - len(places) + len(kept)
        exposed = bool(meld and meld.exposed)
        if size >= (3 if exposed else COPIES):
            parts.append(_set([left.pop(place) for place in kept], size, exposed))
        else:  # it is no set, and its backs say nothing
            left = {place: code for place, code in left.items() if place not in kept or code != FACE_DOWN}
    if backs := [place for place, code in left.items() if code == FACE_DOWN]:
        if len(backs) != COPIES:
            message = f"Tile {backs[0]} is face down, and in no kong. Name its face, or leave it out."
            raise InputError("bad_corrections", message)
        parts.append(HIDDEN_KONG)
    return parse_hand(" ".join([*(code for code in left.values() if code != FACE_DOWN), *parts]))


def _set(codes: list[str], size: int, exposed: bool) -> str:
    """A set's tiles that do not show are like those that do."""
    shown = sorted(code for code in codes if code != FACE_DOWN)
    if not shown:
        return HIDDEN_KONG
    tiles = "".join(shown) + str(min(parse_tiles("".join(shown)))) * (size - len(shown))
    return f"[{tiles}]" if exposed else f"({tiles})"


def _with_kong(hand: Hand, added: Tiles) -> Hand:
    """One tile too many, which is like a claimed pung's, is that set's fourth."""
    pung = Meld(added * 3)
    if hand.size % 3 or len(added) != 1 or pung not in hand.melds:
        return hand
    return regrouped(hand, (*(meld for meld in hand.melds if meld != pung), Meld(added * COPIES)))


def _faces(codes: Mapping[int, str], places: Iterable[int]) -> Tiles:
    return parse_hand("".join(codes.get(place, "").strip(FACE_DOWN) for place in places)).playing_tiles


def _other_layouts(hand: Hand, faces: set[Tile]) -> list[Hand]:
    """Each set that has one of these faces, claimed and not. The extremes come first, as few are kept."""
    settled = tuple(meld for meld in hand.melds if faces.isdisjoint(meld.tiles) or not meld.exposed)
    sets = [meld.tiles for meld in hand.melds if meld not in settled and meld.is_well_formed]
    rest = format_hand(regrouped(hand, (*settled, *map(Meld, sets))))
    held = [group for group in grouping(rest, (hand.size - 1) // 3).groups if group.kind is GroupKind.SET]
    sets += [tiles for group in held if not faces.isdisjoint(tiles := parse_tiles("".join(group.tiles)))]
    ways = [(Meld(tiles), Meld(tiles, exposed=False) if len(tiles) == COPIES else None) for tiles in sets]
    chosen = sorted(product(*ways[:MOST_SETS]), key=lambda melds: -abs(2 * melds.count(None) - len(melds)))
    return [regrouped(hand, (*settled, *filter(None, melds))) for melds in chosen]


def _winning_tile(reading: Reading, codes: Mapping[int, str]) -> str | None:
    """A reading names the tile that lay apart by its face alone, so any of its copies may be the one."""
    faces = {
        codes.get(place)
        for place, one in enumerate(reading.tiles)
        if one.role is Role.CONCEALED and one.tile == reading.winning_tile
    }
    return faces.pop() if len(faces) == 1 and FACE_DOWN not in faces else None

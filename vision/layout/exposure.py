"""Decides which of a hand's sets were exposed, and lists the possibilities where the table does not say."""

from sikwu.scoring.core.hand import Hand, Meld
from sikwu.scoring.melds import regrouped
from sikwu.vision.layout.parts import Part, Tiles
from sikwu.vision.layout.selection import Selection

_SLIGHT_GAP, _PLAIN_GAP = 0.3, 0.75


def layouts(selection: Selection) -> tuple[list[Hand], list[Tiles]]:
    """The hands that the selection may be, likeliest first, and the sets whose exposure is unclear."""
    rows = [part for part in selection.parts if part.loose]
    declared = [
        tiles
        for part in selection.parts
        for tiles in part.sets
        if _is_unclear(part, rows) or _cannot_be_claimed(tiles, selection)
    ]
    declared = [tiles for tiles in declared if all(tile.faces for tile in tiles)]
    undeclared = [tiles for row in rows for tiles in _maybe_melds(row, selection)]
    undeclared = [tiles for tiles in undeclared if not _cannot_be_claimed(tiles, selection)]
    hands = [selection.hand]
    for tiles in (declared + undeclared)[:4]:
        meld = selection.meld(tiles)
        assert meld
        if len(meld.tiles) > len(tiles) and tiles not in declared:
            meld = Meld(meld.tiles[:3])  # the row was counted without a hidden tile
        hands += [(_concealing if tiles in declared else _exposing)(hand, meld) for hand in hands]
    if selection.is_complete:  # a set that breaks up a winning hand was not declared
        hands = [hand for hand in hands if selection.play.is_complete(hand)]
    hands = list(dict.fromkeys(hands))
    return hands, declared + undeclared if len(hands) > 1 else []


def _cannot_be_claimed(tiles: Tiles, selection: Selection) -> bool:
    meld = selection.meld(tiles)
    return bool(meld and meld.is_chow and not selection.play.claims_chows)


def _is_unclear(part: Part, rows: list[Part]) -> bool:
    if part.loose:
        return True  # four alike in the row are a kong, but of either kind
    held = [row for row in rows if len(row.loose) > 1]
    if len(held) != 1 or len(held[0].loose) <= 2:
        return True  # loose clusters, in which a concealed set lies apart just as a meld does
    row = held[0].run
    if row.is_in_line(part.run):
        return row.gap_to(part.run) < _PLAIN_GAP
    # Two similar rows may be one hand, wrapped.
    return len(part.sets) > 1 and max(part.run.gaps) < _SLIGHT_GAP / 2


def _maybe_melds(row: Part, selection: Selection) -> list[Tiles]:
    """Sets at an end of some loose tiles, where something hints that they may be melds."""
    rivalled = any(part is not row and len(part.loose) >= len(row.loose) for part in selection.parts)
    if rivalled and selection.is_complete:
        # Away from the main row, a meld may have the winning tile or the pair against it.
        return max(_leading_sets(row.loose, selection), _leading_sets(row.loose[::-1], selection), key=len)
    # One or two narrow gaps, unlike the others, may be where the melds begin.
    gaps = row.run.gaps
    wide = [place + 1 for place, gap in enumerate(gaps) if gap > _SLIGHT_GAP]
    if not wide or sum(gap > max(gaps) / 2 for gap in gaps) > 2:
        return []
    sets = []
    for end in (row.run.tiles[: wide[0]], row.run.tiles[wide[-1] :]):
        loose = tuple(tile for tile in end if tile in row.loose)
        if 3 * len(found := _leading_sets(loose, selection)) == len(loose):
            sets += found
    return sets


def _leading_sets(tiles: Tiles, selection: Selection) -> list[Tiles]:
    meld = selection.meld(tiles[:3])
    return [tiles[:3], *_leading_sets(tiles[3:], selection)] if meld and meld.is_well_formed else []


def _concealing(hand: Hand, meld: Meld) -> Hand:
    melds = list(hand.melds)
    melds.remove(meld)
    if meld.is_kong:  # concealed or not, a kong is declared
        melds.append(meld._replace(exposed=False))
    return regrouped(hand, tuple(melds))


def _exposing(hand: Hand, meld: Meld) -> Hand:
    return regrouped(hand, (*hand.melds, meld))

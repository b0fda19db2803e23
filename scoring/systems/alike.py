"""Tells which answers to a question must score alike, so that only one of them need be judged."""

from sikwu.scoring.core.context import Context, Wind
from sikwu.scoring.core.hand import Hand
from sikwu.scoring.core.tiles import HONOURS, MAJORS, WINDS, Tile


def kong_kind(face: Tile, held: frozenset[Tile]) -> str:
    """All that the patterns common to every system ask of a kong of a face that is not otherwise held."""
    if face in HONOURS:
        return "wind" if face in WINDS else "dragon"
    flush = all(tile.suit is face.suit for tile in held - HONOURS)
    return (face.suit if flush else "") + (" major" if face in MAJORS and held <= MAJORS else "")


def plain_rounds(hand: Hand) -> list[Wind]:
    return [wind for wind in Wind if wind.tile not in hand.playing_tiles]


def plain_seats(hand: Hand, given: Context) -> list[Wind]:
    """The seats that neither a tile nor another fact singles out."""
    if given.heavenly or given.earthly or given.human:
        return []
    return [
        seat
        for seat in plain_rounds(hand)
        if seat not in (given.discarder, given.liable) and set(hand.bonus).isdisjoint(seat.bonus_tiles)
    ]

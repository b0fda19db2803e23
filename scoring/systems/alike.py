"""Tells which answers to a question must score alike, so that only one of them need be judged."""

from sikwu.scoring.core.context import Context, Wind
from sikwu.scoring.core.hand import Hand
from sikwu.scoring.core.tiles import HONOURS, MAJORS, WINDS, Tile


def kong_key(face: Tile, held: frozenset[Tile]) -> str:
    """For a face that the hand does not hold. Kongs with equal keys match the same common patterns."""
    if face in HONOURS:
        return "wind" if face in WINDS else "dragon"
    flush = all(tile.suit is face.suit for tile in held - HONOURS)
    return (face.suit if flush else "") + (" major" if face in MAJORS and held <= MAJORS else "")


def interchangeable_rounds(hand: Hand) -> list[Wind]:
    return [wind for wind in Wind if wind.tile not in hand.playing_tiles]


def interchangeable_seats(hand: Hand, given: Context) -> list[Wind]:
    """The seats that no tile and no other fact refers to."""
    if given.heavenly or given.earthly or given.human:
        return []
    return [
        seat
        for seat in interchangeable_rounds(hand)
        if seat not in (given.discarder, given.liable) and set(hand.bonus).isdisjoint(seat.bonus_tiles)
    ]

"""One split of a hand in one context, in the terms that the rule books use."""

from sikwu.scoring.context import Context, Wind
from sikwu.scoring.hand import Hand
from sikwu.scoring.shapes import Split
from sikwu.scoring.tiles import DRAGONS, FLOWERS, HONOURS, SEASONS, WINDS, Suit

_NINE_GATES = [1, 1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9]


class Win:
    """The context is read only where it can matter, which is how the questions stay few and quick to find."""

    def __init__(self, hand: Hand, split: Split, context: Context) -> None:
        self.hand, self.context = hand, context
        self.shape, self.pair = split.shape, split.pair
        self.faces = frozenset(hand.playing_tiles)
        self.suits = {tile.suit for tile in self.faces} - {Suit.HONOURS}
        self.has_honours = not self.faces.isdisjoint(HONOURS)
        self.pungs = {meld.tiles[0] for meld in split.sets if not meld.is_chow}  # kongs included
        self.chows = len(split.sets) - len(self.pungs)
        self.kongs = sum(meld.is_kong for meld in split.sets)
        self.dragon_pungs, self.wind_pungs = len(self.pungs & DRAGONS), len(self.pungs & WINDS)
        self.concealed = not any(meld.exposed for meld in hand.melds)
        self.bonus_series = [series for series in (FLOWERS, SEASONS) if series.issubset(hand.bonus)]

    def has_pung_of(self, wind: Wind | None) -> bool:
        return wind is not None and wind.tile in self.pungs

    @property
    def seat_flowers_outside_series(self) -> int:
        odd = set(self.hand.bonus).difference(*self.bonus_series)
        return len(odd.intersection(self.context.seat.bonus_tiles)) if odd and self.context.seat else 0

    @property
    def waited_on_nine_gates(self) -> bool:
        if self.hand.melds or self.has_honours or len(self.suits) > 1 or len(self.faces) < 9:
            return False
        held = list(self.hand.concealed)
        if self.context.winning_tile is not None:
            held.remove(self.context.winning_tile)
        return [tile.rank for tile in held] == _NINE_GATES

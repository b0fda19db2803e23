"""What the rules in play say about which hands are likely."""

from dataclasses import dataclass, replace

from sikwu.scoring import HouseRules, house_rules
from sikwu.scoring.core.hand import Hand
from sikwu.scoring.core.tiles import Tile


@dataclass(frozen=True)
class Play:
    house: HouseRules
    joker: Tile | None = None

    def is_complete(self, hand: Hand) -> bool:
        return self.house.completes(hand, self.joker)

    def is_ready(self, hand: Hand) -> bool:
        """Whether one more tile would complete it. Any face that is no playing tile can serve as a joker."""
        joker = Tile.PLUM if self.joker is None else self.joker
        return self.house.completes(replace(hand, concealed=(*hand.concealed, joker)), joker)

    @property
    def claims_chows(self) -> bool:
        return self.house.system.claims_chows


ANY_PLAY = Play(house_rules({"seven_pairs": True, "four_alike_are_two_pairs": True}))

"""Answers the requests that have no photo."""

from collections.abc import Mapping, Sequence
from typing import Any

from sikwu.api.service.request import RulesAndFacts
from sikwu.scoring import HouseRules, Result, Score, Table, house_rules, score, table
from sikwu.scoring.catalogue import Catalogue, catalogue
from sikwu.scoring.core.groups import Grouping, grouping
from sikwu.scoring.core.notation import parse_hand
from sikwu.scoring.scorer import CorrectedHand, SeenHand


def _has_no_claimed_set(hand: str) -> bool:
    return not any(meld.exposed for meld in parse_hand(hand).melds)


class HandService:
    """`house` gives the default system, and that system's default options."""

    def __init__(self, house: HouseRules | None = None) -> None:
        self._default = house_rules(house)

    def score(
        self, hand: str | SeenHand, given: RulesAndFacts, layouts: Sequence[str] | None = None
    ) -> Score:
        """`layouts` marks the hand as read from a photo, and lists the other ways its sets may lie."""
        if layouts is not None and isinstance(hand, str):
            hand = CorrectedHand((hand, *layouts), None, _has_no_claimed_set(hand))
        return score(hand, house_rules=given.house(self._default), **given.facts)

    def groups(self, hand: str) -> Grouping:
        return grouping(hand)

    def table(
        self,
        players: Sequence[str],
        results: Sequence[Result],
        rules: str | None = None,
        house_rules: Mapping[str, Any] | None = None,
    ) -> Table:
        return table(players, results, house_rules=RulesAndFacts(rules, house_rules).house(self._default))

    def rules(self) -> Catalogue:
        return catalogue(self._default)

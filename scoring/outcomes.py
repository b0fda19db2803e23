"""Judges a hand with every answer to every open fact, but for those that shortcuts say are alike."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from math import prod
from typing import Any, NamedTuple

from sikwu.scoring.core.hand import Hand
from sikwu.scoring.core.seats import SEATS
from sikwu.scoring.core.tiles import Tile
from sikwu.scoring.effort import PER_OUTCOME, PER_SPLIT, PER_VERDICT, Effort
from sikwu.scoring.melds import hands_to_judge
from sikwu.scoring.rulebook.facts import WINNING_TILE, Context, Fact, Kind
from sikwu.scoring.rulebook.patterns import Verdict
from sikwu.scoring.rulebook.system import HouseRules

Outcome = tuple[int, ...]  # the place of a finish, then the kind of answer to each other open fact


class OpenFact:
    """A fact's possible answers, sorted into kinds that get the same verdict with each of the hands."""

    def __init__(
        self, fact: Fact, answers: Sequence[Any], hands: Sequence[Hand], given: Context, house: HouseRules
    ) -> None:
        shortcut = house.system.shortcuts.get(fact.id)

        def key(answer: Any, hand: Hand) -> Hashable:
            if fact is WINNING_TILE and answer not in hand.concealed:
                return "exposed"
            return shortcut(answer, hand, given, house) if shortcut else answer

        kinds: dict[tuple[Hashable, ...], list[Any]] = {}
        for answer in answers:
            kinds.setdefault(tuple([key(answer, hand) for hand in hands]), []).append(answer)
        self.fact, self.keys, self.kinds = fact, list(kinds), list(kinds.values())
        kind_of = {answer: kind for kind, alike in enumerate(self.kinds) for answer in alike}
        self.answers = [(answer, kind_of[answer]) for answer in answers]


class Finish(NamedTuple):
    """A hand with its winning tile. Of those that score alike, one stands for all."""

    hand: Hand
    tile: Tile | None
    likeness: int  # the hand's place among those that differ, and so in the other facts' `keys`


class Outcomes:
    def __init__(
        self,
        layouts: Sequence[Hand],
        missing: Sequence[Fact],
        given: Context,
        house: HouseRules,
        effort: Effort,
    ) -> None:
        self._given, self._house, self._effort = given, house, effort
        self.hands, self.melds = hands_to_judge(layouts, given, house, effort)
        tiles = self._possible_answers(WINNING_TILE) if WINNING_TILE in missing else ()
        self.tile = OpenFact(WINNING_TILE, tiles or [given.winning_tile], self.hands, given, house)
        self.finishes: list[Finish] = []
        self.finish_of: dict[tuple[int, int], int] = {}  # by the hand's place, and the kind of winning tile
        differing = self._find_finishes()
        facts = [
            OpenFact(fact, answers, differing, given, house)
            for fact in missing
            if fact is not WINNING_TILE and (answers := self._possible_answers(fact))
        ]
        self.open = [one for one in facts if not one.fact.is_additive]
        self.additive = [one for one in facts if one.fact.is_additive]
        self._not_offered = [
            fact for fact in house.asked_facts if getattr(given, fact.id) is None and fact not in missing
        ]
        self.verdicts = dict(self._verdicts())

    def judge(self, outcome: Outcome, **more: Any) -> Verdict:
        hand, house = self.finishes[outcome[0]].hand, self._house
        verdict = house.system.judge(hand, self._answered(outcome, **more), house)
        splits = len(house.splits(hand.concealed, self._given.joker)) if verdict.matches else 0
        self._effort.spend(PER_VERDICT + PER_SPLIT * house.system.effort * splits)
        return verdict

    def asks_more(self, outcome: Outcome) -> bool:
        """Whether its answers bring another fact into question, as a declaration can."""
        return any(fact.is_offered(self._answered(outcome), self._house) for fact in self._not_offered)

    def _answered(self, outcome: Outcome, **more: Any) -> Context:
        answers = {one.fact.id: one.kinds[kind][0] for one, kind in zip(self.open, outcome[1:], strict=True)}
        return self._given.but(winning_tile=self.finishes[outcome[0]].tile, **answers, **more)

    def _possible_answers(self, fact: Fact) -> Sequence[Any]:
        if fact.answers:
            each = [fact.answers(hand, self._given, self._house) for hand in self.hands]
            found = dict.fromkeys(answer for answers in each for answer in answers)
            return sorted(found) if fact.kind is Kind.TILE else list(found)
        by_kind: dict[Kind, Sequence[Any]] = {
            Kind.SWITCH: (False, True),
            Kind.WIND: SEATS,
            Kind.PLAYER: self._house.seats,
            Kind.COUNT: range(fact.least, fact.most + 1),
            Kind.CHOICE: [choice for choice, _ in fact.choices],
        }
        return by_kind[fact.kind]

    def _find_finishes(self) -> list[Hand]:
        """Returns one hand of each likeness."""
        shortcut = self._house.system.layout_shortcut if len(self.hands) > 1 else None
        differing: dict[Hashable, tuple[int, Hand]] = {}
        places: dict[Hashable, int] = {}
        for place, hand in enumerate(self.hands):
            key = shortcut(hand, self._house) if shortcut else place
            likeness, _ = differing.setdefault(key, (len(differing), hand))
            for kind, keys in enumerate(self.tile.keys):
                self.finish_of[place, kind] = finish = places.setdefault((likeness, keys[place]), len(places))
                if finish == len(self.finishes):
                    self.finishes.append(Finish(hand, self.tile.kinds[kind][0], likeness))
        return [hand for _, hand in differing.values()]

    def _verdicts(self) -> Iterator[tuple[Outcome, Verdict]]:
        counts = [len(one.kinds) for one in self.open]
        self._effort.spend(PER_OUTCOME * len(self.finishes) * prod(counts))
        for place, finish in enumerate(self.finishes):
            # Kinds that differ only for another hand share a verdict.
            keys = [[key[finish.likeness] for key in one.keys] for one in self.open]
            judged: dict[tuple[Hashable, ...], Verdict] = {}
            for outcome, key in zip(product([place], *map(range, counts)), product(*keys), strict=True):
                if (verdict := judged.get(key)) is None:
                    verdict = judged[key] = self.judge(outcome)
                yield outcome, verdict

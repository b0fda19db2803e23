"""Scores a hand whose facts are not all known: the lowest total, and the questions that could raise it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from sikwu.scoring.answers import question
from sikwu.scoring.core.hand import Hand
from sikwu.scoring.core.result import Question, Reason
from sikwu.scoring.effort import Effort
from sikwu.scoring.melds import MAX_HIDDEN_KONGS
from sikwu.scoring.outcomes import OpenFact, Outcome, Outcomes
from sikwu.scoring.rulebook.facts import CLAIMED, MELDS, WINNING_TILE, Context, Fact
from sikwu.scoring.rulebook.patterns import Verdict
from sikwu.scoring.rulebook.system import HouseRules

Rank = tuple[bool, int, int]  # whether the hand wins, its total, and its worth
Sway = tuple[bool, int]  # whether a fact can decide the win, and the most that it can add to the total

# An answer that leads to one of these is impossible. If all do, the reason that is checked last is given.
_REJECTIONS: list[Reason | None] = [reason for reason in Reason if reason is not Reason.BELOW_MINIMUM]


class Lowest(NamedTuple):
    hand: Hand
    verdict: Verdict
    context: Context  # with any answer filled in that is the only one possible
    nearest: Verdict  # the lowest win that any answers give or, if there is none, what comes nearest
    questions: tuple[Question, ...] = ()


def lowest_result(layouts: Sequence[Hand], given: Context, house: HouseRules, effort: Effort) -> Lowest:
    facts = vars(given)
    missing = [fact for fact in house.asked_facts if facts[fact.id] is None and fact.is_offered(given, house)]
    hand = layouts[0]
    is_asked = missing and any(not fact.answers or fact.answers(hand, given, house) for fact in missing)
    if _is_miscounted(hand, given, house) or (not is_asked and len(layouts) == 1 and not hand.hidden_kongs):
        verdict = house.system.judge(hand, given, house)
        return Lowest(hand, verdict, given, verdict)
    found = Outcomes(layouts, missing, given, house, effort)
    if all(verdict.reason in _REJECTIONS for verdict in found.verdicts.values()):
        outcome, verdict = max(found.verdicts.items(), key=lambda one: _REJECTIONS.index(one[1].reason))
        return Lowest(found.finishes[outcome[0]].hand, verdict, given, verdict)
    return _Ranking(found, given, house).lowest()


def _is_miscounted(hand: Hand, given: Context, house: HouseRules) -> bool:
    """No answer can mend it. Bonus tiles may win by themselves, and too many face-down kongs are an error."""
    size = house.winning_size if given.winner else house.winning_size - 1
    return hand.size != size and not hand.bonus and hand.hidden_kongs <= MAX_HIDDEN_KONGS


class _Ranking:
    """The possible outcomes, from the lowest up."""

    def __init__(self, found: Outcomes, given: Context, house: HouseRules) -> None:
        self._found, self._given, self._house = found, given, house
        ranks = ((key, _rank(one)) for key, one in found.verdicts.items() if one.reason not in _REJECTIONS)
        self._ranks = dict(sorted(ranks, key=itemgetter(1)))
        self._examples: dict[Rank, Outcome] = {}
        self._by_finish = defaultdict[int, dict[Outcome, Rank]](dict)
        for outcome, rank in self._ranks.items():
            self._examples.setdefault(rank, outcome)
            self._by_finish[outcome[0]][outcome[1:]] = rank
        self._finish_of = {key: one for key, one in found.finish_of.items() if one in self._by_finish}
        self._paid: dict[Rank, Hashable] = {}

    def lowest(self) -> Lowest:
        found, lowest = self._found, next(iter(self._ranks))
        verdicts = {rank: found.verdicts[outcome] for rank, outcome in self._examples.items()}
        win = next((one for one in verdicts.values() if one.reason is None), None)
        additive = [*filter(None, map(self._additive_question, found.additive))]
        for rank, verdict in verdicts.items():
            if verdict.reason:  # where nothing wins, the total is all that there is to tell
                self._paid[rank] = None if win else verdict.total
            else:  # what is yet to be added may part totals that are now paid alike
                may_rise = additive or (
                    found.asks_more(self._examples[rank]) and not self._is_at_limit(verdict)
                )
                self._paid[rank] = rank if may_rise else self._house.system.money(verdict, self._house)
        asked = sorted([*self._questions(), *additive], key=itemgetter(0), reverse=True)
        return Lowest(
            found.finishes[lowest[0]].hand,
            found.verdicts[lowest],
            self._given.but(**self._only_answers()),
            win or max(map(found.verdicts.__getitem__, self._ranks), key=attrgetter("counted")),
            tuple([one for _, one in asked]),
        )

    def _only_answers(self) -> dict[str, Any]:
        possible = [{kind for _, kind in self._finish_of}, *map(set, [*zip(*self._ranks, strict=True)][1:])]
        return {
            one.fact.id: one.kinds[min(kinds)][0]
            for one, kinds in zip((self._found.tile, *self._found.open), possible, strict=True)
            if len(kinds) == 1 and len(one.kinds[min(kinds)]) == 1
        }

    def _questions(self) -> Iterator[tuple[Sway, Question]]:
        if len(set(self._paid.values())) == 1:
            return
        found, ranks, order = self._found, self._ranks, [*self._house.system.facts]
        lowest = ((key, next(iter(self._by_finish[one].values()))) for key, one in self._finish_of.items())
        finishes = dict(sorted(lowest, key=itemgetter(1)))
        facts = [
            (MELDS, found.melds.items(), _least(finishes, 0), self._finish_sway(self._finish_of, 0)),
            (WINNING_TILE, found.tile.answers, _least(finishes, 1), self._finish_sway(self._finish_of, 1)),
            *(
                (one.fact, one.answers, _least(ranks, place), self._sway(_changing(ranks, place)))
                for place, one in enumerate(found.open, 1)
                if len(one.kinds) > 1
            ),
        ]
        facts.sort(key=lambda one: order.index(one[0].id))
        # Two facts may be possible only in certain pairs, so that neither can change alone.
        for fact, answers, least, sway in [one for one in facts if one[3]] or facts:
            if len(least) > 1:
                asked = _question(fact, answers, least)
                yield (
                    sway or (False, 0),
                    replace(asked, yes_no=self._claimed(least)) if fact is MELDS else asked,
                )

    def _sway(self, groups: Iterable[set[Rank]]) -> Sway | None:
        """Each group is what one fact's answers give, with the other facts fixed. None, if all pay alike."""
        differing = {*map(frozenset, groups)}
        changes = [(min(ranks), max(ranks)) for ranks in differing if len({*map(self._paid.get, ranks)}) > 1]
        return max(((low[0] != high[0], high[1] - low[1]) for low, high in changes), default=None)

    def _finish_sway(self, finish_of: dict[tuple[int, int], int], place: int) -> Sway | None:
        """Of the melds, at place 0, or of the winning tile."""
        groups = defaultdict[Hashable, set[Rank]](set)
        for number, finishes in enumerate(
            {frozenset(one) for one in _changing(finish_of, place) if len(one) > 1}
        ):
            for finish in finishes:
                for others, rank in self._by_finish[finish].items():
                    groups[number, others].add(rank)
        return self._sway(groups.values())

    def _claimed(self, least: dict[int, Rank]) -> Question | None:
        """Whether anything was claimed, if nothing more about the melds matters."""
        if not self._given.winner:  # a loser's claimed chow changes nothing, and is not among the layouts
            return None
        lowest = {}
        for answer in (False, True):
            hands = {place for place in least if self._found.hands[place].is_open is answer}
            if not hands or self._finish_sway(
                {key: one for key, one in self._finish_of.items() if key[0] in hands}, 0
            ):
                return None
            lowest[int(answer)] = min(least[place] for place in hands)
        return _question(CLAIMED, [(False, 0), (True, 1)], lowest)

    def _additive_question(self, one: OpenFact) -> tuple[Sway, Question] | None:
        """Such a fact adds nothing until it is given. Its answers are tried on one outcome of each rank."""
        least, gains = dict[int, Rank](), list[int]()
        for rank, outcome in self._examples.items():
            judged: dict[Hashable, Rank | None] = {}
            may_rise = rank[0] and not self._is_at_limit(self._found.verdicts[outcome])
            for kind, (answer, *_) in enumerate(one.kinds):
                if kind in least and least[kind] <= rank and (gains or not may_rise):
                    continue
                if (key := one.keys[kind][self._found.finishes[outcome[0]].likeness]) not in judged:
                    verdict = self._found.judge(outcome, **{one.fact.id: answer})
                    judged[key] = None if verdict.reason in _REJECTIONS else _rank(verdict)
                if raised := judged[key]:
                    least[kind] = min(raised, least.get(kind, raised))
                    if may_rise and raised != rank:
                        gains.append(raised[1] - rank[1])
        return ((False, max(gains)), _question(one.fact, one.answers, least)) if gains else None

    def _is_at_limit(self, verdict: Verdict) -> bool:
        house, money = self._house, self._house.system.money
        return money(verdict._replace(total=house.setup.totals[-1]), house) == money(verdict, house)


def _rank(verdict: Verdict) -> Rank:
    return verdict.reason is None, verdict.total, verdict.worth


def _changing(results: dict[Any, Any], place: int) -> Iterable[set[Any]]:
    """The sets of results whose keys differ only at this place."""
    groups, others = defaultdict(set), [*range(len(next(iter(results))))]
    del others[place]
    for key, result in zip(map(itemgetter(*others), results), results.values(), strict=True):
        groups[key].add(result)
    return groups.values()


def _least(rising: dict[Any, Rank], place: int) -> dict[int, Rank]:
    return dict(zip(map(itemgetter(place), reversed(rising)), reversed(rising.values()), strict=True))


def _question(fact: Fact, answers: Iterable[tuple[Any, int]], least: dict[int, Rank]) -> Question:
    return question(fact, [(answer, *least[kind][:2]) for answer, kind in answers if kind in least])

"""Scores a hand whose facts are not all known: the lowest total, and the questions that could raise it."""

from collections.abc import Iterable, Sequence
from itertools import product
from math import prod
from operator import attrgetter
from typing import Any

from sikwu.scoring.core.context import SEATS, Context
from sikwu.scoring.core.effort import PER_OUTCOME, Effort
from sikwu.scoring.core.hand import Hand
from sikwu.scoring.core.result import Answer, Question, Reason
from sikwu.scoring.melds import hands_to_judge
from sikwu.scoring.systems.system import HouseRules, Verdict
from sikwu.scoring.trials import Choices, Trial

Answers = tuple[Any, ...]  # the hand's index among those tried, then the answer to each open fact
Rank = tuple[bool, int]  # whether the hand wins, and its total

_TEXTS = {
    "melds": "Which sets were declared?",
    "seat": "What is the winner's seat wind?",
    "round": "What is the round wind?",
    "self_draw": "Was the winning tile self-drawn?",
    "winning_tile": "Which tile won the hand?",
    "flowers": "Does the table play with flowers?",
}
_ASKABLE_FACTS = attrgetter(*_TEXTS.keys() - {"melds"})
# An answer that leads to one of these is impossible. If all do, the reason that is checked last is given.
_REJECTIONS: list[Reason | None] = [reason for reason in Reason if reason is not Reason.BELOW_MINIMUM]

# The hand, its verdict, the context with any forced answers filled in, and the open questions.
LowestResult = tuple[Hand, Verdict, Context, tuple[Question, ...]]


def lowest_result(layouts: Sequence[Hand], given: Context, house: HouseRules, effort: Effort) -> LowestResult:
    if len(layouts) == 1 and not layouts[0].hidden_kongs and None not in _ASKABLE_FACTS(given):
        return layouts[0], house.system.judge(layouts[0], given, house), given, ()
    hands, melds = hands_to_judge(layouts, given.joker, house, effort)
    choices, outcomes = _try_answers(hands, given, house, effort)
    ranks = {
        answers: (verdict.reason is None, verdict.total)
        for answers, verdict in outcomes.items()
        if verdict.reason not in _REJECTIONS
    }
    if not ranks:
        answers = max(outcomes, key=lambda answers: _REJECTIONS.index(outcomes[answers].reason))
        return hands[answers[0]], outcomes[answers], given, ()
    answers = min(ranks, key=ranks.__getitem__)
    forced = {
        fact: answers[place]
        for place, fact in enumerate(choices, 1)
        if all(other[place] == answers[place] for other in ranks)
    }
    options: dict[str, dict[Any, Any]] = {"melds": melds}
    options |= {fact: {_as_input(one): one for one in choices[fact]} for fact in choices}
    asked = [
        Question(fact, _TEXTS[fact], _answers(options[fact].items(), place, ranks))
        for place, fact in enumerate(options)
        if _matters(place, ranks)
    ]
    return hands[answers[0]], outcomes[answers], given._replace(**forced), tuple(asked)


def _try_answers(
    hands: Sequence[Hand], given: Context, house: HouseRules, effort: Effort
) -> tuple[Choices, dict[Answers, Verdict]]:
    """The missing facts that the rules read for any of the hands, and the verdict on each set of answers."""
    askable: Choices = {
        "seat": SEATS,
        "round": SEATS,
        "self_draw": (False, True),
        "winning_tile": sorted({tile for hand in hands for tile in hand.concealed}) or [None],
        "flowers": (False, True),
    }
    missing = {fact: answers for fact, answers in askable.items() if getattr(given, fact) is None}
    trials = [Trial(hand, given, missing, house, effort) for hand in hands]
    if any("winning_tile" in trial.read for trial in trials):
        for (
            trial
        ) in trials:  # a tile that one layout conceals may be exposed in another, and cannot win there
            trial.vary("winning_tile")
    choices = {fact: missing[fact] for fact in missing if any(fact in trial.read for trial in trials)}
    effort.spend(PER_OUTCOME * len(hands) * prod(map(len, choices.values())))
    verdicts = (verdict for trial in trials for verdict in trial.verdicts([*choices]))
    return choices, dict(zip(product(range(len(hands)), *choices.values()), verdicts, strict=True))


def _matters(place: int, ranks: dict[Answers, Rank]) -> bool:
    """Whether this answer alone changes the result, for some answers to the other questions."""
    seen: dict[Answers, Rank] = {}
    return any(
        seen.setdefault(answers[:place] + answers[place + 1 :], rank) != rank
        for answers, rank in ranks.items()
    )


def _answers(
    options: Iterable[tuple[bool | str, Any]], place: int, ranks: dict[Answers, Rank]
) -> tuple[Answer, ...]:
    least: dict[Any, Rank] = {}
    for answers, rank in ranks.items():
        if rank < least.setdefault(answers[place], rank):
            least[answers[place]] = rank
    return tuple(Answer(value, *least[answer]) for value, answer in options if answer in least)


def _as_input(value: object) -> bool | str:
    return value if isinstance(value, bool) else str(value)

"""Scores a hand whose facts are not all known: the lowest total, and the questions that could raise it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, cast

from sikwu.scoring.context import Context, Wind
from sikwu.scoring.hand import Hand
from sikwu.scoring.melds import describe_melds
from sikwu.scoring.notation import format_hand
from sikwu.scoring.result import Answer, Question, Reason, Score

Outcomes = dict[tuple[Any, ...], Score]  # by the answer to each open fact; the first is the hand

_TEXTS = {
    "melds": "Which sets were declared?",
    "seat": "What is the winner's seat wind?",
    "round": "What is the round wind?",
    "self_draw": "Was the winning tile self-drawn?",
    "winning_tile": "Which tile won the hand?",
    "flowers": "Does the table play with flowers?",
}
# An answer that leads to one of these is no possible answer, unless all do. The furthest check then speaks.
_REJECTIONS = (Reason.BAD_CONTEXT, Reason.NOT_WINNING)


def lowest_score(hands: Sequence[Hand], given: Context, judge: Callable[[Hand, Context], Score]) -> Score:
    """`judge` scores one of the possible `hands`. A given winning tile must be concealed in each of them."""
    facts, outcomes = _try_answers(hands, given, judge)
    possible = {answers: score for answers, score in outcomes.items() if score.reason not in _REJECTIONS}
    if not possible:
        answers = max(outcomes, key=lambda answers: _REJECTIONS.index(outcomes[answers].reason))
        return replace(outcomes[answers], hand=format_hand(answers[0]))
    answers = min(possible, key=lambda answers: possible[answers].total)
    asked = [
        _question(fact, place, possible) for place, fact in enumerate(facts) if _matters(place, possible)
    ]
    return replace(possible[answers], hand=format_hand(answers[0]), questions=tuple(asked))


class _Watched:
    """Stands in for a context, and notes which facts the rules read."""

    def __init__(self, values: dict[str, Any], read: set[str]) -> None:
        self._values, self._read = values, read

    def __getattr__(self, fact: str) -> Any:
        self._read.add(fact)
        return self._values[fact]


def _try_answers(
    hands: Sequence[Hand], given: Context, judge: Callable[[Hand, Context], Score]
) -> tuple[list[str], Outcomes]:
    """Varies only the missing facts that the rules read, starting again whenever they read another."""
    choices: dict[str, Sequence[Any]] = {
        "seat": list(Wind),
        "round": list(Wind),
        "self_draw": (False, True),
        "winning_tile": sorted({tile for hand in hands for tile in hand.concealed}),
        "flowers": (False, True),
    }
    missing = [fact for fact in choices if getattr(given, fact) is None]
    varied: list[str] = []
    read: set[str] = set()
    while True:
        outcomes: Outcomes = {}
        for hand, *answers in product(hands, *(choices[fact] for fact in varied)):
            values = vars(given) | dict(zip(varied, answers, strict=True))
            if values["winning_tile"] in (None, *hand.concealed):
                outcomes[hand, *answers] = judge(hand, cast(Context, _Watched(values, read)))
        needed = [fact for fact in missing if fact in read]
        if needed == varied:
            return ["melds", *varied], outcomes
        varied = needed


def _matters(place: int, outcomes: Outcomes) -> bool:
    """Whether this answer alone changes the total, for some answers to the other questions."""
    totals: dict[tuple[Any, ...], int] = {}
    return any(
        totals.setdefault(answers[:place] + answers[place + 1 :], score.total) != score.total
        for answers, score in outcomes.items()
    )


def _question(fact: str, place: int, outcomes: Outcomes) -> Question:
    lowest: dict[Any, Score] = {}
    for answers, score in outcomes.items():
        lowest[answers[place]] = min(lowest.get(answers[place], score), score, key=lambda score: score.total)
    answered = (Answer(_spelled(value), score.valid, score.total) for value, score in lowest.items())
    return Question(fact, _TEXTS[fact], tuple(answered))


def _spelled(value: object) -> bool | str:
    if isinstance(value, Hand):
        return describe_melds(value)
    return value if isinstance(value, bool) else str(value)

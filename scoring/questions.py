"""Scores a hand whose facts are not all known: the lowest total, and the questions that could raise it."""

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any, cast

from sikwu.scoring.context import SEATS, Context
from sikwu.scoring.errors import InputError
from sikwu.scoring.hand import Hand
from sikwu.scoring.melds import describe_melds
from sikwu.scoring.result import Answer, Question, Reason
from sikwu.scoring.system import HouseRules, Verdict

Outcomes = dict[tuple[Any, ...], Verdict]  # by the answer to each open fact; the first is the hand

_TEXTS = {
    "melds": "Which sets were declared?",
    "seat": "What is the winner's seat wind?",
    "round": "What is the round wind?",
    "self_draw": "Was the winning tile self-drawn?",
    "winning_tile": "Which tile won the hand?",
    "flowers": "Does the table play with flowers?",
}
# An answer that leads to one of these is no possible answer, unless all do. The furthest check then speaks.
_REJECTIONS: list[Reason | None] = [reason for reason in Reason if reason is not Reason.BELOW_MINIMUM]
MOST_OUTCOMES = 20_000


# The hand and verdict, the context with each fact that has only one possible answer, and the questions.
Lowest = tuple[Hand, Verdict, Context, tuple[Question, ...]]


def lowest(hands: Sequence[Hand], given: Context, house: HouseRules) -> Lowest:
    if len(hands) == 1 and None not in given[:5]:  # none of the facts that can be asked is missing
        return hands[0], house.system.judge(hands[0], given, house), given, ()
    facts, outcomes = _try_answers(hands, given, house)
    possible = {answers: one for answers, one in outcomes.items() if one.reason not in _REJECTIONS}
    if not possible:
        answers = max(outcomes, key=lambda answers: _REJECTIONS.index(outcomes[answers].reason))
        return answers[0], outcomes[answers], given, ()
    answers = min(possible, key=lambda answers: _rank(possible[answers]))
    forced = {
        fact: answers[place]
        for place, fact in enumerate(facts)
        if place and all(other[place] == answers[place] for other in possible)
    }
    asked = [
        _question(fact, place, possible) for place, fact in enumerate(facts) if _matters(place, possible)
    ]
    return answers[0], possible[answers], given._replace(**forced), tuple(asked)


class _Watched:
    """Stands in for a context, and notes which of its missing facts the rules read."""

    def __init__(self, known: dict[str, Any], read: set[str]) -> None:
        vars(self).update(known, _read=read)

    def known_winning_tile(self) -> Any:
        return vars(self).get("winning_tile")

    def __getattr__(self, fact: str) -> None:
        vars(self)["_read"].add(fact)


def _try_answers(hands: Sequence[Hand], given: Context, house: HouseRules) -> tuple[list[str], Outcomes]:
    """Varies only the missing facts that the rules read, starting again whenever they read another."""
    choices: dict[str, Sequence[Any]] = {
        "seat": SEATS,
        "round": SEATS,
        "self_draw": (False, True),
        "winning_tile": sorted({tile for hand in hands for tile in hand.concealed}) or [None],
        "flowers": (False, True),
    }
    known = {
        fact: value for fact, value in given._asdict().items() if value is not None or fact not in choices
    }
    read: set[str] = set()
    while True:
        varied, outcomes = [fact for fact in choices if fact in read], {}
        if len(hands) * prod(len(choices[fact]) for fact in varied) > MOST_OUTCOMES:
            raise InputError("bad_melds", "Too much is unknown. Show or name a tile of each face-down kong.")
        for hand, *answers in product(hands, *(choices[fact] for fact in varied)):
            context = cast(Context, _Watched(known | dict(zip(varied, answers, strict=True)), read))
            outcomes[hand, *answers] = house.system.judge(hand, context, house)
            if len(read) > len(varied):
                break
        else:
            return ["melds", *varied], outcomes


def _rank(verdict: Verdict) -> tuple[bool, int]:
    return verdict.reason is None, verdict.total


def _matters(place: int, outcomes: Outcomes) -> bool:
    """Whether this answer alone changes the result, for some answers to the other questions."""
    ranks: dict[tuple[Any, ...], tuple[bool, int]] = {}
    return any(
        ranks.setdefault(answers[:place] + answers[place + 1 :], _rank(verdict)) != _rank(verdict)
        for answers, verdict in outcomes.items()
    )


def _question(fact: str, place: int, outcomes: Outcomes) -> Question:
    least: dict[Any, tuple[bool, int]] = {}
    for answers, verdict in outcomes.items():
        least[answers[place]] = min(least.get(answers[place], _rank(verdict)), _rank(verdict))
    return Question(
        fact, _TEXTS[fact], tuple(Answer(_spelled(value), *rank) for value, rank in least.items())
    )


def _spelled(value: object) -> bool | str:
    if isinstance(value, Hand):
        return describe_melds(value)
    return value if isinstance(value, bool) else str(value)

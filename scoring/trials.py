"""Judges one hand under every answer to the facts that were not given."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, cast

from sikwu.scoring.core.context import Context
from sikwu.scoring.core.effort import PER_SPLIT, PER_VERDICT, Effort
from sikwu.scoring.core.hand import Hand
from sikwu.scoring.systems.alike import interchangeable_rounds, interchangeable_seats
from sikwu.scoring.systems.system import HouseRules, Verdict

Choices = Mapping[str, Sequence[Any]]  # the possible answers to each open fact


class _RecordingContext:
    """Stands in for a context, and notes which of its missing facts the rules read."""

    def __init__(self, known: dict[str, Any], answers: Iterator[tuple[str, Any]], read: set[str]) -> None:
        fields = vars(self)
        fields.update(known, _read=read)
        fields.update(answers)

    def known_winning_tile(self) -> Any:
        return vars(self).get("winning_tile")

    def __getattr__(self, fact: str) -> None:
        vars(self)["_read"].add(fact)


class Trial:
    """Tries the answers to only those facts that the rules read, starting again when they read another."""

    def __init__(
        self, hand: Hand, given: Context, choices: Choices, house: HouseRules, effort: Effort
    ) -> None:
        self._hand, self._given, self._choices = hand, given, choices
        self._house, self._effort = house, effort
        self._known = {fact: value for fact, value in given._asdict().items() if fact not in choices}
        self.read: set[str] = set()
        self._judge_all()

    def vary(self, fact: str) -> None:
        if fact not in self.read:
            self.read.add(fact)
            self._judge_all()

    def verdicts(self, facts: Sequence[str]) -> Iterator[Verdict]:
        """One for each combination of answers to `facts`, which include those that were read."""
        unread = {fact: [None] * (len(self._choices[fact]) if fact in facts else 1) for fact in self._choices}
        return map(self._verdicts.__getitem__, product(*(unread | self._tried).values()))

    def _judge_all(self) -> None:
        while not self._try_judging_all():
            pass

    def _try_judging_all(self) -> bool:
        """Gives up, returning False, if the rules read a fact that is not yet being varied."""
        hand, house = self._hand, self._house
        self._tried = {fact: self._representatives(fact) for fact in self._choices if fact in self.read}
        self._verdicts: dict[tuple[Any, ...], Verdict] = {}
        for answers in product(*(dict.fromkeys(self._tried.get(fact, [None])) for fact in self._choices)):
            answered = (pair for pair in zip(self._choices, answers, strict=True) if pair[1] is not None)
            verdict = house.system.judge(
                hand, cast(Context, _RecordingContext(self._known, answered, self.read)), house
            )
            splits = len(house.splits(hand.concealed, self._given.joker)) if verdict.patterns else 0
            self._effort.spend(PER_VERDICT + PER_SPLIT * house.system.effort * splits)
            if len(self.read) > len(self._tried):
                return False
            self._verdicts[answers] = verdict
        return True

    def _representatives(self, fact: str) -> list[Any]:
        """For each answer, the one that is judged for it. Answers that score alike share one."""
        alike: list[Any] = []
        if fact == "seat":
            alike = interchangeable_seats(self._hand, self._given)
        elif fact == "round":
            alike = interchangeable_rounds(self._hand)
        return [alike[0] if answer in alike else answer for answer in self._choices[fact]]

"""Who sits where, and who deals. A person is a place in the list of names."""

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal

from sikwu.scoring.core.context import SEATS, Wind
from sikwu.scoring.core.errors import InputError
from sikwu.scoring.core.notation import tidy
from sikwu.scoring.systems.system import RuleSystem

MOST_RESULTS, MOST_PEOPLE, LONGEST_NAME = 1000, 10, 40
_ROUNDS = 4
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")  # JSON can carry one, but UTF-8 cannot


class Ledger:
    """The table as the next hand begins."""

    def __init__(self, system: RuleSystem) -> None:
        self._system = system
        self.chairs = [0, 1, 2, 3]  # the person in each, from the first dealer's
        self.hands = self.streak = self._deals = 0  # `streak` is how often the dealer has stayed (連莊)
        self._before_last_hand = (0, 0)
        self._last_winners: list[int] = []

    @property
    def round(self) -> Wind:
        return SEATS[self._deals // 4 % 4]

    @property
    def seated(self) -> list[int]:
        """The people at East, South, West and North."""
        return self.chairs[self._deals % 4 :] + self.chairs[: self._deals % 4]

    @property
    def finished(self) -> bool:
        most = self._system.most_hands
        return self.hands >= most if most else self._deals >= 4 * _ROUNDS

    def end_hand(self, winner: int | None) -> None:
        """With no winner, as after a draw or a false win, the dealer stays."""
        self._before_last_hand = self._deals, self.streak
        self.hands += 1
        stays = winner is None or self.seated[0] in (winner, *self._last_winners)
        self._deals, self.streak = (self._deals, self.streak + 1) if stays else (self._deals + 1, 0)
        self._last_winners = []

    def reopen_hand(self, winners: Iterable[int]) -> None:
        """Goes back to the last hand's winds, for one more winner on the discard that `winners` took."""
        self._deals, self.streak = self._before_last_hand
        self._last_winners = [*winners]
        self.hands -= 1

    def chairs_for(self, seated: Sequence[int]) -> list[int]:
        """The chairs that put these people at East, South, West and North."""
        return [seated[(chair - self._deals) % 4] for chair in range(4)]

    def seat(self, chairs: Sequence[int]) -> None:
        if chairs[self._deals % 4] != self.seated[0]:
            self.streak = 0
        self.chairs = [*chairs]


def folded_name(name: str) -> str:
    """A person is then found whatever the letter case or spacing."""
    if len(name) > LONGEST_NAME or not (folded := tidy(name)):
        raise InputError(
            "bad_table", f"A table needs four different names, of at most {LONGEST_NAME} characters."
        )
    if _HALF_CHARACTER.search(name):
        message = f"The name {name!r} holds half a character, such as an emoji that was cut short."
        raise InputError("bad_table", message)
    return folded


def paid_to_each(offender: int, seated: Iterable[int], amount: Decimal) -> Mapping[int, Decimal]:
    return {person: -3 * amount if person == offender else amount for person in seated}

"""A game at the table: the dealer, the winds and the balances."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation

from sikwu.scoring.core.arguments import as_sequence, as_text
from sikwu.scoring.core.context import SEATS, Wind, parse_wind
from sikwu.scoring.core.errors import InputError
from sikwu.scoring.core.facts import parse_kongs
from sikwu.scoring.core.notation import tidy
from sikwu.scoring.core.result import Amount, Payment
from sikwu.scoring.game.payments import kong_payments, without_trailing_zeros

MOST_RESULTS, LONGEST_NAME, _MOST_PAYMENTS, _MOST_AMOUNT = 1000, 40, 60, 10**14
_CODE = "bad_table"
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")  # JSON can carry one, but UTF-8 cannot


@dataclass(frozen=True)
class Result:
    """One hand. With no `winner` it was drawn. `payments` are by that hand's seats, as a score gives them."""

    winner: str | None = None
    payments: tuple[Payment, ...] = ()
    kongs: str = ""  # kongs to pay for as well, as in a drawn Guangdong hand
    stake: Amount = Decimal(1)  # for those kongs


@dataclass(frozen=True)
class Player:
    name: str
    seat: Wind
    balance: Amount


@dataclass(frozen=True)
class PlayedHand:
    round: Wind
    dealer: str
    winner: str | None
    changes: tuple[Amount, ...]  # to each player's balance


@dataclass(frozen=True)
class Table:
    """The table as the next hand begins."""

    dealer: str
    round: Wind
    players: tuple[Player, ...]
    history: tuple[PlayedHand, ...]


def table(players: Sequence[str], results: Sequence[Result] = ()) -> Table:
    """`players` are in turn order, starting with the first dealer."""
    names = _folded_names(as_sequence(players, str, "players", _CODE))
    as_sequence(results, Result, "results", _CODE)
    check_size(len(results), (len(as_sequence(one.payments, Payment, "payments", _CODE)) for one in results))
    deals, history = 0, []
    for number, result in enumerate(results, 1):
        winner = _winner(result, names, number)
        changes = _changes(result, number)
        by_player = tuple(changes[_seat(player, deals)] for player in range(4))
        named = None if winner is None else players[winner]
        history.append(PlayedHand(_round(deals), players[deals % 4], named, by_player))
        deals += winner not in (None, deals % 4)
    balances = [
        without_trailing_zeros(sum((hand.changes[player] for hand in history), Decimal(0)))
        for player in range(4)
    ]
    seated = (Player(players[player], _seat(player, deals), balances[player]) for player in range(4))
    return Table(players[deals % 4], _round(deals), tuple(seated), tuple(history))


def check_size(results: int, payments: Iterable[int]) -> None:
    """Takes the number of results, and of each one's payments."""
    if results > MOST_RESULTS:
        raise _error(f"A game has at most {MOST_RESULTS:,} hands.")
    for number, count in enumerate(payments, 1):
        if count > _MOST_PAYMENTS:
            raise _error(f"Hand {number} has more than {_MOST_PAYMENTS} payments.")


def _folded_names(players: Sequence[str]) -> list[str]:
    """A winner is then found whatever the letter case or spacing."""
    names = [tidy(name[: LONGEST_NAME + 1]) for name in players[:5]]
    if len(names) != 4 or len(set(names)) != 4 or not all(names) or max(map(len, players)) > LONGEST_NAME:
        raise _error(f"A table needs four different names, of at most {LONGEST_NAME} characters.")
    if broken := next(filter(_HALF_CHARACTER.search, players), None):
        raise _error(f"The name {broken!r} holds half a character, such as an emoji that was cut short.")
    return names


def _winner(result: Result, names: list[str], number: int) -> int | None:
    if result.winner is None:
        return None
    if (name := tidy(as_text(result.winner, "winner", _CODE))) not in names:
        raise _error(f"Hand {number}: {result.winner!r:.50} is not at the table.")
    return names.index(name)


def _seat(player: int, deals: int) -> Wind:
    return SEATS[(player - deals) % 4]


def _round(deals: int) -> Wind:
    return SEATS[deals // 4 % 4]


def _changes(result: Result, number: int) -> dict[Wind, Decimal]:
    changes = dict.fromkeys(SEATS, Decimal(0))
    kongs = parse_kongs(as_text(result.kongs, "kongs", _CODE))
    for payment in (*result.payments, *kong_payments(kongs, _amount(result.stake, number))):
        payer, payee = as_text(payment.payer, "payer", _CODE), as_text(payment.payee, "payee", _CODE)
        amount = _amount(payment.amount, number)
        try:
            changes[parse_wind(payer)] -= amount
            changes[parse_wind(payee)] += amount
        except InputError as error:
            advice = "Score the hand with its `seat`, `discarder` and `liable`, so that payments name seats."
            raise _error(f"Hand {number}: {error} {advice}") from error
    return {seat: without_trailing_zeros(change) for seat, change in changes.items()}


def _amount(given: Decimal, number: int) -> Decimal:
    with suppress(InvalidOperation, ValueError):
        amount = Decimal(str(given))
        if 0 <= amount <= _MOST_AMOUNT and amount == round(amount, 6):
            return amount
    raise _error(f"Hand {number}: an amount is from 0 to {_MOST_AMOUNT:,}, with at most six decimal places.")


def _error(message: str) -> InputError:
    return InputError(_CODE, message)

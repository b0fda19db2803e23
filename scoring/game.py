"""A game at the table: who deals, which winds blow, and who is up."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from sikwu.scoring.context import SEATS, Wind, parse_wind
from sikwu.scoring.errors import InputError
from sikwu.scoring.facts import parse_kongs
from sikwu.scoring.notation import tidy
from sikwu.scoring.payments import for_kongs, plain
from sikwu.scoring.result import Amount, Payment

MOST_RESULTS, LONGEST_NAME, _MOST_PAYMENTS, _MOST_AMOUNT = 1000, 40, 60, 10**14


@dataclass(frozen=True)
class Result:
    """One hand. With no `winner` it was drawn. `payments` are by that hand's seats, as a score gives them."""

    winner: str | None = None
    payments: tuple[Payment, ...] = ()
    kongs: str = ""  # to pay for besides, as in a drawn Guangdong hand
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
    names = [tidy(name[: LONGEST_NAME + 1]) for name in players]
    if len(names) != 4 or len(set(names)) != 4 or not all(names) or max(map(len, players)) > LONGEST_NAME:
        raise _error(f"A table needs four different names, of at most {LONGEST_NAME} characters.")
    if len(results) > MOST_RESULTS:
        raise _error(f"A game has at most {MOST_RESULTS} hands.")
    deals, history = 0, []
    for number, result in enumerate(results, 1):
        if result.winner is not None and tidy(result.winner) not in names:
            raise _error(f"Hand {number}: {result.winner!r:.50} is not at the table.")
        winner = None if result.winner is None else names.index(tidy(result.winner))
        changes = _changes(result, number)
        by_player = tuple(changes[_seat(player, deals)] for player in range(4))
        named = None if winner is None else players[winner]
        history.append(PlayedHand(_round(deals), players[deals % 4], named, by_player))
        deals += winner not in (None, deals % 4)
    balances = [plain(sum((hand.changes[player] for hand in history), Decimal(0))) for player in range(4)]
    seated = (Player(players[player], _seat(player, deals), balances[player]) for player in range(4))
    return Table(players[deals % 4], _round(deals), tuple(seated), tuple(history))


def _seat(player: int, deals: int) -> Wind:
    return SEATS[(player - deals) % 4]


def _round(deals: int) -> Wind:
    return SEATS[deals // 4 % 4]


def _changes(result: Result, number: int) -> dict[Wind, Decimal]:
    changes = dict.fromkeys(SEATS, Decimal(0))
    if len(result.payments) > _MOST_PAYMENTS:
        raise _error(f"Hand {number} has more than {_MOST_PAYMENTS} payments.")
    stake = _amount(result.stake, number)
    for payment in (*result.payments, *for_kongs(parse_kongs(result.kongs), stake)):
        try:
            payer, payee = parse_wind(payment.payer), parse_wind(payment.payee)
        except InputError as error:
            advice = "Score the hand with its `seat`, `discarder` and `liable`, so that payments name seats."
            raise _error(f"Hand {number}: {error} {advice}") from error
        changes[payer] -= _amount(payment.amount, number)
        changes[payee] += _amount(payment.amount, number)
    return {seat: plain(change) for seat, change in changes.items()}


def _amount(given: Decimal, number: int) -> Decimal:
    amount = Decimal(str(given))
    if not (amount.is_finite() and 0 <= amount <= _MOST_AMOUNT and amount == round(amount, 6)):
        raise _error(
            f"Hand {number}: an amount is from 0 to {_MOST_AMOUNT:,}, with at most six decimal places."
        )
    return amount


def _error(message: str) -> InputError:
    return InputError("bad_table", message)

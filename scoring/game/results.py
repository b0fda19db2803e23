"""Plays a list of results, which name their players, into a ledger."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields
from decimal import Decimal, InvalidOperation
from typing import Any

from sikwu.scoring.core.arguments import as_sequence, as_switch, as_text, wrong_type
from sikwu.scoring.core.context import SEATS, Context, Wind, parse_wind
from sikwu.scoring.core.errors import InputError
from sikwu.scoring.core.facts import PARSERS, parse_kongs
from sikwu.scoring.core.notation import tidy
from sikwu.scoring.core.result import Amount, Payment
from sikwu.scoring.game.agreed import Price, agreed_payments, false_win_penalty, prices
from sikwu.scoring.game.ledger import (
    LONGEST_NAME,
    MOST_PEOPLE,
    MOST_RESULTS,
    Ledger,
    folded_name,
    paid_to_each,
)
from sikwu.scoring.game.payments import kong_payments, without_trailing_zeros
from sikwu.scoring.game.transfers import fewest_transfers
from sikwu.scoring.systems import house as houses
from sikwu.scoring.systems.system import HouseRules

MOST_AMOUNT, _MOST_PAYMENTS = 10**14, 60
_CODE = "bad_table"


@dataclass(frozen=True)
class Result:
    """A win, a draw (no `winner`), a `false_win`, an `adjustment` or a change of `seats`.

    A win has either `payments`, by that hand's seats as a score gives them, or an agreed `total`.
    """

    winner: str | None = None
    payments: tuple[Payment, ...] | None = None
    kongs: str = ""  # kongs to pay for as well, as in a drawn Guangdong hand
    stake: Amount | None = None  # for those kongs, if not the table's
    total: int | None = None
    self_draw: bool = False
    discarder: str | None = None
    liable: str | None = None
    robbing_kong: bool = False
    horses: str = ""
    losers: Mapping[str, int] = field(default_factory=dict)
    same_discard: bool = False  # one more winner on the discard that the result before this one took
    false_win: str | None = None
    penalty: Amount | None = None  # to each of the others, if not the table's
    adjustment: Mapping[str, Amount] = field(default_factory=dict)
    seats: tuple[str, ...] = ()  # who is now East, South, West and North; a new name joins the game


@dataclass(frozen=True)
class Player:
    name: str
    seat: Wind | None  # none, for one who has given up their seat
    balance: Amount


@dataclass(frozen=True)
class PlayedHand:
    round: Wind
    dealer: str
    winner: str | None
    changes: tuple[Amount, ...]  # to each player's balance
    kind: str = "win"  # or `draw`, `false_win`, `adjustment` or `seats`


@dataclass(frozen=True)
class Table:
    """The table as the next hand begins."""

    dealer: str
    round: Wind
    players: tuple[Player, ...]
    history: tuple[PlayedHand, ...]
    streak: int = 0  # how often this dealer has stayed
    finished: bool = False  # the game has run its length, though the table may play on
    transfers: tuple[Payment, ...] = ()  # the fewest that settle the balances, by name
    prices: tuple[Price, ...] = ()


_AGREED = {"total", "self_draw", "discarder", "liable", "robbing_kong", "horses", "losers"}
_PAID = {"payments", "kongs", "stake"}
# Each kind of result: the field that marks it, and the others that it may have.
_KINDS: tuple[tuple[str, str, set[str]], ...] = (
    ("seats", "seats", set()),
    ("adjustment", "adjustment", set()),
    ("false_win", "false_win", {"penalty", "kongs", "stake"}),
    ("win", "total", _AGREED | {"winner", "same_discard", "kongs", "stake"}),
    ("win", "winner", _PAID | {"same_discard"}),
)
_EMPTY = {one.name: getattr(Result(payments=()), one.name) for one in fields(Result)}


def table(
    players: Sequence[str],
    results: Sequence[Result] = (),
    rules: str | None = None,
    *,
    house_rules: Mapping[str, Any] | HouseRules | None = None,
) -> Table:
    """`players` are in turn order, starting with the first dealer."""
    game = _Game(as_sequence(players, str, "players", _CODE), houses.house_rules(house_rules, rules))
    as_sequence(results, Result, "results", _CODE)
    check_size(len(results), (len(_payments(one)) for one in results))
    for number, result in enumerate(results, 1):
        try:
            game.play(result)
        except InputError as error:
            code = error.code if error.code == "bad_kongs" else _CODE
            raise InputError(code, f"Hand {number}: {error}") from error
    return game.table()


def check_size(results: int, payments: Iterable[int]) -> None:
    """Takes the number of results, and of each one's payments."""
    if results > MOST_RESULTS:
        raise _error(f"A game has at most {MOST_RESULTS:,} hands.")
    for number, count in enumerate(payments, 1):
        if count > _MOST_PAYMENTS:
            raise _error(f"Hand {number} has more than {_MOST_PAYMENTS} payments.")


class _Game:
    def __init__(self, players: Sequence[str], house: HouseRules) -> None:
        self._house, self._ledger = house, Ledger(house.system)
        self._names: list[str] = []
        self._balances = [Decimal(0)] * MOST_PEOPLE
        self._people: dict[str, int] = {}
        self._played: list[tuple[Wind, int, int | None, Mapping[int, Decimal], str]] = []
        self._winners: list[int] = []  # of the last discard, if the last result was won on one
        self._discarder: int | None = None
        self._joined(players)

    def play(self, result: Result) -> None:
        kind, ledger = _kind(result), self._ledger
        winner = None if result.winner is None else self._seated(result.winner, "winner")
        if joins := as_switch(result.same_discard, "same_discard", _CODE):
            self._reopen(winner, result)
        played = ledger.round, ledger.seated[0], winner
        changes: Mapping[int, Decimal] = {}
        if kind == "seats":
            ledger.seat(ledger.chairs_for(self._joined(as_sequence(result.seats, str, "seats", _CODE))))
        elif kind == "adjustment":
            changes = self._adjustment(result.adjustment)
        else:
            changes = self._changes(result)
            ledger.end_hand(winner)
        for person, change in changes.items():
            self._balances[person] += change
        self._played.append((*played, changes, kind))
        self._winners = [] if winner is None or result.self_draw else [*self._winners * joins, winner]
        self._discarder = None if result.discarder is None else self._seated(result.discarder, "discarder")

    def table(self) -> Table:
        ledger, names = self._ledger, self._names
        seats = dict(zip(ledger.seated, SEATS, strict=True))
        balances = [without_trailing_zeros(balance) for balance in self._balances]
        history = (
            PlayedHand(
                round_,
                names[dealer],
                None if winner is None else names[winner],
                tuple(without_trailing_zeros(changes.get(one, Decimal(0))) for one in range(len(names))),
                kind,
            )
            for round_, dealer, winner, changes, kind in self._played
        )
        transfers = fewest_transfers(balances)
        return Table(
            names[ledger.seated[0]],
            ledger.round,
            tuple(Player(name, seats.get(person), balances[person]) for person, name in enumerate(names)),
            tuple(history),
            ledger.streak,
            ledger.finished,
            tuple(
                Payment(names[payer], names[payee], amount, "balance") for payer, payee, amount in transfers
            ),
            prices(self._house),
        )

    def _joined(self, names: Sequence[str]) -> list[int]:
        folded = [folded_name(name) for name in names[:5]]
        if len(folded) != 4 or len(set(folded)) != 4:
            raise _error(f"A table needs four different names, of at most {LONGEST_NAME} characters.")
        for name, key in zip(names, folded, strict=True):
            if self._people.setdefault(key, len(self._names)) == len(self._names):
                self._names.append(name)
        if len(self._names) > MOST_PEOPLE:
            raise _error(f"At most {MOST_PEOPLE} people can take part in a game.")
        return [self._people[key] for key in folded]

    def _person(self, name: object, role: str) -> int:
        if (person := self._people.get(tidy(as_text(name, role, _CODE)))) is None:
            raise _error(f"{name!r:.50} is not at the table.")
        return person

    def _seated(self, name: object, role: str) -> int:
        if (person := self._person(name, role)) not in self._ledger.chairs:
            raise _error(f"{name!r:.50} is no longer at the table.")
        return person

    def _wind(self, name: object, role: str) -> Wind:
        return SEATS[self._ledger.seated.index(self._seated(name, role))]

    def _reopen(self, winner: int | None, result: Result) -> None:
        if not self._house.options.get("multiple_winners"):
            raise _error("`same_discard` needs Hong Kong's house option `multiple_winners`.")
        discarder = (
            self._discarder if result.discarder is None else self._seated(result.discarder, "discarder")
        )
        if (
            not self._winners
            or result.self_draw
            or winner in (*self._winners, discarder)
            or self._discarder not in (None, discarder)
        ):
            raise _error("`same_discard` must follow another player's win on the same player's discard.")
        self._ledger.reopen_hand(self._winners)

    def _adjustment(self, given: object) -> dict[int, Decimal]:
        changes: dict[int, Decimal] = defaultdict(Decimal)
        for name, amount in _by_name(given, "adjustment").items():
            changes[self._person(name, "adjustment")] += _amount(amount, -MOST_AMOUNT)
        if left := sum(changes.values()):
            raise _error(f"An `adjustment` must add up to 0, not {left}.")
        return changes

    def _changes(self, result: Result) -> dict[int, Decimal]:
        seated, changes = self._ledger.seated, defaultdict[int, Decimal](Decimal)
        if result.false_win is not None:
            penalty = false_win_penalty(self._house) if result.penalty is None else _amount(result.penalty)
            if penalty is None:
                raise _error("These rules set no price on a false win, so give its `penalty`.")
            changes.update(paid_to_each(self._seated(result.false_win, "false_win"), seated, penalty))
        kongs = parse_kongs(as_text(result.kongs, "kongs", _CODE))
        stake = self._house.options["stake"] if result.stake is None else _amount(result.stake)
        won = _payments(result) if result.total is None else self._agreed(result)
        for payment in (*won, *kong_payments(kongs, stake)):
            payer, payee = as_text(payment.payer, "payer", _CODE), as_text(payment.payee, "payee", _CODE)
            amount = _amount(payment.amount)
            try:
                changes[seated[SEATS.index(parse_wind(payer))]] -= amount
                changes[seated[SEATS.index(parse_wind(payee))]] += amount
            except InputError as error:
                advice = (
                    "Score the hand with its `seat`, `discarder` and `liable`, so that payments name seats."
                )
                raise _error(f"{error} {advice}") from error
        if result.winner is not None and result.total is None and result.payments is not None:
            seat = self._wind(result.winner, "winner")
            if all(parse_wind(payment.payee) != seat for payment in won):
                advice = "Score the hand with that `seat`, and with `self_draw` or its `discarder`."
                raise _error(f"No payment goes to the winner, who sits {seat}. {advice}")
        return changes

    def _agreed(self, result: Result) -> tuple[Payment, ...]:
        house, seat = self._house, self._wind(result.winner, "winner")
        if not isinstance(result.total, int) or isinstance(result.total, bool):
            raise wrong_type(result.total, "total", "a whole number", _CODE)
        for fact in ("horses", "losers"):
            if getattr(result, fact) != _EMPTY[fact] and fact not in house.system.facts:
                raise _error(f"{house.system.id} rules have no use for `{fact}`.")
        discarder = None if result.discarder is None else self._wind(result.discarder, "discarder")
        liable = None if result.liable is None else self._wind(result.liable, "liable")
        drawn = as_switch(result.self_draw, "self_draw", _CODE)
        robbed = as_switch(result.robbing_kong, "robbing_kong", _CODE)
        if seat in (discarder, liable):
            raise _error("The winner cannot be the discarder, or liable.")
        settles_with_losers = "losers" in house.system.facts
        if (drawn and (discarder or robbed)) or not (drawn or discarder or settles_with_losers):
            raise _error("With a `total`, give either `self_draw` or the `discarder`.")
        losers = {self._wind(name, "losers"): one for name, one in _by_name(result.losers, "losers").items()}
        if settles_with_losers and (losers or not liable):
            allowed = range(house.options["limit"] + 1)
            if {seat} ^ losers.keys() != {*SEATS} or not all(
                type(one) is int and one in allowed for one in losers.values()
            ):
                raise _error("`losers` must give each loser's points, from 0 to the limit.")
        context = Context(
            seat,
            self_draw=drawn,
            robbing_kong=robbed,
            discarder=discarder,
            liable=liable,
            horses=PARSERS["horses"](as_text(result.horses, "horses", _CODE)),
            loser_scores=tuple(losers.items()),
        )
        return agreed_payments(result.total, context, house)


def _payments(result: Result) -> Sequence[Payment]:
    return () if result.payments is None else as_sequence(result.payments, Payment, "payments", _CODE)


def _kind(result: Result) -> str:
    values = vars(result) | {"payments": _payments(result)}
    given = {name for name, value in values.items() if not _is_empty(value, _EMPTY[name])}
    kind, mark, others = next((one for one in _KINDS if one[1] in given), ("draw", "", _PAID))
    if stray := given - others - {mark}:
        beside = f"does not go with `{mark}`" if mark else "needs a `winner`"
        advice = ", unless there is a `total`" if mark == "winner" and min(stray) in _AGREED else ""
        raise _error(f"`{min(stray)}` {beside}{advice}.")
    return kind


def _is_empty(value: object, default: object) -> bool:
    if default is None or default is False:
        return value is default
    return isinstance(value, (list, tuple) if default == () else type(default)) and not value


def _by_name(given: object, name: str) -> Mapping[Any, Any]:
    if not isinstance(given, Mapping) or len(given) > MOST_PEOPLE:
        raise wrong_type(given, name, "a table of players' names and numbers", _CODE)
    return given


def _amount(given: object, least: int = 0) -> Decimal:
    with suppress(InvalidOperation, ValueError):
        amount = Decimal(str(given))
        if least <= amount <= MOST_AMOUNT and amount == round(amount, 6):
            return amount
    raise _error(f"an amount is from {least:,} to {MOST_AMOUNT:,}, with at most six decimal places.")


def _error(message: str) -> InputError:
    return InputError(_CODE, message)

"""Plays a game's entries into a ledger."""

from collections.abc import Mapping
from decimal import Decimal
from itertools import zip_longest
from typing import NamedTuple

from sikwu.api.document.format import Entry, Game
from sikwu.scoring.core.context import SEATS, Wind
from sikwu.scoring.game.ledger import Ledger
from sikwu.scoring.game.payments import without_trailing_zeros
from sikwu.scoring.systems.house import system_named

HANDS = ("win", "draw", "false_win")  # the entries that end a hand


class Seats(NamedTuple):
    """The table during one hand."""

    people: list[int]  # at East, South, West and North
    round: Wind | None = None  # known only in a game
    number: int = 0

    def wind(self, person: int) -> Wind:
        return SEATS[self.people.index(person)]


NO_GAME = Seats([0, 1, 2, 3])


class Replay:
    def __init__(self, game: Game) -> None:
        self.game, self.ledger = game, Ledger(system_named(game["rules"]))
        self.seats: list[Seats] = []  # during each entry
        ledger = self.ledger
        for place, entry in enumerate(game["entries"]):
            if entry.get("joins"):
                ledger.reopen_hand(self.winners_before(place))
            if entry["kind"] == "seats":
                ledger.seat(entry["chairs"])
            self.seats.append(self.next_seats)
            if entry["kind"] in HANDS:
                ledger.end_hand(entry["who"] if entry["kind"] == "win" else None)

    def balances(self) -> list[Decimal]:
        """By person."""
        rows = [["0"] * len(self.game["names"]), *(entry["changes"] for entry in self.game["entries"])]
        columns = zip_longest(*rows, fillvalue="0")
        return [without_trailing_zeros(sum(map(Decimal, column), Decimal(0))) for column in columns]

    @property
    def next_seats(self) -> Seats:
        return Seats(self.ledger.seated, self.ledger.round, self.ledger.hands + 1)

    @property
    def is_over(self) -> bool:
        return self.game["ended"] or (self.ledger.finished and not self.game["plays_on"])

    def winners_before(self, place: int) -> list[int]:
        """Those who won on the discard that the entry before this place took."""
        winners = []
        for entry in self.game["entries"][max(place - 3, 0) : place][::-1]:
            if discarder(entry) is None:
                break
            winners.append(entry["who"])
            if not entry.get("joins"):
                break
        return winners

    def sharing(self, place: int) -> range:
        """The entries that won on one discard with this one, and itself."""
        entries, first, end = self.game["entries"], place, place + 1
        while first and entries[first].get("joins"):
            first -= 1
        while end < len(entries) and entries[end].get("joins"):
            end += 1
        return range(first, end)

    def fault(self) -> str | None:
        """Why these entries cannot follow one another, as after one was changed or deleted."""
        entries = self.game["entries"]
        for place, (entry, seats) in enumerate(zip(entries, self.seats, strict=True)):
            paid = (person for person, change in enumerate(entry["changes"]) if change != "0")
            facts = entry.get("facts", {})
            involved = {*paid, entry.get("who"), discarder(entry), facts.get("liable")} - {None}
            if entry["kind"] in HANDS and not involved <= {*seats.people}:
                return "not_seated"
            if entry.get("joins") and (
                discarder(entry) is None
                or not place
                or discarder(entry) != discarder(entries[place - 1])
                or entry["who"] in self.winners_before(place)
            ):
                return "same_discard"
        return None


def discarder(entry: Entry) -> int | None:
    source = entry.get("facts", {}).get("source")
    return source if entry["kind"] == "win" and isinstance(source, int) else None


def amounts(entry: Entry) -> dict[int, Decimal]:
    return dict(enumerate(map(Decimal, entry["changes"])))


def written(changes: Mapping[int, Decimal]) -> list[str]:
    """As an entry stores them."""
    amounts = (changes.get(person, Decimal(0)) for person in range(max([3, *changes]) + 1))
    return [f"{without_trailing_zeros(amount):f}" for amount in amounts]

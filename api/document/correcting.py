"""A past entry, opened again: what it held, and which of its amounts still stand."""

from collections.abc import Sequence
from decimal import Decimal

from sikwu.api.document import laying
from sikwu.api.document.format import Entry, Facts, Hand, Kong, new_hand
from sikwu.api.document.game import Seats, amounts, discarder, written
from sikwu.api.document.outcome import Outcome, kongs_text, net_changes, outcome
from sikwu.api.document.rules import house_of
from sikwu.api.document.scene import Scene
from sikwu.scoring import HouseRules
from sikwu.scoring.core.facts import parse_kongs
from sikwu.scoring.game.payments import kong_payments, without_trailing_zeros


def reopened(past: Entry, place: int) -> Hand:
    facts: Facts = {**past.get("facts", {})}
    hand: Hand = {**new_hand(), "entry": place, "joins": past.get("joins", False)}
    laying.lay_notation(hand, past.get("hand", ""))
    if past["kind"] == "win":
        facts["winner"] = past["who"]
        facts["total"] = str(past.get("total", ""))
    hand["facts"] = facts
    return hand


def kept_amounts(scene: Scene, found: Outcome) -> dict[int, Decimal] | None:
    """Amounts agreed in place of the rules' stand, until a correction changes the total or who pays."""
    if "entry" not in scene.hand or found.total is None:
        return None
    past = scene.game["entries"][place := scene.hand["entry"]]
    if (
        past.get("total") != found.total
        or written(net_changes(found.payments, scene.seats)) == past["changes"]
    ):
        return None
    untouched = outcome(Scene({**scene.state, "hand": reopened(past, place)}, scene.host))
    return amounts(past) if untouched.payments == found.payments else None


def kong_changes(kongs: Sequence[Kong], seats: Seats, house: HouseRules) -> dict[int, Decimal]:
    return net_changes(kong_payments(parse_kongs(kongs_text(kongs, seats)), house.options["stake"]), seats)


def penalty_paid(past: Entry, seats: Seats) -> Decimal:
    """What a false win paid each of the others, kongs aside. If they were paid unequally, the most."""
    paid = amounts(past)
    if kongs := past.get("facts", {}).get("kongs"):
        for person, change in kong_changes(kongs, seats, house_of(past["rules"], past["house"])).items():
            paid[person] = paid.get(person, Decimal(0)) - change
    return without_trailing_zeros(max([Decimal(0), *(paid[one] for one in paid if one != past["who"])]))


def move_discard(past: Entry, source: int) -> None:
    """The new discarder and the old one swap shares, unless a liable player paid for everyone."""
    paid, old = amounts(past), discarder(past)
    if old is not None and "liable" not in past["facts"]:
        paid[old], paid[source] = paid.get(source, Decimal(0)), paid.get(old, Decimal(0))
        past["changes"] = written(paid)
    past["facts"]["source"] = source

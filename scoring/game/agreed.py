"""Payments that need no tiles: a total that the table agrees on, a false win, and the price list."""

from dataclasses import dataclass
from decimal import Decimal

from sikwu.scoring.core.context import Context
from sikwu.scoring.core.errors import InputError
from sikwu.scoring.core.hand import Hand
from sikwu.scoring.core.result import Amount, Payment
from sikwu.scoring.game.payments import price, settle, without_trailing_zeros
from sikwu.scoring.systems.system import HouseRules, Verdict

_MOST_FAN = 9999  # where there is no limit


@dataclass(frozen=True)
class Price:
    """What one player pays for a hand of this many fan."""

    fan: int
    discarder: Amount
    bystander: Amount  # each other loser, when it is won on a discard
    self_draw: Amount


def prices(house: HouseRules) -> tuple[Price, ...]:
    """From the minimum to the limit. Only Hong Kong has such a list."""
    rows = []
    for fan in totals(house) if "min_fan" in house.options else ():
        discarded, drawn = (agreed_payments(fan, Context(self_draw=how), house) for how in (False, True))
        bystander = discarded[1].amount if discarded[1:] else Decimal(0)
        rows.append(Price(fan, discarded[0].amount, bystander, drawn[0].amount))
    return tuple(rows)


def totals(house: HouseRules) -> range:
    """What a winning hand can be worth."""
    return range(house.options.get("min_fan", 1), house.options.get("limit", _MOST_FAN) + 1)


def is_forbidden_discard_win(context: Context, house: HouseRules) -> bool:
    return context.self_draw is False and not (
        context.robbing_kong or house.options.get("discard_wins", True)
    )


def agreed_payments(total: int, context: Context, house: HouseRules) -> tuple[Payment, ...]:
    if total not in (allowed := totals(house)):
        raise InputError("bad_total", f"A win is worth from {allowed[0]} to {allowed[-1]} at this table.")
    if is_forbidden_discard_win(context, house):
        raise InputError(
            "bad_fact", "A win must be self-drawn or a robbed kong, unless `discard_wins` is on."
        )
    return settle(Hand(), Verdict(total), context, house)


def false_win_penalty(house: HouseRules) -> Decimal | None:
    """What the offender pays each of the others, if the rules say."""
    penalty: Decimal | None = house.options["false_win"]
    if penalty is None and "min_fan" in house.options:
        penalty = price(house.options["limit"], house) / 2
    return None if penalty is None else without_trailing_zeros(penalty)

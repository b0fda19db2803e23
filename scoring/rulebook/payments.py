"""What the systems' payments have in common. Amounts are exact."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING

from sikwu.scoring.core.result import Amount, Payment, without_trailing_zeros
from sikwu.scoring.core.seats import Wind
from sikwu.scoring.rulebook.facts import NOBODY, SOMEONE, Context

if TYPE_CHECKING:
    from sikwu.scoring.rulebook.system import HouseRules

POT = "pot"


class MissingFactError(Exception):
    """A system raises this, with the facts' ids, when it cannot say who pays until they are given."""


@dataclass(frozen=True)
class Price:
    """What one player pays for a hand of this many fan."""

    fan: int
    discarder: Amount
    bystander: Amount  # each other loser, when it is won on a discard
    self_draw: Amount


def require(context: Context, *facts: str) -> None:
    if missing := [fact for fact in facts if getattr(context, fact) is None]:
        raise MissingFactError(*missing)


def payment(payer: str, payee: str, amount: Decimal | int, cause: str = "win") -> Payment:
    return Payment(str(payer), str(payee), without_trailing_zeros(Decimal(amount)), cause)


def liable_party(context: Context) -> str | None:
    if context.liable == NOBODY:
        return None
    return "liable" if context.liable == SOMEONE else context.liable


def to_winner(
    seat: Wind | None, first: str | None, amounts: Sequence[Decimal | int], house: "HouseRules"
) -> tuple[Payment, ...]:
    """The first amount is paid by `first`, if anyone is singled out, and the rest by the other losers.

    Amounts beyond the number of losers are not paid.
    """
    others: list[str] = [other for other in house.seats if other not in (seat, first)]
    if not seat or first not in (None, *house.seats):
        others = ["other"] * (house.losers - bool(first))
    payers = [first, *others] if first else others
    return tuple(
        payment(payer, seat or "winner", amount)
        for payer, amount in zip(payers, amounts, strict=False)
        if amount
    )


def to_each_other(offender: Wind, amount: Decimal, house: "HouseRules") -> tuple[Payment, ...]:
    return tuple(payment(offender, seat, amount, "false_win") for seat in house.seats if seat is not offender)


def stated_penalty(offender: Wind, house: "HouseRules") -> tuple[Payment, ...]:
    """A false win costs what the option `false_win` says."""
    if (penalty := house.options.get("false_win")) is None:
        raise MissingFactError("penalty")
    return to_each_other(offender, penalty, house)

"""Who pays whom under each system. Amounts are exact."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import combinations

from sikwu.scoring.core.context import SEATS, Context, Kong, KongKind, Wind
from sikwu.scoring.core.errors import InputError
from sikwu.scoring.core.hand import Hand
from sikwu.scoring.core.result import Payment
from sikwu.scoring.core.tiles import HONOURS, Tile
from sikwu.scoring.systems.classical import CLASSICAL
from sikwu.scoring.systems.guangdong import GUANGDONG
from sikwu.scoring.systems.hong_kong import HONG_KONG
from sikwu.scoring.systems.system import HouseRules, Verdict

_KONG_SHARES = {KongKind.CLAIMED: 3, KongKind.ADDED: 1, KongKind.CONCEALED: 2}
_HALF, _QUARTER, _NOTHING = Decimal("0.5"), Decimal("0.25"), Decimal(0)


def settle(hand: Hand, verdict: Verdict, context: Context, house: HouseRules) -> tuple[Payment, ...]:
    return _BY_SYSTEM[house.system.id](hand, verdict, context, house)


def _hong_kong(hand: Hand, verdict: Verdict, context: Context, house: HouseRules) -> tuple[Payment, ...]:
    drawn = verdict.as_self_draw or context.self_draw
    if drawn is None:
        return ()
    discarder = Wind.EAST if context.earthly else context.discarder
    return _hong_kong_payments(
        verdict.total, drawn, context.robbing_kong, context.seat, discarder, context.liable, house
    )


@lru_cache(4096)
def _hong_kong_payments(
    fan: int,
    drawn: bool,
    robbed: bool,
    seat: Wind | None,
    discarder: Wind | None,
    liable: str | None,
    house: HouseRules,
) -> tuple[Payment, ...]:
    options, amount = house.options, price(fan, house)
    if drawn:
        shares = [_HALF, _HALF, _HALF]
    elif robbed and options["robbed_pays_self_draw"]:
        shares = [3 * _HALF, _NOTHING, _NOTHING]
    else:
        shares = [_HALF, _QUARTER, _QUARTER] if options["discarder_pays"] == "half" else [2 * _HALF]
    if liable:
        return _to_winner(seat, liable, [amount * sum(shares)])
    return _to_winner(seat, None if drawn else discarder or "discarder", [amount * share for share in shares])


def price(fan: int, house: HouseRules) -> Decimal:
    """What a Hong Kong win on a discard is worth."""
    doubling = fan <= 4 or house.options["payment_table"] == "full_spicy"
    # Half spicy doubles with every second fan after the fourth, and goes half-way between.
    usual: Decimal = house.options["stake"] * (2**fan if doubling else 2 ** (fan // 2 + 1) * (2 + fan % 2))
    return house.amounts.get(fan, usual)


def _guangdong(hand: Hand, verdict: Verdict, context: Context, house: HouseRules) -> tuple[Payment, ...]:
    options, seat = house.options, context.seat
    if context.self_draw is None and not context.earthly:
        return ()
    horses = sum(map(_points_at_winner, context.horses))
    share = options["stake"] * (
        verdict.total + horses if options["flat_horses"] else verdict.total * (1 + horses)
    )
    # A win on the replacement for an exposed kong is paid by whoever supplied that kong.
    fed = context.kong_replacement and all(meld.exposed for meld in hand.melds)
    if context.liable or context.robbing_kong or fed:
        payer = context.liable or ("liable" if fed else context.discarder or "discarder")
        won = _to_winner(
            seat, payer, [share * (3 if context.self_draw or context.robbing_kong or context.earthly else 1)]
        )
    elif context.self_draw or context.earthly:
        won = _to_winner(seat, None, [share] * 3)
    else:
        won = _to_winner(seat, context.discarder or "discarder", [share])
    return (*won, *kong_payments(context.kongs, options["stake"]))


def kong_payments(kongs: Iterable[Kong], stake: Decimal) -> Iterator[Payment]:
    for player, kind, discarder in kongs:
        for payer in [discarder] if discarder else [seat for seat in SEATS if seat is not player]:
            yield _payment(payer, player, stake * _KONG_SHARES[kind], "kong")


def _classical(hand: Hand, verdict: Verdict, context: Context, house: HouseRules) -> tuple[Payment, ...]:
    options, winner = house.options, context.seat
    traditional = options["settlement"] == "traditional"
    if context.liable and not traditional:
        raise InputError("bad_fact", "A player is liable only where the `settlement` is `traditional`.")
    if not winner or not context.winner or not (context.loser_scores or context.liable):
        return ()
    east_doubles = traditional if options["east_doubles"] is None else options["east_doubles"]

    def amount(points: int, *players: Wind) -> Decimal:
        stake: Decimal = options["stake"]
        return stake * points * (2 if east_doubles and Wind.EAST in players else 1)

    owed = {seat: amount(verdict.total, seat, winner) for seat in SEATS if traditional and seat is not winner}
    if context.liable:
        return _to_winner(winner, context.liable, [sum(owed.values(), _NOTHING)])
    scores = dict(context.loser_scores) | ({} if traditional else {winner: verdict.total})
    settled = [_payment(seat, winner, owed[seat], "win") for seat in owed]
    for low, high in combinations(sorted(scores, key=lambda seat: (scores[seat], SEATS.index(seat))), 2):
        settled.append(_payment(low, high, amount(scores[high] - scores[low], low, high), "difference"))
    return tuple(payment for payment in settled if payment.amount)


_BY_SYSTEM = {HONG_KONG.id: _hong_kong, GUANGDONG.id: _guangdong, CLASSICAL.id: _classical}


def _points_at_winner(horse: Tile) -> bool:
    return horse is Tile.EAST if horse in HONOURS else horse.rank % 4 == 1


def _to_winner(seat: Wind | None, first: str | None, amounts: list[Decimal]) -> tuple[Payment, ...]:
    """The first amount is paid by `first`, if anyone is singled out, and the rest by the other losers."""
    known = seat and (first is None or first in SEATS)
    others = [other for other in SEATS if other not in (seat, first)] if known else ["other"] * 3
    payers = [first, *others] if first else others
    return tuple(
        _payment(payer, seat or "winner", amount, "win")
        for payer, amount in zip(payers, amounts, strict=False)
        if amount
    )


def _payment(payer: str, payee: str, amount: Decimal, cause: str) -> Payment:
    return Payment(str(payer), str(payee), without_trailing_zeros(amount), cause)


def without_trailing_zeros(amount: Decimal) -> Decimal:
    return amount.normalize() + 0  # adding 0 turns 1E+2 back into 100

"""The open hand's total and payments, and the patterns and waits behind them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal

from sikwu.api.document import tiles
from sikwu.api.document.deal import Outcome, is_set_by_hand, row_changes, unwon_deal
from sikwu.api.document.format import Names
from sikwu.api.document.refusal import Problem, without_ids
from sikwu.api.document.scene import Scene
from sikwu.api.document.views.hand import HandView, ids_of
from sikwu.scoring import Discard, HouseRules, InputError, Payment, RuleChange, ScoredPattern, Unit, Wait
from sikwu.scoring.core.result import without_trailing_zeros
from sikwu.scoring.core.seats import SEATS
from sikwu.scoring.game.events import Deal, summed
from sikwu.scoring.game.pricing import deal_payments, net_changes
from sikwu.scoring.rulebook.facts import Scope
from sikwu.scoring.rulebook.payments import POT

_MOST_DISCARDS = 3


@dataclass
class Pattern:
    id: str
    name: Names
    times: int
    value: int
    unit: Unit
    description: Names | None
    tiles: list[int]  # that earned it


@dataclass
class Worth:
    total: int
    may_win: bool


@dataclass
class WaitView(Worth):
    code: str
    may_rise: bool
    drawn: Worth | None


@dataclass
class Useful:
    code: str
    left: int
    may_win: bool = True  # false for a wait that cannot reach the minimum


@dataclass
class DiscardView:
    code: str
    left: int
    useful: list[Useful]


@dataclass
class Change:
    who: str  # a person, or a party such as `discarder` or `pot`
    amount: Decimal
    count: int = 1


@dataclass
class Result:
    unit: Unit
    wins: bool
    may_win: bool
    is_waiting: bool  # it is one tile short
    is_settled: bool
    doubts: list[int]  # to settle before any other question
    needs: list[str]
    problems: list[Problem]
    payments: list[Payment]
    changes: list[Change]
    other_changes: list[Change] = field(default_factory=list)  # to the other wins on this discard
    if_drawn: list[Change] = field(default_factory=list)
    keeps_amounts: bool = False
    total: int | None = None
    may_rise: bool = False
    is_capped: bool = False  # its patterns add up to more
    is_losing: bool = False  # it has a score, but is no win
    message: Names | None = None
    notes: list[Names] = field(default_factory=list)
    patterns: list[Pattern] = field(default_factory=list)
    breakdown: list[Pattern] = field(default_factory=list)
    waits: list[WaitView] = field(default_factory=list)
    distance: int | None = None  # from ready
    useful: list[Useful] = field(default_factory=list)
    discards: list[DiscardView] = field(default_factory=list)
    jokers: tuple[str, ...] = ()
    allowed_by: list[Names] = field(default_factory=list)  # changes of rule that would let it win


def result_view(scene: Scene, found: Outcome, shown: HandView) -> Result:
    draft, table, score = scene.draft, scene.table, found.score
    hand = tiles.as_scored(scene.hand, scene.hand.layouts[0])
    people = dict[str, str](zip(SEATS, table.seats, strict=False))
    payments = [
        replace(one, payer=people.get(one.payer, one.payer), payee=people.get(one.payee, one.payee))
        for one in found.payments
    ]
    # Until the winner is named, adding the deal's payments would count a player under two names.
    totalled = payments[: len(score.payments)] if score and "seat" not in draft.hand.facts else payments
    is_waiting = hand.size == table.house.winning_size - 1 and not draft.loser and not found.wins
    unit = table.house.system.unit
    result = Result(
        unit,
        found.wins,
        found.may_win,
        is_waiting,
        found.is_settled,
        found.doubts,
        found.needs,
        found.problems,
        payments,
        _changes(totalled),
    )
    if found.deal and is_set_by_hand(found.deal, draft.win):
        agreed = sorted(row_changes(found.deal, draft.win).items(), key=lambda one: -one[1])
        result = replace(result, payments=[], changes=[Change(*one) for one in agreed], keeps_amounts=True)
    with suppress(InputError):  # recording the draw reports it
        drawn = net_changes(deal_payments(unwon_deal(scene, Scope.DEAL, Scope.DRAW), table), table)
        result.if_drawn = [Change(*one) for one in drawn.items()]
    if found.deal and scene.past_deal:
        result.other_changes = _other_changes(scene.past_deal, found.deal, draft.win)
    if score is None:
        return result
    return replace(
        result,
        total=score.total if found.may_win or score.patterns else None,
        may_rise=bool(score.questions or found.short) and found.may_win,
        is_capped=sum(one.value for one in score.patterns if one.unit is unit) > score.total,
        is_losing=bool(hand.size and not score.valid and score.reason is None),
        message=None
        if found.may_win
        else _message(score.message, score.message_zh, score.message_zh_hans, score.message_ja),
        notes=[without_ids((one.text, one.text_zh, one.text_zh_hans, one.text_ja)) for one in score.notes],
        patterns=_patterns(score.patterns, table.house, shown),
        breakdown=_patterns(score.breakdown, table.house, shown),
        waits=[*map(_wait, score.waits)],
        distance=score.distance,
        useful=[Useful(one.tile, one.left) for one in score.useful],
        discards=[*map(_discard, score.discards[:_MOST_DISCARDS])],
        jokers=score.jokers,
        allowed_by=[] if scene.past_deal or draft.loser else [*map(_name_of, score.allowed_by)],
    )


def _message(en: str | None, zh: str | None, zh_hans: str | None, ja: str | None) -> Names | None:
    return without_ids((en, zh or en, zh_hans or en, ja or en)) if en else None


def _name_of(one: RuleChange | ScoredPattern) -> Names:
    return one.name, one.name_zh, one.name_zh_hans, one.name_ja


def _patterns(scored: Iterable[ScoredPattern], house: HouseRules, hand: HandView) -> list[Pattern]:
    """One that is scored several times is listed once."""
    earned_by = dict[ScoredPattern, list[tuple[str, ...]]]()
    for one in scored:
        earned_by.setdefault(replace(one, tiles=()), []).append(one.tiles)
    described = {one.id: one.description.translations for one in house.system.patterns}
    return [
        Pattern(
            one.id,
            _name_of(one),
            len(each),
            one.value ** len(each) if one.unit is Unit.TIMES else one.value * len(each),
            one.unit,
            described.get(one.id),
            ids_of([code for codes in each for code in codes], hand),
        )
        for one, each in earned_by.items()
    ]


def _wait(wait: Wait) -> WaitView:
    answers = (one for question in wait.questions if question.id == "self_draw" for one in question.answers)
    may_rise = any(question.id != "self_draw" for question in wait.questions)
    drawn = next(
        (Worth(one.total, one.valid or (may_rise and wait.may_win)) for one in answers if one.value), None
    )
    # Where only a self-draw is in question, the first figure is for a discard.
    return WaitView(wait.total, wait.may_win if may_rise else wait.valid, wait.tile, may_rise, drawn)


def _discard(discard: Discard) -> DiscardView:
    short = {wait.tile for wait in discard.waits if not wait.may_win}
    useful = [Useful(one.tile, one.left, one.tile not in short) for one in discard.useful]
    return DiscardView(discard.tile, discard.left, useful)


def _changes(payments: Iterable[Payment]) -> list[Change]:
    """What each party gains or loses, the most gained first. Unnamed `other` players each lose as much."""
    amounts, others = dict[str, Decimal](), 0
    for payment in payments:
        amounts[payment.payee] = amounts.get(payment.payee, Decimal(0)) + payment.amount
        amounts[payment.payer] = amounts.get(payment.payer, Decimal(0)) - payment.amount
        others += payment.payer == "other" and payment.cause == "win"
    counts = {
        who: max(others, 1) if who == "other" else 1
        for who in sorted(amounts, key=lambda who: -amounts[who])
        if amounts[who] or who != POT
    }
    return [Change(who, without_trailing_zeros(amounts[who] / count), count) for who, count in counts.items()]


def _other_changes(past: Deal, deal: Deal, win: int) -> list[Change]:
    rows = [row for row in range(len(past.wins)) if row != win]
    undone = ({who: -amount for who, amount in row_changes(past, row).items()} for row in rows)
    return [Change(*one) for one in summed([*undone, *(row_changes(deal, row) for row in rows)]).items()]

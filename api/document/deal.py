"""Turns the open draft into a deal of the game, and scores it."""

from dataclasses import dataclass, field, replace
from decimal import Decimal

from sikwu.api.document import tiles
from sikwu.api.document.doubts import open_doubts, with_other_flowers
from sikwu.api.document.facts import ADDED, holder_of, is_tiles, offered_facts, short_facts, unfed_kongs
from sikwu.api.document.format import Draft, Facts, Hand
from sikwu.api.document.hand_from_reading import lay_layouts
from sikwu.api.document.refusal import FIELDS, Problem, RefusedError, problem_of, typed_number
from sikwu.api.document.scene import Scene
from sikwu.scoring import HouseRules, InputError, Payment, Score
from sikwu.scoring.core.seats import KongKind
from sikwu.scoring.game.events import Amounts, Changes, Deal, Win, summed
from sikwu.scoring.game.pricing import all_kongs, deal_payments, priced, score_win, without_amounts
from sikwu.scoring.game.replay import State as Table
from sikwu.scoring.rulebook.facts import Kind, Scope
from sikwu.scoring.rulebook.payments import MissingFactError
from sikwu.scoring.scorer import parse_layouts, score_tiles


@dataclass
class Outcome:
    score: Score | None = None
    deal: Deal | None = None  # with its amounts, once it can be recorded
    payments: tuple[Payment, ...] = ()
    needs: list[str] = field(default_factory=list)  # by the page's fields
    short: list[str] = field(default_factory=list)  # the needs that have some tiles, but may have more
    problems: list[Problem] = field(default_factory=list)
    doubts: list[int] = field(default_factory=list)  # the photo's that could change the money

    @property
    def wins(self) -> bool:
        return bool(self.score and self.score.valid)

    @property
    def may_win(self) -> bool:
        """It wins, or an answer may yet make it."""
        return self.wins or bool(self.score and self.score.may_win)

    @property
    def is_settled(self) -> bool:
        return self.wins and not (self.needs or self.problems or self.doubts)


def outcome(scene: Scene) -> Outcome:
    draft, table, found = scene.draft, scene.table, Outcome(doubts=[*open_doubts(scene.hand)])
    try:
        if draft.loser is None:
            _score_win(scene, found)
        elif (hand := draft.loser.hand).tiles:
            found.score = score_loser(
                draft.loser.person, tiles.notations(hand), draft, table, is_gathered(hand)
            )
            found.needs = [question.id for question in found.score.questions]
    except (RefusedError, InputError) as error:
        found.problems.append(problem_of(error))
    if table.position and not draft.loser and (found.may_win or not draft.hand.tiles):
        # A game needs these whatever they are worth, and they often settle the other questions.
        found.needs[:0] = [fact for fact in ("seat", "self_draw") if fact not in draft.hand.facts]
    found.needs = [*dict.fromkeys(FIELDS.get(need, need) for need in found.needs)]
    return found


def is_unrecorded(scene: Scene, found: Outcome) -> bool:
    """Whether money may hang on what is open: a win, a hand that an answer may make one, or a correction."""
    return bool(scene.state.correction or scene.draft.loser or found.may_win)


def is_gathered(hand: Hand) -> bool:
    """Its photo showed one row, and the player has not yet said which sets were claimed."""
    return bool(hand.facts.get("gathered"))


def score_loser(
    person: str, layouts: tuple[str, ...], draft: Draft, table: Table, gathered: bool = False
) -> Score:
    facts = {**draft.facts, "seat": person, "gathered": gathered}
    context = table.context(facts, Scope.HAND, Scope.GAME).but(winner=False)
    return score_tiles(parse_layouts(layouts), context, table.house)


def counted_facts(draft: Draft, table: Table, *scopes: Scope) -> Facts:
    offered = (fact for fact in offered_facts(draft, table) if fact.scope in scopes)
    return {fact.id: given[fact.id] for fact in offered if fact.id in (given := holder_of(fact, draft))}


def reopened(deal: Deal, place: int, table: Table) -> Draft:
    """A recorded deal as a draft, with one of its wins or none."""
    draft = Draft(table.house.system.id, dict(deal.facts), event=deal.id, win=place)
    if place >= len(deal.wins):
        return draft
    win, hand = deal.wins[place], draft.hand
    lay_layouts(hand, win.layouts)
    hand.total = None if win.total is None else str(win.total)
    hand.facts = {**win.facts, "seat": win.winner, "discarder": deal.discarder}
    for name, fact in table.house.system.facts.items():
        if fact.kind is Kind.SCORES and name in win.facts:
            hand.facts[name] = {person: str(held) for person, held in win.facts[name].items()}
        if fact.kind is Kind.KONGS:
            feeds = (kong.get("discarder") or ADDED for kong in win.facts.get(name, ()))
            hand.feeds = dict(zip(unfed_kongs(draft, fact), feeds, strict=False))
    return draft


def kong_entry(player: str, feed: str) -> Facts:
    """`feed` is who discarded into it, or else its kind."""
    if feed in (KongKind.ADDED, KongKind.CONCEALED):
        return {"player": player, "kind": feed}
    return {"player": player, "kind": str(KongKind.CLAIMED), "discarder": feed}


def row_changes(deal: Deal, row: int) -> Changes:
    """The history has a row for each win, and the first has the deal's own amounts too."""
    return summed(
        [*(win.amounts.changes for win in deal.wins[row : row + 1]), {} if row else deal.amounts.changes]
    )


def is_set_by_hand(deal: Deal, row: int) -> bool:
    return (deal.wins[row].amounts if deal.wins else deal.amounts).set_by_hand


def set_by_hand(deal: Deal, row: int, changes: Changes) -> Deal:
    if not deal.wins:
        return replace(deal, amounts=Amounts(changes, True))
    wins = (
        replace(win, amounts=Amounts(changes, True)) if place == row else win
        for place, win in enumerate(deal.wins)
    )
    return replace(deal, wins=tuple(wins), amounts=deal.amounts if row else Amounts({}, True))


def priced_as_agreed(deal: Deal, past: Deal | None, table: Table) -> Deal:
    """Amounts that were set by hand stand, until a correction changes the total or who pays."""
    if past is None or past.ending is not deal.ending:
        return priced(deal, table)
    rows = min(len(past.wins), len(deal.wins)) or 1  # a deal that nobody won has one row
    agreed = [row for row in range(rows) if is_set_by_hand(past, row)]
    if not agreed:
        return priced(deal, table)
    try:
        was, deal = (priced(without_amounts(one), table) for one in (past, deal))
    except InputError:  # an early release kept too few facts to price it again
        return priced(deal, table)
    for row in agreed:
        totals = {win.total for one in (was, deal) for win in one.wins[row : row + 1]}
        if (
            len(totals) < 2
            and was.offender == deal.offender
            and row_changes(was, row) == row_changes(deal, row)
        ):
            deal = set_by_hand(deal, row, row_changes(past, row))
    return deal


def open_deal(draft: Draft, table: Table, fellows: list[Win], problems: list[Problem]) -> Deal:
    """What is typed wrongly is left out, and added to `problems`."""

    def number(text: str, least: int, field: str) -> int | None:
        try:
            return int(typed_number(text, least, table.house.setup.totals[-1], field))
        except RefusedError as refusal:
            problems.append(refusal.problem)
            return None

    hand, facts = draft.hand, counted_facts(draft, table, Scope.HAND, Scope.AGREED)
    winner, discarder = facts.pop("seat", None), facts.pop("discarder", None)
    if is_gathered(hand):
        facts["gathered"] = True
    if hand.facts.get("claimed"):
        facts["claimed"] = True
    for name, fact in table.house.system.facts.items():
        if fact.kind is Kind.SCORES and name in facts:
            scores = {
                who: one if is_tiles(one) else number(one, 0, f"loser-{table.seats.index(who)}")
                for who, one in facts[name].items()
            }
            facts[name] = {who: one for who, one in scores.items() if one is not None}
        if fact.kind is Kind.KONGS and (
            fed := [face for face in unfed_kongs(draft, fact) if face in hand.feeds]
        ):
            facts[name] = [kong_entry(winner, hand.feeds[face]) for face in fed]
    total = None if hand.total is None else number(hand.total, table.house.setup.totals[0], "total")
    win = Win(winner, facts, tiles.notations(hand) if hand.tiles else (), total)
    wins = (*fellows[: draft.win], win, *fellows[draft.win :])
    # A fact of the deal that is nothing to this win may count for another.
    of_deal = draft.facts if fellows else counted_facts(draft, table, Scope.DEAL, Scope.GAME)
    return Deal(id="", facts=of_deal, wins=wins, discarder=discarder)


def unwon_deal(scene: Scene, *scopes: Scope) -> Deal:
    """The open deal, ended with no winner. A recorded win that turns out to be none leaves its kongs."""
    draft, table = scene.draft, scene.table
    facts = counted_facts(draft, table, *scopes)
    if past := scene.past_deal:
        won = open_deal(draft, table, [], []) if "seat" in draft.hand.facts else replace(past, facts=facts)
        facts |= {fact: kongs for fact, kongs in all_kongs(won, table).items() if kongs}
    return Deal(id="", facts=facts)


def penalties(house: HouseRules) -> set[Decimal] | None:
    """The amounts that a false win may pay a player, or None if the rules leave it to the table."""
    try:
        return {one.amount for seat in house.seats for one in house.system.pay_false_win(seat, house)}
    except MissingFactError:
        return None


def _score_win(scene: Scene, found: Outcome) -> None:
    draft, table = scene.draft, scene.table
    deal = open_deal(draft, table, scene.fellow_wins, found.problems)
    found.score = score = score_win(deal.wins[draft.win], deal, table)
    found.doubts = [number for number in found.doubts if _may_change(score, number, scene)]
    asked = [question.id for question in score.questions]
    found.needs = ([*score.needs] or asked) if score.may_win or not draft.hand.tiles else []
    if score.may_win and draft.hand.tiles:
        found.short = [fact for fact in short_facts(draft, table) if _is_asked_without(fact, deal, scene)]
        found.needs[:0] = found.short
    if not score.valid:
        return
    of_deal = () if draft.win else deal_payments(deal, table)
    found.payments = score.payments + of_deal
    if table.position:
        found.deal = priced_as_agreed(deal, scene.past_deal, table) if found.is_settled else None
    elif score.payments:
        # With no balances to keep, a payment may leave its parties open. Beside kongs, the winner has a seat.
        has_kongs = of_deal or _has_paid_kong(draft.hand, table)
        unneeded = {"discarder", "liable"} if has_kongs else {"seat", "discarder", "liable"}
        found.needs = [need for need in found.needs if need in asked or need not in unneeded]


def _is_asked_without(fact: str, deal: Deal, scene: Scene) -> bool:
    """Whether this fact of the deal can change the money. Dora cannot, for a yakuman."""
    deal = replace(deal, facts={name: value for name, value in deal.facts.items() if name != fact})
    return fact in score_win(deal.wins[scene.draft.win], deal, scene.table).needs


def _may_change(score: Score, doubt: int, scene: Scene) -> bool:
    """Whether settling this doubt could change the score. Which flower a tile is often cannot."""

    def is_alike(hand: Hand) -> bool:
        deal = open_deal(replace(scene.draft, hand=hand), scene.table, scene.fellow_wins, [])
        other = score_win(deal.wins[scene.draft.win], deal, scene.table)
        return replace(other, hand=score.hand, patterns=score.patterns) == score

    others = with_other_flowers(scene.draft.hand, doubt)
    return not (others and all(map(is_alike, others)))


def _has_paid_kong(hand: Hand, table: Table) -> bool:
    is_paid = any(fact.kind is Kind.KONGS for fact in table.house.system.facts.values())
    return is_paid and any(len(one.tiles) == 4 for one in hand.layouts[0])

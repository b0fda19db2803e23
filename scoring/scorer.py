"""From a typed or photographed hand, and what is known of the win, to its score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from sikwu.scoring.allowing import allowed_by
from sikwu.scoring.coaching import advice, with_distance
from sikwu.scoring.core.arguments import as_sequence, as_text, wrong_type
from sikwu.scoring.core.errors import InputError
from sikwu.scoring.core.hand import Hand
from sikwu.scoring.core.names import Text
from sikwu.scoring.core.notation import EXAMPLE, format_hand, parse_hand, parse_tile
from sikwu.scoring.core.result import UNIT_WORDS, Payment, Reason, Score, score_of
from sikwu.scoring.core.tiles import Tile
from sikwu.scoring.effort import Effort
from sikwu.scoring.given import context_of, infer
from sikwu.scoring.house import house_rules as validated
from sikwu.scoring.losers import loser_scores
from sikwu.scoring.melds import possible_layouts, with_melds
from sikwu.scoring.questions import lowest_result
from sikwu.scoring.rulebook.checks import chow_fault, not_ready, players_fault
from sikwu.scoring.rulebook.deals import Ending
from sikwu.scoring.rulebook.facts import Context
from sikwu.scoring.rulebook.patterns import Verdict, scored
from sikwu.scoring.rulebook.payments import MissingFactError
from sikwu.scoring.rulebook.system import HouseRules

MOST_LAYOUTS = 17  # the likeliest, and sixteen others

_MESSAGES = ("message", "message_zh", "message_zh_hans", "message_ja")


class SeenHand(Protocol):
    """What a photo shows of a hand, as `sikwu.vision.read` gives it."""

    @property
    def layouts(self) -> Sequence[str]: ...

    @property
    def winning_tile(self) -> str | None: ...


@dataclass(frozen=True)
class CorrectedHand:
    """All that scoring takes from a photo, without the photo."""

    layouts: tuple[str, ...]
    winning_tile: str | None
    one_row: bool

    @property
    def hand(self) -> str:
        return self.layouts[0]


def score(
    hand: str | SeenHand,
    rules: str | None = None,
    *,
    house_rules: Mapping[str, Any] | HouseRules | None = None,
    **facts: Any,
) -> Score:
    """Scores a hand in notation, or the reading of a photo, under the default rules unless told otherwise.

    A fact that is not given never adds to the total: it is listed in `questions` if it could. A hand that
    does not win is an answer, with `valid` false. Input that cannot be understood raises `InputError`.
    """
    house = validated(house_rules, rules)
    context = context_of(facts, house)
    layouts, set_apart = ([_parse_typed(hand)], None) if isinstance(hand, str) else _parse_seen(hand)
    if context.gathered is None and getattr(hand, "one_row", False):
        context.gathered = True
    return score_tiles(layouts, context, house, set_apart, pays_deal=True)


def score_tiles(
    layouts: Sequence[Hand],
    context: Context,
    house: HouseRules,
    set_apart: Tile | None = None,
    *,
    pays_deal: bool = False,
) -> Score:
    """`layouts` are the ways in which the sets may have been declared, the likeliest first.

    With `pays_deal`, the payments include those that a game books once for the whole deal.
    """
    if context.melds:
        layouts = [with_melds(layouts[0], context.melds)]
    if layouts[0].red and not house.setup.red_fives:
        layouts = [replace(layout, red=()) for layout in layouts]
    likeliest, effort, unit = layouts[0], Effort(), house.system.unit
    if context.winning_tile is None and set_apart in likeliest.concealed:
        context.winning_tile = set_apart
    _complete(likeliest, context, house, effort)
    possible = possible_layouts(layouts, context, house)
    hand, verdict, answered, nearest, questions = lowest_result(possible, context, house, effort)
    found = {
        "valid": verdict.reason is None,
        "may_win": nearest.reason is None,
        "total": verdict.total,
        "unit": unit,
        "patterns": tuple([scored(match, unit) for match in verdict.matches]),
        "questions": questions,
        # A face-down kong was tried as each tile in turn, and must not be reported as any one of them.
        "hand": format_hand(likeliest if likeliest.hidden_kongs else hand),
        **verdict.details,
    }
    if verdict.reason is None and context.winner:
        found["payments"], found["needs"] = _payments(hand, verdict, answered, house, pays_deal)
        return score_of(found)
    found["reason"], message = verdict.reason, verdict.message
    if _is_in_play(likeliest, verdict, house) and (coached := advice(layouts, context, house, effort)):
        found |= coached._asdict()
        message = message and with_distance(message, coached.distance, hand.size, house)
    if message:
        found.update(zip(_MESSAGES, message.translations, strict=True))
    if nearest.reason:
        found["allowed_by"] = allowed_by(layouts, verdict, context, house)
    return score_of(found)


def score_agreed(total: int, context: Context, house: HouseRules) -> Score:
    """A win whose total the table gives, with no tiles."""
    if total not in (allowed := house.setup.totals):
        least = allowed[0]
        en, zh, ja = (words.format(allowed[-1]) for words in UNIT_WORDS[house.system.unit])
        message = Text(
            f"A win is worth from {least} to {en} at this table.",
            f"這桌贏的牌須在 {least} 至 {zh}之間。",
            f"この卓の和了は {least} から {ja}までです。",
        )
        raise InputError("bad_total", message, "total")
    _complete(Hand(), context, house, Effort())
    if (fault := players_fault(context)) and fault.message:
        raise InputError("bad_fact", fault.message, "discarder")
    payments, needs = _payments(Hand(), Verdict(total), context, house, pays_deal=False)
    return Score(
        valid=True, may_win=True, total=total, unit=house.system.unit, payments=payments, needs=needs
    )


def parse_layouts(written: Sequence[str]) -> list[Hand]:
    if isinstance(written, str) or not 0 < len(written) <= MOST_LAYOUTS:
        raise InputError("bad_melds", f"`layouts` must list from 1 to {MOST_LAYOUTS} hands.")
    layouts = [*dict.fromkeys(map(parse_hand, written))]
    if len({(one.playing_tiles, one.bonus, one.hidden_kongs) for one in layouts}) > 1:
        raise InputError("bad_melds", "Each of a hand's layouts must hold the same tiles.")
    return layouts


def _complete(hand: Hand, context: Context, house: HouseRules, effort: Effort) -> None:
    infer(hand, context, house)
    for fact in house.loser_facts:
        if getattr(context, fact):
            setattr(context, fact, loser_scores(fact, context, house, effort))


def _is_in_play(hand: Hand, verdict: Verdict, house: HouseRules) -> bool:
    """Of a hand that is no win: whether a player could hold it, before drawing or before discarding."""
    return (
        verdict.reason is not Reason.BELOW_MINIMUM
        and (verdict.reason is not Reason.BAD_TILES or verdict.message == not_ready(house))
        and house.winning_size - hand.size in (0, 1)
        and not chow_fault(hand, house)
    )


def _payments(
    hand: Hand, verdict: Verdict, context: Context, house: HouseRules, pays_deal: bool
) -> tuple[tuple[Payment, ...], tuple[str, ...]]:
    """The payments, or else the facts that they wait for."""
    try:
        payments = house.system.pay(hand, verdict, context, house)
        return payments + house.system.pay_deal(Ending.WIN, context, house) if pays_deal else payments, ()
    except MissingFactError as missing:
        return (), missing.args


def _parse_typed(text: str) -> Hand:
    hand = parse_hand(text)
    if not hand.size and not hand.bonus:
        raise InputError("bad_notation", f"The hand is empty. {EXAMPLE}")
    return hand


def _parse_seen(seen: SeenHand) -> tuple[list[Hand], Tile | None]:
    """The layouts, and the tile that lay apart."""
    if not (hasattr(seen, "layouts") and hasattr(seen, "winning_tile")):
        raise wrong_type(seen, "hand", "text, or the reading of a photo", "bad_notation")
    layouts = parse_layouts(as_sequence(seen.layouts, str, "layouts", "bad_melds"))
    tile = "" if seen.winning_tile is None else as_text(seen.winning_tile, "winning_tile", "bad_fact")
    return layouts, parse_tile(tile) if tile else None

"""From a typed or photographed hand, and what is known of the win, to its score."""

import re
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Any, Protocol, Unpack

from sikwu.scoring import house as houses
from sikwu.scoring.arguments import as_switch, as_text
from sikwu.scoring.context import SEATS, Context, Wind, parse_wind
from sikwu.scoring.errors import InputError
from sikwu.scoring.facts import PARSERS, SWITCHES, Facts
from sikwu.scoring.guangdong import joker_after
from sikwu.scoring.hand import WINNING_SIZE, Hand
from sikwu.scoring.melds import turned_up, with_melds
from sikwu.scoring.names import Text, suggestion
from sikwu.scoring.notation import EXAMPLE, format_hand, parse_hand, parse_tile, tidy
from sikwu.scoring.questions import lowest
from sikwu.scoring.result import Score, Wait
from sikwu.scoring.system import HouseRules
from sikwu.scoring.waits import waits

_SPECIAL_FACTS = frozenset().union(*(system.facts for system in houses.SYSTEMS))
_SCORED = attrgetter("scored")
_KNOWN_FACTS = frozenset(Facts.__annotations__)


class SeenHand(Protocol):
    """What a photo shows of a hand, as `sikwu.vision.read` gives it."""

    @property
    def layouts(self) -> Sequence[str]: ...

    @property
    def winning_tile(self) -> str | None: ...


def score(
    hand: str | SeenHand,
    rules: str | None = None,
    *,
    house_rules: Mapping[str, Any] | HouseRules | None = None,
    **facts: Unpack[Facts],
) -> Score:
    """Scores a hand in notation, or the reading of a photo, under `hong-kong` rules unless told otherwise.

    A fact that is not given never adds fan: it is listed in `questions` if it could. A hand that does not
    win is an answer, with `valid` false. Input that cannot be understood raises `InputError`.
    """
    house = houses.house_rules(house_rules, rules)
    known = understood(facts, house)
    layouts = [parse_hand(hand)] if isinstance(hand, str) else _layouts(hand)
    if "melds" in known:
        layouts = [with_melds(layouts[0], known.pop("melds"))]
    likeliest = layouts[0]
    if isinstance(hand, str):
        if not likeliest.size and not likeliest.bonus:
            raise InputError("bad_notation", f"The hand is empty. {EXAMPLE}")
        known.setdefault("flowers", True)
    elif hand.winning_tile and (set_apart := parse_tile(hand.winning_tile)) in likeliest.concealed:
        known.setdefault("winning_tile", set_apart)
    waiting = likeliest.size == WINNING_SIZE - 1
    if waiting and "winner" in house.system.facts:
        known.setdefault("winner", False)
    if "losers" in known:
        known["loser_scores"] = _loser_scores(known.pop("losers"), known, house)
    context = Context(**known)
    hands = [one for layout in layouts for one in turned_up(layout)] if likeliest.hidden_kongs else layouts
    return _scored(hands, likeliest, context, house, tuple(waits(hands, context, house)) if waiting else ())


def understood(facts: Mapping[str, Any], house: HouseRules) -> dict[str, Any]:
    """The facts that were given, with their text parsed."""
    known = {}
    for name, value in facts.items():
        if name not in _KNOWN_FACTS:
            raise InputError("bad_fact", f"There is no fact {name!r}. {suggestion(name, _KNOWN_FACTS)}")
        if value is None or (isinstance(value, str) and not value.strip()):
            continue
        value = (as_switch if name in SWITCHES else as_text)(value, name, "bad_fact")
        if name in _SPECIAL_FACTS and name not in house.system.facts:
            # To drop it quietly would give a total under rules that the player did not mean.
            if name != "flowers" and bool(value) != (name == "winner"):
                raise InputError("bad_fact", f"{house.system.id} rules have no use for `{name}`.")
        else:
            known[name] = PARSERS[name](value) if name in PARSERS else value
    if "joker_indicator" in known:
        known["joker"] = joker_after(known.pop("joker_indicator"), house)
    elif known.get("joker_discarded"):
        raise InputError("bad_fact", "A joker was discarded, so give the `joker_indicator` too.")
    if known.get("double_kong"):
        known["kong_replacement"] = True
    if "flowers" not in known and (flowers := house.options.get("flowers", False)) is not None:
        known["flowers"] = flowers
    return known


def _layouts(seen: SeenHand) -> list[Hand]:
    layouts = [*map(parse_hand, seen.layouts)]
    if len({(one.playing_tiles, one.bonus, one.hidden_kongs) for one in layouts}) > 1:
        raise InputError("bad_melds", "Each of a hand's layouts must hold the same tiles.")
    return layouts


def _scored(
    hands: list[Hand], likeliest: Hand, given: Context, house: HouseRules, awaited: tuple[Wait, ...]
) -> Score:
    hand, verdict, context, questions = lowest(hands, given, house)
    total, patterns, reason, message, points, doubles, stand_ins, _ = verdict
    if reason is None and context.winner:  # a win on flowers alone
        awaited = ()
    elif awaited and reason:
        message = Text("The hand has 13 tiles, and is waiting for one more.", "這手牌有 13 張，正在叫糊。")
    # Filled directly, as a frozen dataclass's constructor would take a tenth of the whole time.
    fields = vars(result := object.__new__(Score))
    fields["valid"], fields["reason"], fields["questions"] = reason is None, reason, questions
    fields["message"], fields["message_zh"] = message or (None, None)
    fields["message_zh_hans"] = message and message.zh_hans
    fields["total"], fields["unit"] = total, house.system.unit
    fields["patterns"], fields["points"], fields["doubles"] = tuple(map(_SCORED, patterns)), points, doubles
    # A face-down kong was tried as each tile in turn, and must not be reported as any one of them.
    fields["hand"], fields["waits"] = format_hand(likeliest if likeliest.hidden_kongs else hand), awaited
    fields["payments"] = () if reason else house.system.settle(hand, verdict, context, house)
    fields["joker"] = None if context.joker is None else str(context.joker)
    fields["jokers"] = tuple(map(str, sorted(stand_ins))) if stand_ins else ()
    return result


def _loser_scores(text: str, known: dict[str, Any], house: HouseRules) -> tuple[tuple[Wind, int], ...]:
    entries = [
        entry.partition("=") for entry in tidy(re.sub(r"[\n；]", ";", text)).replace(":", "=").split(";")
    ]
    given = [(parse_wind(seat), held) for seat, _, held in entries if seat]
    others = [seat for seat in SEATS if seat is not known.get("seat")]
    if sorted(seat for seat, _ in given) != sorted(others) or len(others) != 3:
        example = "south=12; west=0; north=147m258p369s1277z"
        raise InputError("bad_losers", f"Give the winner's `seat`, and each other seat once, like {example}.")
    return tuple((seat, _loser_score(seat, held, known, house)) for seat, held in given)


def _loser_score(seat: Wind, held: str, known: dict[str, Any], house: HouseRules) -> int:
    if held.isascii() and held.isdigit():
        if int(held) > house.options["limit"]:
            raise InputError("bad_losers", f"{seat.title()}'s score of {held:.20} is above the limit.")
        return int(held)
    facts: Facts = {
        "seat": seat,
        "round": known.get("round"),
        "flowers": known.get("flowers"),
        "winner": False,
    }
    result = score(held, house_rules=house, **facts)
    if not result.valid or result.questions:
        cause = result.message or f"Its score depends on `{result.questions[0].id}`, so give that."
        raise InputError("bad_losers", f"{seat.title()}'s hand: {cause}")
    return result.total

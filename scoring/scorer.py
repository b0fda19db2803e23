"""From a typed or photographed hand, and what is known of the win, to its score."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, Unpack

from sikwu.scoring.core.arguments import as_sequence, as_switch, as_text, wrong_type
from sikwu.scoring.core.context import Context
from sikwu.scoring.core.effort import Effort
from sikwu.scoring.core.errors import InputError
from sikwu.scoring.core.facts import PARSERS, SWITCHES, Facts
from sikwu.scoring.core.hand import WAITING_SIZE, Hand
from sikwu.scoring.core.names import Text, suggestion
from sikwu.scoring.core.notation import EXAMPLE, format_hand, parse_hand, parse_tile
from sikwu.scoring.core.result import Score, Wait
from sikwu.scoring.core.tiles import Tile
from sikwu.scoring.game.payments import settle
from sikwu.scoring.losers import loser_scores
from sikwu.scoring.melds import with_melds
from sikwu.scoring.questions import LowestResult, lowest_result
from sikwu.scoring.systems import house as houses
from sikwu.scoring.systems.extra_fan import with_extra_fan
from sikwu.scoring.systems.guangdong import joker_after
from sikwu.scoring.systems.system import HouseRules
from sikwu.scoring.waits import waits

MOST_LAYOUTS = 17  # the likeliest, and sixteen others

_WAITING = Text(
    f"The hand has {WAITING_SIZE} tiles, and is waiting for one more.",
    f"這手牌有 {WAITING_SIZE} 張，正在叫糊。",
)
_SPECIAL_FACTS = frozenset().union(*(system.facts for system in houses.SYSTEMS))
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
    extra_fan: int = 0,
    **facts: Unpack[Facts],
) -> Score:
    """Scores a hand in notation, or the reading of a photo, under `hong-kong` rules unless told otherwise.

    A fact that is not given never adds fan: it is listed in `questions` if it could. A hand that does not
    win is an answer, with `valid` false. Input that cannot be understood raises `InputError`.
    `extra_fan` is what the table agrees to add, or to take away.
    """
    house = with_extra_fan(houses.house_rules(house_rules, rules), extra_fan)
    known = understood(facts, house)
    layouts, set_apart = ([_parse_typed(hand)], None) if isinstance(hand, str) else _parse_seen(hand)
    if "melds" in known:
        layouts = [with_melds(layouts[0], known.pop("melds"))]
    likeliest, effort = layouts[0], Effort()
    if set_apart is not None and set_apart in likeliest.concealed:
        known.setdefault("winning_tile", set_apart)
    if likeliest.bonus:
        known.setdefault("flowers", True)
    waiting = likeliest.size == WAITING_SIZE
    if waiting and "winner" in house.system.facts:
        known.setdefault("winner", False)
    if "losers" in known:
        losers = known.pop("losers")
        known["loser_scores"] = loser_scores(losers, Context(**known), house, effort)
    context = Context(**known)
    awaited = tuple(waits(layouts, context, house, effort)) if waiting else ()
    return _as_score(lowest_result(layouts, context, house, effort), likeliest, house, awaited)


def understood(facts: Mapping[str, Any], house: HouseRules) -> dict[str, Any]:
    """The facts that were given, with their text parsed."""
    known: dict[str, Any] = {}
    for name, value in facts.items():
        if name not in _KNOWN_FACTS:
            raise InputError("bad_fact", f"There is no fact {name!r}. {suggestion(name, _KNOWN_FACTS)}")
        if value is None or (isinstance(value, str) and not value.strip()):
            continue
        given: Any = (as_switch if name in SWITCHES else as_text)(value, name, "bad_fact")
        if name not in _SPECIAL_FACTS or name in house.system.facts:
            known[name] = PARSERS[name](given) if name in PARSERS else given
        elif not _may_be_ignored(name, given):
            raise InputError("bad_fact", f"{house.system.id} rules have no use for `{name}`.")
    if "joker_indicator" in known:
        known["joker"] = joker_after(known.pop("joker_indicator"), house)
    elif known.get("joker_discarded"):
        raise InputError("bad_fact", "A joker was discarded, so give the `joker_indicator` too.")
    if known.get("double_kong"):
        known["kong_replacement"] = True
    if "flowers" not in known and (flowers := house.options.get("flowers", False)) is not None:
        known["flowers"] = flowers
    return known


def _may_be_ignored(name: str, value: bool | str) -> bool:
    """A fact of another system is refused if the player may expect it to change the total."""
    return name == "flowers" or value is (name == "winner")  # only `winner` is true by default


def _parse_typed(text: str) -> Hand:
    hand = parse_hand(text)
    if not hand.size and not hand.bonus:
        raise InputError("bad_notation", f"The hand is empty. {EXAMPLE}")
    return hand


def _parse_seen(seen: SeenHand) -> tuple[list[Hand], Tile | None]:
    """The layouts, and the tile that lay apart."""
    if not (hasattr(seen, "layouts") and hasattr(seen, "winning_tile")):
        raise wrong_type(seen, "hand", "text, or the reading of a photo", "bad_notation")
    written = as_sequence(seen.layouts, str, "layouts", "bad_melds")
    if isinstance(written, str) or not 0 < len(written) <= MOST_LAYOUTS:
        raise InputError("bad_melds", f"`layouts` must list from 1 to {MOST_LAYOUTS} hands.")
    layouts = [*dict.fromkeys(map(parse_hand, written))]
    if len({(one.playing_tiles, one.bonus, one.hidden_kongs) for one in layouts}) > 1:
        raise InputError("bad_melds", "Each of a hand's layouts must hold the same tiles.")
    tile = "" if seen.winning_tile is None else as_text(seen.winning_tile, "winning_tile", "bad_fact")
    return layouts, parse_tile(tile) if tile else None


def _as_score(found: LowestResult, likeliest: Hand, house: HouseRules, awaited: tuple[Wait, ...]) -> Score:
    hand, verdict, context, questions = found
    message = verdict.message
    if verdict.reason is None and context.winner:  # a short hand can win on flowers alone, and needs no waits
        awaited = ()
    elif awaited and verdict.reason:
        message = _WAITING
    # A face-down kong was tried as each tile in turn, and must not be reported as any one of them.
    shown = likeliest if likeliest.hidden_kongs else hand
    result = object.__new__(Score)  # a frozen dataclass's constructor would take a tenth of scoring's time
    vars(result).update(
        valid=verdict.reason is None,
        reason=verdict.reason,
        message=message and message.en,
        message_zh=message and message.zh,
        message_zh_hans=message and message.zh_hans,
        total=verdict.total,
        unit=house.system.unit,
        patterns=tuple([pattern.scored for pattern in verdict.patterns]),
        points=verdict.points,
        doubles=verdict.doubles,
        questions=questions,
        hand=format_hand(shown),
        waits=awaited,
        payments=() if verdict.reason else settle(hand, verdict, context, house),
        joker=None if context.joker is None else str(context.joker),
        jokers=tuple(map(str, sorted(verdict.stand_ins))) if verdict.stand_ins else (),
    )
    return result

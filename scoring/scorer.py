"""From a typed or photographed hand, and what is known of the win, to its score."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

from sikwu.scoring.checks import context_fault, tile_fault
from sikwu.scoring.context import Context, parse_wind
from sikwu.scoring.errors import InputError
from sikwu.scoring.hand import Hand
from sikwu.scoring.hong_kong import HONG_KONG
from sikwu.scoring.melds import turned_up, with_melds
from sikwu.scoring.notation import EXAMPLE, format_hand, parse_hand, parse_tile, tidy
from sikwu.scoring.questions import lowest_score
from sikwu.scoring.result import Reason, Score
from sikwu.scoring.system import RuleSystem
from sikwu.scoring.win import Win

SYSTEMS = (HONG_KONG,)
DEFAULT_RULES = HONG_KONG.id


class SeenHand(Protocol):
    """What a photo shows of a hand, as `sikwu.vision.read` gives it."""

    @property
    def layouts(self) -> Sequence[str]: ...

    @property
    def winning_tile(self) -> str | None: ...


def score(
    hand: str | SeenHand,
    rules: str = DEFAULT_RULES,
    *,
    seat: str | None = None,
    round: str | None = None,
    self_draw: bool | None = None,
    winning_tile: str | None = None,
    flowers: bool | None = None,
    melds: str | None = None,
    last_tile: bool = False,
    robbing_kong: bool = False,
    kong_replacement: bool = False,
    heavenly: bool = False,
    earthly: bool = False,
) -> Score:
    """Scores a hand in notation, or the reading of a photo.

    A fact that is not given never adds fan: it is listed in `questions` if it could. A hand that does not
    win is an answer, with `valid` false. Input that cannot be understood raises `InputError`.
    """
    system = _system(rules)
    context = Context(
        seat=parse_wind(seat) if seat else None,
        round=parse_wind(round) if round else None,
        self_draw=self_draw,
        winning_tile=parse_tile(winning_tile) if winning_tile else None,
        flowers=True if flowers is None and isinstance(hand, str) else flowers,
        last_tile=last_tile,
        robbing_kong=robbing_kong,
        kong_replacement=kong_replacement,
        heavenly=heavenly,
        earthly=earthly,
    )
    if isinstance(hand, str) and not tidy(hand):
        raise InputError("bad_notation", f"The hand is empty. {EXAMPLE}")
    layouts = [parse_hand(layout) for layout in ([hand] if isinstance(hand, str) else hand.layouts)]
    if melds:
        layouts = [with_melds(layouts[0], melds)]
    if not isinstance(hand, str) and hand.winning_tile and not winning_tile:
        set_apart = parse_tile(hand.winning_tile)
        if set_apart in layouts[0].concealed:
            context = replace(context, winning_tile=set_apart)
    return _score_layouts(layouts, system, context)


def _system(rules: str) -> RuleSystem:
    for system in SYSTEMS:
        if tidy(rules).replace("-", "").replace("_", "") == system.id.replace("-", ""):
            return system
    known = ", ".join(system.id for system in SYSTEMS)
    raise InputError("unknown_rules", f"There are no rules named {rules!r}. Choose from: {known}.")


def _score_layouts(layouts: list[Hand], system: RuleSystem, context: Context) -> Score:
    likeliest = format_hand(layouts[0])
    if fault := tile_fault(layouts[0], context):
        return Score(False, Reason.BAD_TILES, fault, hand=likeliest)
    possible = [layout for layout in layouts if context.winning_tile in (None, *layout.concealed)]
    if not possible:
        fault = f"The winning tile {context.winning_tile} is not among the concealed tiles."
        return Score(False, Reason.BAD_CONTEXT, fault, hand=likeliest)
    hands = [hand for layout in possible for hand in turned_up(layout)]
    result = lowest_score(hands, context, partial(_judge, system))
    # A face-down kong was tried as each tile in turn, and must not be reported as any one of them.
    return replace(result, hand=likeliest) if layouts[0].hidden_kongs else result


def _judge(system: RuleSystem, hand: Hand, context: Context) -> Score:
    if fault := context_fault(hand, context):
        return Score(False, Reason.BAD_CONTEXT, fault)
    if splits := [Win(hand, split, context) for shape in system.shapes for split in shape(hand)]:
        return system.judge(splits)
    return Score(False, Reason.NOT_WINNING, "The tiles make neither four sets and a pair nor a special hand.")

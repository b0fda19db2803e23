"""Hong Kong rules: add up the fan, from a minimum to a limit."""

from collections.abc import Sequence
from functools import cache

from sikwu.scoring.core.context import Context
from sikwu.scoring.core.hand import SETS, WINNING_SIZE, Hand
from sikwu.scoring.core.names import Text
from sikwu.scoring.core.result import Reason, Unit
from sikwu.scoring.core.shapes import (
    Shape,
    Split,
    Splitter,
    seven_different_pairs,
    seven_pairs,
    standard,
    thirteen_orphans,
)
from sikwu.scoring.core.tiles import DRAGONS, HONOURS, MAJORS, TERMINALS, WINDS, Tile
from sikwu.scoring.systems.alike import kong_key
from sikwu.scoring.systems.checks import context_fault, not_winning, tile_fault
from sikwu.scoring.systems.system import (
    FALSE_WIN,
    FLOWERS,
    LIMIT,
    STAKE,
    HouseRules,
    Option,
    Pattern,
    RuleSystem,
    Verdict,
    matches,
    worth,
)
from sikwu.scoring.systems.win import Win

# fmt: off
PATTERNS = (
    Pattern("dragon_pung", "Dragon Pung", "三元牌", 1, lambda w: w.dragon_pungs),
    Pattern("seat_wind", "Seat Wind", "門風", 1, lambda w: w.wind_pungs and w.has_pung_of(w.context.seat)),
    Pattern("round_wind", "Round Wind", "圈風", 1, lambda w: w.wind_pungs and w.has_pung_of(w.context.round)),
    Pattern("seat_flower", "Seat Flower", "正花", 1,
            lambda w: len(w.bonus) and w.own_bonus_tiles_outside_series),
    Pattern("flower_set", "All Flowers", "一台花", 2, lambda w: len(w.bonus) and len(w.bonus_series)),
    Pattern("no_flowers", "No Flowers", "無花", 1, lambda w: not w.bonus and w.context.flowers is True),
    Pattern("self_draw", "Self-Draw", "自摸", 1, lambda w: w.context.self_draw is True),
    Pattern("concealed_hand", "Concealed Hand", "門前清", 1,
            lambda w: w.concealed and (not w.kongs or w.options["concealed_kong_is_concealed"])),
    Pattern("last_tile", "Last Tile", "海底撈月", 1, lambda w: w.context.last_tile),
    Pattern("robbing_kong", "Robbing a Kong", "搶槓", 1, lambda w: w.context.robbing_kong),
    Pattern("kong_replacement", "Kong Replacement", "槓上開花", 1, lambda w: w.context.kong_replacement),
    Pattern("all_chows", "All Chows", "平糊", 1,
            lambda w: len(w.chows) == SETS and (not w.has_honours or w.options["all_chows_honour_pair"])),
    Pattern("all_pungs", "All Pungs", "對對糊", 3, lambda w: len(w.pungs) == SETS),
    Pattern("half_flush", "Half Flush", "混一色", 3, lambda w: w.one_suit and w.has_honours),
    Pattern("little_three_dragons", "Little Three Dragons", "小三元", 5,
            lambda w: w.dragon_pungs == 2 and w.has_pair_in(DRAGONS), absorbs=("dragon_pung",)),
    Pattern("little_four_winds", "Little Four Winds", "小四喜", 6,
            lambda w: w.wind_pungs == 3 and w.has_pair_in(WINDS)),
    Pattern("full_flush", "Full Flush", "清一色", 7, lambda w: w.one_suit and not w.has_honours),
    Pattern("big_three_dragons", "Big Three Dragons", "大三元", 8,
            lambda w: w.dragon_pungs == 3, absorbs=("dragon_pung",)),
    Pattern("big_four_winds", "Big Four Winds", "大四喜", 8,
            lambda w: w.wind_pungs == 4, absorbs=("seat_wind", "round_wind")),
    Pattern("all_honours", "All Honours", "字一色", 10,
            lambda w: w.faces <= HONOURS, absorbs=("all_pungs", "dragon_pung", "seat_wind", "round_wind")),
    Pattern("all_terminals", "All Terminals", "清么九", 10,
            lambda w: w.faces <= TERMINALS, absorbs=("all_pungs",)),
    Pattern("nine_gates", "Nine Gates", "九子連環", 10,
            lambda w: w.one_suit and w.is_nine_gates(w.options["nine_gates_any_wait"]),
            absorbs=("full_flush", "concealed_hand")),
    # What these absorb matters only at a table that gives them a value other than the limit.
    Pattern("thirteen_orphans", "Thirteen Orphans", "十三么", LIMIT,
            lambda w: w.shape is Shape.THIRTEEN_ORPHANS, absorbs=("concealed_hand",)),
    Pattern("four_kongs", "All Kongs", "十八羅漢", LIMIT, lambda w: w.kongs == SETS, absorbs=("all_pungs",)),
    Pattern("heavenly_hand", "Blessing of Heaven", "天糊", LIMIT, lambda w: w.context.heavenly),
    Pattern("earthly_hand", "Blessing of Earth", "地糊", LIMIT, lambda w: w.context.earthly),
)

EXTRA_PATTERNS = (
    Pattern("seven_pairs", "Seven Pairs", "七對子", 4,
            lambda w: w.shape is Shape.SEVEN_PAIRS, absorbs=("concealed_hand",)),
    Pattern("terminals_and_honours", "Mixed Terminals", "花么九", 1,
            lambda w: len(w.pungs) == SETS and w.faces <= MAJORS and w.has_honours
            and not w.faces <= HONOURS),
    Pattern("four_concealed_pungs", "Four Concealed Pungs", "坎坎糊", 8,
            lambda w: len(w.pungs) == SETS and w.concealed
            and (w.context.self_draw or w.context.winning_tile in w.pairs),
            absorbs=("all_pungs", "concealed_hand")),
    Pattern("double_kong", "Kong on Kong", "槓上槓", 8,
            lambda w: w.context.double_kong, absorbs=("kong_replacement",)),
    Pattern("human_hand", "Blessing of Man", "人糊", LIMIT, lambda w: w.context.human),
)

# These win whatever the playing tiles are, and nothing adds to them.
FLOWER_WINS = (
    Pattern("seven_flowers", "Seven Flowers", "花糊", 3, lambda w: len(w.bonus) >= 7),
    Pattern("eight_flowers", "Eight Flowers", "大花糊", 8, lambda w: len(w.bonus) == 8),
)

CHICKEN_HAND = Pattern("chicken_hand", "Chicken Hand", "雞糊", 0, lambda w: 1)

OPTIONS = (
    Option("min_fan", "Minimum fan", "起糊番數", 3, range=(0, 20)),
    Option("limit", "Limit", "封頂番數", 13, range=(1, 20)),
    FLOWERS,
    STAKE,
    Option("payment_table", "Payment table", "計錢方式", "half_spicy",
           (("half_spicy", Text("Half spicy", "半辣上")), ("full_spicy", Text("Full spicy", "辣辣上")))),
    Option("discarder_pays", "The discarder pays", "出銃", "full",
           (("full", Text("All", "全銃")), ("half", Text("Half", "半銃")))),
    FALSE_WIN,
    Option("multiple_winners", "Several may win on one discard", "一炮多響", False),
    Option("robbed_pays_self_draw", "A robbed player pays for a self-draw", "被搶槓者包自摸", False),
    Option("flowers_count_to_minimum", "Flowers count towards the minimum", "花牌計入起糊番數", True),
    Option("all_chows_honour_pair", "All Chows may have an honour pair", "平糊可用番子做眼", False),
    Option("concealed_kong_is_concealed", "A concealed kong keeps the hand concealed", "暗槓算門前清", True),
    Option("nine_gates_any_wait", "Nine Gates on any wait", "九子連環不限叫糊", False),
    *(Option(extra.id, extra.name, extra.name_zh, False) for extra in EXTRA_PATTERNS + FLOWER_WINS),
    Option("four_alike_are_two_pairs", "Four alike count as two of seven pairs",
           "七對子可用四張相同的牌", False),
)
# fmt: on

_FROM_FLOWERS = ("seat_flower", "flower_set", "no_flowers")


def _shapes(house: HouseRules) -> tuple[Splitter, ...]:
    pairs = seven_pairs if house.options["four_alike_are_two_pairs"] else seven_different_pairs
    special = {"thirteen_orphans": thirteen_orphans, "seven_pairs": pairs}
    return standard, *(shape for name, shape in special.items() if name in house.patterns)


def _kong_key(face: Tile, held: frozenset[Tile]) -> str:
    return str(face) if face in WINDS else kong_key(face, held)


def _judge(hand: Hand, context: Context, house: HouseRules) -> Verdict:
    verdict = tile_fault(hand, context) or context_fault(hand, context) or _best_split(hand, context, house)
    if len(hand.bonus) < 7 or tile_fault(hand, context, min(hand.size, WINNING_SIZE)):
        return verdict
    played = [house.patterns[one.id] for one in FLOWER_WINS if one.id in house.patterns]
    met = matches(played, Win(hand, Split(shape=Shape.NONE), context, house.options))
    flowers = [Verdict(min(one.value, house.options["limit"]), [one], as_self_draw=True) for one in met]
    return max([*flowers, verdict], key=lambda one: (one.reason is None, one.total))


def _best_split(hand: Hand, context: Context, house: HouseRules) -> Verdict:
    best = None
    for split in house.splits(hand.concealed):
        verdict = _added_up(Win(hand, split, context, house.options), house)
        if best is None or _rank(verdict) > _rank(best):
            best = verdict
    return best or not_winning(hand)


def _rank(verdict: Verdict) -> tuple[bool, int, int]:
    return verdict.reason is None, verdict.total, worth(verdict.patterns)


def _added_up(win: Win, house: HouseRules) -> Verdict:
    options, tables = house.options, house.tables
    if met := matches(house.limit_hands, win):
        return Verdict(options["limit"], met)
    met = matches(tables["patterns"], win) or [*tables["otherwise"]]
    return within_bounds(worth(met), met, house)


def within_bounds(fan: int, met: Sequence[Pattern], house: HouseRules) -> Verdict:
    """Holds the fan to the table's limit and its minimum."""
    options, counted = house.options, fan
    if not options["flowers_count_to_minimum"]:
        counted = max(fan - worth(pattern for pattern in met if pattern.id in _FROM_FLOWERS), 0)
    total = min(fan, options["limit"])
    if counted < options["min_fan"]:
        return Verdict(total, met, *_below_minimum(counted, options["min_fan"], counted < fan))
    return Verdict(total, met)


@cache
def _below_minimum(fan: int, needed: int, without_flowers: bool) -> tuple[Reason, Text]:
    en, zh = (", flowers aside", "不計花牌，") if without_flowers else ("", "")
    return Reason.BELOW_MINIMUM, Text(
        f"The hand has {fan} fan of the {needed} needed{en}.", f"{zh}只有 {fan} 番，要 {needed} 番才能食糊。"
    )


HONG_KONG = RuleSystem(
    "hong-kong",
    Text("Hong Kong", "香港麻雀"),
    Unit.FAN,
    {"otherwise": (CHICKEN_HAND,), "patterns": PATTERNS + EXTRA_PATTERNS, "flower_wins": FLOWER_WINS},
    OPTIONS,
    frozenset({"flowers", "double_kong", "human"}),
    _shapes,
    _judge,
    _kong_key,
)

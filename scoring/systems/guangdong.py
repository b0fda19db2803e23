"""Guangdong tournament rules: the best hand pattern, plus extras, doubled for each joker."""

from math import prod

from sikwu.scoring.core.context import Context
from sikwu.scoring.core.hand import COPIES, PAIRS, SETS, Hand
from sikwu.scoring.core.names import Text
from sikwu.scoring.core.result import Reason, Unit
from sikwu.scoring.core.shapes import Shape, Splitter, nine_gates, seven_pairs, standard, thirteen_orphans
from sikwu.scoring.core.tiles import DRAGONS, HONOURS, MAJORS, TILES, WINDS, Tile
from sikwu.scoring.systems.alike import kong_key
from sikwu.scoring.systems.checks import bad_tiles, context_fault, not_winning, tile_fault
from sikwu.scoring.systems.system import (
    FALSE_WIN,
    STAKE,
    HouseRules,
    Option,
    Pattern,
    RuleSystem,
    Verdict,
    matches,
    refusal,
    worth,
)
from sikwu.scoring.systems.win import Win

# fmt: off
HAND_PATTERNS = (
    Pattern("big_four_winds", "Big Four Winds", "大四喜", 88, lambda w: w.wind_pungs == 4),
    Pattern("big_three_dragons", "Big Three Dragons", "大三元", 88, lambda w: w.dragon_pungs == 3),
    Pattern("four_kongs", "Four Kongs", "十八羅漢", 88, lambda w: w.kongs == SETS),
    Pattern("all_honours", "All Honours", "字一色", 64,
            lambda w: len(w.pungs) == SETS and w.faces <= HONOURS),
    Pattern("triple_luxury_seven_pairs", "Triple Luxury Seven Pairs", "三豪華七對", 64,
            lambda w: w.fours_alike >= 3),
    Pattern("heavenly_hand", "Heavenly Hand", "天和", 64, lambda w: w.context.heavenly),
    Pattern("earthly_hand", "Earthly Hand", "地和", 64, lambda w: w.context.earthly),
    Pattern("little_four_winds", "Small Four Winds", "小四喜", 48,
            lambda w: w.wind_pungs == 3 and w.has_pair_in(WINDS)),
    Pattern("little_three_dragons", "Small Three Dragons", "小三元", 48,
            lambda w: w.dragon_pungs == 2 and w.has_pair_in(DRAGONS)),
    Pattern("terminals_and_honours", "Terminals and Honours", "么九", 32,
            lambda w: len(w.pungs) == SETS and w.faces <= MAJORS),
    Pattern("double_luxury_seven_pairs", "Double Luxury Seven Pairs", "雙豪華七對", 32,
            lambda w: w.fours_alike >= 2),
    Pattern("nine_gates", "Nine Gates", "九蓮寶燈", 16, lambda w: w.one_suit and w.is_nine_gates()),
    Pattern("luxury_seven_pairs", "Luxury Seven Pairs", "豪華七對", 16, lambda w: w.fours_alike >= 1),
    Pattern("thirteen_orphans", "Thirteen Orphans", "十三么", 16,
            lambda w: w.shape is Shape.THIRTEEN_ORPHANS),
    Pattern("seven_pairs", "Seven Pairs", "七對", 8, lambda w: len(w.pairs) == PAIRS),
    Pattern("full_flush", "Pure One Suit", "清一色", 8, lambda w: w.full_flush),
    Pattern("half_flush", "Mixed One Suit", "混一色", 4, lambda w: w.half_flush),
    Pattern("all_pungs", "All Triplets", "碰碰和", 4, lambda w: len(w.pungs) == SETS),
    Pattern("all_chows", "Peace Hand", "平和", 2, lambda w: len(w.chows) == SETS and w.won_on_chow),
)

EXTRAS = (
    Pattern("last_tile", "Sea Bottom Win", "海底撈月", 4, lambda w: w.context.last_tile),
    Pattern("kong_replacement", "Kong Bloom", "槓上開花", 4, lambda w: w.context.kong_replacement),
    Pattern("robbing_kong", "Robbing a Kong", "搶槓和", 4, lambda w: w.context.robbing_kong),
    Pattern("concealed_hand", "Concealed Hand", "門清", 1, lambda w: w.concealed),
)

MULTIPLIERS = (
    Pattern("joker", "Joker Used", "鬼牌", 2, lambda w: len(w.split.stand_ins), unit=Unit.TIMES),
    Pattern("joker_discarded", "Joker Discard Win", "出鬼和牌", 2,
            lambda w: w.context.joker_discarded, unit=Unit.TIMES),
)

CHICKEN_HAND = Pattern("chicken_hand", "Plain Win", "雞和", 1, lambda w: 1)
FOUR_JOKERS = Pattern("four_jokers", "Four Jokers", "四鬼和牌", 12, lambda w: 1)  # nothing adds to it

OPTIONS = (
    STAKE,
    FALSE_WIN,
    Option("discard_wins", "A discard can win", "可以點炮", False),
    Option("honour_ring", "Winds and dragons are one loop for the joker", "鬼牌按東南西北中發白循環", False),
    Option("flat_horses", "A horse adds one, and does not multiply", "中馬加一，不翻倍", False),
)
# fmt: on

_PAIRS = frozenset(pattern.id for pattern in HAND_PATTERNS if pattern.id.endswith("seven_pairs"))
_FLUSHES, _ADDED_TO_A_FLUSH = ("full_flush", "half_flush"), _PAIRS | {"all_pungs"}
_ALWAYS_CONCEALED = _PAIRS | {"nine_gates", "thirteen_orphans", "heavenly_hand", "earthly_hand", "all_chows"}
_WIND_LOOP, _DRAGON_LOOP = TILES[Tile.EAST : Tile.WHITE], (Tile.RED, Tile.GREEN, Tile.WHITE)


def joker_after(indicator: Tile, house: HouseRules) -> Tile:
    honours = [_WIND_LOOP + _DRAGON_LOOP] if house.options["honour_ring"] else [_WIND_LOOP, _DRAGON_LOOP]
    loop = next(loop for loop in (TILES[:9], TILES[9:18], TILES[18:27], *honours) if indicator in loop)
    return loop[(loop.index(indicator) + 1) % len(loop)]


def _shapes(house: HouseRules) -> tuple[Splitter, ...]:
    special = {"seven_pairs": seven_pairs, "thirteen_orphans": thirteen_orphans, "nine_gates": nine_gates}
    return standard, *(shape for name, shape in special.items() if name in house.patterns)


def _judge(hand: Hand, context: Context, house: HouseRules) -> Verdict:
    if fault := _fault(hand, context, house):
        return fault
    wins = (Win(hand, split, context, house.options) for split in house.splits(hand.concealed, context.joker))
    verdicts = [_scored(win, house) for win in wins]
    if hand.concealed.count(context.joker) == COPIES:
        verdicts += [Verdict(flat.value, [flat]) for flat in house.tables["four_jokers"]]
    return max(verdicts, key=lambda verdict: verdict.total) if verdicts else not_winning(hand)


def _fault(hand: Hand, context: Context, house: HouseRules) -> Verdict | None:
    if hand.bonus:
        return bad_tiles("Guangdong rules have no bonus tiles.", "廣東規則沒有花牌。")
    if any(context.joker in meld.tiles for meld in hand.melds):
        return bad_tiles(
            f"The joker, {context.joker}, cannot be in a meld.", f"鬼牌 {context.joker} 不能碰或槓。"
        )
    if fault := tile_fault(hand, context) or context_fault(hand, context, earthly_draw=True):
        return fault
    if any(meld.is_chow for meld in hand.melds):
        return refusal(
            Reason.CHOW_NOT_ALLOWED, "A chow may be held, but never claimed.", "順子可以自己湊，但不能吃。"
        )
    if not (house.options["discard_wins"] or context.robbing_kong or context.earthly or context.self_draw):
        en = "A win must be self-drawn, a robbed kong or an earthly hand."
        return refusal(Reason.DISCARD_WIN_NOT_ALLOWED, en, "只能自摸、搶槓或地和，不能點炮。")
    return None


def _scored(win: Win, house: HouseRules) -> Verdict:
    met = matches(house.tables["hands"], win)
    bases = [[pattern] for pattern in met]
    bases += [
        [flush, one] for flush in met if flush.id in _FLUSHES for one in met if one.id in _ADDED_TO_A_FLUSH
    ]
    base = max(bases, key=lambda base: (worth(base), base[-1].id not in _ALWAYS_CONCEALED), default=[])
    extras = matches(house.tables["extras"], win)
    if base and base[-1].id in _ALWAYS_CONCEALED:
        extras = [extra for extra in extras if extra.id != "concealed_hand"]
    added = base + extras or [*house.tables["otherwise"]]
    multipliers = matches(house.tables["multipliers"], win)
    total = worth(added) * prod(pattern.value for pattern in multipliers)
    return Verdict(total, added + multipliers, stand_ins=win.split.stand_ins)


GUANGDONG = RuleSystem(
    "guangdong",
    Text("Guangdong", "廣東推倒胡"),
    Unit.FAN,
    {
        "hands": HAND_PATTERNS,
        "four_jokers": (FOUR_JOKERS,),
        "extras": EXTRAS,
        "otherwise": (CHICKEN_HAND,),
        "multipliers": MULTIPLIERS,
    },
    OPTIONS,
    frozenset({"joker_indicator", "joker_discarded", "horses", "kongs"}),
    _shapes,
    _judge,
    kong_key,
    claims_chows=False,
    most_hands=8,
)

"""Hong Kong rules: add up the fan, from a minimum of 3 to a limit of 13."""

from sikwu.scoring.result import Reason, Score, ScoredPattern
from sikwu.scoring.shapes import Shape, standard, thirteen_orphans
from sikwu.scoring.system import Pattern, RuleSystem, matches
from sikwu.scoring.tiles import DRAGONS, HONOURS, TERMINALS, WINDS
from sikwu.scoring.win import Win

MINIMUM = 3
LIMIT = 13

# fmt: off
PATTERNS = (
    Pattern("dragon_pung", "Dragon Pung", "三元牌", 1, lambda w: w.dragon_pungs),
    Pattern("seat_wind", "Seat Wind", "門風", 1, lambda w: w.wind_pungs and w.has_pung_of(w.context.seat)),
    Pattern("round_wind", "Round Wind", "圈風", 1, lambda w: w.wind_pungs and w.has_pung_of(w.context.round)),
    Pattern("seat_flower", "Seat Flower", "正花", 1, lambda w: w.seat_flowers_outside_series),
    Pattern("flower_set", "All Flowers", "一台花", 2, lambda w: len(w.bonus_series)),
    Pattern("no_flowers", "No Flowers", "無花", 1, lambda w: not w.hand.bonus and bool(w.context.flowers)),
    Pattern("self_draw", "Self-Draw", "自摸", 1, lambda w: bool(w.context.self_draw)),
    Pattern("concealed_hand", "Concealed Hand", "門前清", 1, lambda w: w.concealed),
    Pattern("last_tile", "Last Tile", "海底撈月", 1, lambda w: w.context.last_tile),
    Pattern("robbing_kong", "Robbing a Kong", "搶槓", 1, lambda w: w.context.robbing_kong),
    Pattern("kong_replacement", "Kong Replacement", "槓上開花", 1, lambda w: w.context.kong_replacement),
    Pattern("all_chows", "All Chows", "平糊", 1, lambda w: w.chows == 4 and not w.has_honours),
    Pattern("all_pungs", "All Pungs", "對對糊", 3, lambda w: len(w.pungs) == 4),
    Pattern("half_flush", "Half Flush", "混一色", 3, lambda w: len(w.suits) == 1 and w.has_honours),
    Pattern("little_three_dragons", "Little Three Dragons", "小三元", 5,
            lambda w: w.dragon_pungs == 2 and w.pair in DRAGONS, absorbs=("dragon_pung",)),
    Pattern("little_four_winds", "Little Four Winds", "小四喜", 6,
            lambda w: w.wind_pungs == 3 and w.pair in WINDS),
    Pattern("full_flush", "Full Flush", "清一色", 7, lambda w: len(w.suits) == 1 and not w.has_honours),
    Pattern("big_three_dragons", "Big Three Dragons", "大三元", 8,
            lambda w: w.dragon_pungs == 3, absorbs=("dragon_pung",)),
    Pattern("big_four_winds", "Big Four Winds", "大四喜", 8,
            lambda w: w.wind_pungs == 4, absorbs=("seat_wind", "round_wind")),
    Pattern("all_honours", "All Honours", "字一色", 10,
            lambda w: w.faces <= HONOURS, absorbs=("all_pungs", "dragon_pung", "seat_wind", "round_wind")),
    Pattern("all_terminals", "All Terminals", "清么九", 10,
            lambda w: w.faces <= TERMINALS, absorbs=("all_pungs",)),
    Pattern("nine_gates", "Nine Gates", "九子連環", 10,
            lambda w: w.waited_on_nine_gates, absorbs=("full_flush", "concealed_hand")),
)

LIMIT_HANDS = (
    Pattern("thirteen_orphans", "Thirteen Orphans", "十三么", LIMIT,
            lambda w: w.shape is Shape.THIRTEEN_ORPHANS),
    Pattern("four_kongs", "All Kongs", "十八羅漢", LIMIT, lambda w: w.kongs == 4),
    Pattern("heavenly_hand", "Blessing of Heaven", "天糊", LIMIT, lambda w: w.context.heavenly),
    Pattern("earthly_hand", "Blessing of Earth", "地糊", LIMIT, lambda w: w.context.earthly),
)
# fmt: on

CHICKEN_HAND = Pattern("chicken_hand", "Chicken Hand", "雞糊", 0, lambda w: True)


def _judge(splits: list[Win]) -> Score:
    readings = (matches(LIMIT_HANDS, win) or matches(PATTERNS, win) or [CHICKEN_HAND] for win in splits)
    best = max(readings, key=_fan)
    total = min(_fan(best), LIMIT)
    listed = tuple(
        ScoredPattern(pattern.id, pattern.name, pattern.name_zh, pattern.value) for pattern in best
    )
    if total < MINIMUM:
        message = f"The hand has {total} fan of the {MINIMUM} needed."
        return Score(False, Reason.BELOW_MINIMUM, message, total, listed)
    return Score(True, total=total, patterns=listed)


def _fan(patterns: list[Pattern]) -> int:
    return sum(pattern.value for pattern in patterns)


HONG_KONG = RuleSystem("hong-kong", (standard, thirteen_orphans), _judge)

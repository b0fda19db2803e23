"""Chinese Classical rules: every player scores points, doubles them, and stops at the limit."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from sikwu.scoring.core.context import Context
from sikwu.scoring.core.hand import COPIES, SETS, WAITING_SIZE, Hand
from sikwu.scoring.core.names import Text
from sikwu.scoring.core.result import Unit
from sikwu.scoring.core.shapes import Shape, Split, Splitter, standard, thirteen_orphans, wriggling_snake
from sikwu.scoring.core.tiles import DRAGONS, HONOURS, MAJORS, PLAYING_TILES, TERMINALS, WINDS, Tile, Tiles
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
from sikwu.scoring.systems.win import Place, Win

_JADE = frozenset({Tile.S2, Tile.S3, Tile.S4, Tile.S6, Tile.S8, Tile.GREEN})


def _sets(exposed: bool, major: bool, size: int, points: int) -> Pattern:
    words = (
        "exposed" if exposed else "concealed",
        "major" if major else "minor",
        "kong" if size == 4 else "pung",
    )
    chinese = ("么九" if major else "中張") + ("明" if exposed else "暗") + ("槓" if size == 4 else "刻")
    kind = (exposed, major, size)
    return Pattern(
        "_".join(words), " ".join(words).title(), chinese, points, lambda w: w.set_kinds.count(kind)
    )


# fmt: off
POINTS = (
    _sets(exposed=True, major=False, size=3, points=2), _sets(exposed=True, major=True, size=3, points=4),
    _sets(exposed=False, major=False, size=3, points=4), _sets(exposed=False, major=True, size=3, points=8),
    _sets(exposed=True, major=False, size=4, points=8), _sets(exposed=True, major=True, size=4, points=16),
    _sets(exposed=False, major=False, size=4, points=16), _sets(exposed=False, major=True, size=4, points=32),
    Pattern("dragon_pair", "Dragon Pair", "三元對", 2, lambda w: len(DRAGONS.intersection(w.pairs))),
    Pattern("seat_wind_pair", "Own Wind Pair", "門風對", 2,
            lambda w: w.has_pair_in(WINDS) and w.has_pair_of(w.context.seat)),
    Pattern("round_wind_pair", "Round Wind Pair", "圈風對", 2,
            lambda w: w.has_pair_in(WINDS) and w.has_pair_of(w.context.round)),
    Pattern("bonus_tile", "Flower or Season", "花牌", 4, lambda w: len(w.bonus)),
)

WINNER_POINTS = (
    Pattern("going_out", "Mahjong", "和牌", 20, lambda w: 1),
    Pattern("self_draw", "Self-Drawn", "自摸", 2, lambda w: w.context.self_draw is True),
    Pattern("only_wait", "Only Possible Tile", "獨聽", 2, lambda w: _had_one_wait(w)),
    Pattern("minor_pair_win", "Won on a Minor Pair", "單釣中張", 2,
            lambda w: w.completed is Place.PAIR and not w.has_pair_in(MAJORS)),
    Pattern("major_pair_win", "Won on a Major Pair", "單釣么九", 4,
            lambda w: w.completed is Place.PAIR and w.has_pair_in(MAJORS)),
)

DOUBLES = (
    Pattern("dragon_pung", "Dragon Pung", "三元牌", 1, lambda w: w.dragon_pungs),
    Pattern("seat_wind", "Own Wind Pung", "門風", 1,
            lambda w: w.wind_pungs and w.has_pung_of(w.context.seat)),
    Pattern("round_wind", "Round Wind Pung", "圈風", 1,
            lambda w: w.wind_pungs and w.has_pung_of(w.context.round)),
    Pattern("own_flower_and_season", "Own Flower and Season", "雙正花", 1,
            lambda w: len(w.own_bonus_tiles) == 2),
    Pattern("own_flower_each", "Own Flower or Season", "正花", 1,
            lambda w: len(w.own_bonus_tiles), absorbs=("own_flower_and_season",)),
    Pattern("flower_set", "Four Flowers or Seasons", "一台花", 1, lambda w: len(w.bonus_series)),
    Pattern("three_concealed_pungs", "Three Concealed Pungs", "三暗刻", 1,
            lambda w: sum(not exposed for exposed, _, _ in w.set_kinds) >= 3),
    Pattern("little_three_dragons", "Little Three Dragons", "小三元", 1,
            lambda w: w.dragon_pungs == 2 and w.has_pair_in(DRAGONS)),
    Pattern("little_four_winds", "Little Four Winds", "小四喜", 1,
            lambda w: w.wind_pungs == 3 and w.has_pair_in(WINDS)),
    # A winner who holds one of these has a limit hand.
    Pattern("big_three_dragons", "Big Three Dragons", "大三元", 2, lambda w: w.dragon_pungs == 3),
    Pattern("big_four_winds", "Big Four Winds", "大四喜", 2, lambda w: w.wind_pungs == 4),
)

WINNER_DOUBLES = (
    Pattern("all_pungs", "No Chows", "對對和", 1, lambda w: len(w.pungs) == SETS),
    Pattern("no_points_hand", "No-Points Hand", "平和", 1,
            lambda w: len(w.chows) == SETS and not _pair_scores(w)),
    Pattern("concealed_hand", "Fully Concealed", "門前清", 1, lambda w: w.fully_concealed),
    Pattern("half_flush", "One Suit with Honours", "混一色", 1, lambda w: w.half_flush),
    Pattern("full_flush", "One Suit Only", "清一色", 3, lambda w: w.full_flush),
    Pattern("terminals_and_honours", "All Majors", "混么九", 1, lambda w: w.faces <= MAJORS),
    Pattern("last_tile", "Last Tile", "海底撈月", 1, lambda w: w.context.last_tile),
    Pattern("kong_replacement", "Loose Tile", "槓上開花", 1, lambda w: w.context.kong_replacement),
    Pattern("robbing_kong", "Robbing a Kong", "搶槓", 1, lambda w: w.context.robbing_kong),
    Pattern("original_call", "Original Call", "天聽", 1, lambda w: w.context.original_call),
)

LIMIT_HANDS = (
    Pattern("wriggling_snake", "Wriggling Snake", "神龍擺尾", LIMIT,
            lambda w: w.shape is Shape.WRIGGLING_SNAKE),
    Pattern("imperial_jade", "Imperial Jade", "綠一色", LIMIT, lambda w: bool(w.pairs) and w.faces <= _JADE),
    Pattern("thirteen_orphans", "Thirteen Unique Wonders", "十三么", LIMIT,
            lambda w: w.shape is Shape.THIRTEEN_ORPHANS),
    Pattern("nine_gates", "Nine Gates", "九蓮寶燈", LIMIT, lambda w: w.one_suit and w.is_nine_gates()),
    Pattern("squirming_snake", "Squirming Snake", "一色長蛇", LIMIT,
            lambda w: w.full_flush and len(w.faces) == 9 and {pung.rank for pung in w.pungs} == {1, 9}
            and w.pairs[0].rank in (2, 5, 8)),
    Pattern("big_three_dragons", "Three Great Scholars", "大三元", LIMIT, lambda w: w.dragon_pungs == 3),
    Pattern("big_four_winds", "Four Blessings", "大四喜", LIMIT, lambda w: w.wind_pungs == 4),
    Pattern("all_honours", "All Honours", "字一色", LIMIT, lambda w: bool(w.pairs) and w.faces <= HONOURS),
    Pattern("all_terminals", "Heads and Tails", "清么九", LIMIT,
            lambda w: bool(w.pairs) and w.faces <= TERMINALS),
    Pattern("four_kongs", "Fourfold Plenty", "十八羅漢", LIMIT, lambda w: w.kongs == SETS),
    Pattern("four_concealed_pungs", "Hidden Treasure", "坎坎和", LIMIT,
            lambda w: len(w.pungs) == SETS and w.fully_concealed),
    Pattern("concealed_full_flush", "Concealed Clear Suit", "門清清一色", LIMIT,
            lambda w: w.full_flush and w.fully_concealed),
    Pattern("heavenly_hand", "Heaven's Blessing", "天和", LIMIT, lambda w: w.context.heavenly),
    Pattern("earthly_hand", "Earth's Blessing", "地和", LIMIT, lambda w: w.context.earthly),
    Pattern("plum_blossom", "Plum Blossom from the Roof", "屋頂摘梅", LIMIT,
            lambda w: w.context.kong_replacement and w.context.winning_tile is Tile.P5),
    Pattern("plucking_the_moon", "Plucking the Moon", "一筒撈月", LIMIT,
            lambda w: w.context.last_tile and w.context.self_draw is True
            and w.context.winning_tile is Tile.P1),
    Pattern("carrying_pole", "Scratching a Carrying Pole", "二索搶槓", LIMIT,
            lambda w: w.context.robbing_kong and w.context.winning_tile is Tile.S2),
    Pattern("double_kong", "Twofold Fortune", "槓上槓", LIMIT, lambda w: w.context.double_kong),
    Pattern("manual_limit", "Agreed Limit Hand", "約定滿貫", LIMIT, lambda w: w.context.manual_limit),
)

OPTIONS = (
    Option("limit", "Limit", "滿貫", 1000, range=(1, 100_000)),
    Option("going_out", "Points for going out", "和牌底分", 20, range=(0, 1000)),
    FLOWERS,
    STAKE,
    FALSE_WIN,
    Option("settlement", "Settlement", "結算方式", "differences",
           (("differences", Text("Everyone settles differences", "各家互計差額")),
            ("traditional", Text("The winner is paid in full", "和家全收")))),
    Option("east_doubles", "East pays and receives double", "莊家加倍", None,
           ((None, Text("If the winner is paid in full", "和家全收時")), *FLOWERS.choices[1:])),
    Option("own_flower_each", "Own flower and own season each double", "正花逐張加倍", False),
)
# fmt: on


def _pair_scores(win: Win) -> bool:
    if win.has_pair_in(WINDS):
        return win.has_pair_of(win.context.seat) or win.has_pair_of(win.context.round)
    return win.has_pair_in(DRAGONS)


def _had_one_wait(win: Win) -> bool:
    if (tile := win.context.winning_tile) is None:
        return False
    place = win.hand.concealed.index(tile)
    waits = _completing(win.hand.concealed[:place] + win.hand.concealed[place + 1 :])
    return all(wait is tile or win.tiles.count(wait) == COPIES for wait in waits)


@lru_cache(1024)
def _completing(tiles: Tiles) -> list[Tile]:
    return [tile for tile in PLAYING_TILES if standard(tuple(sorted((*tiles, tile))), 0)]


def _shapes(house: HouseRules) -> tuple[Splitter, ...]:
    special = {"thirteen_orphans": thirteen_orphans, "wriggling_snake": wriggling_snake}
    return standard, *(shape for name, shape in special.items() if name in house.patterns)


def _kong_key(face: Tile, held: frozenset[Tile]) -> str:
    # A kong of a neighbouring tile may leave the hand with only one wait.
    if face in WINDS or (face not in HONOURS and not held.isdisjoint((face - 1, face + 1))):
        return str(face)
    return f"{kong_key(face, held)} {face in MAJORS} {face in _JADE and held <= _JADE}"


def _judge(hand: Hand, context: Context, house: HouseRules) -> Verdict:
    if not context.winner:
        return tile_fault(hand, context, WAITING_SIZE) or _loser(hand, context, house)
    if fault := tile_fault(hand, context) or context_fault(hand, context, flowers_are_replaced=True):
        return fault
    splits = house.splits(hand.concealed) or [Split(shape=Shape.NONE)] * context.manual_limit
    wins = [Win(hand, split, context, house.options) for split in splits]
    if at_limit := max((matches(house.limit_hands, win) for win in wins), key=len, default=[]):
        return Verdict(house.options["limit"], at_limit)
    verdicts = [verdict for win in wins for verdict in _winner(win, house)]
    return _capped(max(verdicts, key=lambda verdict: verdict.total), house) if verdicts else not_winning(hand)


def _winner(win: Win, house: HouseRules) -> Iterator[Verdict]:
    """A verdict for each place that the winning tile could fill, and each special hand of a fixed value."""
    tables = house.tables
    for special in matches(tables["special_hands"], win):
        yield Verdict(special.value, [special])
    if win.shape is Shape.STANDARD:
        for placed in win.placings():
            yield _counted(
                placed,
                tables["points"] + tables["winner_points"],
                tables["doubles"] + tables["winner_doubles"],
            )


def _loser(hand: Hand, context: Context, house: HouseRules) -> Verdict:
    counts = {tile: hand.concealed.count(tile) for tile in hand.concealed}
    pungs, pairs = (tuple(tile for tile in counts if counts[tile] in alike) for alike in ((3, 4), (2,)))
    win = Win(hand, Split(pungs, pairs=pairs, shape=Shape.NONE), context, house.options)
    return _capped(_counted(win, house.tables["points"], house.tables["doubles"]), house)


def _counted(win: Win, points_table: tuple[Pattern, ...], doubles_table: tuple[Pattern, ...]) -> Verdict:
    scoring, doubling = matches(points_table, win), matches(doubles_table, win)
    points, doubles = worth(scoring), worth(doubling)
    return Verdict(points * 2**doubles, scoring + doubling, points=points, doubles=doubles)


def _capped(verdict: Verdict, house: HouseRules) -> Verdict:
    return verdict._replace(total=min(verdict.total, house.options["limit"]))


def _in(unit: Unit, patterns: tuple[Pattern, ...]) -> tuple[Pattern, ...]:
    return tuple(replace(pattern, unit=unit) for pattern in patterns)


CLASSICAL = RuleSystem(
    "classical",
    Text("Chinese Classical", "中國古典"),
    Unit.POINTS,
    {
        "points": _in(Unit.POINTS, POINTS),
        "winner_points": _in(Unit.POINTS, WINNER_POINTS),
        "doubles": _in(Unit.DOUBLES, DOUBLES),
        "winner_doubles": _in(Unit.DOUBLES, WINNER_DOUBLES),
        "special_hands": _in(Unit.POINTS, LIMIT_HANDS),
    },
    OPTIONS,
    frozenset({"flowers", "double_kong", "winner", "original_call", "manual_limit", "losers"}),
    _shapes,
    _judge,
    _kong_key,
    effort=3,
)

"""Guangdong tournament rules: the best hand pattern, plus extras, doubled for each joker."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from math import prod

from sikwu.scoring.core.distance import OUT_OF_REACH, Held
from sikwu.scoring.core.errors import InputError
from sikwu.scoring.core.hand import COPIES, PAIRS, SETS, Hand
from sikwu.scoring.core.names import Text
from sikwu.scoring.core.result import Payment, Reason, Unit
from sikwu.scoring.core.seats import KongKind, Wind
from sikwu.scoring.core.shapes import (
    NINE_GATES,
    SEVEN_PAIRS,
    THIRTEEN_ORPHANS,
    Shape,
    Split,
    WinningShape,
)
from sikwu.scoring.core.tiles import DRAGONS, HONOURS, MAJORS, PLAYING_TILES, TILES, WINDS, Tile, Tiles
from sikwu.scoring.rulebook import descriptions, facts, options, shortcuts
from sikwu.scoring.rulebook.checks import (
    bad_tiles,
    blessing_fault,
    chow_fault,
    context_fault,
    not_winning,
    tile_fault,
)
from sikwu.scoring.rulebook.deals import EndedDeal, Ending, Position, winning_dealer_stays
from sikwu.scoring.rulebook.facts import NOBODY, SOMEONE, Context, Fact, Kind, Scope
from sikwu.scoring.rulebook.options import Group, Option
from sikwu.scoring.rulebook.patterns import (
    Details,
    Match,
    Pattern,
    Verdict,
    example,
    extra_fan,
    matches,
    note,
    value_of,
)
from sikwu.scoring.rulebook.payments import MissingFactError, liable_party, payment, require, to_winner
from sikwu.scoring.rulebook.system import HouseRules, RuleSystem, Setup
from sikwu.scoring.rulebook.terms import Primer
from sikwu.scoring.rulebook.win import Win

# fmt: off
HAND_PATTERNS = (
    Pattern("big_four_winds", "Big Four Winds", "大四喜", 88,
            lambda w: len(w.wind_pungs) == 4 and w.all_in(WINDS),
            descriptions.BIG_FOUR_WINDS, example("22m222333z [111z] [444z]", 88)),
    Pattern("big_three_dragons", "Big Three Dragons", "大三元", 88,
            lambda w: len(w.dragon_pungs) == 3 and w.all_in(DRAGONS),
            descriptions.BIG_THREE_DRAGONS, example("234m88s555z [666z] [777z]", 88)),
    Pattern("four_kongs", "Four Kongs", "十八羅漢", 88, lambda w: len(w.kongs) == SETS and w.whole,
            descriptions.FOUR_KONGS, example("88s [2222m] [5555p] (3333s) [9999m]", 88), name_ja="四槓子"),
    Pattern("all_honours", "All Honours", "字一色", 64,
            lambda w: len(w.pungs) == SETS and w.faces <= HONOURS and w.whole,
            Text("Four pungs and a pair, all of honours.",
                 "四組刻子加一對，全部是字牌。", "字牌だけで、刻子4つと雀頭。"),
            example("11122233z [555z] [777z]", 64)),
    Pattern("triple_luxury_seven_pairs", "Triple Luxury Seven Pairs", "三豪華七對", 64,
            lambda w: _fours_among_pairs(w) >= 3 and w.whole,
            Text("Seven pairs that hold four alike three times, none as a kong.",
                 "七對之中，有三種牌各四張，都沒有開槓。", "七対子のうち、カンしていない同じ牌4枚が3組。"),
            example("2222m3333p8888s55z", 64), name_ja="三豪華七対子"),
    Pattern("heavenly_hand", "Heavenly Hand", "天和", 64, lambda w: w.context.heavenly,
            descriptions.HEAVENLY, example("234999m567p34588s", 64, heavenly=True, seat="east")),
    Pattern("earthly_hand", "Earthly Hand", "地和", 64, lambda w: w.context.earthly,
            Text("Won on the dealer's first discard, or on South's first draw.",
                 "和莊家打出的第一張牌，或南家摸第一張就自摸。",
                 "親の最初の捨て牌か、南家の最初のツモで和了。"),
            example("234999m567p34588s", 64, earthly=True)),
    Pattern("little_four_winds", "Small Four Winds", "小四喜", 48,
            lambda w: len(w.wind_pungs) == 3 and w.pairs_in(WINDS) and w.all_in(WINDS),
            descriptions.LITTLE_FOUR_WINDS, example("234m22333z [111z] [444z]", 48)),
    Pattern("little_three_dragons", "Small Three Dragons", "小三元", 48,
            lambda w: len(w.dragon_pungs) == 2 and w.pairs_in(DRAGONS) and w.all_in(DRAGONS),
            descriptions.LITTLE_THREE_DRAGONS, example("234m567p55z [666z] [777z]", 48)),
    Pattern("terminals_and_honours", "Terminals and Honours", "么九", 32,
            lambda w: len(w.pungs) == SETS and w.faces <= MAJORS and w.whole,
            Text("Four pungs and a pair of 1s and 9s, with or without honours.",
                 "四組刻子加一對，全是一、九，字牌可有可無。",
                 "1・9・字牌だけで、刻子4つと雀頭。字牌はなくてもかまいません。"),
            example("111m999p11s [999s] [999m]", 32), name_ja="混老頭"),
    Pattern("double_luxury_seven_pairs", "Double Luxury Seven Pairs", "雙豪華七對", 32,
            lambda w: _fours_among_pairs(w) >= 2 and w.whole,
            Text("Seven pairs that hold four alike twice, neither as a kong.",
                 "七對之中，有兩種牌各四張，都沒有開槓。", "七対子のうち、カンしていない同じ牌4枚が2組。"),
            example("2222m3333p88s5577z", 32), name_ja="双豪華七対子"),
    Pattern("nine_gates", "Nine Gates", "九蓮寶燈", 16,
            lambda w: w.one_suit and w.is_nine_gates() and w.whole,
            descriptions.NINE_GATES, example("11123445678999m", 16, winning_tile="4m"), name_ja="九蓮宝燈"),
    Pattern("luxury_seven_pairs", "Luxury Seven Pairs", "豪華七對", 16,
            lambda w: _fours_among_pairs(w) >= 1 and w.whole,
            Text("Seven pairs that hold four alike, not as a kong.",
                 "七對之中，有四張相同而沒有開槓。", "七対子のうち、カンしていない同じ牌4枚が1組。"),
            example("2222m3366p88s5577z", 16), name_ja="豪華七対子"),
    Pattern("thirteen_orphans", "Thirteen Orphans", "十三么", 16,
            lambda w: w.shape == Shape.THIRTEEN_ORPHANS and w.whole,
            descriptions.THIRTEEN_ORPHANS, example("119m19p19s1234567z", 16), name_ja="国士無双"),
    Pattern("seven_pairs", "Seven Pairs", "七對", 8, lambda w: len(w.pairs) == PAIRS and w.whole,
            Text("Seven pairs.", "七個對子。", "対子7つ。"),
            example("2255m3366p88s5577z", 8), name_ja="七対子"),
    Pattern("full_flush", "Pure One Suit", "清一色", 8,
            lambda w: w.one_suit and not w.has_honours and w.whole,
            descriptions.FULL_FLUSH, example("23456788m [111m] [999m]", 8)),
    Pattern("half_flush", "Mixed One Suit", "混一色", 4, lambda w: w.one_suit and w.has_honours and w.whole,
            descriptions.HALF_FLUSH, example("234567m33z [111m] [999m]", 4)),
    Pattern("all_pungs", "All Triplets", "碰碰和", 4, lambda w: len(w.pungs) == SETS and w.whole,
            descriptions.ALL_PUNGS, example("222m555p88s [333s] [999m]", 4), name_ja="対々和"),
    Pattern("all_chows", "Peace Hand", "平和", 2,
            lambda w: len(w.chows) == SETS and w.won_on_chow and w.whole,
            Text("Four chows and any pair, won on a chow.",
                 "四組順子加任何一對，和的牌在順子中。", "順子4つと雀頭で、和了牌が順子に入る手。"),
            example("234678m567p34588s", 2, winning_tile="2m")),
)

FOUR_JOKERS = (
    Pattern("four_jokers", "Four Jokers", "四鬼和牌", 12, lambda w: [(w.context.joker,) * COPIES],
            Text("All four jokers win with any tiles. Nothing adds or doubles, but a complete hand may score "
                 "more.",
                 "有四張鬼牌就可和，不論其他牌，不加番也不翻倍。手牌完整的話，取較高者。",
                 "鬼牌4枚で、ほかの牌に関係なく和了。加算も倍もありませんが、"
                 "完成した手のほうが高ければそちらを取ります。"),
            example("159m159p159s17777z", 12, joker_indicator="5z"), name_ja="四鬼和了"),
)

EXTRAS = (
    Pattern("last_tile", "Sea Bottom Win", "海底撈月", 4, lambda w: w.context.last_tile,
            Text("Won on the last tile of the wall, or the last discard where a discard can win.",
                 "自摸牌牆最後一張。可以點炮的話，最後打出的一張也算。",
                 "山の最後の牌で和了。ロンありなら、最後の捨て牌も含みます。"),
            example("123567m23488s [333p]", 4, last_tile=True)),
    Pattern("kong_replacement", "Kong Bloom", "槓上開花", 4, lambda w: w.context.kong_replacement,
            Text("Won on the tile drawn after a kong.", "開槓後補牌自摸。", "カンのあとに引いた牌で和了。"),
            example("123567m23488s [3333p]", 4, kong_replacement=True), name_ja="嶺上開花"),
    Pattern("robbing_kong", "Robbing a Kong", "搶槓和", 4, lambda w: w.context.robbing_kong,
            descriptions.ROBBING_KONG,
            example("123567m23488s [333p]", 4, robbing_kong=True, self_draw=False), name_ja="槍槓"),
    Pattern("concealed_hand", "Concealed Hand", "門清", 1, lambda w: w.concealed,
            descriptions.CONCEALED, example("123567m23488s (3333p)", 1), name_ja="門前清"),
)

CHICKEN_HAND = (
    Pattern("chicken_hand", "Plain Win", "雞和", 1, lambda w: True,
            descriptions.NOTHING_ELSE, example("123567m23488s [333p]", 1), is_fallback=True,
            name_ja="役なし"),
)

MULTIPLIERS = (
    Pattern("joker", "Joker Used", "鬼牌", 2, lambda w: [(w.context.joker,)] * len(w.split.stand_ins),
            Text("Each joker in the hand, even one that stands for itself.",
                 "手牌中每張鬼牌計一次，當作本身那張也算。",
                 "手の中の鬼牌1枚ごと。その牌のまま使っても数えます。"),
            example("123567m23488s [333p]", 2, joker_indicator="4m"), unit=Unit.TIMES),
    Pattern("joker_discarded", "Joker Discard Win", "出鬼和牌", 2, lambda w: w.context.joker_discarded,
            Text("You discarded a joker earlier. It counts once.",
                 "之前打出過鬼牌。只計一次。", "それまでに鬼牌を捨てている。1回だけ数えます。"),
            example("123567m23488s [333p]", 2, joker_indicator="1z", joker_discarded=True), unit=Unit.TIMES,
            name_ja="出鬼和了"),
)

OPTIONS = (
    options.STAKE,
    options.FALSE_WIN,
    Option("discard_wins", Text("A discard can win", "可以點炮", "ロン和了あり"), False, Group.HANDS,
           Text("The discarder alone pays, one share. Otherwise a win is self-drawn, or a robbed kong.",
                "點炮者一人付一份。否則只能自摸或搶槓。",
                "放銃者だけが1人分を払います。なしの場合、和了はツモか槍槓だけです。")),
    Option("honour_ring",
           Text("Winds and dragons are one loop for the joker",
                "鬼牌按東南西北中發白循環", "鬼牌は東南西北中發白の順"),
           False, Group.HANDS,
           Text("North is followed by Red, and White by East.",
                "北的下一張是中，白的下一張是東。", "北の次は中、白の次は東になります。")),
    Option("flat_horses",
           Text("A horse adds one, and does not multiply", "中馬加一，不翻倍", "馬は1を足し、掛けない"),
           False, Group.HANDS,
           Text("Otherwise each horse that hits adds the hand's fan again.",
                "否則每中一匹馬，就多付一次手牌的番數。",
                "なしの場合、当たった馬1枚ごとに、手の番数をもう1回分加えます。")),
    replace(options.ROUNDS, default=None, description=Text(
        "If neither this nor the most hands is set, a game is 8 hands.", "圈數和盤數都不填的話，打八盤。",
        "これも最大局数も空欄なら、8局で終了します。")),
    options.DRAW_PASSES_DEAL,
)

FACTS = (
    facts.LAST_TILE, replace(facts.ROBBING_KONG, pays=True), facts.KONG_REPLACEMENT, facts.HEAVENLY,
    facts.EARTHLY,
    Fact("joker_indicator", Kind.TILE, Text("Joker indicator", "翻鬼", "鬼牌表示牌"),
         "The revealed tile, whose successor is the joker.", Scope.DEAL),
    Fact("joker_discarded", Kind.SWITCH, Text("Discarded a joker", "出過鬼", "鬼牌を捨てた"),
         "The winner discarded a joker earlier.", pattern="joker_discarded",
         applies=lambda context, house: context.joker_indicator is not None),
    Fact("horses", Kind.TILES, Text("Horses", "買馬", "馬"), "The winner's horse tiles, such as 1m5z.",
         pays=True, most=2),
    Fact("kongs", Kind.KONGS, Text("Kongs", "槓", "カン"),
         "The kongs to pay for, as in 'east added, south claimed west'.", Scope.DEAL, pays=True),
    replace(facts.LIABLE, answers=lambda hand, context, house: _bloom_payers(hand, context, house),
            question=Text("Who fed the last kong? Nobody, if it was concealed.",
                          "最後一槓是誰打出的？暗槓則沒有人。",
                          "最後のカンは誰から鳴きましたか？暗槓なら「なし」です。")),
    facts.EXTRA_FAN,
)

PRIMER = Primer(
    Text("Any complete hand wins, usually by self-draw. A chow cannot be claimed. A joker stands for any "
         "tile.",
         "湊齊就能和牌，一般只能自摸。不能吃牌。鬼牌可當作任何牌。",
         "形がそろえば和了できますが、ふつうはツモに限ります。チーはできません。"
         "鬼牌はどの牌の代わりにもなります。"),
    Text("Take the best pattern of the whole hand. A flush adds to All Triplets or Seven Pairs. Add how it "
         "was won, and then multiply for each joker.",
         "取最大的一個牌型，混一色、清一色可與碰碰和或七對相加。再加上和牌方式的番數，最後按鬼牌翻倍。",
         "手全体の役は、いちばん高いものを1つ取ります。混一色・清一色は対々和や七対子と複合します。"
         "和了り方の役を加え、最後に鬼牌の分を掛けます。"),
    Text("Each loser pays the fan times the stake, and more for each of the winner's horses that hits. Kongs "
         "are paid besides, even in a draw.",
         "每家付番數乘以底注，中馬再加。槓另外收錢，流局也照收。",
         "各自が番数にレートを掛けた額を払い、馬が当たれば増えます。カンの支払いは別で、流局でも払います。"),
)
# fmt: on

_PAIRS = frozenset(pattern.id for pattern in HAND_PATTERNS if pattern.id.endswith("seven_pairs"))
_FLUSHES, _ADDED_TO_A_FLUSH = ("full_flush", "half_flush"), _PAIRS | {"all_pungs"}
_ALWAYS_CONCEALED = _PAIRS | {"nine_gates", "thirteen_orphans", "heavenly_hand", "earthly_hand", "all_chows"}
_WIND_LOOP, _DRAGON_LOOP = TILES[Tile.EAST : Tile.WHITE], (Tile.RED, Tile.GREEN, Tile.WHITE)
_USUAL_HANDS = 8
_NO_DISCARD_WINS = Text(
    "A win must be self-drawn or a robbed kong, or an earthly hand, unless `discard_wins` is on.",
    "只能自摸、搶槓或地和，不能點炮。",
    "和了はツモ・槍槓・地和のみで、ロンはできません。",
)


def _fours_among_pairs(win: Win) -> int:
    return sum(win.pairs.count(face) // 2 for face in win.faces) if len(win.pairs) == PAIRS else 0


def _four_jokers(tiles: Tiles, jokers: int) -> list[Split]:
    return [Split(shape=Shape.NONE)] if jokers == COPIES else []


def _lacking_for_four_jokers(held: Held) -> int:
    """Nobody plays for this, so it counts only as a wait."""
    return COPIES if held.jokers >= COPIES - 1 else OUT_OF_REACH


def _shapes(house: HouseRules) -> tuple[WinningShape, ...]:
    special = {
        "seven_pairs": SEVEN_PAIRS,
        "thirteen_orphans": THIRTEEN_ORPHANS,
        "nine_gates": NINE_GATES,
        "four_jokers": WinningShape(_four_jokers, _lacking_for_four_jokers),
    }
    return house.played_shapes(special)


def _infer(hand: Hand, context: Context, house: HouseRules) -> None:
    if (indicator := context.joker_indicator) is not None:
        honours = [_WIND_LOOP + _DRAGON_LOOP] if house.options["honour_ring"] else [_WIND_LOOP, _DRAGON_LOOP]
        loop = next(loop for loop in (TILES[:9], TILES[9:18], TILES[18:27], *honours) if indicator in loop)
        context.joker = loop[(loop.index(indicator) + 1) % len(loop)]
    elif context.joker_discarded:
        message = "A joker was discarded, so give the `joker_indicator` too."
        raise InputError("bad_fact", message, "joker_indicator")
    if context.kong_replacement and context.liable is None:
        # Where every kong was claimed from one player, it does not matter which came last.
        feeders = [kong.discarder for kong in context.kongs if kong.player is context.seat]
        if len(set(feeders)) == 1 and hand.kongs_exposed == [True] * len(feeders):
            context.liable = feeders[0]  # none for an added kong, whose pung's feeder is then needed


def _bloom_payers(hand: Hand, context: Context, house: HouseRules) -> Sequence[str]:
    """Whoever fed its kong pays a Kong Bloom. With kongs of both kinds, the tiles do not show which."""
    if not context.kong_replacement or len({meld.exposed for meld in hand.melds if meld.is_kong}) < 2:
        return ()
    return NOBODY, *(
        [seat for seat in house.seats if seat is not context.seat] if context.seat else [SOMEONE]
    )


def _allowances(hand: Hand, context: Context) -> list[str]:
    may_help = {"discard_wins": context.self_draw is False, "honour_ring": context.joker in HONOURS}
    return [option for option, helps in may_help.items() if helps]


def _kong_key(face: Tile, hand: Hand, context: Context, house: HouseRules) -> Hashable:
    return "wind" if face in WINDS else shortcuts.kong_by_kind(face, hand, context, house)


def _winning_tile_key(tile: Tile, hand: Hand, context: Context, house: HouseRules) -> Tile | None:
    """It matters to a robbed kong, and to Peace Hand and Nine Gates, which have no melds."""
    return tile if context.robbing_kong or not hand.melds else None


def _judge(hand: Hand, context: Context, house: HouseRules) -> Verdict:
    stand_ins: Tiles = ()
    if not (verdict := _fault(hand, context, house)):
        wins = [Win(hand, split, context, house) for split in house.splits(hand.concealed, context.joker)]
        each = [(_scored(win, house), win.split.stand_ins) for win in wins]
        verdict, stand_ins = max(each or [(not_winning(hand, house), ())], key=lambda one: one[0].total)
    if verdict.reason is None and (fan := context.extra_fan):
        verdict = verdict._replace(
            total=max(verdict.total + fan, 1), matches=[*verdict.matches, *extra_fan(fan)]
        )
    if context.kong_replacement:
        verdict = verdict._replace(worth=bool(liable_party(context)))  # so that its payer is asked
    if context.joker is None:
        return verdict
    return verdict._replace(details=_joker_details(context.joker, tuple(map(str, sorted(stand_ins)))))


def _joker_details(joker: Tile, faces: tuple[str, ...]) -> Details:
    used = " ".join(faces)
    text = Text(f"The joker is {joker}", f"鬼牌是 {joker}", f"鬼牌は {joker}")
    if used:
        text = Text(
            f"{text.en}, standing for {used}", f"{text.zh}，當作 {used}", f"{text.ja}（{used} の代わり）"
        )
    return {"joker": str(joker), "jokers": faces, "notes": (note(text),)}


def _fault(hand: Hand, context: Context, house: HouseRules) -> Verdict | None:
    if hand.bonus:
        return bad_tiles(
            "Guangdong rules have no flowers.", "廣東規則沒有花牌。", "広東ルールに花牌はありません。"
        )
    if any((joker := context.joker) in meld.tiles for meld in hand.melds):
        en = f"The joker, {joker}, cannot be claimed, or in a kong."
        return bad_tiles(en, f"鬼牌 {joker} 不能碰或槓。", f"鬼牌の {joker} は鳴けません。")
    fault = (
        tile_fault(hand, context, house)
        or context_fault(hand, context)
        or blessing_fault(hand, context, earthly_draw=None if context.seat is Wind.SOUTH else False)
        or chow_fault(hand, house)
    )
    if not fault and _is_forbidden_discard(context, house):
        return Verdict(reason=Reason.DISCARD_WIN_NOT_ALLOWED, message=_NO_DISCARD_WINS)
    return fault


def _is_forbidden_discard(context: Context, house: HouseRules) -> bool:
    return not (house.options["discard_wins"] or context.robbing_kong or context.earthly or context.self_draw)


def _scored(win: Win, house: HouseRules) -> Verdict:
    if win.shape == Shape.NONE:
        flat = matches(house.tables["four_jokers"], win)
        return Verdict(value_of(flat), flat)
    met = matches(house.tables["hands"], win)
    bases: list[list[Match]] = [[match] for match in met]
    bases += [
        [flush, one]
        for flush in met
        if flush[0].id in _FLUSHES
        for one in met
        if one[0].id in _ADDED_TO_A_FLUSH
    ]
    base = max(bases, key=lambda base: (value_of(base), base[-1][0].id not in _ALWAYS_CONCEALED), default=[])
    extras = matches(house.tables["extras"], win)
    if base and base[-1][0].id in _ALWAYS_CONCEALED:
        extras = [extra for extra in extras if extra[0].id != "concealed_hand"]
    added = base + extras or matches(house.tables["otherwise"], win)
    multipliers = matches(house.tables["multipliers"], win)
    total = value_of(added) * prod(pattern.value for pattern, _ in multipliers)
    return Verdict(total, added + multipliers)


def _pay(hand: Hand, verdict: Verdict, context: Context, house: HouseRules) -> tuple[Payment, ...]:
    if not context.earthly:
        require(context, "self_draw")
    if _is_forbidden_discard(context, house):
        raise InputError("bad_fact", _NO_DISCARD_WINS, "discarder")
    horses = sum(horse is Tile.EAST if horse in HONOURS else horse.rank % 4 == 1 for horse in context.horses)
    shares = verdict.total + horses if house.options["flat_horses"] else verdict.total * (1 + horses)
    share, payer = house.options["stake"] * shares, liable_party(context)
    if context.kong_replacement and context.liable is None:
        if _bloom_payers(hand, context, house):
            raise MissingFactError("liable")
        payer = "liable" if all(meld.exposed for meld in hand.melds if meld.is_kong) else None
    is_paid_by_all = context.self_draw or context.earthly
    if is_paid_by_all and not payer:
        return to_winner(context.seat, None, [share] * house.losers, house)
    owed = share * (house.losers if is_paid_by_all or context.robbing_kong else 1)
    return to_winner(context.seat, payer or context.discarder or "discarder", [owed], house)


def _pay_kongs(ending: Ending, context: Context, house: HouseRules) -> tuple[Payment, ...]:
    shares = {KongKind.CLAIMED: house.losers, KongKind.ADDED: 1, KongKind.CONCEALED: 2}
    return tuple(
        payment(payer, player, house.options["stake"] * shares[kind], "kong")
        for player, kind, discarder in context.kongs
        for payer in ([discarder] if discarder else house.seats)
        if payer is not player
    )


def _advance(position: Position, deal: EndedDeal, house: HouseRules) -> Position:
    moved = winning_dealer_stays(position, deal, house)
    has_own_length = house.options["rounds"] or house.options["hands"]
    return moved if has_own_length else replace(moved, finished=moved.hands >= _USUAL_HANDS)


SYSTEM = RuleSystem(
    "guangdong",
    Text("Guangdong", "廣東推倒胡", "広東麻雀"),
    Unit.FAN,
    {
        "hands": HAND_PATTERNS,
        "four_jokers": FOUR_JOKERS,
        "extras": EXTRAS,
        "otherwise": CHICKEN_HAND,
        "multipliers": MULTIPLIERS,
    },
    _judge,
    _pay,
    FACTS,
    OPTIONS,
    setup=lambda chosen: Setup(faces=frozenset(PLAYING_TILES), claims_chows=False),
    shapes=_shapes,
    tiles_beside=lambda context: () if context.joker is None else (context.joker_indicator,),
    infer=_infer,
    pay_deal=_pay_kongs,
    advance=_advance,
    shortcuts={
        "melds": _kong_key,
        "seat": lambda seat, hand, context, house: shortcuts.seat_if_named(seat, Hand(), context, house),
        "round": shortcuts.never_matters,
        "winning_tile": _winning_tile_key,
    },
    primer=PRIMER,
    allowances=_allowances,
    own_patterns_join="extras",
    example_facts={"seat": "south", "round": "east", "self_draw": True},
)

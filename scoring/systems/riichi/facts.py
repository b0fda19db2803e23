"""The facts that riichi takes, those that follow from others, and those that cannot be so."""

from collections.abc import Sequence
from dataclasses import replace

from sikwu.scoring.core.errors import InputError
from sikwu.scoring.core.hand import COPIES, SETS, Hand
from sikwu.scoring.core.names import Text
from sikwu.scoring.core.tiles import Tile, Tiles
from sikwu.scoring.rulebook import facts
from sikwu.scoring.rulebook.checks import bad_context, blessing_fault, context_fault
from sikwu.scoring.rulebook.facts import Context, Fact, Kind, Scope, event
from sikwu.scoring.rulebook.patterns import Verdict
from sikwu.scoring.rulebook.system import HouseRules
from sikwu.scoring.systems.riichi.options import MOST_YAKUMAN

_MOST_INDICATORS = 1 + SETS  # a deal has at most four kongs
_FU = (20, 25, *range(30, 150, 10))
_MOST_STICKS = 4000  # more than the longest game can leave on the table


def tiles_beside(context: Context) -> Tiles:
    """Those that are known to lie outside the hand."""
    indicators: Tiles = (context.dora_indicators or ()) + (context.ura_indicators or ())
    return indicators + (Tile.NORTH,) * context.norths if context.norths else indicators


def _indicator_answers(hand: Hand, context: Context, house: HouseRules) -> Sequence[Tiles]:
    return (), *((face,) for face in sorted(house.setup.faces))


# fmt: off
FACTS = (
    Fact("riichi", Kind.SWITCH, Text("Riichi", "立直", "リーチ"), "Whether the winner declared riichi.",
         question=Text("Did the winner declare riichi?", "贏家有立直嗎？", "リーチしていましたか？"),
         answers=lambda hand, context, house: () if hand.is_open else (False, True),
         listed_in="riichi_players"),
    event("double_riichi", Text("Double riichi", "雙立直", "ダブルリーチ"),
          "Riichi was declared on the first discard, before any call."),
    replace(event("ippatsu", Text("Ippatsu", "一發", "一発"),
                  "Won within one go-round of riichi, before any call."), often_with="riichi"),
    replace(facts.LAST_TILE, pattern=""),
    replace(facts.ROBBING_KONG, pattern="chankan"),
    replace(facts.KONG_REPLACEMENT, name=Text("Rinshan", "嶺上開花", "嶺上開花"), pattern="rinshan"),
    replace(facts.HEAVENLY, name=Text("Tenhou", "天和", "天和"), pattern="tenhou"),
    replace(facts.EARTHLY, name=Text("Chiihou", "地和", "地和"), pattern="chiihou",
            description="Won on one's first draw, before any call, and not by the dealer."),
    replace(facts.HUMAN, name=Text("Renhou", "人和", "人和"), pattern="renhou",
            description="Won on a discard before one's first draw, and before any call."),
    Fact("dora_indicators", Kind.TILES, Text("Dora indicators", "寶牌指示牌", "ドラ表示牌"),
         "The tiles face up in the wall, such as 3p7z, or 'none'.", Scope.DEAL,
         Text("Which tiles are the dora indicators?", "寶牌指示牌是哪些？", "ドラ表示牌は？"),
         _indicator_answers, is_additive=True, pattern="dora", most=_MOST_INDICATORS,
         expected=lambda hand, context: 1 + len(hand.kongs_exposed)),
    Fact("ura_indicators", Kind.TILES, Text("Ura dora indicators", "裏寶牌指示牌", "裏ドラ表示牌"),
         "The tiles beneath the dora indicators, or 'none'. They count only after riichi.", Scope.DEAL,
         Text("Which tiles are the ura dora indicators?", "裏寶牌指示牌是哪些？", "裏ドラ表示牌は？"),
         _indicator_answers, is_additive=True, pattern="ura_dora",
         applies=lambda context, house: bool(context.riichi) and context.dora_indicators != (),
         most=_MOST_INDICATORS, expected=lambda hand, context: len(context.dora_indicators or ())),
    Fact("norths", Kind.COUNT, Text("Norths set aside", "拔北", "抜きドラ（北）"),
         "With three players, how many Norths the winner set aside.",
         question=Text("How many Norths were set aside?", "贏家拔了幾張北？", "北を何枚抜きましたか？"),
         is_additive=True, pattern="nukidora", applies=lambda context, house: house.losers == 2, most=COPIES,
         harmless=(0,)),
    replace(facts.LIABLE, name=Text("Pays for all (pao)", "包牌", "責任払い"),
            description="Who fed the last set of Daisangen, Daisuushii or Suukantsu, or 'someone'."),
    Fact("fu", Kind.CHOICE, Text("Fu", "符", "符"), "The fu of a win without tiles. Needed below 5 han.",
         Scope.AGREED, choices=tuple((str(fu), Text(str(fu), str(fu))) for fu in _FU)),
    Fact("yakuman", Kind.CHOICE, Text("Yakuman", "役滿", "役満"),
         "How many yakuman a win without tiles has, at 13 han each; 0 if its han were counted.", Scope.AGREED,
         choices=(("0", Text("None", "沒有", "なし")),
                  *((str(count), Text(f"×{count}", f"×{count}")) for count in range(1, MOST_YAKUMAN + 1)))),
    Fact("riichi_players", Kind.PLAYERS, Text("Declared riichi", "立直的人", "リーチ者"),
         "Who paid a riichi deposit in this deal, or 'nobody'. A riichi whose discard is won on pays none.",
         Scope.DEAL, pays=True, may_be_unknown=True),
    Fact("ready", Kind.PLAYERS, Text("Tenpai", "聽牌的人", "テンパイ者"),
         "Who was ready when the wall ran out. Those in riichi always are.", Scope.DRAW,
         includes="riichi_players"),
    Fact("nagashi", Kind.PLAYERS, Text("Nagashi mangan", "流局滿貫", "流し満貫"),
         "Who discarded only terminals and honours, none of them called.", Scope.DRAW,
         applies=lambda context, house: house.options["nagashi_mangan"]),
    Fact("abortive", Kind.SWITCH, Text("Abortive draw", "途中流局", "途中流局"),
         "The deal was abandoned: nine terminals, four winds, four riichi, four kongs or a triple ron.",
         Scope.DRAW, applies=lambda context, house: house.options["abortive_draws"]),
    Fact("honba", Kind.COUNT, Text("Honba", "本場", "本場"), "The repeat counters on the table.", Scope.GAME,
         pays=True, most=_MOST_STICKS, harmless=(0,)),
    Fact("deposits", Kind.COUNT, Text("Deposits", "供託", "供託"),
         "The riichi deposits on the table, but for those of `riichi_players`.", Scope.GAME,
         pays=True, most=_MOST_STICKS, harmless=(0,)),
)
# fmt: on


def infer(hand: Hand, context: Context, house: HouseRules) -> None:
    dora, ura = context.dora_indicators, context.ura_indicators
    if ura and dora is not None and len(ura) > len(dora):
        message = Text(
            "There are more ura dora indicators than dora indicators.",
            "裏寶牌指示牌比寶牌指示牌多。",
            "裏ドラ表示牌がドラ表示牌より多くなっています。",
        )
        raise InputError("bad_fact", message, "ura_indicators")
    if context.riichi is not None:
        return
    if context.double_riichi or context.ippatsu:
        context.riichi = True
    elif context.seat and context.riichi_players is not None:
        context.riichi = context.seat in context.riichi_players


def impossible_fact(hand: Hand, context: Context, house: HouseRules) -> Verdict | None:
    is_after_north = (
        context.kong_replacement and context.self_draw and house.losers == 2 and context.norths != 0
    )
    return (
        context_fault(hand, context.but(kong_replacement=False) if is_after_north else context)
        or _riichi_fault(hand, context)
        or _timing_fault(hand, context)
        or _indicator_fault(hand, context, house)
    )


def _riichi_fault(hand: Hand, context: Context) -> Verdict | None:
    if context.riichi:
        if not hand.is_open:
            return None
        return bad_context(
            "Riichi needs a concealed hand.", "立直須是門前清。", "リーチは門前でしかかけられません。"
        )
    if context.double_riichi or context.ippatsu:
        en = "Ippatsu and double riichi need riichi."
        return bad_context(en, "一發和雙立直須先立直。", "一発とダブルリーチにはリーチが必要です。")
    if context.riichi_players and context.seat in context.riichi_players:
        return bad_context(
            "The winner paid a riichi deposit, so the hand is concealed and in riichi. "
            "If not, take them out of `riichi_players`.",
            "贏家付了立直棒，所以須是門前立直。否則請從 `riichi_players` 中除去贏家。",
            "和了者はリーチ棒を出しているので、門前のリーチです。違えば `riichi_players` から外します。",
        )
    return None


def _timing_fault(hand: Hand, context: Context) -> Verdict | None:
    if context.kong_replacement and context.ippatsu:
        en = "A kong ends ippatsu, so its replacement tile cannot win with it."
        return bad_context(en, "開槓後沒有一發。", "嶺上開花と一発は複合しません。")
    if context.kong_replacement and context.last_tile:
        en = "A replacement tile is never the last tile of the wall."
        return bad_context(en, "嶺上牌不算海底。", "嶺上開花と海底は複合しません。")
    if not (context.heavenly or context.earthly or context.human):
        return None
    if (
        context.riichi
        or context.last_tile
        or context.robbing_kong
        or context.kong_replacement
        or context.norths
    ):
        return bad_context(
            "A win in the first go-round comes before any riichi, kong or North, and before the last tile.",
            "第一巡和牌不能有立直、槓、拔北或海底。",
            "第一巡の和了は、リーチ・カン・北抜き・海底と複合しません。",
        )
    return blessing_fault(hand, context, earthly_draw=True)


def _indicator_fault(hand: Hand, context: Context, house: HouseRules) -> Verdict | None:
    if context.norths and house.losers != 2:
        en = "Norths are set aside only with three players."
        return bad_context(en, "只有三人麻雀才拔北。", "北抜きは三人打ちだけです。")
    beside = tiles_beside(context)
    if context.robbing_kong and context.winning_tile is not None:
        beside += (context.winning_tile,) * 3  # the pung that was robbed
    for face in beside:
        if face not in house.setup.faces:
            en = f"This table plays without {face}, so it cannot be an indicator."
            return bad_context(en, f"這桌不用 {face}。", f"この卓では {face} を使いません。")
        if hand.playing_tiles.count(face) + beside.count(face) > COPIES:
            return bad_context(
                f"With the tiles outside the hand, such as indicators, there are more than four of {face}.",
                f"連同指示牌等，{face} 多於四張。",
                f"表示牌などを合わせると、{face} が5枚以上あります。",
            )
    return None

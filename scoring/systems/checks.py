"""Says, in a player's words, why a hand or its context cannot have happened."""

from sikwu.scoring.core.context import Context, Wind
from sikwu.scoring.core.hand import MELDS, SETS, WINNING_SIZE, Hand
from sikwu.scoring.core.names import number_word
from sikwu.scoring.core.notation import format_meld
from sikwu.scoring.core.result import Reason
from sikwu.scoring.core.shapes import seven_pairs
from sikwu.scoring.systems.system import Verdict, refusal


def tile_fault(hand: Hand, context: Context, size: int = WINNING_SIZE) -> Verdict | None:
    if not MELDS.issuperset(hand.melds):
        meld = next(meld for meld in hand.melds if not meld.is_well_formed)
        en, zh = ("a chow, a pung or a kong", "順子、刻子或槓") if meld.exposed else ("a kong", "槓")
        return bad_tiles(f"{format_meld(meld)} is not {en}.", f"{format_meld(meld)} 不是{zh}。")
    if hand.size != size:
        en, zh = ("short", "少") if hand.size < size else ("long", "多")
        odd, kind = abs(hand.size - size), "winning" if size == WINNING_SIZE else "losing"
        term = "小相公" if hand.size < size else "大相公"
        return bad_tiles(
            f"The hand is {odd} {en} ({term}). A {kind} hand has {size} tiles, counting a kong as three; "
            f"this one has {hand.size}.",
            f"{term}：{zh}了 {odd} 張牌。應有 {size} 張（槓算三張），現有 {hand.size} 張。",
        )
    if surplus := hand.surplus:
        return bad_tiles(
            f"The hand has more copies of {surplus[0]} than a set of tiles holds.",
            f"{surplus[0]} 的張數多於一副牌所有。",
        )
    if hand.bonus and context.flowers is False:
        return bad_tiles(
            "The hand has bonus tiles, but the table plays without flowers.", "這桌不用花牌，但手上有花牌。"
        )
    return None


def context_fault(
    hand: Hand, context: Context, *, flowers_are_replaced: bool = False, earthly_draw: bool = False
) -> Verdict | None:
    """Systems differ on whether a flower's replacement counts as a kong's (`flowers_are_replaced`), and on
    whether South's first draw is an earthly hand (`earthly_draw`).
    """
    if (tile := context.known_winning_tile()) is not None and tile not in hand.concealed:
        return _bad_context(
            f"The winning tile {tile} is not among the concealed tiles.", f"暗牌中沒有食糊的那張 {tile}。"
        )
    if context.discarder and context.self_draw:
        return _bad_context("A self-drawn win has no discarder.", "自摸沒有人出銃。")
    if (
        (context.discarder or context.liable)
        and context.seat
        and context.seat in (context.discarder, context.liable)
    ):
        return _bad_context("The winner cannot be the discarder, or liable.", "贏家不能是出銃或包牌的人。")
    return (
        (_robbing_fault(hand, context) if context.robbing_kong else None)
        or (_replacement_fault(hand, context, flowers_are_replaced) if context.kong_replacement else None)
        or (
            _blessing_fault(hand, context, earthly_draw)
            if context.heavenly or context.earthly or context.human
            else None
        )
    )


def not_winning(hand: Hand) -> Verdict:
    if seven_pairs(hand.concealed, 0):
        return refusal(
            Reason.NOT_WINNING, "These seven pairs are not a win at this table.", "這桌不計這種七對子。"
        )
    sets = number_word(SETS)
    en = f"The tiles make neither {sets.en} sets and a pair nor a special hand."
    return refusal(Reason.NOT_WINNING, en, f"這手牌不是{sets.zh}組加一對，也不是特別牌型。")


def bad_tiles(en: str, zh: str) -> Verdict:
    return refusal(Reason.BAD_TILES, en, zh)


def _bad_context(en: str, zh: str) -> Verdict:
    return refusal(Reason.BAD_CONTEXT, en, zh)


def _robbing_fault(hand: Hand, context: Context) -> Verdict | None:
    if context.self_draw:
        return _bad_context("A robbed kong cannot be self-drawn.", "搶槓不能是自摸。")
    if context.last_tile:
        return _bad_context("A robbed kong cannot be the last tile.", "搶槓不能是海底。")
    if hand.playing_tiles.count(context.winning_tile) > 1:
        en = "A robbed tile is the fourth of its kind, so the hand cannot hold another."
        return _bad_context(en, "搶來的是第四張，手上不能再有同一種牌。")
    return None


def _replacement_fault(hand: Hand, context: Context, flowers_are_replaced: bool) -> Verdict | None:
    kongs = sum(meld.is_kong for meld in hand.melds)
    if not kongs and not (flowers_are_replaced and hand.bonus):
        return _bad_context("A kong replacement needs a kong in the hand.", "槓上開花要手上有槓。")
    if context.double_kong and kongs < 2:
        return _bad_context("Kong on kong needs two kongs in the hand.", "槓上槓要手上有兩個槓。")
    if not context.self_draw:
        return _bad_context("A kong replacement is always self-drawn.", "槓上開花一定是自摸。")
    return None


def _blessing_fault(hand: Hand, context: Context, earthly_draw: bool) -> Verdict | None:
    if context.heavenly and (hand.melds or context.seat is not Wind.EAST or not context.self_draw):
        return _bad_context(
            "A heavenly hand is East's, self-drawn, with no melds.", "天糊須是莊家起手自摸，沒有碰槓。"
        )
    if context.earthly:
        drawn = context.self_draw and not (earthly_draw and context.seat is Wind.SOUTH)
        if hand.melds or context.seat is Wind.EAST or drawn or context.discarder not in (None, Wind.EAST):
            en = "An earthly hand is won on East's first discard, by another player, with no melds."
            return _bad_context(en, "地糊須是閒家食莊家打出的第一張牌，沒有碰槓。")
    if context.human and (hand.melds or context.seat is Wind.EAST or context.self_draw):
        en = "A human hand is won on a first discard, not by East, with no melds."
        return _bad_context(en, "人糊須是閒家在第一巡食出銃，沒有碰槓。")
    return None

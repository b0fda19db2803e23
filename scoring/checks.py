"""Says, in a sentence, why a hand or its context cannot have happened."""

from sikwu.scoring.context import Context, Wind
from sikwu.scoring.hand import WINNING_SIZE, Hand
from sikwu.scoring.notation import format_meld


def tile_fault(hand: Hand, context: Context) -> str | None:
    for meld in hand.melds:
        if not meld.is_well_formed:
            return f"{format_meld(meld)} is not {'a chow, a pung or a kong' if meld.exposed else 'a kong'}."
    if hand.size != WINNING_SIZE:
        return f"A winning hand has {WINNING_SIZE} tiles, counting a kong as three; this one has {hand.size}."
    if surplus := hand.surplus:
        return f"The hand has more copies of {surplus[0]} than a set of tiles holds."
    if hand.bonus and context.flowers is False:
        return "The hand has bonus tiles, but the table plays without flowers."
    return None


def context_fault(hand: Hand, context: Context) -> str | None:
    """For a context whose facts are all given."""
    if context.robbing_kong:
        if context.self_draw:
            return "A robbed kong cannot be self-drawn."
        if context.last_tile:
            return "A robbed kong cannot be the last tile."
        if hand.playing_tiles.count(context.winning_tile) > 1:
            return "A robbed tile is the fourth of its kind, so the hand cannot hold another."
    if context.kong_replacement:
        if not any(meld.is_kong for meld in hand.melds):
            return "A kong replacement needs a kong in the hand."
        if not context.self_draw:
            return "A kong replacement is always self-drawn."
    if context.heavenly and (hand.melds or context.seat is not Wind.EAST or not context.self_draw):
        return "A heavenly hand is East's, self-drawn, with no melds."
    if context.earthly and (hand.melds or context.seat is Wind.EAST or context.self_draw):
        return "An earthly hand is won on East's first discard, by another player, with no melds."
    return None

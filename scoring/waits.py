"""The tiles that would complete a hand that is one short."""

from collections.abc import Iterator
from dataclasses import replace

from sikwu.scoring.core.context import Context
from sikwu.scoring.core.effort import Effort
from sikwu.scoring.core.hand import COPIES, Hand
from sikwu.scoring.core.result import Reason, Wait
from sikwu.scoring.core.tiles import PLAYING_TILES
from sikwu.scoring.questions import lowest_result
from sikwu.scoring.systems.system import HouseRules


def waits(hands: list[Hand], context: Context, house: HouseRules, effort: Effort) -> Iterator[Wait]:
    """`hands` are the ways in which one hand's sets may have been declared."""
    if hands[0].surplus:  # no tile can complete such a hand, and splitting a dozen jokers is slow
        return
    context = context._replace(winner=True, manual_limit=False)
    groupings = {hand.concealed for hand in hands}
    for tile in PLAYING_TILES:
        drawn = [tuple(sorted((*concealed, tile))) for concealed in groupings]
        if not any(one.count(context.joker) == COPIES or house.splits(one, context.joker) for one in drawn):
            continue
        completed = [replace(hand, concealed=(*hand.concealed, tile)) for hand in hands]
        _, verdict, _, questions = lowest_result(
            completed, context._replace(winning_tile=tile), house, effort
        )
        if verdict.reason in (None, Reason.BELOW_MINIMUM):
            patterns = tuple(pattern.scored for pattern in verdict.patterns)
            yield Wait(str(tile), verdict.reason is None, verdict.total, patterns, questions)

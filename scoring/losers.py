"""The `losers` fact of Classical play: each loser's score, as a number or from the tiles."""

import re

from sikwu.scoring.core.context import SEATS, Context, Wind, parse_wind
from sikwu.scoring.core.effort import Effort
from sikwu.scoring.core.errors import InputError
from sikwu.scoring.core.notation import parse_hand, tidy
from sikwu.scoring.questions import lowest_result
from sikwu.scoring.systems.system import HouseRules


def loser_scores(
    text: str, winner: Context, house: HouseRules, effort: Effort
) -> tuple[tuple[Wind, int], ...]:
    entries = [
        entry.partition("=") for entry in tidy(re.sub(r"[\n；]", ";", text)).replace(":", "=").split(";")
    ]
    given = [(parse_wind(seat), held) for seat, _, held in entries if seat]
    others = [seat for seat in SEATS if seat is not winner.seat]
    if sorted(seat for seat, _ in given) != sorted(others) or len(others) != 3:
        example = "south=12; west=0; north=147m258p369s1277z"
        raise InputError("bad_losers", f"Give the winner's `seat`, and each other seat once, like {example}.")
    return tuple((seat, _score(seat, held, winner, house, effort)) for seat, held in given)


def _score(seat: Wind, held: str, winner: Context, house: HouseRules, effort: Effort) -> int:
    if held.isascii() and held.isdigit():
        if int(held) > house.options["limit"]:
            raise InputError("bad_losers", f"{seat.title()}'s score of {held:.20} is above the limit.")
        return int(held)
    context = Context(seat, winner.round, flowers=winner.flowers, winner=False)
    _, verdict, _, questions = lowest_result([parse_hand(held)], context, house, effort)
    if verdict.message or questions:
        cause = (
            verdict.message.en
            if verdict.message
            else f"Its score depends on `{questions[0].id}`, so give that."
        )
        raise InputError("bad_losers", f"{seat.title()}'s hand: {cause}")
    return verdict.total

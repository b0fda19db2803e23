"""Fan that a table agrees to add to a hand, or to take from it."""

from dataclasses import replace
from functools import lru_cache

from sikwu.scoring.core.arguments import wrong_type
from sikwu.scoring.core.context import Context
from sikwu.scoring.core.errors import InputError
from sikwu.scoring.core.hand import Hand
from sikwu.scoring.core.result import Reason, Unit
from sikwu.scoring.systems.hong_kong import within_bounds
from sikwu.scoring.systems.system import HouseRules, Pattern, Verdict

MOST_EXTRA_FAN = 99


def with_extra_fan(house: HouseRules, fan: int) -> HouseRules:
    """The fan are added as each hand is judged, so that its questions, waits and payments follow."""
    if type(fan) is not int or abs(fan) > MOST_EXTRA_FAN:
        wanted = f"a whole number from -{MOST_EXTRA_FAN} to {MOST_EXTRA_FAN}"
        raise wrong_type(fan, "extra_fan", wanted, "bad_fact")
    if fan and house.system.unit is not Unit.FAN:
        raise InputError("bad_fact", f"{house.system.id} rules have no use for `extra_fan`.")
    return _adding(house, fan) if fan else house


@lru_cache(32)
def _adding(house: HouseRules, fan: int) -> HouseRules:
    own = Pattern("extra_fan", "The table's own", "本桌自定", fan, lambda win: 1)

    def judge(hand: Hand, context: Context, _: HouseRules) -> Verdict:
        verdict = house.system.judge(hand, context, house)
        if verdict.reason not in (None, Reason.BELOW_MINIMUM):
            return verdict
        total, met = verdict.total + fan, [*verdict.patterns, own]
        if "min_fan" not in house.options:
            return verdict._replace(total=max(total, 1), patterns=met)
        bounded = within_bounds(max(total, 0), met, house)
        # A win on flowers alone has no minimum.
        return verdict._replace(total=bounded.total, patterns=met) if verdict.as_self_draw else bounded

    return replace(house, system=replace(house.system, judge=judge))

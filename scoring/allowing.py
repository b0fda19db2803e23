"""The changes to the house rules that would make a win of a hand that is none."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any

from sikwu.scoring.core.errors import InputError
from sikwu.scoring.core.hand import Hand
from sikwu.scoring.core.names import Text
from sikwu.scoring.core.result import Reason, RuleChange
from sikwu.scoring.effort import Effort
from sikwu.scoring.house import changed
from sikwu.scoring.melds import possible_layouts
from sikwu.scoring.questions import lowest_result
from sikwu.scoring.rulebook.facts import Context
from sikwu.scoring.rulebook.options import PLAYS_FLOWERS
from sikwu.scoring.rulebook.patterns import LIMIT, Verdict
from sikwu.scoring.rulebook.system import HouseRules

_Change = tuple[tuple[str, Any], ...]  # each option or pattern, and its new setting


def allowed_by(
    layouts: Sequence[Hand], lowest: Verdict, context: Context, house: HouseRules
) -> tuple[RuleChange, ...]:
    """Changes that are enough alone or, if none is, in twos.

    A lower minimum comes last, and is low enough whatever the answers to the open questions.
    """
    hand, minimum, found = layouts[0], house.system.minimum, list[RuleChange]()
    if (
        hand.bonus and house.options.get(PLAYS_FLOWERS.id) is False
    ):  # nothing else counts until this is mended
        flowers = ((PLAYS_FLOWERS.id, True),)
        return (_described(flowers, _tried(flowers, layouts, context, house)[1].total, house),)
    is_too_small = lowest.reason is Reason.BELOW_MINIMUM
    steps = [(name, True) for name in house.system.allowances(hand, context) if not house.options[name]]
    if steps := steps + _removed_patterns(house):
        for change in (*combinations(steps, 1), *combinations(steps, 2)):
            if found and len(change) > 1:
                break
            after, nearest = _tried(change, layouts, context, house)
            if nearest.reason is None:
                found.append(_described(change, nearest.total, house))
            elif after.reason is Reason.BELOW_MINIMUM and minimum and not is_too_small:
                found.append(_described((*change, (minimum, after.counted)), after.total, house))
    if is_too_small and minimum:
        found.append(_described(((minimum, lowest.counted),), lowest.total, house))
    return tuple(found)


@lru_cache(32)
def _removed_patterns(house: HouseRules) -> list[tuple[str, Any]]:
    """Those to which `values` gives nothing, with their usual values."""
    values = house.given.get("values", {})
    usual = {one.id: one.value for one in house.system.patterns if one.value and values.get(one.id) == 0}
    return [(name, "limit" if value == LIMIT else value) for name, value in usual.items()]


def _tried(
    change: _Change, layouts: Sequence[Hand], context: Context, house: HouseRules
) -> tuple[Verdict, Verdict]:
    """The lowest verdict after the change, and the one that comes nearest to a win."""
    house = _changed(change, house)
    settings = dict(change)  # an option may answer a question, as `flowers` does
    context = context.but(**{one.id: settings[one.id] for one in house.asked_facts if one.id in settings})
    house.system.infer(layouts[0], context, house)
    try:
        found = lowest_result(possible_layouts(layouts, context, house), context, house, Effort())
    except InputError:  # too much is unknown, or the facts do not fit these rules
        return (Verdict(reason=Reason.BAD_CONTEXT),) * 2
    return found.verdict, found.nearest


@lru_cache(256)
def _changed(change: _Change, house: HouseRules) -> HouseRules:
    return changed(house, _as_house_rules(change, house))


def _as_house_rules(change: _Change, house: HouseRules) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for name, setting in change:
        is_option = setting is True or name == house.system.minimum
        (settings if is_option else settings.setdefault("values", {}))[name] = setting
    return settings


def _described(change: _Change, total: int, house: HouseRules) -> RuleChange:
    return RuleChange(_as_house_rules(change, house), total, *_names(change, house))


@lru_cache(256)
def _names(change: _Change, house: HouseRules) -> tuple[str, str, str, str]:
    system, names = house.system, []
    for name, setting in change:
        if name == system.minimum:
            en, zh, ja = system.options[name].name
            names.append(Text(f"{en}: {setting}", f"{zh}：{setting}", f"{ja}：{setting}"))
        elif setting is True:
            names.append(system.options[name].name)
        else:
            names.append(next(one.names for one in system.patterns if one.id == name))
    ens, zhs, jas = zip(*names, strict=True)
    return Text("; ".join(ens), "；".join(zhs), "、".join(jas)).translations

"""The rules in force, their prices, and how the player's own differ from the host's."""

from collections.abc import Iterator
from functools import lru_cache
from typing import cast, get_args

from sikwu.api.document.format import Json, SystemId
from sikwu.api.document.rules import STAKES, Part, Rules, house_of, with_flowers_of
from sikwu.api.document.scene import Scene
from sikwu.scoring import HouseRules, house_rules, prices
from sikwu.scoring.core.names import Text
from sikwu.scoring.game.agreed import false_win_penalty
from sikwu.scoring.game.payments import price, without_trailing_zeros
from sikwu.scoring.systems.catalogue import Named, SystemEntry, catalogue
from sikwu.scoring.systems.house import SYSTEMS, system_named, with_folded_keys
from sikwu.scoring.systems.system import NAMED_STAKES

_QUOTED_FAN = 10  # tables name a stake by what this many fan cost


def names(text: Text) -> list[str]:
    return [*text, text.zh_hans]


def rules_view(scene: Scene) -> Json:
    rules = scene.rules
    return {
        "system": rules.system,
        "systems": [{"id": system.id, "name": names(system.name)} for system in SYSTEMS],
        "is_locked": rules.is_locked,
        "restorable": [part for part in get_args(Part) if rules.restored(part) != rules.own(rules.system)],
        "stake_options": STAKES,
        "host": rules.host and _host(rules, rules.host),
        **_described(rules.house),
    }


def _names(entry: Named) -> list[str]:
    return [entry.name, entry.name_zh, entry.name_zh_hans]


@lru_cache(16)
def _entry(house: HouseRules) -> SystemEntry:
    return next(system for system in catalogue(house).systems if system.id == house.system.id)


@lru_cache(16)
def _described(house: HouseRules) -> Json:
    entry, values = _entry(house), with_folded_keys(house.given.get("values", {}), "`values`")
    usual = {one.id: one for one in reversed(_entry(house_rules(None, house.system.id)).patterns)}
    rows = prices(house)
    return {
        "options": [
            {
                "id": option.id,
                "name": _names(option),
                "value": option.default,
                "is_number": option.minimum is not None,
                "usual": false_win_penalty(house) if option.id == "false_win" else None,
                "choices": [{"value": choice.value, "name": _names(choice)} for choice in option.choices],
            }
            for option in entry.options
        ],
        "values": [
            {
                "id": one.id,
                "name": _names(one),
                "own": values.get(one.id),
                "usual": "limit" if one.limit else one.value,
            }
            for one in reversed(usual.values())
            if house.options.get(one.id) is not False
        ],
        "prices": [
            {
                **vars(row),
                "worth": without_trailing_zeros(price(row.fan, house)),
                "is_own": row.fan in house.amounts,
            }
            for row in rows
        ],
        "stakes": [_stake(name, stake, house) for name, stake in NAMED_STAKES.items() if rows],
    }


def _stake(name: str, stake: int, house: HouseRules) -> Json:
    staked = house_of(house.system.id, {"stake": stake, "payment_table": house.options["payment_table"]})
    fan = min(_QUOTED_FAN, house.options["limit"])
    chosen = house.options["stake"] == stake
    return {
        "name": names(Text(name, name)),
        "stake": stake,
        "fan": fan,
        "amount": price(fan, staked),
        "chosen": chosen,
    }


def _host(rules: Rules, host: HouseRules) -> Json:
    system, differences = cast(SystemId, host.system.id), []
    if (chosen := rules.game_system if not rules.is_hosts_system else rules.settings["rules"]) is None:
        chosen = rules.system
    if chosen != system:
        differences.append(
            {"name": None, "own": names(system_named(chosen).name), "hosts": names(host.system.name)}
        )
    if own := rules.own(system):
        own = with_flowers_of(own, rules.hosts) if rules.has_own(system) else rules.hosts | own
        differences += _differences(
            house_of(system, own), house_of(system, with_flowers_of(rules.hosts, own))
        )
    is_held_by_game = not rules.is_hosts_system and rules.follows_host
    applies = rules.is_hosts_system and (rules.follows_host or not differences)
    return {"applies": applies, "is_held_by_game": is_held_by_game, "differences": differences}


def _differences(own: HouseRules, hosts: HouseRules) -> Iterator[Json]:
    one, other = _settings(own), _settings(hosts)
    for name in one | other:
        if one.get(name) != other.get(name):
            yield {"name": [*name], "own": one.get(name), "hosts": other.get(name)}


def _settings(house: HouseRules) -> dict[tuple[str, ...], object]:
    """Every setting as a player would see it, by its name."""
    entry, settings = _entry(house), dict[tuple[str, ...], object]()
    for option in entry.options:
        named = (_names(choice) for choice in option.choices if choice.value == option.default)
        settings[tuple(_names(option))] = next(named, option.default)
    for pattern in entry.patterns:
        if house.options.get(pattern.id) is not False:
            settings[tuple(_names(pattern))] = "limit" if pattern.limit else pattern.value
    for fan, amount in house.amounts.items():
        settings[f"{fan} fan", f"{fan} 番", f"{fan} 番"] = amount
    return settings

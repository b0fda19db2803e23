"""The rules for the next game: the host's, unless the player has chosen their own."""

import json
from functools import lru_cache

from sikwu.api.document.format import Json, Settings, blob_id
from sikwu.api.document.refusal import RefusedError
from sikwu.scoring import HouseRules
from sikwu.scoring.game.replay import house_of
from sikwu.scoring.house import in_full, system_named
from sikwu.scoring.rulebook.options import Group


def house_for(system: str, stated: Json) -> HouseRules:
    return house_of({**stated, "rules": system})


def check_settings(settings: Settings) -> None:
    """Raises `InputError` for rules that this release cannot play."""
    for system, stated in settings.house.items():
        house_for(system, stated)
    house_for(settings.system or "", {})


@lru_cache(64)
def stated_in(house: HouseRules) -> Json:
    """The fewest settings that give these rules, so that equal rules have equal settings."""
    full = in_full(house)
    bases: Json = {key: full[key] for key in ("preset", "players", "values") if key in full}
    usual, plain = in_full(house_for(house.system.id, bases)), in_full(house_for(house.system.id, {}))
    return {key: one for key, one in full.items() if one != (plain if key in bases else usual).get(key)}


def are_same(one: HouseRules, other: HouseRules) -> bool:
    return one.system is other.system and stated_in(one) == stated_in(other)


def part_restored(house: HouseRules, usual: HouseRules, part: str) -> Json:
    """The settings of `house`, but with those of `usual` for the `stakes`, or for the rest."""
    stakes = {name for name, option in house.system.options.items() if option.group is Group.STAKES}
    own, restored = stated_in(house), stated_in(usual)
    kept = {key: own[key] for key in own if (key in stakes) != (part == "stakes")}
    return kept | {key: restored[key] for key in restored if (key in stakes) == (part == "stakes")}


def with_change(house: HouseRules, before: HouseRules, after: HouseRules) -> HouseRules:
    """`house`, with the settings in which `after` differs from `before`."""
    old, new = in_full(before), in_full(after)
    changed = {key: new.get(key, {}) for key in old | new if old.get(key) != new.get(key)}
    return house_for(house.system.id, stated_in(house) | changed)


class Rules:
    def __init__(self, settings: Settings, host: HouseRules | None) -> None:
        self.settings, self.host = settings, host
        self.host_hash = blob_id(json.dumps([host.system.id, host.given], sort_keys=True)) if host else None

    @property
    def system(self) -> str:
        if self.settings.table is not None:
            return house_of(self.settings.table).system.id
        is_chosen = self.host is None or self.settings.system_overrules == self.host_hash
        chosen = self.settings.system if is_chosen else None
        return system_named(chosen or (self.host.system.id if self.host else None)).id

    def own(self, system: str) -> Json:
        return self.settings.house.get(system, {})

    def next_house(self, system: str) -> HouseRules:
        if self.settings.table is not None and system == self.system:
            return house_of(self.settings.table)
        own = self.own(system)
        return self.usual(system, own) if self.follows_host(system) else house_for(system, own)

    def usual(self, system: str, stated: Json) -> HouseRules:
        """The host's rules or the system's, with what `stated` says of the table itself."""
        hosts = self.host.given if self.host and self.host.system.id == system else {}
        return house_for(system, {**self._of_the_table(system, stated), **hosts})

    def has_own(self, system: str) -> bool:
        return self.own(system) != self._of_the_table(system, self.own(system))

    def is_locked(self, system: str) -> bool:
        """The player has rules of their own, which a change to the host's would overwrite."""
        own = house_for(system, self.own(system))
        return (
            self.follows_host(system) and self.has_own(system) and not are_same(own, self.next_house(system))
        )

    def choose(self, house: HouseRules) -> None:
        """The first change to a host's rules makes them the player's own."""
        system, stated = house.system.id, stated_in(house)
        is_usual = are_same(house, self.usual(system, stated))
        if self.is_locked(system):
            if not is_usual:
                raise RefusedError("hosts_rules")
            own, answers = self.own(system), self._of_the_table(system, stated)
            stated = {key: own[key] for key in own if key not in self._of_the_table(system, own)} | answers
        elif is_usual:
            stated = self._of_the_table(system, stated)
        if self.settings.table is not None and system == self.system:
            self.choose_system(system)
        self.settings.house = {
            key: one for key, one in (self.settings.house | {system: stated}).items() if one
        }
        if self.host and self.host.system.id == system:
            self.settings.house_overrules = None if is_usual else self.host_hash

    def choose_system(self, system: str) -> None:
        settings = self.settings
        settings.system, settings.system_overrules, settings.table = system, self.host_hash, None

    def sit_at(self, house: HouseRules) -> None:
        """At a table that plays by these, its next game does too. The player's own rules are kept."""
        self.settings.table = None
        if not are_same(house, self.next_house(self.system)):
            self.settings.table = in_full(house)

    def follows_host(self, system: str) -> bool:
        is_overruled = self.settings.house_overrules == self.host_hash
        return self.host is not None and self.host.system.id == system and not is_overruled

    def _of_the_table(self, system: str, stated: Json) -> Json:
        """How many play, and answers such as whether there are flowers. A host may leave these open."""
        asked = {"players", *(name for name, fact in system_named(system).facts.items() if fact.question)}
        return {key: one for key, one in stated.items() if key in asked}

"""Whose rules apply: the host's, unless the player has chosen their own."""

import json
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, cast

from sikwu.api.document.format import Json, Settings, SystemId, blob_id
from sikwu.scoring import HouseRules, house_rules
from sikwu.scoring.core.result import as_number
from sikwu.scoring.systems.house import with_folded_keys

Part = Literal["stakes", "house"]
STAKES = ("stake", "payment_table", "discarder_pays", "min_fan", "limit", "amounts")


def part_of(stated: Json, part: Part) -> Json:
    return {key: value for key, value in stated.items() if (key in STAKES) == (part == "stakes")}


def house_of(system: str, stated: Json) -> HouseRules:
    return _parsed(system, json.dumps(stated, sort_keys=True))


@lru_cache(64)
def _parsed(system: str, stated: str) -> HouseRules:
    return house_rules(json.loads(stated), system)


def with_flowers_of(stated: Json, other: Json) -> Json:
    """Whether the table plays with flowers is a question that any player may answer."""
    is_open = stated.get("flowers") is None and other.get("flowers") is not None
    return stated | {"flowers": other["flowers"]} if is_open else stated


@dataclass(frozen=True)
class Rules:
    settings: Settings
    host: HouseRules | None
    game_system: SystemId | None  # of the game in play

    @cached_property
    def hosts(self) -> Json:
        """Spelt as the page spells its own."""
        given = dict(self.host.given if self.host else {})
        if "values" in given:
            given["values"] = with_folded_keys(given["values"], "`values`")
        if self.host and self.host.amounts:
            given["amounts"] = {fan: as_number(amount) for fan, amount in self.host.amounts.items()}
        stated: Json = json.loads(json.dumps(given, default=str))
        return stated

    @cached_property
    def host_hash(self) -> str | None:
        """A choice to overrule the host holds only until the host's rules change."""
        return blob_id(json.dumps([self.host.system.id, self.hosts], sort_keys=True)) if self.host else None

    @property
    def follows_host(self) -> bool:
        return self.host is not None and self.settings["overrules"] != self.host_hash

    @property
    def system(self) -> SystemId:
        chosen = None if self.follows_host else self.settings["rules"]
        return self.game_system or chosen or cast(SystemId, house_rules(self.host).system.id)

    def own(self, system: SystemId) -> Json:
        return self.settings["house"].get(system, {})

    def has_own(self, system: SystemId) -> bool:
        return bool(self.own(system).keys() - {"flowers"})

    @property
    def is_hosts_system(self) -> bool:
        return self.host is not None and self.host.system.id == self.system

    @cached_property
    def stated(self) -> Json:
        own = self.own(self.system)
        if not self.is_hosts_system or (self.has_own(self.system) and not self.follows_host):
            return own
        return with_flowers_of(self.hosts, own) if self.follows_host else self.hosts | own

    @cached_property
    def house(self) -> HouseRules:
        return house_of(self.system, self.stated)

    def restored(self, part: Part) -> Json:
        """The player's own rules, with one part as usual or as the host has it, and the other as it is."""
        own, usual = self.own(self.system), self.hosts if self.is_hosts_system else {}
        kept = part_of(own, "house" if part == "stakes" else "stakes")
        if not self.has_own(self.system):
            return kept
        mixed, answer = kept | part_of(usual, part), {key: kept[key] for key in kept.keys() & {"flowers"}}
        if with_flowers_of(usual, answer) == mixed:
            return answer
        # With no rule of their own left, the host's would take over the other part too.
        return mixed if mixed.keys() - {"flowers"} else mixed | {"stake": 1}

    @property
    def is_locked(self) -> bool:
        """The player has rules of their own, which a change to the host's would overwrite."""
        if not (self.follows_host and self.is_hosts_system and self.has_own(self.system)):
            return False
        own = with_flowers_of(self.own(self.system), self.stated)
        return bool(own != self.stated)

"""Describes the systems, their patterns and their options, so that nothing else need list them."""

from dataclasses import dataclass
from decimal import Decimal

from sikwu.scoring.core.facts import Facts
from sikwu.scoring.core.hand import MOST_TILES
from sikwu.scoring.core.names import Text
from sikwu.scoring.core.result import Unit, as_number
from sikwu.scoring.systems.house import SYSTEMS, house_rules
from sikwu.scoring.systems.system import LIMIT, HouseRules, Option, Pattern, Setting

Value = bool | int | float | str | None


@dataclass(frozen=True)
class Named:
    name: str
    name_zh: str
    name_zh_hans: str


@dataclass(frozen=True)
class PatternEntry(Named):
    id: str
    value: int
    unit: Unit
    limit: bool  # it is worth the limit, whatever that is
    played: bool
    absorbs: tuple[str, ...]


@dataclass(frozen=True)
class Choice(Named):
    value: Value


@dataclass(frozen=True)
class OptionEntry(Named):
    """A number has a `minimum`, and a choice has `choices`. Any other option is a switch."""

    id: str
    default: Value
    choices: tuple[Choice, ...]
    minimum: float | None
    maximum: float | None


@dataclass(frozen=True)
class SystemEntry(Named):
    id: str
    unit: Unit
    facts: tuple[str, ...]
    patterns: tuple[PatternEntry, ...]
    options: tuple[OptionEntry, ...]


@dataclass(frozen=True)
class Catalogue:
    default: str
    systems: tuple[SystemEntry, ...]
    most_tiles: int = MOST_TILES  # that a hand can hold


def catalogue(house: HouseRules) -> Catalogue:
    """`house` gives the default system, and that system's defaults."""
    played = (house if system is house.system else house_rules(None, system.id) for system in SYSTEMS)
    return Catalogue(house.system.id, tuple(map(_system, played)))


def _system(house: HouseRules) -> SystemEntry:
    system = house.system
    foreign = frozenset().union(*(other.facts for other in SYSTEMS)) - system.facts
    return SystemEntry(
        *_names(system.name),
        system.id,
        system.unit,
        tuple(fact for fact in Facts.__annotations__ if fact not in foreign),
        tuple(_pattern(pattern, house) for pattern in system.patterns),
        tuple(_option(option, house) for option in system.options),
    )


def _pattern(pattern: Pattern, house: HouseRules) -> PatternEntry:
    at_limit, lesser = (
        [one for one in patterns if one.times is pattern.times]
        for patterns in (house.limit_hands, [one for table in house.tables.values() for one in table])
    )
    played = at_limit + lesser
    off = house.options.get(pattern.id) is False
    value = played[0].value if played else pattern.value * off
    return PatternEntry(
        *_names(Text(pattern.name, pattern.name_zh)),
        pattern.id,
        house.options["limit"] if value == LIMIT else value,
        pattern.unit,
        bool(at_limit) or value == LIMIT,
        bool(played),
        pattern.absorbs,
    )


def _option(option: Option, house: HouseRules) -> OptionEntry:
    choices = tuple(Choice(*_names(text), _value(value)) for value, text in option.choices)
    least, most = map(float, option.range) if option.range else (None, None)
    names = _names(Text(option.name, option.name_zh))
    return OptionEntry(*names, option.id, _value(house.options[option.id]), choices, least, most)


def _names(text: Text) -> tuple[str, str, str]:
    return text.en, text.zh, text.zh_hans


def _value(setting: Setting) -> Value:
    return as_number(setting) if isinstance(setting, Decimal) else setting

"""Validates house rules, from an object or a TOML file."""

import tomllib
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from functools import lru_cache
from os import PathLike
from typing import Any

from sikwu.scoring.core.arguments import as_path, as_text, short_repr
from sikwu.scoring.core.errors import InputError
from sikwu.scoring.core.names import suggestion
from sikwu.scoring.core.notation import tidy
from sikwu.scoring.core.result import Unit
from sikwu.scoring.systems.classical import CLASSICAL
from sikwu.scoring.systems.guangdong import GUANGDONG
from sikwu.scoring.systems.hong_kong import HONG_KONG
from sikwu.scoring.systems.system import (
    LIMIT,
    NAMED_STAKES,
    STAKE,
    HouseRules,
    Option,
    Pattern,
    RuleSystem,
    Setting,
)

SYSTEMS = (HONG_KONG, GUANGDONG, CLASSICAL)
FORMAT = 1

AMOUNT_RANGE = (Decimal("0.0001"), 10**9)

_MOST_BYTES, _MOST_LIMIT = 100_000, 20
MOST_VALUE = {Unit.FAN: 1000, Unit.POINTS: 100_000, Unit.DOUBLES: 20, Unit.TIMES: 10}
_SWITCHES = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}


def house_rules(given: Mapping[str, Any] | HouseRules | None = None, rules: str | None = None) -> HouseRules:
    """`given` holds options, a table of `values` by pattern id, and perhaps the `rules` that they change."""
    if rules is not None:
        as_text(rules, "rules", "unknown_rules")
    if given is None:
        return _standard(rules or HONG_KONG.id)
    if isinstance(given, HouseRules):
        return _checked_against(given, rules)
    settings = with_folded_keys(given, "House rules")
    if not settings:
        return _standard(rules or HONG_KONG.id)
    if not isinstance(version := settings.pop("format", FORMAT), int | float) or version != FORMAT:
        raise _error(
            f"These house rules have format {short_repr(version)}; this release reads format {FORMAT}."
        )
    system = system_named(_rules_in(settings) or rules or HONG_KONG.id)
    settings.pop("rules", None)
    return _checked_against(_with_settings(system, settings), rules)


def load_house_rules(path: str | PathLike[str], rules: str | None = None) -> HouseRules:
    path = as_path(path, "path", "bad_house_rules")
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
        if len(data) > _MOST_BYTES:
            raise _error(f"The file is larger than {_MOST_BYTES:,} bytes.")
        return house_rules(tomllib.loads(data.decode("utf-8-sig")), rules)
    except UnicodeDecodeError as error:
        raise _error(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise _error(f"{path}: {error}") from error


def with_overrides(base: HouseRules, given: Mapping[str, Any] | None, rules: str | None) -> HouseRules:
    """`given` on top of `base`. If another system is named, `base` is not used."""
    settings = with_folded_keys(given or {}, "House rules")
    if system_named(_rules_in(settings) or rules or base.system.id) is not base.system:
        return house_rules(settings, rules)
    if not settings:
        return base
    values = _values_in(base.given) | _values_in(settings)
    merged = {**base.given, **settings, "values": values, "rules": base.system.id}
    if base.amounts:
        merged["amounts"] = {**base.amounts, **_amounts(settings.get("amounts", {}))}
    return house_rules(merged, rules)


def system_named(rules: str) -> RuleSystem:
    for system in SYSTEMS:
        if _folded(rules).replace("_", "") == system.id.replace("-", ""):
            return system
    known = ", ".join(system.id for system in SYSTEMS)
    raise InputError("unknown_rules", f"There are no rules named {rules!r}. Choose from: {known}.")


def _rules_in(settings: dict[str, Any]) -> str:
    named = settings.get("rules")
    return "" if named is None else as_text(named, "rules", "unknown_rules")


def _values_in(settings: Mapping[str, Any]) -> dict[str, Any]:
    return with_folded_keys(settings.get("values", {}), "`values`")


@lru_cache(32)
def _standard(rules: str) -> HouseRules:
    return _with_settings(system_named(rules), {})


def _checked_against(house: HouseRules, rules: str | None) -> HouseRules:
    if rules and rules != house.system.id and system_named(rules) is not house.system:
        raise _error(f"These house rules are for {house.system.id}, not {rules}.")
    return house


def _with_settings(system: RuleSystem, settings: dict[str, Any]) -> HouseRules:
    known = {option.id: option for option in system.options}
    if unknown := settings.keys() - known.keys() - _tables(system):
        key = unknown.pop()
        raise _error(f"{system.id} has no option {key!r}. {_hint(key, system)}")
    values = _values(system, _values_in(settings))
    # Giving a value to an optional pattern switches it on.
    options: dict[str, Any] = {
        key: key in values or option.default if option.default is False else option.default
        for key, option in known.items()
    }
    options |= {key: _setting(known[key], value) for key, value in settings.items() if key in known}
    if options.get("min_fan", 0) > options.get("limit", 0):
        raise _error("`min_fan` is above the `limit`, so no hand could win.")
    tables, limit_hands = {}, []
    for name, table in system.tables.items():
        played = [
            _with_house_value(pattern, options, values, system)
            for pattern in table
            if options.get(pattern.id) is not False
        ]
        kept = [pattern for pattern in played if pattern.value or name == "otherwise"]
        tables[name] = tuple(pattern for pattern in kept if pattern.value != LIMIT)
        limit_hands += [
            replace(pattern, value=options["limit"]) for pattern in kept if pattern.value == LIMIT
        ]
    amounts = _amounts(settings.get("amounts", {}))
    return HouseRules(system, options, tables, tuple(limit_hands), amounts, settings)


def _tables(system: RuleSystem) -> set[str]:
    return {"values", "amounts"} if system is HONG_KONG else {"values"}


def _amounts(given: Any) -> dict[int, Decimal]:
    if not isinstance(given, Mapping):
        raise _error("`amounts` must be a table of fan and amounts, such as {3 = 10, 4 = 20}.")
    amounts = {
        int(_number("a fan in amounts", fan, 0, _MOST_LIMIT)): _number("amounts", amount, *AMOUNT_RANGE)
        for fan, amount in given.items()
    }
    if len(amounts) < len(given):
        raise _error("`amounts` give one fan twice.")
    return amounts


def _with_house_value(
    pattern: Pattern, options: dict[str, Any], values: dict[str, int], system: RuleSystem
) -> Pattern:
    """Where a limit hand shares its id with a lesser pattern, the value is the lesser one's."""
    if pattern.value == LIMIT and sum(one.id == pattern.id for one in system.patterns) > 1:
        return pattern
    usual = options[pattern.id] if type(options.get(pattern.id)) is int else pattern.value
    value = values.get(pattern.id, usual)
    return pattern if value == pattern.value else replace(pattern, value=value)


def _values(system: RuleSystem, given: dict[str, Any]) -> dict[str, int]:
    patterns = {pattern.id: pattern for pattern in reversed(system.patterns)}
    values = {}
    for key, value in given.items():
        if (pattern := patterns.get(key)) is None:
            raise _error(f"{system.id} has no pattern {key!r}. {suggestion(key, patterns)}")
        may_be_limit = pattern.value == LIMIT or (system is HONG_KONG and key != "chicken_hand")
        if may_be_limit and isinstance(value, str) and _folded(value) == "limit":
            values[key] = LIMIT
        else:
            values[key] = int(_number(key, value, 0, MOST_VALUE[pattern.unit]))
    return values


def _setting(option: Option, given: Any) -> Setting:
    if given is None:
        return option.default
    if option.range:
        if option is STAKE and isinstance(given, str):
            given = NAMED_STAKES.get(_folded(given).replace("鸡", "雞"), given)
        number = _number(option.id, given, *option.range)
        return number if isinstance(option.range[0], Decimal) else int(number)
    allowed = [choice for choice, _ in option.choices if choice is not None] or [True, False]
    value = _SWITCHES.get(_folded(given), _folded(given)) if isinstance(given, str) else given
    for choice in allowed:
        if type(choice) is type(value) and choice == value:
            return choice
    raise _error(
        f"`{option.id}` must be {' or '.join(str(one).lower() for one in allowed)}, not {short_repr(given)}."
    )


def _number(key: str, given: Any, least: int | Decimal, most: int) -> Decimal:
    """A whole number, unless `least` has decimal places."""
    try:
        number = Decimal(str(given))
        if least <= number <= most and number == number.quantize(Decimal(least)):
            return number
    except (InvalidOperation, ValueError):
        pass
    kind = "a whole number" if isinstance(least, int) else "a number with at most four decimal places"
    raise _error(f"`{key}` must be {kind}, from {least} to {most}, not {short_repr(given)}.")


def with_folded_keys(given: Any, what: str) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise _error(f"{what} must be a table of names and values.")
    folded = {_folded(as_text(key, "name", "bad_house_rules")[:60]): value for key, value in given.items()}
    if len(folded) < len(given):
        raise _error(f"{what} give one name twice.")
    return folded


def _folded(name: str) -> str:
    return tidy("_".join(name.replace("-", " ").split()))


def _hint(key: str, system: RuleSystem) -> str:
    if any(pattern.id == key for pattern in system.patterns):
        return "A pattern's value goes under `values`."
    for other in SYSTEMS:
        if any(option.id == key for option in other.options) or key in _tables(other):
            return f"It belongs to {other.id}, which `rules` can name."
    return suggestion(key, ["rules", "values", *(option.id for option in system.options)])


def _error(message: str) -> InputError:
    return InputError("bad_house_rules", message)

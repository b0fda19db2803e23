"""Actions on the rules and the language. Each names its system, so a late one cannot land in another."""

import json
from typing import Annotated

from sikwu.api.document.actions.registry import action
from sikwu.api.document.format import Json, Language, SystemId, Typed
from sikwu.api.document.refusal import RefusedError, typed_number
from sikwu.api.document.rules import Part, Rules, house_of
from sikwu.api.document.scene import Scene
from sikwu.scoring import InputError
from sikwu.scoring.core.notation import tidy
from sikwu.scoring.core.result import as_number
from sikwu.scoring.systems.house import AMOUNT_RANGE, MOST_VALUE, system_named

_LIMIT_WORDS = ("limit", "封頂", "封顶")


@action()
def set_language(scene: Scene, language: Language | None = None) -> None:
    scene.state["settings"]["language"] = language


@action()
def set_system(scene: Scene, system: SystemId) -> None:
    rules = scene.rules
    if system == rules.system:
        return
    if scene.is_playing and scene.game["entries"]:
        raise RefusedError("one_system", field="system")
    if scene.is_playing:
        scene.game["rules"] = system
    rules.settings["rules"] = system
    if rules.host and rules.host.system.id != system:
        rules.settings["overrules"] = rules.host_hash


@action()
def follow_host(scene: Scene, follows: bool) -> None:
    rules = scene.rules
    if scene.is_playing and not scene.game["entries"]:
        scene.game["rules"] = Rules(
            {**rules.settings, "overrules": None if follows else rules.host_hash}, scene.host, None
        ).system
    rules.settings["overrules"] = None if follows else rules.host_hash


@action()
def set_option(scene: Scene, system: SystemId, option: Typed, value: bool | Typed | None = None) -> None:
    """A number comes as it was typed."""
    known = {one.id: one for one in system_named(system).options}.get(option)
    if known is None:
        raise RefusedError("gone")
    setting: bool | str | float | None = value
    if known.range and (known.default is not None or str(value or "").strip()):
        setting = as_number(typed_number(str(value), *known.range, option))
    elif known.range:
        setting = None
    _change(scene, system, [option], setting, option)


@action()
def set_value(scene: Scene, system: SystemId, pattern: Typed, text: Typed) -> None:
    units, field = {one.id: one.unit for one in system_named(system).patterns}, f"value-{pattern}"
    if pattern not in units:
        raise RefusedError("gone")
    value: str | int | None = "limit" if tidy(text) in _LIMIT_WORDS else None
    if tidy(text) and not value:
        value = int(typed_number(text, 0, MOST_VALUE[units[pattern]], field))
    _change(scene, system, ["values", pattern], value, field)


@action()
def set_amount(scene: Scene, system: SystemId, fan: Annotated[int, range(100)], text: Typed) -> None:
    field = f"price-{fan}"
    amount = as_number(typed_number(text, *AMOUNT_RANGE, field)) if text.strip() else None
    _change(scene, system, ["amounts", str(fan)], amount, field)


@action()
def reset_rules(scene: Scene, system: SystemId, part: Part | None = None) -> None:
    settings = scene.state["settings"]
    if part and (stated := Rules(settings, scene.host, system).restored(part)):
        try:
            house_of(system, stated)
        except InputError as error:
            raise RefusedError("not_allowed") from error
        settings["house"][system] = stated
    else:
        settings["house"].pop(system, None)


def _change(scene: Scene, system: SystemId, path: list[str], value: object, field: str) -> None:
    """The first change to a host's rules makes them the player's own."""
    rules = Rules(scene.state["settings"], scene.host, system)
    is_answer = path == ["flowers"] and not (rules.is_hosts_system and rules.hosts.get("flowers") is not None)
    if rules.is_locked and not is_answer:
        raise RefusedError("hosts_rules", field=field)
    stated: Json = json.loads(json.dumps(rules.own(system) if is_answer else rules.stated))
    table = stated.setdefault(path[0], {}) if path[1:] else stated
    table.pop(path[-1], None)
    if value is not None:
        table[path[-1]] = value
    stated = {key: setting for key, setting in stated.items() if setting != {}}
    try:
        house_of(system, stated)
    except InputError as error:
        raise RefusedError(
            "above_limit" if field in ("min_fan", "limit") else "not_allowed", field=field
        ) from error
    if stated != rules.stated or is_answer:
        rules.settings["house"][system] = stated
        if rules.is_hosts_system and not is_answer:
            if rules.follows_host:
                rules.settings["rules"] = system
            rules.settings["overrules"] = rules.host_hash

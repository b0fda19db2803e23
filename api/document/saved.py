"""Opens what was stored elsewhere: a past game, a saved file, or the first format's game and settings."""

import json
from decimal import Decimal
from typing import Any

from sikwu.api.document.checking import fits
from sikwu.api.document.format import FORMAT, Entry, Game, Settings, State, SystemId
from sikwu.api.document.game import Replay, written
from sikwu.api.document.refusal import RefusedError
from sikwu.api.document.rules import house_of
from sikwu.scoring import Payment, Result, table

# What working on JSON of the right shape, but with senseless values, can raise.
DAMAGE = (LookupError, ValueError, TypeError, AttributeError, ArithmeticError, RecursionError, RefusedError)


def past_game(text: str | None) -> Replay:
    try:
        return sound_game(json.loads(text or ""))
    except DAMAGE as error:
        raise RefusedError("damaged_game") from error


def sound_game(game: Any) -> Replay:
    if not fits(Game)(game) or (replay := Replay(game)).fault():
        raise ValueError(game)
    for entry, seats in zip(game["entries"], replay.seats, strict=True):
        people = {*seats.people, *range(len(entry["changes"]))}
        if (
            sum(map(Decimal, entry["changes"]))
            or len({*seats.people}) < 4
            or max(people) >= len(game["names"])
        ):
            raise ValueError(entry)
        house_of(entry.get("rules", game["rules"]), entry.get("house", {}))
    return replay


def saved_state(document: Any) -> State:
    if isinstance(document, dict) and type(document.get("format")) is int and document["format"] > FORMAT:
        raise RefusedError("later_file", field="load")
    if not fits(State)(document["state"]) or document["format"] != FORMAT:
        raise ValueError(document)
    state: State = document["state"]
    _sound_settings(state["settings"])
    if state["game"]:
        sound_game(state["game"])
    return state


def format_1_settings(text: str) -> Settings:
    stored = _format_1(text)
    chosen = {"rules": stored.get("rules"), "language": stored.get("language")}
    return _sound_settings(chosen | {"house": stored["house"], "overrules": None})


def format_1_game(text: str, system: SystemId) -> Game:
    """`system` serves for a game with no hands. One that changed system goes on in its last."""
    stored = _format_1(text)
    names, entries = stored["players"], []
    results = [
        Result(**one | {"payments": tuple(Payment(**paid) for paid in one.get("payments", ()))})
        for one in (recorded["result"] for recorded in stored["results"])
    ]
    for recorded, played in zip(stored["results"], table(names, results).history, strict=True):
        system = recorded.get("rules", system)
        entry: Entry = {"kind": "draw", "changes": written(dict(enumerate(played.changes))), "rules": system}
        if played.winner is not None:
            entry["kind"], entry["who"] = "win", names.index(played.winner)
            entry.update({key: recorded[key] for key in ("total", "hand") if key in recorded})  # type: ignore[typeddict-item]
        entries.append(entry)
    game: Game = {
        "started": "",
        "rules": system,
        "names": names,
        "entries": entries,
        "ended": False,
        "plays_on": False,
    }
    game["plays_on"] = sound_game(game).ledger.finished
    return game


def _format_1(text: str) -> Any:
    if (stored := json.loads(text))["format"] != 1:
        raise ValueError(text)
    return stored


def _sound_settings(given: Any) -> Settings:
    if not fits(Settings)(given):
        raise ValueError(given)
    settings: Settings = given
    for system, stated in settings["house"].items():
        house_of(system, stated)
    return settings

"""Opens what was stored: the document, a saved file's, or a past game."""

import json
from functools import lru_cache

from sikwu.api.document import old_formats
from sikwu.api.document.codec import DamagedError, as_json, parsed, structured
from sikwu.api.document.facts import drop_stale_facts
from sikwu.api.document.format import FORMAT, Document, Json, State
from sikwu.api.document.refusal import RefusedError
from sikwu.api.document.rules import check_settings
from sikwu.api.document.scene import Scene
from sikwu.scoring import HouseRules, InputError
from sikwu.scoring.game.events import Deal, Game
from sikwu.scoring.game.replay import State as Table
from sikwu.scoring.game.replay import replay
from sikwu.scoring.rulebook.facts import Kind, Scope


def opened_document(stored: object, host: HouseRules | None) -> Document:
    version = stored.get("format") if isinstance(stored, dict) else None
    if type(version) is int and version > FORMAT:
        raise InputError(
            "later_format", f"The document has a later format; this release reads format {FORMAT}."
        )
    try:
        return structured(stored, Document) if version == FORMAT else old_formats.document(stored, host)
    except InputError as error:
        raise DamagedError from error


def opened_scene(stored: Json, host: HouseRules | None) -> Scene:
    try:
        replayed = _replayed(json.dumps(stored["game"])) if "game" in stored else None
        scene = Scene(structured(stored | {"game": None}, State), host, replayed=replayed)
        scene.state.game = replayed[0] if replayed else None
        check_settings(scene.state.settings)
        scene.rules.next_house(scene.rules.system)
        drop_stale_facts(scene)  # the host's rules may have changed
    except InputError as error:
        raise DamagedError from error
    return scene


@lru_cache(2)  # most actions leave the game as it was
def _replayed(text: str) -> tuple[Game, list[Table]]:
    game = structured(json.loads(text), Game)
    return game, replay(game)


def game_text(game: Game) -> str:
    return json.dumps({"format": FORMAT, "game": as_json(game)}, separators=(",", ":"), sort_keys=True)


def opened_game(text: str) -> Game:
    try:
        stored = parsed(text)
        if isinstance(stored, dict) and stored.get("format") == FORMAT:
            return checked_game(structured(stored.get("game"), Game))
        return old_formats.past_game(stored)
    except InputError as error:
        raise RefusedError("damaged_game") from error


def checked_game(game: Game) -> Game:
    """Replay reads a deal's own facts, but not those of its wins. Only a correction would."""
    for event, table in zip(game.events[1:], replay(game), strict=False):
        for win in event.wins if isinstance(event, Deal) else ():
            table.context(win.facts, *Scope)
            for name, fact in table.house.system.facts.items():
                shape = {Kind.SCORES: dict, Kind.KONGS: list}.get(fact.kind, object)
                if name in win.facts and not isinstance(win.facts[name], shape):
                    raise DamagedError
    return game

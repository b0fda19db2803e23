"""Brings a phone's document up to the host's game. Phones share only the game and its deal's facts."""

import time
from datetime import datetime
from enum import IntEnum

from sikwu.api.document.actions.past_games import shelve_game
from sikwu.api.document.codec import as_json
from sikwu.api.document.facts import drop_stale_facts
from sikwu.api.document.format import Facts, Json, blob_id
from sikwu.api.document.past import pack
from sikwu.api.document.saved import game_text, opened_game
from sikwu.api.document.scene import Scene
from sikwu.api.document.steps import deals_of, facts_of, has_hand, overtaken
from sikwu.api.host.games import Games, Stored
from sikwu.scoring.game.events import Game


class News(IntEnum):
    """The most that other phones have changed."""

    NONE = 0
    FACTS = 1
    GAME = 2
    DEAL = 3  # they have moved on to another, in this game or the next


def game_id(state: Json) -> str | None:
    game: str | None = state.get("game", {}).get("id")
    return game


def news_between(seen: Json, now: Json) -> News:
    if game_id(seen) != game_id(now) or deals_of(now).keys() - deals_of(seen).keys():
        return News.DEAL
    if seen.get("game") != now.get("game"):
        return News.GAME
    return News.FACTS if facts_of(seen) != facts_of(now) else News.NONE


def shared_facts(scene: Scene) -> Facts:
    """Once a game is over, each phone scores hands by its own rules."""
    return scene.state.draft.facts if scene.is_playing else {}


def last_played(game: Game) -> float:
    """By the clock of the phone that played it. An old, unfinished game is none of tonight's tables."""
    try:
        return min(datetime.fromisoformat(game.events[-1].time).timestamp(), time.time())
    except (ValueError, OverflowError, OSError):  # it is not known
        return 0


def caught_up(games: Games, scene: Scene, seen: Json, may_join: bool = False) -> Json:
    """The state of `scene`, which was `seen`, as it should be now. Its game is offered to the host first.

    With `may_join`, a phone that has no game and no hand takes the only one that is being played.
    """
    scene.state.aliases = games.aliases()
    if game := scene.state.game:
        if not games.offer(game, shared_facts(scene), last_played(game)):
            shelve_game(scene)
            scene.notice = "diverged"
        _follow(games, scene, game.id)
    elif may_join and not has_hand(seen) and len(tables := games.tables()) == 1:
        _follow(games, scene, tables[0].id)
        scene.notice = "joined"
    pack(scene)
    return overtaken(as_json(scene.state), seen)


def _follow(games: Games, scene: Scene, game: str) -> None:
    """To the last game that this one's phones have moved on to."""
    stored, last = games.get(game), None
    while stored:
        if not stored.is_deleted:
            if last:
                shelve_game(scene)
            _take(scene, last := stored)
        stored = games.get(stored.next)
    if last is None:
        scene.state.game, scene.state.draft.facts = None, {}
        scene.notice = "deletedElsewhere"
        drop_stale_facts(scene)
    elif last.id != game:
        scene.notice = "joined"


def _take(scene: Scene, stored: Stored) -> None:
    state = scene.state
    is_behind = state.game is None or blob_id(game_text(state.game)) != stored.summary.blob
    if is_behind:
        known = (state.game.id, scene.tables[-1].house) if state.game else None
        state.game = opened_game(stored.text)
        if known != (stored.id, scene.tables[-1].house):
            scene.rules.sit_at(scene.tables[-1].house)
        drop_stale_facts(scene)  # first, as the draft may be of another system
    if (is_behind or scene.is_playing) and state.draft.facts != stored.facts:
        state.draft.facts = dict(stored.facts)
        drop_stale_facts(scene)

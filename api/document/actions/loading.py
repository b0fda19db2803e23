"""Actions that take in a saved file, or what format 1 stored."""

from typing import Any

from sikwu.api.document import old_formats
from sikwu.api.document.actions.memory import remember
from sikwu.api.document.actions.past_games import add_past, delete_game, shelve_game
from sikwu.api.document.actions.registry import action
from sikwu.api.document.format import Draft, Settings, State
from sikwu.api.document.past import unpack
from sikwu.api.document.refusal import RefusedError
from sikwu.api.document.saved import checked_game, opened_document, opened_game, opened_scene
from sikwu.api.document.scene import Scene
from sikwu.api.document.standings import with_aliases
from sikwu.scoring import InputError
from sikwu.scoring.game.editing import merged
from sikwu.scoring.game.events import Game


@action()
def load(scene: Scene, document: Any) -> None:
    """Adds a file's games and examples. Its settings and its open hand only fill gaps, or are reported."""
    try:
        theirs = opened_scene(opened_document(document, scene.host).state, scene.host).state
        game = theirs.game and checked_game(theirs.game)
    except InputError as error:
        raise RefusedError(
            "later_file" if error.code == "later_format" else "not_our_file", field="load"
        ) from error
    mine = scene.state
    _add_games(scene, theirs, game)
    mine.aliases = with_aliases(mine.aliases, theirs.aliases)
    remember(mine, [one for one in theirs.memory if all(one.crop != own.crop for own in mine.memory)])
    if mine.draft == Draft() and not mine.correction:
        _take_settings(mine, theirs)
        if mine.game == game:
            mine.draft, mine.correction = theirs.draft, theirs.correction
    mine.settings.language = mine.settings.language or theirs.settings.language
    mine.settings.house = theirs.settings.house | mine.settings.house
    if _has_other_rules(theirs.settings, mine.settings):
        scene.left_out.append("leftOut.rules")
    if theirs.draft not in (Draft(), mine.draft) or theirs.correction not in (None, mine.correction):
        scene.left_out.append("leftOut.hand")


@action()
def migrate(scene: Scene, game: str | None = None, settings: str | None = None) -> None:
    """Takes the text that format 1 stored."""
    try:
        if settings is not None:
            scene.state.settings = old_formats.first_settings(settings)
        if game is not None:
            _take(scene, old_formats.first_game(game, scene.rules))
    except InputError as error:
        raise RefusedError("unreadable") from error


def _add_games(scene: Scene, theirs: State, game: Game | None) -> None:
    """A file's past games, and its present `game`."""
    mine = scene.state
    for state in (mine, theirs):
        unpack(scene, state)
    present, known = mine.game, {one.blob for one in mine.past}
    arrivals = [one for one in theirs.past if one.blob not in known]
    my_ids = {one.id for one in (*mine.past, present) if one}
    shared_ids = my_ids & {one.id for one in (*arrivals, game) if one}
    # Asks the phone at once for every blob that merging will need.
    scene.texts_of(*(one.blob for one in (*mine.past, *arrivals) if one.id in shared_ids))
    if game:  # first, or it would be merged with the file's own earlier copy of it
        _take(scene, game)
    for past in arrivals:
        if past.id not in my_ids or not _merge(scene, opened_game(scene.blobs[past.blob])):
            mine.past.append(past)
    added = {one.id for one in mine.past if one.blob not in known}
    if mine.game != present:
        scene.notice = "loaded.game"
    elif game and present and game.id == present.id and game.id in added:
        scene.notice = "loaded.copy"
    else:
        scene.notice = "loaded.past" if added else "loaded.noGame"
    mine.past.sort(key=lambda one: one.started)


def _has_other_rules(theirs: Settings, mine: Settings) -> bool:
    has_other_system = theirs.system not in (None, mine.system)
    return has_other_system or any(stated != mine.house[system] for system, stated in theirs.house.items())


def _take_settings(mine: State, theirs: State) -> None:
    own, other = mine.settings, theirs.settings
    if own.system is None:
        own.system, own.system_overrules = other.system, other.system_overrules
    if not own.house:
        own.house_overrules = other.house_overrules


def _take(scene: Scene, game: Game) -> None:
    """A game from elsewhere becomes the present one only if none is being played or corrected."""
    if _merge(scene, game):
        return
    if scene.is_playing or scene.state.correction:
        add_past(scene, game)
    else:
        shelve_game(scene)
        scene.state.game = game


def _merge(scene: Scene, game: Game) -> bool:
    """Whether there was a copy of this game that had not diverged from it."""
    present = scene.state.game
    if present and present.id == game.id and (later := merged(present, game)):
        scene.state.game, earlier = later, game if later is present else present
        if not _covers(later, earlier):
            _keep_copy(scene, earlier)
        return True
    if is_known := any(merged(own, game) for own in _past_copies(scene, game).values()):
        _keep_copy(scene, game)
    return is_known


def _covers(game: Game, other: Game) -> bool:
    """Whether `other` is this game as it once was, with no entry that has since been corrected or deleted."""
    own = {event.id: event for event in game.events}
    return merged(game, other) is game and all(own.get(event.id) == event for event in other.events)


def _past_copies(scene: Scene, game: Game) -> dict[str, Game]:
    blobs = [one.blob for one in scene.state.past if one.id == game.id]
    return dict(zip(blobs, map(opened_game, scene.texts_of(*blobs)), strict=True))


def _keep_copy(scene: Scene, game: Game) -> None:
    """As a past game, unless one covers it already. It replaces those that it covers."""
    copies = _past_copies(scene, game)
    if not any(_covers(own, game) for own in copies.values()):
        for blob in [blob for blob, own in copies.items() if _covers(game, own)]:
            delete_game(scene, blob)
        add_past(scene, game)

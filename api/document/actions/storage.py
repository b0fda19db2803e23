"""Actions on what is kept beside the game: past games, the tile memory, and data from elsewhere."""

import json
from typing import Annotated, Any

from sikwu.api.document import saved
from sikwu.api.document.actions.registry import action
from sikwu.api.document.format import BlobId, Example, Game, State, blob_id
from sikwu.api.document.refusal import RefusedError
from sikwu.api.document.scene import Scene
from sikwu.api.document.tidying import close_all, forget_people
from sikwu.api.document.views import state_view

MOST_EXAMPLES = 300  # as many as a memory file may hold


def remember(state: State, examples: list[Example]) -> None:
    """A crop has one name. When the memory is full, the oldest examples make room."""
    named = {one["crop"]: one for one in examples}
    kept = [one for one in state["memory"] if one["crop"] not in named]
    state["memory"] = [*kept, *named.values()][-MOST_EXAMPLES:]


@action()
def learn(scene: Scene, examples: Annotated[list[Example], range(MOST_EXAMPLES + 1)]) -> None:
    remember(scene.state, examples)


@action()
def forget(scene: Scene, crop: BlobId | None = None) -> None:
    """With no `crop`, clears the memory."""
    scene.state["memory"] = [one for one in scene.state["memory"] if crop not in (None, one["crop"])]


def shelve_game(scene: Scene) -> None:
    """Moves the game, if it has any entries, to the past games."""
    state = scene.state
    close_all(state)
    forget_people(state)
    if (game := state["game"]) and game["entries"]:
        text = json.dumps(game | {"ended": True}, separators=(",", ":"), sort_keys=True)
        scene.blobs[blob := blob_id(text)] = text
        delete_game(scene, blob)
        state["past"].append({"blob": blob, "started": game["started"], "names": game["names"]})
    state["game"] = None


@action()
def reopen_game(scene: Scene, blob: BlobId) -> None:
    """Swaps a past game with the present one."""
    game = saved.past_game(scene.blobs.get(blob)).game
    delete_game(scene, blob)
    shelve_game(scene)
    scene.state["game"] = game


@action()
def delete_game(scene: Scene, blob: BlobId) -> None:
    scene.state["past"] = [one for one in scene.state["past"] if one["blob"] != blob]


@action()
def load(scene: Scene, document: Any) -> None:
    """A file's settings, game and hand take over. No game or example that was here is lost."""
    try:
        loaded: State = json.loads(json.dumps(saved.saved_state(document)))
        state_view(Scene(loaded, scene.host))
    except saved.DAMAGE as error:
        if isinstance(error, RefusedError) and error.problem["field"]:
            raise
        raise RefusedError("not_our_file", field="load") from error
    state = scene.state
    if not _goes_on(state["game"], loaded["game"]):
        shelve_game(scene)
    remember(state, loaded["memory"])
    past = {one["blob"]: one for one in state["past"] + loaded["past"]}
    state.update(
        {**loaded, "memory": state["memory"], "past": sorted(past.values(), key=lambda one: one["started"])}
    )


@action()
def migrate(scene: Scene, game: str | None = None, settings: str | None = None) -> None:
    """Takes the text that format 1 stored."""
    state = scene.state
    try:
        if settings is not None:
            state["settings"] = saved.format_1_settings(settings)
        opened = None if game is None else saved.format_1_game(game, scene.rules.system)
    except saved.DAMAGE as error:
        raise RefusedError("unreadable") from error
    if opened:
        if not _goes_on(state["game"], opened):
            shelve_game(scene)
        close_all(state)
        state["game"] = opened


def _goes_on(game: Game | None, later: Game | None) -> bool:
    """Whether `later` holds all of `game`."""
    return bool(
        game
        and later
        and later["entries"][: len(game["entries"])] == game["entries"]
        and later["names"][: len(game["names"])] == game["names"]
    )

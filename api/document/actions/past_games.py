"""Actions on the past games."""

from sikwu.api.document.actions.registry import action
from sikwu.api.document.format import BlobId
from sikwu.api.document.past import past_game, unpack
from sikwu.api.document.refusal import RefusedError
from sikwu.api.document.saved import opened_game
from sikwu.api.document.scene import Scene
from sikwu.scoring.game.events import Game


def shelve_game(scene: Scene) -> None:
    if scene.state.game:
        add_past(scene, scene.state.game)
    scene.state.game = None


@action()
def reopen_game(scene: Scene, blob: BlobId) -> None:
    """Swaps a past game with the present one."""
    if scene.state.correction:
        raise RefusedError("correcting")
    game = opened_game(*scene.texts_of(blob))
    delete_game(scene, blob)
    shelve_game(scene)
    scene.state.game = game


@action()
def delete_game(scene: Scene, blob: BlobId) -> None:
    if all(one.blob != blob for one in scene.state.past):
        unpack(scene, scene.state)
    scene.state.past = [one for one in scene.state.past if one.blob != blob]


def add_past(scene: Scene, game: Game) -> None:
    """Unless nothing has happened in it."""
    if not game.events[1:]:
        return
    past, text = past_game(game)
    scene.blobs[past.blob] = text
    scene.state.past = [*(one for one in scene.state.past if one.blob != past.blob), past]

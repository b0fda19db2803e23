"""What to show for a document. The page adds only words and pixels."""

from sikwu.api.document.format import Document, Json
from sikwu.api.document.outcome import is_unrecorded, outcome
from sikwu.api.document.scene import Scene
from sikwu.api.document.views.game import game_view
from sikwu.api.document.views.hand import hand_view
from sikwu.api.document.views.result import form_view, result_view
from sikwu.api.document.views.rules import rules_view
from sikwu.scoring import HouseRules
from sikwu.scoring.core.tiles import TILES, Tile
from sikwu.scoring.game.agreed import false_win_penalty

# The rows of tiles in each photo that teaches a set.
_LESSONS = [
    [[str(tile) for tile in TILES[start:end]] for start, end in rows]
    for rows in (
        ((Tile.M1, Tile.P1), (Tile.P1, Tile.S1)),
        ((Tile.S1, Tile.EAST), (Tile.EAST, Tile.PLUM)),
        ((Tile.PLUM, len(TILES)),),
    )
]


def view(document: Document, host: HouseRules | None = None) -> Json:
    """Amounts are `Decimal`. A name is a list of English, traditional Chinese and simplified Chinese."""
    steps = {
        way: steps[-1]["name"] if steps else None
        for way, steps in (("undo", document["undo"]), ("redo", document["redo"]))
    }
    return {"revision": document["revision"], **steps, **state_view(Scene(document["state"], host))}


def state_view(scene: Scene) -> Json:
    state, hand, found = scene.state, scene.hand, outcome(scene)
    game = state["game"] and game_view(scene.replay) | {
        "may_share_discard": scene.may_share_discard,
        "penalty": false_win_penalty(scene.house),
    }
    system, stated = scene.terms
    # An indicator that came with other tiles belongs to another hand.
    indicator = (
        hand["facts"].get("joker_indicator") if scene.takes("joker_indicator") and not hand["tiles"] else None
    )
    return {
        "language": state["settings"]["language"],
        "is_open": bool(hand["tiles"] or hand["facts"] or hand["photo"] or state["aside"]),
        "is_unrecorded": is_unrecorded(scene, found),
        "hand": hand_view(scene, found),
        "form": form_view(scene, found),
        "result": result_view(scene, found),
        "game": game,
        "past": state["past"],
        "rules": rules_view(scene),
        "memory": state["memory"],
        "lessons": _LESSONS,
        "setup": {"house_rules": stated | {"rules": system}, "joker_indicator": indicator},
    }

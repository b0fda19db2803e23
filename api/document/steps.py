"""Undo and redo, which take back only this phone's own actions.

What other phones have changed lies among the steps under the name `elsewhere`. It is never taken back:
a step below it is made again on top of it, or is refused if the two changed the same thing.
"""

from dataclasses import replace
from typing import Any

from sikwu.api.document.codec import as_json, structured
from sikwu.api.document.deal import outcome
from sikwu.api.document.format import Document, Json, Step
from sikwu.api.document.patches import patch_between, patched
from sikwu.api.document.refusal import RefusedError
from sikwu.api.document.saved import opened_scene
from sikwu.scoring import InputError
from sikwu.scoring.game.editing import reverted
from sikwu.scoring.game.events import Game

_ELSEWHERE = "elsewhere"


def next_step(steps: list[Step]) -> str | None:
    return next((step.name for step in reversed(steps) if step.name != _ELSEWHERE), None)


def changed_elsewhere(document: Document, state: Json) -> Document:
    if state == document.state:
        return document
    undo, redo = (_led_to(steps, document.state, state) for steps in (document.undo, document.redo))
    return Document(3, document.revision + 1, state, undo, redo)


def stepped(document: Document, goes_back: bool) -> Document:
    ahead, behind = (document.undo, document.redo) if goes_back else (document.redo, document.undo)
    if not next_step(ahead):
        return document
    (*ahead, step), left = _own(ahead, now := document.state)
    wanted = patched(left, step.patch)
    state = wanted if left == now else _state_again(left, wanted, now)
    ahead, behind = _led_to(ahead, wanted, state), [*behind, replace(step, patch=patch_between(state, now))]
    undo, redo = (ahead, behind) if goes_back else (behind, ahead)
    return Document(3, document.revision + 1, state, undo, redo)


def deals_of(state: Json) -> dict[str, Json]:
    return {one["id"]: one for one in state.get("game", {}).get("events", ()) if one["kind"] == "deal"}


def facts_of(state: Json) -> Json:
    """Those of the deal that is being played."""
    facts: Json = state.get("draft", {}).get("facts", {})
    return facts


def has_hand(state: Json) -> bool:
    return bool(state.get("draft", {}).get("hand", {}).keys() & {"tiles", "facts", "total"})


def overtaken(state: Json, seen: Json) -> Json:
    """Marks each open hand that another phone may have entered too, since this one had the state `seen`."""
    deals, known = deals_of(state), deals_of(seen)
    event = state.get("correction", {}).get("event")
    if event in known and deals.get(event) != known[event]:
        state = state | {"correction": state["correction"] | {"is_overtaken": True}}
    new = [deal for deal in deals if deal not in known]
    if new and not state.get("draft", {}).get("is_overtaken") and _may_be_win(state):
        return with_rival(state, new[0])
    return state


def _may_be_win(state: Json) -> bool:
    """Tiles with no winner are most often a hand in play, unless a photo shows that they are not."""
    hand = state.get("draft", {}).get("hand", {})
    if "total" in hand or "seat" in hand.get("facts", {}):
        return True
    if "photo" not in hand:
        return False
    scene = opened_scene(state, None)
    scene.state.correction = scene.draft.loser = None
    score = outcome(scene).score
    return score is None or score.distance is None


def with_rival(state: Json, deal: str) -> Json:
    return state | {"draft": state.get("draft", {}) | {"is_overtaken": True, "rival": deal}}


def _own(steps: list[Step], state: Json) -> tuple[list[Step], Json]:
    """The steps up to this phone's last, and the state that it left."""
    is_own = not steps or steps[-1].name != _ELSEWHERE
    return (steps, state) if is_own else (steps[:-1], patched(state, steps[-1].patch))


def _led_to(steps: list[Step], start: Json, state: Json) -> list[Step]:
    """Steps that could be taken from `start`, now to be taken from `state`."""
    steps, start = _own(steps, start)
    return [*steps, Step(_ELSEWHERE, patch_between(state, start), "")] if steps and start != state else steps


def _state_again(left: Json, wanted: Json, now: Json) -> Json:
    game = _game_again(*(one.get("game") for one in (left, wanted, now)))
    has_moved_on = deals_of(now).keys() != deals_of(left).keys()
    if has_moved_on:  # the step's facts are those of a hand that is over
        wanted = _with_facts(wanted, facts_of(left))
    elif deals_of(wanted).keys() != deals_of(left).keys() and facts_of(now) != facts_of(left):
        raise RefusedError("changed_elsewhere")  # what the others have noted would pass to another hand
    sides = [one | {"game": game} for one in (left, wanted, now)]
    state = {key: one for key, one in (_again(*sides) or {}).items() if one}
    return overtaken(state, left)


def _with_facts(state: Json, facts: Json) -> Json:
    draft = state.get("draft", {}) | {"facts": facts}
    return state | {"draft": {key: one for key, one in draft.items() if one}}


def _again(left: Any, wanted: Any, now: Any) -> Any:
    """`now`, changed as `left` is to make `wanted`. None stands for what is absent."""
    if left == wanted or wanted == now:
        return now
    if left == now:
        return wanted
    if not all(isinstance(one, dict | None) for one in (left, wanted, now)):
        raise RefusedError("changed_elsewhere")
    sides = [one or {} for one in (left, wanted, now)]
    parts = {key: _again(*(one.get(key) for one in sides)) for key in sides[2] | sides[1]}
    return {key: part for key, part in parts.items() if part is not None} or None


def _game_again(left: Json | None, wanted: Json | None, now: Json | None) -> Json | None:
    if left in (wanted, now):
        return now if left == wanted else wanted
    ids = [one and one["id"] for one in (left, wanted, now)]
    if ids[0] != ids[2]:
        raise RefusedError("changed_elsewhere")
    if ids[0] != ids[1]:  # this phone leaves the game, and the others play on
        return wanted
    try:
        return as_json(reverted(*(structured(one, Game) for one in (left, wanted, now))))
    except InputError as error:
        raise RefusedError("changed_elsewhere") from error

"""Applies one action to a document, and keeps the steps of undo and redo."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from sikwu.api.document.actions import ACTIONS
from sikwu.api.document.codec import DamagedError, as_json, structured
from sikwu.api.document.facts import drop_stale_facts
from sikwu.api.document.format import Document, Json, Step, Typed
from sikwu.api.document.past import pack
from sikwu.api.document.patches import patch_between, patched
from sikwu.api.document.refusal import Problem, RefusedError, problem_of
from sikwu.api.document.saved import opened_document, opened_scene
from sikwu.api.document.scene import MissingBlobsError
from sikwu.api.document.steps import stepped
from sikwu.scoring import HouseRules, InputError

MOST_STEPS = 60


@dataclass(frozen=True)
class Applied:
    """Unless the action is `done`, the document holds what it did."""

    document: Json
    outcome: Literal["done", "stale", "refused", "wanting"] = "done"
    problem: Problem | None = None
    blobs: Mapping[str, str] = field(default_factory=dict)  # new ones, for the phone to store
    wants: tuple[str, ...] = ()  # blobs to send the action again with
    notice: str | None = None
    left_out: tuple[str, ...] = ()  # more of the page's words, to follow the notice


@dataclass
class _Heading:
    do: Typed
    revision: int  # that the player was looking at
    now: Typed = ""  # ISO 8601


def new_document() -> Json:
    return Document(3, 0, {}, [], []).as_json()


def apply(
    stored: Json, action: Json, host: HouseRules | None = None, blobs: Mapping[str, str] | None = None
) -> Applied:
    """`action` has `do`, `revision`, `now` and its own fields."""
    document, (heading, fields) = opened_document(stored, host), _understood(action)
    if heading.revision != document.revision:
        return Applied(document.as_json(), "stale")
    if heading.do in ("undo", "redo"):
        try:
            return Applied(stepped(document, heading.do == "undo").as_json())
        except RefusedError as error:
            return Applied(document.as_json(), "refused", error.problem)
    known, scene = ACTIONS[heading.do], opened_scene(document.state, host)
    scene.blobs, scene.now, scene.revision = dict(blobs or {}), heading.now, document.revision
    was_correcting = bool(scene.state.correction or fields.get("event"))
    try:
        known.run(scene, **fields)
        drop_stale_facts(scene)
        pack(scene)
    except (RefusedError, InputError) as error:
        return Applied(document.as_json(), "refused", problem_of(error))
    except MissingBlobsError as missing:
        return Applied(document.as_json(), "wanting", wants=missing.args)
    done = Applied(document.as_json(), notice=scene.notice, left_out=tuple(scene.left_out))
    if (state := as_json(scene.state)) == document.state:
        return done
    name = "correction" if known.topic == "entry" and was_correcting else heading.do
    # To undo a migration would lose the game, as it happens once.
    undo = [] if name == "migrate" else _with_step(document, state, name, known.topic.format_map(fields))
    made = {blob: text for blob, text in scene.blobs.items() if blob not in (blobs or {})}
    return replace(done, document=Document(3, document.revision + 1, state, undo, []).as_json(), blobs=made)


def _understood(action: Json) -> tuple[_Heading, Mapping[str, Any]]:
    try:
        heading = structured(action, _Heading)
        fields = vars(structured(action, ACTIONS[heading.do].fields)) if heading.do in ACTIONS else {}
        if (
            heading.do not in (*ACTIONS, "undo", "redo")
            or action.keys() - fields.keys() - vars(heading).keys()
        ):
            raise DamagedError
    except DamagedError as error:
        raise InputError("bad_action", "The action is unknown, or has a wrong field.") from error
    return heading, fields


def _with_step(document: Document, state: Json, name: str, topic: str) -> list[Step]:
    """The keystrokes in one field are one step. So is all the work on a hand, once it is recorded."""
    steps, before = [*document.undo], document.state
    if topic.startswith("hand:") and steps and steps[-1].topic == topic and not document.redo:
        before = patched(before, steps.pop().patch)
    elif topic == "entry":
        start = before
        while steps and steps[-1].topic.startswith("hand"):
            start = patched(start, steps.pop().patch)
        if start != before:
            steps.append(Step("hand", patch_between(before, start), ""))
    return [*steps, Step(name, patch_between(state, before), topic)][-MOST_STEPS:]

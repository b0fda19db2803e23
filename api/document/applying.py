"""Applies one action to a document, and keeps the steps of undo and redo."""

import marshal
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, cast

from sikwu.api.document.actions import ACTIONS
from sikwu.api.document.checking import fits
from sikwu.api.document.format import Document, Json, State, Step
from sikwu.api.document.patches import patch_between, patched
from sikwu.api.document.refusal import RefusedError
from sikwu.api.document.scene import Scene
from sikwu.api.document.tidying import tidy
from sikwu.scoring import HouseRules, InputError

MOST_STEPS = 60


@dataclass(frozen=True)
class Applied:
    """Unless the action is `done`, the document is the one that was given."""

    document: Document
    outcome: Literal["done", "stale", "refused"] = "done"
    problem: Json | None = None
    blobs: Mapping[str, str] = field(default_factory=dict)  # new ones, for the phone to store


def apply(
    document: Document,
    action: Mapping[str, Any],
    host: HouseRules | None = None,
    blobs: Mapping[str, str] | None = None,
) -> Applied:
    """`action` has `do`, its own fields, and the `revision` that the player was looking at."""
    fields = dict(action)
    name, revision = fields.pop("do", None), fields.pop("revision", None)
    if revision != document["revision"]:
        return Applied(document, "stale")
    if name in ("undo", "redo"):
        return Applied(_stepped(document, name))
    known = ACTIONS.get(name) if isinstance(name, str) else None
    if known is None or not known.takes(fields):
        raise InputError("bad_action", f"The action {name!r:.40} is unknown, or has a wrong field.")
    before = Scene(document["state"], host)
    # The quickest deep copy. Version 2 shares no parts.
    draft = Scene(marshal.loads(marshal.dumps(cast(Json, before.state), 2)), host, dict(blobs or {}))
    try:
        known.run(draft, **fields)
    except RefusedError as refusal:
        return Applied(document, "refused", refusal.problem)
    tidy(before, state := draft.state)
    if state == before.state:
        return Applied(document)
    topic = known.topic(fields)
    corrects = topic == "entry" and ("entry" in before.hand or fields.get("entry") is not None)
    undo = _with_step(
        document, state, Step(name="correction" if corrects else known.name, patch=[], topic=topic)
    )
    if known.name == "migrate":  # it happens once, so to undo it would lose the game
        undo = []
    made = {blob: text for blob, text in draft.blobs.items() if blob not in (blobs or {})}
    changed: Document = {**document, "revision": revision + 1, "state": state, "undo": undo, "redo": []}
    return Applied(changed, blobs=made)


def _stepped(document: Document, way: Literal["undo", "redo"]) -> Document:
    if not document[way]:
        return document
    *left, step = document[way]
    state = patched(document["state"], step["patch"])
    if not fits(State)(state):
        raise InputError("bad_document", "A step of undo is damaged.")
    back: Step = {**step, "patch": patch_between(state, document["state"])}
    undo, redo = (left, [*document["redo"], back]) if way == "undo" else ([*document["undo"], back], left)
    return {**document, "revision": document["revision"] + 1, "state": state, "undo": undo, "redo": redo}


def _with_step(document: Document, state: State, step: Step) -> list[Step]:
    """The keystrokes in one field are one step. So is all the work on a hand, once it is recorded."""
    steps, before = [*document["undo"]], document["state"]
    if (
        step["topic"].startswith("hand:")
        and steps
        and steps[-1]["topic"] == step["topic"]
        and not document["redo"]
    ):
        before = patched(before, steps.pop()["patch"])
    elif step["topic"] == "entry":
        start = before
        while steps and steps[-1]["topic"].startswith("hand"):
            start = patched(start, steps.pop()["patch"])
        if start != before:
            steps.append({"name": "hand", "patch": patch_between(before, start), "topic": ""})
    steps.append({**step, "patch": patch_between(state, before)})
    return steps[-MOST_STEPS:]

"""The one entry point: JSON in, JSON out."""

import json
from typing import Any, TypedDict

from sikwu.api.document.applying import Applied, apply
from sikwu.api.document.checking import fits
from sikwu.api.document.format import FORMAT, BlobId, Document, Json, State, new_document
from sikwu.api.document.refusal import RefusedError
from sikwu.api.document.saved import DAMAGE, past_game
from sikwu.api.document.views import view
from sikwu.api.document.views.game import game_view
from sikwu.scoring import HouseRules, InputError
from sikwu.scoring.core.result import as_number


class _Request(TypedDict, total=False):
    document: Any
    action: Json | None
    blobs: dict[BlobId, str]  # those that the action needs
    show: BlobId  # a past game, among the blobs, to describe


def answer(request: str | bytes, host: HouseRules | None = None) -> str:
    """`host` is the house rules that the page was served with. Raises `InputError` for damaged input."""
    try:
        given = json.loads(request)
        if not fits(_Request)(given):
            raise ValueError(request)
    except (ValueError, RecursionError) as error:
        raise InputError("bad_request", "Send a JSON object with a `document` and an `action`.") from error
    document = new_document() if given.get("document") is None else given["document"]
    if isinstance(document, dict) and type(document.get("format")) is int and document["format"] > FORMAT:
        raise InputError(
            "later_format", f"The document has a later format; this release reads format {FORMAT}."
        )
    if not fits(Document)(document):
        raise InputError("bad_document", "The document is damaged.")
    try:
        return _reply(document, given, host)
    except DAMAGE as error:
        # The page offers to set a damaged document aside, so a sound one must never be taken for one.
        if _can_be_shown(document, host):
            raise InputError("bad_action", "The action is unknown, or has a wrong field.") from error
        raise InputError("bad_document", "The document is damaged.") from error


def _can_be_shown(document: Document, host: HouseRules | None) -> bool:
    try:
        return bool(view(document, host))
    except DAMAGE:
        return False


def _reply(document: Document, request: _Request, host: HouseRules | None) -> str:
    action, blobs = request.get("action"), request.get("blobs", {})
    applied = apply(document, action, host, blobs) if action else Applied(document)
    if applied.document is not document and not fits(State)(applied.document["state"]):
        raise ValueError(action)  # the phone would store it, and could then open nothing
    reply = vars(applied) | {"view": view(applied.document, host)}
    if "show" in request:
        try:
            reply["shown"] = game_view(past_game(blobs.get(request["show"])))
        except RefusedError as refusal:
            reply |= {"outcome": "refused", "problem": refusal.problem}
    return json.dumps(reply, default=as_number, separators=(",", ":"), allow_nan=False, check_circular=False)

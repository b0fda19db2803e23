"""Answers the viewfinder's frames. What it must remember of earlier ones goes to the page and comes back."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sikwu.api.service import sight
from sikwu.scoring import InputError
from sikwu.scoring.core.tiles import TILES
from sikwu.vision.image.photo import Photo
from sikwu.vision.layout.network import LayoutNetwork
from sikwu.vision.live.agree import MOST_TILES, Glimpse, settled
from sikwu.vision.live.aim import aim
from sikwu.vision.perceive.asking import Asking
from sikwu.vision.perceive.detect import perceive
from sikwu.vision.perceive.recall import Recall

AGREEING = 3  # frames in a row, each sure of the same hand, for the picture to be taken
_REMEMBERED = 8  # frames, which on a phone is about two seconds


def look(
    photo: Photo, setup: Mapping[str, Any], recall: Recall | None, layout: LayoutNetwork | None = None
) -> Asking[dict[str, Any]]:
    """`setup["viewfinder"]` is "aim" for boxes and a hint, "read" for a reading, and absent for a photo."""
    match setup.get("viewfinder"):
        case None:
            return sight.look(photo, setup, recall, layout)
        case "aim":
            return _aim(photo)
        case "read":
            return _read(photo, setup, recall, layout)
    raise InputError("bad_request", '`viewfinder` must be "aim" or "read".')


def _aim(photo: Photo) -> Asking[dict[str, Any]]:
    found = yield from aim(photo.pixels)
    return {"boxes": found.boxes.round(4).tolist(), "hint": found.hint, "read": found.is_worth_reading}


def _read(
    photo: Photo, setup: Mapping[str, Any], recall: Recall | None, layout: LayoutNetwork | None
) -> Asking[dict[str, Any]]:
    """`seen` is given once the frames agree. Until then, send `earlier` with the next frame."""
    frames, glimpses = _earlier(setup.get("earlier", []))
    detections, glimpse = settled(photo, (yield from perceive(photo, recall)), glimpses)
    reading = sight.sighted(photo, detections, {**setup, "crops": False}, layout)["reading"]
    hand = [reading["hand"], reading["winning_tile"]] if reading["sure"] else None
    frames = [*frames, {"hand": hand, "tiles": _rows(glimpse)}][-_REMEMBERED:]
    agreed = 0
    while hand and agreed < min(AGREEING, len(frames)) and frames[-1 - agreed].get("hand") == hand:
        agreed += 1
    seen = sight.sighted(photo, detections, {**setup, "crops": True}, layout) if agreed == AGREEING else None
    return {"earlier": frames, "agreed": agreed / AGREEING, "seen": seen}


def _rows(glimpse: Glimpse) -> Any:
    columns = [glimpse.centres.real, glimpse.centres.imag, glimpse.faces, glimpse.beliefs, glimpse.looks]
    return np.column_stack(columns).round(3).tolist()


def _earlier(given: Any) -> tuple[list[dict[str, Any]], list[Glimpse]]:
    try:
        frames = list(given[-_REMEMBERED:])
        return frames, [_glimpse(frame["tiles"]) for frame in frames]
    except (ValueError, TypeError, KeyError, OverflowError) as error:
        raise InputError("bad_request", "`earlier` is not what the last frame's answer gave.") from error


def _glimpse(rows: Any) -> Glimpse:
    table = np.array(rows[:MOST_TILES], float).reshape(-1, 6)
    x, y, faces, beliefs = table.T[:4]
    if not ((np.abs(table) < 1e6).all() and ((faces >= 0) & (faces < len(TILES)) & (beliefs <= 1)).all()):
        raise ValueError(rows)
    return Glimpse(x + 1j * y, faces.astype(np.intp), beliefs, table[:, 4:])

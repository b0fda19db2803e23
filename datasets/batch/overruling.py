"""Puts a person's labels in place of what the model saw, so that the layout reads their hand."""

from dataclasses import replace

import numpy as np

from sikwu.datasets.annotations import Box, Boxes, Extras, corners, paired
from sikwu.datasets.labels import Kind
from sikwu.scoring.core.tiles import TILES
from sikwu.vision.core.detections import TURNS, Detections


def overruled(seen: Detections, labels: Boxes, extras: Extras) -> Detections:
    """What labels cannot say stays the model's: which way a tile faces, and any `extras` that are off."""
    size = (seen.frame.width, seen.frame.height) * 2
    in_photo = (np.divide(seen.frame.box_in_photo(box), size) for box in seen.xyxy.tolist())
    places = {Box(tuple(xyxy), None): place for place, xyxy in enumerate(in_photo)}
    pairs = [(label, found) for label, found in paired(labels, tuple(places), backs=True) if label]
    missed = tuple(label for label, found in pairs if not found)
    tiles, added = _with_boxes(seen, missed), iter(range(len(seen), len(seen) + len(missed)))
    kept = ~tiles.readable & (tiles.face_up | (not extras.backs))  # which get no label
    for label, found in pairs:
        place = places[found] if found else next(added)
        kept[place], tiles.presence[place] = True, 1
        if label.tile is not None or label.kind is Kind.BACK:
            tiles.faces[place] = [tile is label.tile for tile in TILES]
        if label.red or extras.red_fives:
            tiles.red[place] = label.red
    return tiles[kept]


def _with_boxes(seen: Detections, boxes: Boxes) -> Detections:
    """A copy, with a tile of unknown face at each of these."""
    frame, count = seen.frame, len(boxes)
    low, high = np.hsplit(corners(boxes) * ((frame.width, frame.height) * 2), 2)
    centres = frame.in_view((low + high) @ (0.5, 0.5j))
    middles = np.column_stack([centres.real, centres.imag])
    half = (high - low) / 2 / (abs(np.cos(frame.slant)) + abs(np.sin(frame.slant)))  # as a slant widens a box
    return replace(
        seen,
        xyxy=np.vstack([seen.xyxy, np.hstack([middles - half, middles + half])]),
        presence=np.append(seen.presence, np.ones(count)),
        faces=np.vstack([seen.faces, np.full((count, len(TILES)), 1 / len(TILES))]),
        facing=np.vstack([seen.facing, np.full((count, TURNS), 1 / TURNS)]),
        red=np.append(seen.red, np.zeros(count)),
    )

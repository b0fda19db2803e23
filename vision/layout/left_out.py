"""Tiles that the hand leaves out, but that nobody would have discarded together."""

from collections.abc import Iterator

import numpy as np

from sikwu.scoring.core.tiles import Tile
from sikwu.vision.boxes import areas
from sikwu.vision.detections import Detections
from sikwu.vision.layout.features import FAR, IS_SET, NEAR
from sikwu.vision.layout.groups import Boxes


def left_out(seen: Detections, taken: set[int]) -> Iterator[Boxes]:
    """Several flowers anywhere in view, and each set that lies in a line near the hand."""
    is_left = np.ones(len(seen), bool)
    is_left[[*taken]] = False
    beliefs = is_left * seen.presence
    if len(flowers := np.flatnonzero(beliefs * seen.faces[:, Tile.PLUM :].sum(1) > 0.5)) > 1:
        yield tuple(flowers.tolist())
    if len(clear := np.flatnonzero(beliefs * seen.faces.max(1) > 0.5)) < 3:
        return
    centres, sides = (seen.xyxy[:, :2] + seen.xyxy[:, 2:]) @ (0.5, 0.5j), np.sqrt(areas(seen.xyxy))
    faces, offsets = seen.faces.argmax(1), centres[clear] - centres[clear, None]
    reach = (FAR + 1) * np.median(sides[~is_left])
    for row in np.flatnonzero(np.abs(centres[clear, None] - centres[~is_left]).min(1) < reach):
        three = np.abs(offsets[row]).argsort()[:3]
        _, first, second = offsets[row, three] / sides[clear[row]]
        if IS_SET[*faces[clear[three]]] and abs(first + second) < NEAR and abs(second) < 1 + NEAR:
            yield tuple(clear[three].tolist())

"""Finds where the tiles are."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from sikwu.vision.arrays import Floats, Pixels
from sikwu.vision.boxes import areas, intersections, overlaps
from sikwu.vision.image.resize import resized
from sikwu.vision.runtime import FINDER_STEP, Network

MAX_TILES = 200  # a whole set is 144

FIRST_SIDE = 512
FAR_SIDE = 96  # at which the finder can box a tile that fills the frame

_LARGEST_SIDE = 1280
_GOOD_TILE_SIDES, _BEST_TILE_SIDE = (23, 58), 34  # in the finder's input, in pixels
_MOST_VOTES = 15 * MAX_TILES
_LEAST_SCORE = 0.08  # low, because the reader has the last word on what is a tile
_CLEAR_SCORE = 0.5
_SAME_TILE, _SAME_BOX = 0.4, 0.7  # overlaps


@dataclass(frozen=True, eq=False)
class Boxes:
    """Parallel arrays, strongest first."""

    xyxy: Floats
    face_up: Floats
    face_down: Floats
    zoom: float  # from these pixels to the finder's input

    @cached_property
    def clear(self) -> Floats:
        return self.xyxy[self.face_up > _CLEAR_SCORE]

    @cached_property
    def tile_side(self) -> float | None:
        """The size of the clear, face-up tiles. It leans to the larger, as the hand is nearest the camera."""
        sides = np.sort(np.sqrt(areas(self.clear)))
        return float(np.median(sides[-14:])) if len(sides) else None

    def scaled(self, factor: float) -> "Boxes":
        """The same boxes in a larger copy of the picture."""
        return replace(self, xyxy=self.xyxy * factor, zoom=self.zoom / factor)


def find_tiles(pixels: Pixels, finder: Network) -> Boxes:
    """Looks once, and again more closely if that finds nothing."""
    boxes = _look(pixels, FIRST_SIDE, finder)
    if boxes.tile_side is None:
        return max(boxes, _look(pixels, 2 * FIRST_SIDE, finder), key=lambda found: found.face_up.sum())
    return boxes


def find_again(view: Pixels, first: Boxes, finder: Network, slant: float = 0) -> Boxes:
    """Looks again if the tiles were small or large, or if `view` has since been turned by `slant`."""
    if first.tile_side is None:
        return first
    if not slant and _GOOD_TILE_SIDES[0] <= first.tile_side * first.zoom <= _GOOD_TILE_SIDES[1]:
        return first
    side = (
        first.tile_side / (abs(math.cos(slant)) + abs(math.sin(slant))) ** 0.8
    )  # a slanting tile's box is larger
    return _look(view, min(max(view.shape) * _BEST_TILE_SIDE / side, _LARGEST_SIDE), finder)


def find_unturned(pixels: Pixels, finder: Network) -> Boxes:
    """Both looks, on pixels that are neither turned nor decoded again between them."""
    return find_again(pixels, find_tiles(pixels, finder), finder)


def _look(pixels: Pixels, long_side: float, finder: Network) -> Boxes:
    full = np.array(pixels.shape[1::-1])
    size = np.maximum(np.rint(full * long_side / full.max() / FINDER_STEP), 1).astype(int) * FINDER_STEP
    output = finder(resized(pixels, (int(size[0]), int(size[1])))[None])[0].T
    output = output[(output[:, 4:].max(1) > _LEAST_SCORE) & (output[:, 2:4].min(1) > 4)]
    output = output[np.argsort(-output[:, 4:].max(1), kind="stable")[:_MOST_VOTES]]
    scores = output[:, 4:].max(1)
    xyxy = np.hstack([output[:, :2] - output[:, 2:4] / 2, output[:, :2] + output[:, 2:4] / 2])
    xywh = np.hstack([xyxy[:, :2], output[:, 2:4]])
    kept = np.array(cv2.dnn.NMSBoxes(xywh.tolist(), scores.tolist(), 0, _SAME_TILE), int)[:MAX_TILES]
    # Several places vote for each tile, and their mean is steadier than the winner alone.
    votes = (overlaps(xyxy[kept], xyxy) > _SAME_BOX) * scores
    merged = votes @ xyxy / votes.sum(1, keepdims=True)
    alone = ~_straddles(merged, scores[kept])
    placed = np.clip(merged[alone] * np.tile(full / size, 2), 0, np.tile(full, 2))
    whole = areas(placed) > 0
    face_up, face_down = output[kept[alone][whole], 4:].T
    return Boxes(placed[whole], face_up, face_down, long_side / full.max())


def _straddles(xyxy: Floats, scores: Floats) -> NDArray[np.bool_]:
    """Whether each box lies on much stronger ones, as one across the seam between two tiles does."""
    covered = (intersections(xyxy, xyxy) * (scores > 1.6 * scores[:, None])).sum(1)
    straddles: NDArray[np.bool_] = covered > 0.7 * areas(xyxy)
    return straddles

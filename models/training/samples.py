"""Cuts training batches from real photos and rendered scenes. A batch depends only on the seed and step."""

from collections import defaultdict
from functools import lru_cache

import numpy as np
import torch
from numpy.random import Generator

from sikwu.datasets.labels import Kind, Label, LabelledPhoto
from sikwu.datasets.render.art import Art
from sikwu.datasets.render.ink import pick
from sikwu.datasets.render.practice import practice_scene
from sikwu.models.runtime import CROP_MARGIN, CROP_SIDE, NOT_A_TILE
from sikwu.models.training.distort import degrade, random_view, restyle, warp
from sikwu.scoring.tiles import BONUS_TILES, TILES, Tile, Tiles
from sikwu.vision.arrays import Floats, Pixels

Batch = dict[str, torch.Tensor]

_WINDOW, _WINDOWS = 160, 16
_TILE_SIDES = (16, 66)  # in a window, in pixels
_CROPS = 128
_RENDERED_WINDOWS, _RENDERED_CROPS = 0.56, 0.66
_DECOY_CROPS, _MISPLACED_CROPS = 0.04, 0.012
# What rendered scenes are dealt from. Like pips side by side hide the seam, and a blank face shows nothing.
_HARD_TO_FIND = TILES + TILES[Tile.P2 : Tile.EAST] + (Tile.WHITE,) * 7
_HARD_TO_READ = TILES + TILES[Tile.PLUM :] * 2 + (Tile.M1, Tile.S1, Tile.S1, Tile.S1, Tile.WHITE)
_UPRIGHT, _UPRIGHT_BONUS = 0.3, 0.58
_MOST_LEAN = np.radians(55)  # one of a crop's four quarter turns always leans less than this
_ANSWERS = np.eye(NOT_A_TILE + 1, dtype=np.float32)
_SOME_BONUS = _ANSWERS[Tile.PLUM : NOT_A_TILE].mean(0)
_SCENES_AT_HAND = 300
_LEGIBLE_EDGES = (28, 52)  # in pixels


class Sampler:
    def __init__(self, photos: list[LabelledPhoto], art: Art | None, seed: int) -> None:
        self._art, self._seed = art, seed
        self._scene = lru_cache(2 * _SCENES_AT_HAND)(self._render)
        # A bonus tile that is boxed only by its mark would be learned as background.
        self._whole = [
            photo for photo in photos if all(label.kind is not Kind.MARK for label in photo.labels)
        ] or photos
        by_class = defaultdict(list)
        for photo in photos:
            for label in photo.labels:
                if (answer := _answer(label)) is not None:
                    by_class[answer].append((photo, label))
        self._decoys = by_class.pop(NOT_A_TILE, [])
        self._by_class = list(by_class.values())

    def windows(self, step: int) -> Batch:
        rng = np.random.default_rng([self._seed, step])
        real = [not self._art or rng.random() > _RENDERED_WINDOWS for _ in range(_WINDOWS)]
        photos = [
            pick(self._whole, rng) if is_real else self._some_scene(step // 3, _HARD_TO_FIND, rng)
            for is_real in real
        ]
        images, boxes = zip(*map(_window, photos, real, [rng] * _WINDOWS), strict=True)
        rows = torch.from_numpy(np.concatenate(boxes)).float()
        return {
            "images": torch.from_numpy(np.stack(images)),
            "real": torch.tensor(real),
            "batch_idx": torch.tensor([number for number, found in enumerate(boxes) for _ in found]),
            "cls": rows[:, :1],
            "bboxes": rows[:, 1:],
        }

    def crops(self, step: int) -> Batch:
        rng = np.random.default_rng([self._seed, step])
        images, answers = zip(*(self._crop(step, rng) for _ in range(_CROPS)), strict=True)
        return {"images": torch.from_numpy(np.stack(images)), "cls": torch.from_numpy(np.stack(answers))}

    def _crop(self, step: int, rng: Generator) -> tuple[Pixels, Floats]:
        """A crop, and the probabilities that the reader should give it."""
        while True:
            real = False
            if self._decoys and rng.random() < _DECOY_CROPS:
                photo, label = pick(self._decoys, rng)
            elif self._art and rng.random() < _RENDERED_CROPS:
                photo = self._some_scene(step * 5 // 4, _HARD_TO_READ, rng)
                if not photo.labels:
                    continue
                label = pick(photo.labels, rng)
                if label.kind is not Kind.FACE and rng.random() < (0.9 if label.kind is Kind.BACK else 0.5):
                    continue
                # Guessing at a numeral too small to read teaches nothing.
                if label.tile in BONUS_TILES and _shortest_edge(label) < rng.uniform(*_LEGIBLE_EDGES):
                    continue
            else:
                real, (photo, label) = True, pick(pick(self._by_class, rng), rng)
            if (answer := _answer(label)) is not None and _mostly_inside(label, photo):
                if rng.random() < _MISPLACED_CROPS:
                    label, answer = _misplaced(label, rng), NOT_A_TILE
                crop, lean = _jittered_crop(photo.pixels, label, rng)
                is_bonus = label.tile in BONUS_TILES
                crop = degrade(restyle(crop, rng) if real else crop, rng, 0.62 if is_bonus else 0.45)
                # Asked to read small numerals every way up, the reader guesses boldly. Taught to abstain,
                # it shows which turn to believe. A real label does not say which way is up.
                abstains = is_bonus and not real and lean > _MOST_LEAN
                return crop, _SOME_BONUS if abstains else _ANSWERS[answer]

    def _some_scene(self, first: int, tiles: Tiles, rng: Generator) -> LabelledPhoto:
        """The range of scenes slides as training goes, so each is rendered once and used often."""
        return self._scene(first + int(rng.integers(_SCENES_AT_HAND)), tiles)

    def _render(self, number: int, tiles: Tiles) -> LabelledPhoto:
        assert self._art
        return practice_scene(self._art, np.random.default_rng([self._seed, number, 1]), tiles)


def _answer(label: Label) -> int | None:
    if label.kind in (Kind.BACK, Kind.DECOY):
        return NOT_A_TILE
    return int(label.tile) if label.kind is Kind.FACE and label.tile is not None else None


def _misplaced(label: Label, rng: Generator) -> Label:
    """A box across the edge of a tile, or round several, as a finder's false alarm is."""
    side = pick(np.diff(label.corners[:3], axis=0).tolist(), rng)
    if rng.random() < 0.6:
        return Label(Kind.DECOY, label.corners + np.multiply(side, pick((-0.5, 0.5), rng)))
    centre = label.corners.mean(0)
    return Label(Kind.DECOY, centre + (label.corners - centre) * rng.uniform(2.2, 3.2))


def _shortest_edge(label: Label) -> float:
    return float(np.linalg.norm(np.diff(label.corners[:3], axis=0), axis=1).min())


def _mostly_inside(label: Label, photo: LabelledPhoto) -> bool:
    """A tile that the frame cuts may have lost the strokes that name it."""
    low, high = label.xyxy.reshape(2, 2)
    seen = np.minimum(high, photo.pixels.shape[1::-1]) - np.maximum(low, 0)
    return bool((seen > 0.88 * (high - low)).all())


def _extent(corners: Floats, view: Floats) -> Floats:
    """Width and height of the boxes round faces as `view` shows them, allowing for their rounded corners."""
    sharp = np.ptp(corners @ view.T, axis=-2)
    blunt = np.ptp((corners + np.roll(corners, 1, -2)) / 2 @ view.T, axis=-2)
    extent: Floats = 0.8 * sharp + 0.2 * blunt
    return extent


def _jittered_crop(pixels: Pixels, label: Label, rng: Generator) -> tuple[Pixels, float]:
    """The crop, and how far from upright it shows the label, in radians."""
    # One way up gets most of the practice, as a doubtful tile is read at every quarter turn.
    upright = rng.random() < (_UPRIGHT_BONUS if label.tile in BONUS_TILES else _UPRIGHT)
    across, down = label.corners[1] - label.corners[0]
    view = random_view(rng, rng.random() < 0.2, -np.arctan2(down, across) if upright else None)
    extent = _extent(label.corners, view) * np.exp(rng.normal(0, 0.05, 2) + rng.normal(0, 0.04))
    view = view * (CROP_SIDE / (1 + 2 * CROP_MARGIN) / extent)[:, None]
    centre = label.corners.mean(0) + rng.normal(0, 0.035, 2) * np.ptp(label.corners, axis=0)
    lean = abs(np.angle(complex(*view @ (across, down))))
    return warp(pixels, view, centre, CROP_SIDE), float(lean)


def _window(photo: LabelledPhoto, real: bool, rng: Generator) -> tuple[Pixels, Floats]:
    """A window, and a row for each tile in it: class, centre and extent as fractions."""
    tiles = [label for label in photo.labels if label.kind in (Kind.FACE, Kind.BACK)]
    corners = np.array([label.corners for label in tiles]).reshape(-1, 4, 2)
    size = np.array(photo.pixels.shape[1::-1])
    # A real label is a box, and only a guess at the outline, so real photos are seldom turned off square.
    view = random_view(rng, any_angle=rng.random() < (0.12 if real else 0.3))
    if tiles and rng.random() < 0.88:
        focus = corners[rng.integers(len(tiles))]
        side = np.exp(rng.triangular(*np.log([_TILE_SIDES[0], 36, _TILE_SIDES[1]])))
        scale = min(side / np.sqrt(np.ptp(focus, axis=0).prod()), 2)
        centre = focus.mean(0) + rng.uniform(-0.4, 0.4, 2) * _WINDOW / scale
    else:
        scale, centre = rng.uniform(0.4, 1.1), rng.uniform(0.15, 0.85, 2) * size
    view = view * scale
    middles = (corners.mean(1) - centre) @ view.T + _WINDOW / 2
    extents = _extent(corners, view)
    low, high = (np.clip(middles + way * extents / 2, 0, _WINDOW) for way in (-1, 1))
    kept = (high - low).prod(1) > 0.4 * extents.prod(1)
    classes = [label.kind is Kind.BACK for label in tiles]
    rows = np.column_stack([classes, (low + high) / 2 / _WINDOW, (high - low) / _WINDOW])
    return degrade(warp(photo.pixels, view, centre, _WINDOW), rng, least_detail=0.6), rows[kept]

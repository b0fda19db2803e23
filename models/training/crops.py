"""The reader's samples: a crop of one tile, and the probabilities that the reader should give it."""

from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import torch
from numpy.random import Generator

from sikwu.datasets.labels import Kind, Label, LabelledPhoto
from sikwu.datasets.render.ink import pick
from sikwu.datasets.render.practice import practice_scene
from sikwu.models.training import distort
from sikwu.models.training.cover import with_finger, with_glare, with_patch
from sikwu.models.training.erase import erase_ink
from sikwu.models.training.samples import STEPS_A_BLOCK, Batch, Stock, balanced
from sikwu.scoring.core.tiles import BONUS_TILES, TILES, Tile
from sikwu.vision.arrays import Floats, Pixels
from sikwu.vision.image.resize import BEYOND_FRAME
from sikwu.vision.manifest import CROP_MARGIN, CROP_SIDE, NOT_A_TILE
from sikwu.vision.runtime import Network

_BATCH, _SCENES_A_BLOCK, _SCREENED_A_BLOCK = 96, 18, 44
_KNOWN = 0.13  # the need for a sample that the earlier reader knows; one that it misreads has 1 more
_ERASED = 0.6  # of real faces, though only some come clean
_REAL_FACES, _REAL_DECOYS, _MISPLACED = 0.27, 0.1, 0.014  # shares of the crops; the rest are rendered
_PATCH, _FINGER, _GLARE, _CUT, _TOO_SOFT = np.cumsum([0.025, 0.05, 0.06, 0.035, 0.007])
_LEGIBLE, _ILLEGIBLE = 0.22, 0.52  # shares of the ink hidden, between which the target flattens
_UPRIGHT, _UPRIGHT_BONUS = 0.3, 0.66
_MOST_LEAN = np.radians(55)  # one of a crop's four quarter turns always leans less than this
_DEALT = TILES + 3 * TILES[Tile.PLUM :] + TILES[Tile.P3 : Tile.S2] + (Tile.S1, *[Tile.WHITE] * 3)
_ANSWERS = np.eye(NOT_A_TILE + 1, dtype=np.float32)
_SOME_BONUS, _SOME_TILE = _ANSWERS[Tile.PLUM : NOT_A_TILE].mean(0), _ANSWERS[:NOT_A_TILE].mean(0)
_TILE_SIDE = CROP_SIDE / (1 + 2 * CROP_MARGIN)
_BOX = np.array([[2.0, 2], [CROP_SIDE - 2] * 2])
_FACE = np.s_[10:-10:2, 10:-10:2]

Source = tuple[LabelledPhoto, Label]


class Crops:
    def __init__(self, stock: Stock, earlier: Network | None = None) -> None:
        """An `earlier` reader screens more scenes for tiles that it misreads, which teach the most."""
        self._stock, self._earlier = stock, earlier
        self._real = [(photo, label) for photo in stock.photos for label in photo.labels]
        series = [photo.series for photo, _ in self._real]
        copies = Counter((photo.series, label.tile) for photo, label in self._real)
        faces = [
            _legibility(label)
            * copies[photo.series, label.tile] ** -0.6
            * (3 if label.tile is Tile.WHITE else 1)
            for photo, label in self._real
        ]
        rng = np.random.default_rng(0)
        decoys = [
            self._need((photo, label), rng) * _allure(label) if label.kind is Kind.DECOY else 0
            for photo, label in self._real
        ]
        self._odds = _REAL_FACES * balanced(faces, series, stock.shares("reader"))
        self._odds += _REAL_DECOYS * balanced(decoys, series, stock.shares("finder"))

    def __call__(self, rng: Generator) -> list[Batch]:
        art, count = self._stock.art, STEPS_A_BLOCK * _BATCH
        wanted = _SCREENED_A_BLOCK if self._earlier else _SCENES_A_BLOCK
        scenes = [practice_scene(art, rng, _DEALT) for _ in range(wanted)] if art else []
        rendered = [(scene, label) for scene in scenes for label in scene.labels if _is_inside(label, scene)]
        odds = np.array([_appeal(label) * self._need((scene, label), rng) for scene, label in rendered])
        odds = np.concatenate([self._odds, odds * (1 - _REAL_FACES - _REAL_DECOYS) / max(odds.sum(), 1e-9)])
        sources = self._real + rendered
        chosen = rng.choice(len(odds), count, p=odds / odds.sum())
        samples = [_sample(sources[place], place < len(self._real), rng) for place in chosen]
        images, answers = (
            torch.from_numpy(np.stack(part)).chunk(STEPS_A_BLOCK) for part in zip(*samples, strict=True)
        )
        return [{"images": some, "cls": wanted} for some, wanted in zip(images, answers, strict=True)]

    def _need(self, source: Source, rng: Generator) -> float:
        """More, the further the earlier reader is from the answer. A blank and no tile may look the same."""
        photo, label = source
        if not self._earlier or label.tile is Tile.WHITE or not _appeal(label):
            return _KNOWN
        crop, _ = _jittered_crop(photo.pixels, label, label.tile in BONUS_TILES, rng)
        [[reading]] = self._earlier.answer(cv2.convertScaleAbs(crop, alpha=255)[None])
        return (
            _KNOWN + 1 - float(reading[[Tile.WHITE, NOT_A_TILE] if label.tile is None else label.tile].sum())
        )


def _legibility(label: Label) -> float:
    """Guessing at a face, or a bonus tile's numeral, that is too small to read teaches nothing."""
    if label.kind is not Kind.FACE or label.tile is None:
        return 0
    shortest = np.linalg.norm(np.diff(label.corners[:3], axis=0), axis=1).min()
    return float(np.interp(shortest, (20, 46) if label.tile in BONUS_TILES else (12, 26), (0, 1)))


def _allure(decoy: Label) -> float:
    """Most of a picture with no mahjong fools nobody, so the samples go where a finder was fooled."""
    return 1 + 40 * decoy.lure**2


def _appeal(label: Label) -> float:
    return {Kind.BACK: 0.12, Kind.DECOY: 0.5}.get(label.kind) or _legibility(label)


def _is_inside(label: Label, photo: LabelledPhoto) -> bool:
    x, y = label.corners.mean(0)
    return bool(0 < x < photo.pixels.shape[1] and 0 < y < photo.pixels.shape[0])


def _sample(source: Source, real: bool, rng: Generator) -> tuple[Pixels, Floats]:
    photo, label = source
    if rng.random() < _MISPLACED:
        label = _misplaced(label, rng)
    # One way up gets most of the practice, as a doubtful tile is read at every quarter turn.
    upright = rng.random() < (_UPRIGHT_BONUS if label.tile in BONUS_TILES else _UPRIGHT)
    crop, lean = _jittered_crop(photo.pixels, label, upright, rng)
    if real:
        if label.tile is not None and rng.random() < _ERASED and erase_ink(crop, *_BOX):
            label = replace(label, tile=Tile.WHITE)
        crop = distort.restyled(crop, rng)
        crop = distort.inverted(crop, rng) if label.tile is not Tile.WHITE and rng.random() < 0.06 else crop
    is_bonus = label.tile in BONUS_TILES
    blur = rng.uniform(0.3, 0.85 if is_bonus else pick((*[1.1] * 9, 2.2), rng)) * (rng.random() < 0.45)
    image, hidden = _photographed(crop, blur, rng)
    if label.tile is None:
        return image, _ANSWERS[NOT_A_TILE]
    # Asked to read small numerals every way up, the reader guesses boldly. Taught to abstain, it shows
    # which turn to believe.
    answer = _SOME_BONUS if is_bonus and label.upright and lean > _MOST_LEAN else _ANSWERS[label.tile]
    return image, answer + float(np.interp(hidden, (_LEGIBLE, _ILLEGIBLE), (0, 1))) * (_SOME_TILE - answer)


def _photographed(crop: Floats, blur: float, rng: Generator) -> tuple[Pixels, float]:
    """The crop in some light, perhaps after a mishap, and the share of its ink that is lost."""
    ink = (np.abs(crop[_FACE] - np.median(crop[_FACE], (0, 1))).max(2) - 0.08).clip(0) + 0.004
    mishap, middle = rng.random(), np.full(2, CROP_SIDE / 2)
    offset, lost = rng.normal(0, 0.2 * CROP_SIDE, 2), np.zeros(crop.shape[:2], np.float32)
    if mishap < _PATCH:
        crop, lost = with_patch(crop, middle + offset / 8, _TILE_SIDE, rng)
    elif mishap < _FINGER:
        crop, lost = with_finger(crop, middle + offset, _TILE_SIDE, rng)
    crop = distort.relit(crop, _TILE_SIDE, rng)
    if _FINGER <= mishap < _GLARE:
        crop, lost = with_glare(crop, middle + offset * rng.random(), _TILE_SIDE, rng)
    elif _CUT <= mishap < _TOO_SOFT:
        tiny = cv2.resize(crop, (4, 4), interpolation=cv2.INTER_AREA)
        crop, lost = np.asarray(cv2.resize(tiny, crop.shape[:2]), np.float32), lost + 1
    image = distort.captured(crop, blur, rng)
    if _GLARE <= mishap < _CUT:
        image, lost = _cut_off(image, rng)
    return image, float((lost[_FACE] * ink).sum() / ink.sum())


def _cut_off(image: Pixels, rng: Generator) -> tuple[Pixels, Floats]:
    """By the frame's edge. The finder mostly boxes only what is left, which then fills the crop."""
    turn, margin = int(rng.integers(4)), CROP_MARGIN * _TILE_SIDE
    image, lost = np.rot90(image, turn).copy(), np.zeros(image.shape[:2], np.float32)
    shown = rng.uniform(0.35, 1.03)
    edge = round(margin + shown * _TILE_SIDE)
    image[edge:], lost[edge:] = BEYOND_FRAME, 1
    if rng.random() < 0.75:
        boxed = image[max(round(margin * (1 - shown)), 0) : round(edge + margin * shown)]
        image = cv2.resize(boxed, (CROP_SIDE, CROP_SIDE), interpolation=cv2.INTER_CUBIC)
    return np.rot90(image, -turn), np.rot90(lost, -turn)


def _misplaced(label: Label, rng: Generator) -> Label:
    """A box across the edge of a tile, or round several, as a finder's false alarm is."""
    side = pick(np.diff(label.corners[:3], axis=0).tolist(), rng)
    if rng.random() < 0.6:
        return Label(Kind.DECOY, label.corners + np.multiply(side, pick((-0.5, 0.5), rng)))
    centre = label.corners.mean(0)
    return Label(Kind.DECOY, centre + (label.corners - centre) * rng.uniform(2.2, 3.2))


def _jittered_crop(pixels: Pixels, label: Label, upright: bool, rng: Generator) -> tuple[Floats, float]:
    """The crop, and how far from upright it shows the label, in radians."""
    across, down = label.corners[1] - label.corners[0]
    view = distort.random_view(rng, rng.random() < 0.2, -np.arctan2(down, across) if upright else None)
    extent = distort.box_extent(label.corners, view) * np.exp(rng.normal(0, 0.055, 2) + rng.normal(0, 0.045))
    view = view * (_TILE_SIDE / extent)[:, None]
    centre = label.corners.mean(0) + rng.normal(0, 0.037, 2) * np.ptp(label.corners, axis=0)
    lean = abs(np.angle(complex(*view @ (across, down))))
    # Pips look the same in a mirror, but characters have a handedness.
    if (label.tile is None or Tile.P1 <= label.tile < Tile.EAST) and rng.random() < 0.1:
        view[0] *= -1
    return distort.warp(pixels, view, centre, CROP_SIDE), float(lean)

"""The finder's samples: a square window on a photo, with the boxes of the tiles in it."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.random import Generator

from sikwu.datasets.labels import Kind, LabelledPhoto
from sikwu.datasets.render.ink import pick
from sikwu.datasets.render.practice import practice_scene
from sikwu.models.training import distort
from sikwu.models.training.backs import Kongs
from sikwu.models.training.collage import collage, cut_outs
from sikwu.models.training.cover import with_finger, with_glare
from sikwu.models.training.repaint import erase_ink
from sikwu.models.training.samples import STEPS_A_BLOCK, Batch, Stock, balanced
from sikwu.scoring.core.tiles import TILES, Tile
from sikwu.vision.core.arrays import Floats, Pixels
from sikwu.vision.image.resize import BEYOND_FRAME
from sikwu.vision.perceive.find import FAR_SIDE

_SIDES, _PIXELS_A_BATCH = (FAR_SIDE, FAR_SIDE, 160, 160, 192, 192, 224), 450_000
_SCENES_A_BLOCK, _COLLAGES_A_BLOCK, _REAL = 10, 4, 0.42
_KONGS_A_BLOCK, _KONGS = 20, 0.22
_ERASED = 0.25  # of windows, in which some faces are made blank
_STRIDE = 8
# The head reaches 112 px. A somewhat larger tile gets a box on its middle, so that a second look follows.
_LARGEST_BOX, _LARGEST_TILE = 104, 190
# Like pips side by side hide the seam, and a blank face shows nothing.
_DEALT = TILES + TILES[Tile.P2 : Tile.EAST] + (Tile.WHITE,) * 9


@dataclass(frozen=True, eq=False)
class _Window:
    image: Pixels
    rows: Floats  # for each tile: class, then centre and extent as fractions
    unknown: Pixels  # for each class and place on the grid, whether the truth is not known


class Windows:
    def __init__(self, stock: Stock) -> None:
        self._stock, self._cut_outs = stock, cut_outs(stock.photos)
        self._kongs = Kongs(stock, "finder")
        series = [photo.series for photo in stock.photos]
        self._odds = balanced([1] * len(series), series, stock.shares("finder"))

    def __call__(self, rng: Generator) -> list[Batch]:
        art = self._stock.art
        scenes = [practice_scene(art, rng, _DEALT) for _ in range(_SCENES_A_BLOCK)] if art else []
        if art and self._cut_outs:
            scenes += [collage(self._cut_outs, art, rng) for _ in range(_COLLAGES_A_BLOCK)]
        kongs = self._kongs(_KONGS_A_BLOCK, rng)
        return [self._batch(pick(_SIDES, rng), scenes, kongs, rng) for _ in range(STEPS_A_BLOCK)]

    def _batch(
        self, side: int, scenes: list[LabelledPhoto], kongs: list[LabelledPhoto], rng: Generator
    ) -> Batch:
        def source() -> tuple[LabelledPhoto, bool]:
            if kongs and rng.random() < _KONGS:
                return pick(kongs, rng), True
            if scenes and rng.random() > _REAL:
                return pick(scenes, rng), False
            return self._stock.photos[rng.choice(len(self._odds), p=self._odds)], True

        windows = [_window(*source(), side, rng) for _ in range(_PIXELS_A_BATCH // side**2)]
        rows = torch.from_numpy(np.concatenate([one.rows for one in windows])).float()
        return {
            "images": torch.from_numpy(np.stack([one.image for one in windows])),
            "unknown": torch.from_numpy(np.stack([one.unknown for one in windows])).flatten(2),
            "batch_idx": torch.tensor([number for number, one in enumerate(windows) for _ in one.rows]),
            "cls": rows[:, :1],
            "bboxes": rows[:, 1:],
        }


def _window(photo: LabelledPhoto, real: bool, side: int, rng: Generator) -> _Window:
    labels = [label for label in photo.labels if label.kind is not Kind.DECOY]
    corners = np.array([label.corners for label in labels]).reshape(-1, 4, 2)
    is_tile = np.array([label.kind in (Kind.FACE, Kind.BACK) for label in labels], bool)
    scale, centre, tile_side = _framing(photo, side, rng)
    # A real label is a box and not an outline, so turning it off square would give a loose box.
    view = distort.random_view(rng, any_angle=not (real and is_tile.any()) and rng.random() < 0.35) * scale
    view[0] *= pick((1, 1, -1), rng)
    beyond = BEYOND_FRAME if rng.random() < 0.5 else tuple(rng.uniform(0, 200) + rng.uniform(0, 55, 3))
    picture = distort.warp(photo.pixels, view, centre, side, beyond)
    picture = distort.inverted(picture, rng) if real and rng.random() < 0.05 else picture

    middles, extents = (corners.mean(1) - centre) @ view.T + side / 2, distort.box_extent(corners, view)
    low, high = (np.clip(middles + way * extents / 2, 0, side) for way in (-1, 1))
    shown = (high - low).prod(1) / extents.prod(1) * _share_on(photo, corners)
    if rng.random() < _ERASED:
        is_face = np.array([label.kind is Kind.FACE for label in labels], bool)
        for place in np.flatnonzero(is_face & (shown > 0.95) & (rng.random(len(labels)) < 0.5))[:6]:
            erase_ink(picture, low[place], high[place])
    image, buried = _photographed(picture, middles, is_tile & (shown > 0.5), tile_side, rng)
    sizes = np.sqrt(extents.prod(1))
    kept = is_tile & (shown > 0.4) & ~buried & (sizes > 9) & (sizes < _LARGEST_TILE)
    unsure = ~kept & (~is_tile | ((shown > 0.15) & (sizes < 1.3 * _LARGEST_TILE)))
    inside = _places_in(low[kept], high[kept], side)
    unknown = _places_in(low[unsure], high[unsure], side) & ~inside
    # Real photos leave most face-down tiles unboxed, so they must not teach that those are background.
    # But where some are boxed, what lies right beside a face is a shadow or a rack.
    backs = np.array([label.kind is Kind.BACK for label in labels], bool)
    faces = kept & ~backs & backs.any()
    beside = _places_in((low - extents)[faces], (high + extents)[faces], side)
    unknown_back = unknown | ~(inside | beside) if real and labels else unknown
    rows = np.column_stack([backs, (low + high) / 2 / side, np.minimum(high - low, _LARGEST_BOX) / side])
    return _Window(image, rows[kept], np.stack([unknown, unknown_back]))


def _framing(photo: LabelledPhoto, side: int, rng: Generator) -> tuple[float, Floats, float]:
    """The scale, the centre in the photo, and about how large a tile will be."""
    size = np.array(photo.pixels.shape[1::-1])
    # Blank faces and earlier false alarms get more than their share of attention.
    appeal = {Kind.FACE: 1, Kind.BACK: 1.5, Kind.DECOY: 0.2}
    odds = np.array([appeal.get(one.kind, 0) * (4 if one.tile is Tile.WHITE else 1) for one in photo.labels])
    odds = odds * [_share_on(photo, one.corners[None])[0] > 0.9 for one in photo.labels]
    if not odds.any() or rng.random() < 0.1:
        whole = side / size.min()
        if side == FAR_SIDE and all(one.kind is not Kind.FACE for one in photo.labels):
            # Whole, as the look for a close-up sees it.
            return whole * rng.uniform(0.7, 1.5), rng.uniform(0.4, 0.6, 2) * size, 36
        return float(np.exp(rng.uniform(np.log(min(whole, 1)), 0.4))), rng.uniform(0.3, 0.7, 2) * size, 36
    focus = photo.labels[rng.choice(len(odds), p=odds / odds.sum())].corners
    own, kind = np.ptp(focus, axis=0), rng.random()
    if side == FAR_SIDE:
        scale = side * rng.uniform(0.25, 1.02) / own.max()
        room = np.maximum(side / scale - own, 0) / 2
    else:
        least, most = (150, 450) if kind < 0.06 else (56, 190) if kind < 0.16 else (12, 76)
        wanted = least * (most / least) ** rng.triangular(0, 0.5, 1)
        scale = min(wanted / np.sqrt(own.prod()), 2.2 if kind > 0.16 else 6)
        room = np.full(2, 0.36 * side / scale)
    centre = focus.mean(0) + rng.uniform(-1, 1, 2) * room
    reach = np.minimum(0.4 * side / scale, size / 2)  # keep most of the window on the photo
    return scale, np.clip(centre, reach, size - reach), float(np.sqrt(own.prod()) * scale)


def _photographed(
    picture: Floats, middles: Floats, targets: Pixels, tile_side: float, rng: Generator
) -> tuple[Pixels, Pixels]:
    """Glare and fingers fall on tiles, which must still be found, and on the bare table.

    Also returns which tiles lie too deep under a finger to be found.
    """
    side, buried = len(picture), np.zeros(len(middles), bool)

    def spot() -> Floats:
        if targets.any() and rng.random() < 0.75:
            return np.asarray(rng.choice(middles[targets]) + rng.normal(0, 0.22 * tile_side, 2))
        return rng.uniform(0, side, 2)

    if rng.random() < 0.18:
        picture, cover = with_finger(picture, spot(), tile_side, rng)
        probes = middles[:, None] + 0.3 * tile_side * np.array([[0, 0], [-1, -1], [-1, 1], [1, -1], [1, 1]])
        x, y = probes.clip(0, side - 1).astype(int).T
        buried = cover[y, x].mean(0) > 0.65
    picture = distort.relit(picture, 2.5 * tile_side, rng)
    if rng.random() < 0.28:
        picture, _ = with_glare(picture, spot(), tile_side, rng)
    blur = rng.uniform(0.3, 1) * min(max(tile_side / 36, 0.6), 3) * (rng.random() < 0.45)
    return distort.captured(picture, blur, rng), buried


def _share_on(photo: LabelledPhoto, corners: Floats) -> Floats:
    low, high = corners.min(1), corners.max(1)
    seen = (np.minimum(high, photo.pixels.shape[1::-1]) - np.maximum(low, 0)).clip(0)
    share: Floats = seen.prod(1) / (high - low).prod(1)
    return share


def _places_in(low: Floats, high: Floats, side: int) -> Pixels:
    """Which places of the finder's grid lie in any of the boxes."""
    line = np.arange(_STRIDE / 2, side, _STRIDE)
    across, down = ((low[..., None] <= line) & (line <= high[..., None])).swapaxes(0, 1)
    return np.asarray((down[:, :, None] & across[:, None]).any(0))

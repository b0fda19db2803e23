"""Engraves dots, bamboo and the White Dragon's frame from nothing, in a new style each time."""

from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator

from sikwu.datasets.render.ink import (
    BLACK,
    BLUE,
    FACE_SIZE,
    GREEN,
    INKS,
    RED,
    Colour,
    blank,
    pick,
    shade_of,
    stamp,
)
from sikwu.vision.arrays import Floats, Pixels

Place = tuple[float, float, bool]  # across and down, from -1 to 1, and whether it is usually red

_CORNERS = [(x, y, False) for y in (-1.0, 1.0) for x in (-1.0, 1.0)]
_LOW_FOUR = [(x, y, True) for y in (0.3, 1.0) for x in (-0.72, 0.72)]
_COLUMNS = (-1.0, 0.0, 1.0)
_DOTS: dict[int, tuple[float, list[Place]]] = {  # a dot's width as a share of the design's, and the places
    1: (1, [(0, 0, False)]),
    2: (0.6, [(0, -1, False), (0, 1, False)]),
    3: (0.47, [(-1, -1, False), (0, 0, True), (1, 1, False)]),
    4: (0.47, _CORNERS),
    5: (0.43, [*_CORNERS, (0, 0, True)]),
    6: (0.39, [(-0.72, -1, False), (0.72, -1, False), *_LOW_FOUR]),
    7: (0.35, [(-1, -1, False), (0, -0.72, False), (1, -0.44, False), *_LOW_FOUR]),
    8: (0.35, [(x, y, False) for y in (-1, -0.33, 0.33, 1) for x in (-0.62, 0.62)]),
    9: (0.34, [(x, y, y == 0) for y in _COLUMNS for x in _COLUMNS]),
}
_STICKS: dict[int, list[Place]] = {
    2: [(0, -1, False), (0, 1, False)],
    3: [(0, -1, False), (-0.8, 1, False), (0.8, 1, False)],
    4: [(0.8 * x, y, False) for x, y, _ in _CORNERS],
    5: [*_CORNERS, (0, 0, True)],
    6: [(x, y, False) for y in (-1, 1) for x in _COLUMNS],
    7: [(0, -1, True), *((x, y, False) for y in (0, 1) for x in _COLUMNS)],
    8: _CORNERS,
    9: [(x, y, x == 0) for y in _COLUMNS for x in _COLUMNS],
}
_FROM_MIDDLE = np.linspace(-1, 1, 48)[:, None] * 1j + np.linspace(-1, 1, 48)
_RADIUS, _ANGLE = np.abs(_FROM_MIDDLE), np.angle(_FROM_MIDDLE)


def dots(count: int, rng: Generator) -> Pixels:
    share, places = _DOTS[count]
    if count in (3, 7) and rng.random() < 0.1:
        places = [(-x, y, red) for x, y, red in places]
    face, design = blank(), _design_size(rng)
    size = np.full(2, design[0] * share * rng.uniform(0.8, 1.05))
    _arrange(face, _dot(rng, rings=7 if count == 1 else 3), size, design, places, INKS[1:], rng)
    if count == 1:
        heart = size * rng.uniform(0.3, 0.55)
        _arrange(face, _dot(rng, rings=3), heart, design, [(0, 0, True)], INKS, rng)
    return face


def bamboo(count: int, rng: Generator) -> Pixels:
    """From two up: the one is a bird."""
    face, design, stick = blank(), _design_size(rng), _stick(rng)
    size = design * (rng.uniform(0.17, 0.3), rng.uniform(0.9, 1) / (3 if count in (7, 9) else 2.1))
    colour = _arrange(face, stick, size, design, _STICKS[count], (GREEN, GREEN, GREEN, BLACK, BLUE), rng)
    if count == 8:  # the four leaning sticks of its W and M
        shear = np.array([[0.5, -0.5 * stick.shape[1] / stick.shape[0], 0.5 * stick.shape[1]], [0, 1, 0]])
        leaning = cv2.warpAffine(stick, shear, stick.shape[::-1])
        half = np.hstack([leaning, leaning[:, ::-1]])
        width, height = design[0] - size[0] * rng.uniform(0.6, 1.4), size[1] * rng.uniform(0.7, 1)
        left, edge = (FACE_SIZE[0] - width) / 2, (FACE_SIZE[1] - design[1]) / 2 + size[1] - height
        stamp(face, half, (left, edge, width, height), colour)
        stamp(face, half[::-1], (left, FACE_SIZE[1] - edge - height, width, height), colour)
    return face


def frame(rng: Generator) -> Pixels:
    mask = np.zeros((128, 96), np.uint8)
    inset = 3
    for ring in range(rng.integers(1, 4)):
        bevel = pick((0, 0, 8, 14, 26), rng) * bool(ring)
        right, bottom = 95 - inset, 127 - inset
        corners = [(inset + bevel, inset), (right - bevel, inset), (right, inset + bevel)]
        corners += [(right, bottom - bevel), (right - bevel, bottom), (inset + bevel, bottom)]
        corners += [(inset, bottom - bevel), (inset, inset + bevel)]
        cv2.polylines(mask, [np.array(corners)], True, 255, int(rng.integers(3, 9)))
        inset += int(rng.integers(7, 13))
    face, size = blank(), _design_size(rng) * rng.uniform(0.8, 1)
    stamp(face, mask, (*(FACE_SIZE - size) / 2, *size), shade_of(pick((BLUE, BLUE, *INKS), rng), rng))
    return face


def _design_size(rng: Generator) -> Floats:
    size: Floats = np.multiply(FACE_SIZE, rng.uniform(0.72, 0.9) * rng.uniform(0.95, 1.05, 2))
    return size


def _arrange(
    face: Pixels,
    motif: Pixels,
    size: Floats,
    design: Floats,
    places: list[Place],
    palette: tuple[Colour, ...],
    rng: Generator,
) -> Colour:
    """Returns the main colour."""
    main, red = shade_of(pick(palette, rng), rng), shade_of(RED, rng)
    second = pick((main, main, shade_of(pick(INKS[1:], rng), rng)), rng)
    if rng.random() < 0.08:  # a set in one colour, or a red five
        main = second = red = pick((main, red), rng)
    for x, y, is_red in places:
        corner = (FACE_SIZE - size + (design - size) * (x, y)) / 2
        stamp(face, motif, (*corner, *size), red if is_red else second if x + y > 0 else main)
    return main


def _dot(rng: Generator, rings: int) -> Pixels:
    """Rings, of which some are cut into petals."""
    inked = np.zeros_like(_RADIUS, bool)
    edges = np.linspace(1, 0, rng.integers(2, rings + 3) + 1)
    edges[1:-1] += rng.normal(0, 0.2 / len(edges), len(edges) - 2)
    for ring, (outer, inner) in enumerate(pairwise(edges)):
        band = (inner <= _RADIUS) & (outer > _RADIUS)
        if rng.random() < (0.35 if ring else 0.1):
            petals = rng.integers(4, 7 + int(2 * rings * outer))
            inked |= band & (np.cos(petals * _ANGLE) > rng.uniform(-0.8, 0.2))
        elif ring % 2 == 0 or rng.random() < 0.25:
            inked |= band
    return inked.astype(np.uint8) * 255


def _stick(rng: Generator) -> Pixels:
    """A cane that swells at its joints, solid or with grooves."""
    along, across = np.linspace(-1, 1, 72)[:, None], np.abs(np.linspace(-1, 1, 24))
    joints = (0.5 + 0.5 * np.cos(np.pi * along * pick((2, 2, 2, 3, 4), rng))) ** rng.uniform(0.5, 4)
    if rng.random() < 0.25:
        joints = 1 - joints  # beads
    waist = rng.uniform(0.4, 0.85)
    width = (waist + (1 - waist) * joints) * (1 - np.abs(along) ** pick((8, 20, 60), rng)) ** 0.5
    groove = (across < width * pick((0, 0.2, 0.35, 0.5), rng)) & (np.abs(along) < 0.85)
    inked: Pixels = ((across < width) & ~(groove & (joints < rng.uniform(0.6, 1.2)))).astype(np.uint8) * 255
    return inked

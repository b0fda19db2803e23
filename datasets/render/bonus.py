"""Invents bonus tiles. Makers agree on the numeral and the name, but not on the picture."""

import cv2
import numpy as np
from numpy.random import Generator

from sikwu.datasets.render.art import BONUS_NAMES, OTHER_NAMES, Art
from sikwu.datasets.render.ink import (
    BLACK,
    BLUE,
    FACE_HEIGHT,
    FACE_SIZE,
    FACE_WIDTH,
    GREEN,
    INKS,
    RED,
    Colour,
    blank,
    emboldened,
    ink_mask,
    is_grey,
    pick,
    shade_of,
    stamp,
)
from sikwu.scoring.tiles import SEASONS, TILES, Tile
from sikwu.vision.arrays import Pixels

_MARK_HEIGHT = 38  # the strip that holds the numeral and name


def bonus_face(tile: Tile, art: Art, rng: Generator) -> Pixels:
    kind = rng.random()
    if kind < 0.14:
        return art.known_face(tile, rng)
    face = _picture(art.known_face(pick(TILES[Tile.PLUM :], rng) if rng.random() < 0.75 else tile, rng), rng)
    if rng.random() < 0.3:  # with a faint picture, a reader has to learn the marks
        face = cv2.convertScaleAbs(
            face, alpha=(strength := rng.uniform(0.15, 0.6)), beta=255 * (1 - strength)
        )
    if kind < 0.28 and art.photographed[tile]:
        face[:_MARK_HEIGHT] = pick(art.photographed[tile], rng)[:_MARK_HEIGHT]
    else:
        _write_marks(face, tile, art, rng)
    return face


def _picture(ink: Pixels, rng: Generator) -> Pixels:
    """Without its own marks, and stretched to fill more or less of the face."""
    picture, top = ink[_MARK_HEIGHT:, :: pick((1, -1), rng)], int(rng.integers(12, _MARK_HEIGHT))
    face = blank()
    if is_grey(picture) or rng.random() < 0.15:
        stamp(face, ink_mask(picture), (0, top, *FACE_SIZE), shade_of(pick(INKS, rng), rng))
    else:
        face[top:] = cv2.resize(picture, (FACE_WIDTH, FACE_HEIGHT - top))
    if rng.random() < 0.2:
        face = np.ascontiguousarray(face[..., rng.permutation(3)])
    for _ in range(pick((0, 1, 3), rng)):  # stems and leaves that reach up between the marks
        centre, axes = (int(rng.integers(26, 46)), int(rng.integers(24, 50))), rng.integers(3, 18, 2).tolist()
        arc = (rng.uniform(0, 360), 0, rng.uniform(60, 200))
        cv2.ellipse(face, centre, axes, *arc, pick((GREEN, *INKS), rng), pick((1, 2), rng), cv2.LINE_AA)
    return face


def _write_marks(face: Pixels, tile: Tile, art: Art, rng: Generator) -> None:
    number, season = (tile.rank - 1) % 4, tile in SEASONS
    names, style = art.glyphs(BONUS_NAMES[tile.rank - 1]), rng.random()
    named, numbered = bool(names) and style < 0.68, style > 0.16 or not names
    dark = pick((BLUE, BLACK), rng)
    on_left, top = rng.random() < (0.75 if season else 0.35), rng.uniform(5, 13)

    def write(mask: Pixels, left: bool, width: float, height: float, colour: Colour) -> None:
        inset = rng.uniform(6, 12)
        x = inset if left else FACE_WIDTH - inset - width
        face[: int(top + height + 1), int(x - 1) : int(x + width + 1)] = 255
        stamp(face, emboldened(mask, rng.uniform(0, 0.05)), (x, top, width, height), shade_of(colour, rng))

    if named:
        usual = rng.random() < 0.75
        name_colour = (RED if season else dark) if usual else pick(INKS, rng)
        colour = pick((dark, RED, BLUE) if name_colour != RED else (dark, dark, RED), rng)
    else:  # red or Chinese numerals are then what mark the seasons
        name_colour = colour = RED if season else dark
        names = art.glyphs(OTHER_NAMES) if style > 0.88 else []
    if names:
        side = rng.uniform(20, 29) if numbered else rng.uniform(22, 36)
        write(pick(names, rng), not on_left, side * rng.uniform(0.85, 1), side, name_colour)
    if numbered:
        chinese = season and rng.random() < (0.12 if named else 0.5)
        mask = pick(art.glyphs("一二三四"[number] if chinese else str(number + 1)), rng)
        size = np.array(mask.shape[::-1]) / max(mask.shape) * rng.uniform(17, 28) * rng.uniform(0.9, 1.1, 2)
        write(mask, on_left, max(size[0], 4), max(size[1], 4), colour)

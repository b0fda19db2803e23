"""Invents new designs for a face, so that the reader learns the face rather than the sets it was shown."""

from collections.abc import Sequence
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from sikwu.datasets.render.art import FACE_HEIGHT, FACE_SIZE, FACE_WIDTH, Art, ink_mask
from sikwu.scoring.tiles import BONUS_TILES, SEASONS, TILES, Suit, Tile
from sikwu.vision.arrays import Pixels

T = TypeVar("T")
Colour = tuple[float, ...]

WHITE = (255, 255, 255)
RED, GREEN, BLUE, BLACK = INKS = ((185, 30, 35), (20, 105, 60), (25, 45, 140), (25, 25, 30))
_FROM_CENTRE = np.indices(FACE_SIZE).T - np.divide(FACE_SIZE, 2)
_NUMERAL_HEIGHT = 45  # of a character tile
_MARK_HEIGHT = 33  # the strip of a bonus tile that holds its numeral and name


def pick(options: Sequence[T], rng: Generator) -> T:
    return options[int(rng.integers(len(options)))]


def blank() -> Pixels:
    return np.full((FACE_HEIGHT, FACE_WIDTH, 3), 255, np.uint8)


def invent_face(tile: Tile, art: Art, rng: Generator) -> Pixels:
    if tile is Tile.WHITE and rng.random() < 0.2:
        return blank()
    if tile in BONUS_TILES:
        return _vary(_bonus_face(tile, art, rng), rng)
    ink = _known_face(tile, art, rng)
    if tile.suit is Suit.CHARACTERS and rng.random() < 0.4:  # one maker's numeral over another's 萬
        ink = np.concatenate(
            [ink[:_NUMERAL_HEIGHT], _known_face(pick(TILES[:9], rng), art, rng)[_NUMERAL_HEIGHT:]]
        )
    if rng.random() < 0.25 or _is_grey(ink):
        ink = _recolour(ink, tile, rng)
    ink = _vary(ink, rng)
    if rng.random() < 0.25:
        index = "ESWNBFC"[tile.rank - 1] if tile.suit is Suit.HONOURS else str(tile.rank)
        width, inset = rng.uniform(7, 14), rng.uniform(3, 7)
        corner = (pick((inset, FACE_WIDTH - width - inset), rng), inset, width, width * 1.35)
        stamp(ink, pick(art.letters[index], rng), corner, pick((RED, RED, BLUE, BLACK), rng))
    return ink


def stamp(canvas: Pixels, mask: Pixels, xywh: Sequence[float], colour: Colour) -> None:
    """Paints `colour` through `mask`, stretched to a rectangle inside the canvas."""
    x, y, width, height = (int(value) for value in xywh)
    cover = cv2.resize(mask, (width, height), interpolation=cv2.INTER_AREA)[..., None] / np.float32(255)
    area = canvas[y : y + height, x : x + width]
    area[:] = area + cover * (np.array(colour, np.float32) - area)


def _known_face(tile: Tile, art: Art, rng: Generator) -> Pixels:
    photographed = art.photographed[tile]
    return pick(photographed if photographed and rng.random() < 0.72 else art.drawn[tile], rng)


def _is_grey(ink: Pixels) -> bool:
    return bool((ink[::4, ::4, 0] == ink[::4, ::4, 2]).all())


def _recolour(ink: Pixels, tile: Tile, rng: Generator) -> Pixels:
    if not _is_grey(ink) and tile.suit in (Suit.DOTS, Suit.BAMBOO) and rng.random() < 0.6:
        return np.ascontiguousarray(ink[..., rng.permutation(3)])
    colour = pick(INKS, rng)
    if rng.random() < 0.85:
        colour = {Tile.RED: RED, Tile.GREEN: GREEN}.get(tile, colour)
    face, mask = blank(), ink_mask(ink)
    stamp(face, mask, (0, 0, *FACE_SIZE), colour)
    if tile.suit is Suit.CHARACTERS:
        stamp(
            face, mask[_NUMERAL_HEIGHT:], (0, _NUMERAL_HEIGHT, FACE_WIDTH, FACE_HEIGHT - _NUMERAL_HEIGHT), RED
        )
    return face


def _bonus_face(tile: Tile, art: Art, rng: Generator) -> Pixels:
    """Makers agree on a bonus tile's numeral but not on its picture, so most get another's picture."""
    own, kind = _known_face(tile, art, rng), rng.random()
    if kind < 0.35:
        return own
    face = _known_face(pick(TILES[Tile.PLUM :], rng) if rng.random() < 0.7 else tile, art, rng).copy()
    if _is_grey(face):
        face = _recolour(face, tile, rng)
    if rng.random() < 0.5:
        face = face[:, ::-1].copy()
    if kind < 0.65 and art.photographed[tile]:
        face[:_MARK_HEIGHT] = pick(art.photographed[tile], rng)[:_MARK_HEIGHT]
    else:
        face[:_MARK_HEIGHT] = 255
        _write_mark(face, tile, art, rng)
    return face


def _write_mark(face: Pixels, tile: Tile, art: Art, rng: Generator) -> None:
    number, season = (tile.rank - 1) % 4, tile in SEASONS
    names = art.letters["梅蘭菊竹春夏秋冬"[tile.rank - 1]]
    named = bool(names) and rng.random() < 0.65
    on_left, top = rng.random() < 0.5, rng.uniform(5, 11)

    def write(mask: Pixels, left: bool, width: float, height: float, colour: Colour) -> None:
        inset = rng.uniform(6, 13)
        if rng.random() < 0.5:
            mask = cv2.dilate(mask, np.ones((max(mask.shape) // 20 + 1,) * 2, np.uint8))
        stamp(face, mask, (inset if left else FACE_WIDTH - inset - width, top, width, height), colour)

    # Without names, red or Chinese numerals are what mark the seasons.
    colour = pick((RED, RED, BLUE, BLACK) if named else (RED,) if season else (BLUE, BLUE, BLACK), rng)
    height = rng.uniform(15, 25)
    if season and not named and rng.random() < 0.6:
        mask = pick(art.letters["一二三四"[number]], rng)
        write(mask, on_left, height, np.clip(height * mask.shape[0] / mask.shape[1], 4, 22), colour)
    else:
        mask = pick(art.letters[str(number + 1)], rng)
        write(
            mask,
            on_left,
            max(3, height * mask.shape[1] / mask.shape[0] * rng.uniform(0.8, 1.2)),
            height,
            colour,
        )
    if named:
        side = rng.uniform(19, 26)
        write(
            pick(names, rng),
            not on_left,
            side,
            side,
            pick((BLUE, BLACK, GREEN) if colour == RED else (RED,), rng),
        )


def _vary(ink: Pixels, rng: Generator) -> Pixels:
    """Changes the design's size, weight and line, as another engraver would."""
    scale = rng.uniform(0.84, 1.12) * rng.uniform(0.92, 1.08, 2)
    knots = rng.normal(0, rng.uniform(0.5, 1.7), (*rng.integers(4, 8, 2), 2))
    source = (
        _FROM_CENTRE / scale
        + rng.normal(0, 1.5, 2)
        + cv2.resize(knots, FACE_SIZE, interpolation=cv2.INTER_CUBIC)
    )
    source[..., 1] += rng.normal(0, 4) * np.cos(np.pi * _FROM_CENTRE[..., 1] / FACE_HEIGHT)  # one half grows
    x, y = cv2.split((source + np.divide(FACE_SIZE, 2)).astype(np.float32))
    varied = cv2.remap(ink, x, y, cv2.INTER_LINEAR, borderValue=WHITE)
    weight = rng.random()
    if weight < 0.4:
        pen = (
            cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (3, 3))
            if weight < 0.15
            else np.ones((2, 2), np.uint8)
        )
        varied = cv2.erode(varied, pen)
    elif weight < 0.5:
        varied = cv2.addWeighted(varied, 0.4, cv2.dilate(varied, np.ones((2, 2), np.uint8)), 0.6, 0)
    return cv2.LUT(varied, (255 * np.linspace(0, 1, 256) ** rng.uniform(0.8, 1.9)).astype(np.uint8))

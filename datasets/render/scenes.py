"""A photo of a hand among a table's clutter, with its exact truth, for measuring the whole pipeline."""

import io
from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from sikwu.datasets.labels import Label
from sikwu.datasets.render import props
from sikwu.datasets.render.art import Art
from sikwu.datasets.render.blocks import Camera, turn
from sikwu.datasets.render.ink import pick
from sikwu.datasets.render.layouts import Layout, lay_hand
from sikwu.datasets.render.table import Table
from sikwu.scoring.core.hand import Hand
from sikwu.scoring.core.tiles import PLAYING_TILES, Tile
from sikwu.vision.arrays import Pixels


@dataclass(frozen=True, eq=False)
class Scene:
    jpeg: bytes
    layout: Layout
    labels: tuple[Label, ...]


def hand_scene(
    hand: Hand, art: Art, rng: Generator, size: tuple[int, int], inks: Mapping[Tile, Pixels] | None = None
) -> Scene:
    table, tilt = Table(art, rng, inks), rng.uniform(0, 55)
    layout = lay_hand(table, hand, tilt)
    centres = np.array([block.centre for block in table.blocks])
    middle = (centres.min(0) + centres.max(0)) / 2 * (1, 1, 0)
    _clutter(table, middle[0], centres[:, 1].max())
    for block in table.blocks:
        block.centre[:] -= middle
    roll = rng.normal(0, 6) if rng.random() < 0.7 else rng.uniform(0, 360)
    rotation = turn(2, roll) @ turn(0, -tilt) @ turn(2, rng.normal(0, 8))
    distance = rng.uniform(16, 35)
    reach = np.abs(Camera((0, 0), rotation, distance, 1).project(centres - middle)).max(0) + 1.8
    zoom = (np.divide(size, 2) / reach).min() * rng.uniform(0.7, 1)
    photo = table.photograph(Camera(size, rotation, distance, zoom), lettering=pick((0, 0, 2), rng))
    return Scene(developed(photo.pixels, rng), layout, photo.labels)


def uneven_light(pixels: Pixels, rng: Generator) -> Pixels:
    """Soft shadows, and sometimes glare."""
    knots, size = int(rng.integers(2, 6)), pixels.shape[1::-1]
    light = np.clip(rng.normal(200, rng.uniform(10, 45), (knots, knots, 1)), 70, 255).repeat(3, 2)
    pixels = cv2.multiply(pixels, cv2.resize(light.astype(np.uint8), size), scale=1 / 200)
    if rng.random() < 0.25:
        pixels = cv2.add(
            pixels, cv2.resize((rng.random((4, 4, 1)) ** 5 * 130).repeat(3, 2).astype(np.uint8), size)
        )
    return pixels


def developed(pixels: Pixels, rng: Generator) -> bytes:
    pixels = cv2.convertScaleAbs(pixels, alpha=rng.uniform(0.5, 1))
    pixels = uneven_light(pixels, rng) if rng.random() < 0.5 else pixels
    pixels = cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.3, 1)) if rng.random() < 0.4 else pixels
    Image.fromarray(pixels).save(buffer := io.BytesIO(), "JPEG", quality=int(rng.integers(60, 93)))
    return buffer.getvalue()


def _clutter(table: Table, x: float, y: float) -> None:
    rng = table.rng
    for column, line in np.ndindex(8, pick((0, 2, 3), rng)):
        if rng.random() < 0.7:
            spot = np.array([x + 1.8 * (column - 4), y + 4.5 + 1.8 * line]) + rng.normal(0, 0.12, 2)
            table.lay(pick(PLAYING_TILES, rng), spot[0], spot[1], rng.uniform(0, 360))
    for column, level in np.ndindex(pick((0, 7, 12), rng), 2):
        table.lay(None, x - 6 + column, y + 11, level=level)
    for place in range(pick((0, 3), rng)):
        (props.add_die if place else pick((props.add_disc, props.add_marker), rng))(
            table, x + 1.5 * place, y + 2.4
        )

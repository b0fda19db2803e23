"""What cameras and rooms do to a picture. Nothing here mirrors it: characters have a handedness."""

import cv2
import numpy as np
from numpy.random import Generator

from sikwu.datasets.render.ink import wobble
from sikwu.datasets.render.scenes import uneven_light
from sikwu.vision.arrays import Floats, Pixels
from sikwu.vision.crops import BEYOND_FRAME


def random_view(rng: Generator, any_angle: bool, turn: float | None = None) -> Floats:
    """A 2 x 2 matrix that shears, squashes and turns, by about `turn` radians if given. It keeps area."""
    angle = rng.integers(4) * np.pi / 2 if turn is None else turn
    angle += rng.uniform(-np.pi / 4, np.pi / 4) if any_angle else rng.normal(0, 0.08)
    stretch = np.exp(rng.normal(0, 0.12))
    rotation = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    view: Floats = np.array([[stretch, rng.normal(0, 0.06)], [0, 1 / stretch]]) @ rotation
    return view


def warp(pixels: Pixels, view: Floats, centre: Floats, side: int) -> Pixels:
    """The square of `side` pixels that `view` shows round `centre`."""
    reach = np.abs(np.linalg.inv(view)).sum(1) * side / 2 + 2
    x0, y0 = np.clip(centre - reach, 0, np.subtract(pixels.shape[1::-1], 2)).astype(int)
    x1, y1 = np.maximum(centre + reach, (x0 + 2, y0 + 2)).astype(int)
    area, centre = pixels[y0:y1, x0:x1], centre - (x0, y0)
    while np.linalg.det(view) < 0.4 and min(area.shape[:2]) > 3:  # halving first keeps the warp from aliasing
        area = cv2.resize(area, (0, 0), fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        view, centre = view * 2, centre / 2
    matrix = np.column_stack([view, (side - 1) / 2 - view @ (centre - 0.5)])
    return cv2.warpAffine(area, matrix, (side, side), borderValue=BEYOND_FRAME)


def restyle(pixels: Pixels, rng: Generator) -> Pixels:
    """Bends and thickens the strokes of a real face, so that a few sets of tiles stand for many."""
    side = len(pixels)
    if rng.random() < 0.6:
        x, y = cv2.split(wobble((side, side), rng.uniform(0.01, 0.025) * side, rng))
        pixels = cv2.remap(pixels, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return cv2.erode(pixels, np.ones((2, 2), np.uint8)) if rng.random() < 0.2 else pixels


def degrade(pixels: Pixels, rng: Generator, least_detail: float) -> Pixels:
    """Relights, blurs and compresses a square picture, keeping at least `least_detail` of its resolution."""
    side = len(pixels)
    pixels = uneven_light(pixels, rng) if rng.random() < 0.5 else pixels
    saturation = rng.uniform(0.5, 1.35) if rng.random() < 0.95 else rng.uniform(0, 0.5)
    gains = np.exp(rng.normal(0, 0.07, (3, 1))) * min(1.2, np.exp(rng.normal(-0.15, 0.4)))
    mix = gains * (saturation * np.eye(3) + (1 - saturation) / 3 + rng.normal(0, 0.025, (3, 3)))
    pixels = cv2.transform(pixels, np.column_stack([mix, np.full(3, rng.uniform(-30, 24) * gains.mean())]))
    if rng.random() < 0.5:
        width, height = np.minimum(
            side * rng.uniform(least_detail, 1) * rng.uniform(0.9, 1.2, 2), side
        ).astype(int)
        pixels = cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA)
    sharpness = rng.random()
    if sharpness < 0.15:
        pixels = cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.3, 0.8), sigmaY=rng.uniform(0.3, 0.8))
    elif sharpness < 0.3:
        pixels = cv2.addWeighted(pixels, 1.8, cv2.blur(pixels, (3, 3)), -0.8, 0)
    if rng.random() < 0.3:
        pixels = cv2.add(
            pixels, rng.integers(0, rng.integers(2, 4 + 18 * gains.mean()), pixels.shape, np.uint8)
        )
    if rng.random() < 0.5:
        jpeg = cv2.imencode(".jpg", pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 95))])[
            1
        ]
        pixels = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB))
    return cv2.resize(pixels, (side, side))

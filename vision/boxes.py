"""Arithmetic on arrays of x0, y0, x1, y1 boxes."""

import numpy as np

from sikwu.vision.arrays import Floats


def areas(xyxy: Floats) -> Floats:
    return (xyxy[:, 2] - xyxy[:, 0]) * (xyxy[:, 3] - xyxy[:, 1])


def intersections(first: Floats, second: Floats) -> Floats:
    low = np.maximum(first[:, None, :2], second[None, :, :2])
    high = np.minimum(first[:, None, 2:], second[None, :, 2:])
    shared: Floats = np.maximum(high - low, 0).prod(2)
    return shared


def overlaps(first: Floats, second: Floats) -> Floats:
    """Intersection over union of each box of `first` with each of `second`."""
    shared = intersections(first, second)
    return shared / (areas(first)[:, None] + areas(second) - shared)

"""Changes the ink on a real face, to make the tiles that the photos have few of.

Few sets have blank White Dragons, but every set has backs. Without blanks, whatever is plain and looks real
is learned as no tile. Hardly any photo has a red five.
"""

import cv2
import numpy as np
from numpy.random import Generator

from sikwu.datasets.render.ink import BLACK, BLUE, GREEN, pick, shade_of
from sikwu.datasets.render.red_fives import add_trimmings, any_red, is_red, redness
from sikwu.vision.core.arrays import Floats

_INK = 0.1  # how much darker than the face round it, as a share
_LEAST_SIDE = 16
# Beside red, and in a JPEG's coarse colour, dark ink may look brown or maroon.
_PLAIN_INKS = (BLACK, BLUE, GREEN, (80, 50, 45), (100, 70, 58), (105, 55, 55), (130, 75, 62))


def erase_ink(picture: Floats, low: Floats, high: Floats) -> bool:
    """Wipes the face in a box. If that would not leave it plain, it changes nothing and says so."""
    (x0, y0), (x1, y1) = low.clip(0).astype(int), np.ceil(high).astype(int)
    face = picture[y0:y1, x0:x1]
    height, width = face.shape[:2]
    if min(height, width) < _LEAST_SIDE:
        return False
    ink, paint = _ink_and_body(face)
    wiped = face + ink * (paint - face)
    middle = wiped[height // 7 : -height // 7, width // 7 : -width // 7].min(2)
    # With no edge left either, it would teach that any plain patch is a tile.
    if middle.mean() < 0.3 or not np.ptp(middle) < 1.5 * _INK * middle.mean() < np.ptp(wiped.min(2)) / 2:
        return False
    face[:] = wiped
    return True


def repaint_five(face: Floats, rng: Generator) -> float | None:
    """Makes some fives red, and repaints as many plain ones, lest fresh paint pass for redness.

    Returns the probability that it is now a red five, or None if that cannot be told.
    """
    where, body = _ink_and_body(face)
    middle, choice = np.s_[len(face) // 5 : -len(face) // 5, len(face) // 5 : -len(face) // 5], rng.random()
    ink = np.minimum(face / (body + 0.01), 1)
    if redness(ink[middle]):  # it may be a real one, labelled as plain
        return None
    if choice < 0.25 or body[middle].mean() < 0.3:
        return 0
    red = np.divide(any_red(rng), 255)
    other = red if choice < 0.65 else np.divide(shade_of(pick(_PLAIN_INKS, rng), rng), 255)
    paint = other + is_red(ink)[..., None] * (red - other)
    ink += where * (
        1 - (1 - ink.min(2, keepdims=True)) * (1 - paint) / (1 - paint.min(2, keepdims=True)) - ink
    )
    if other is red:
        if redness(ink[middle]) < 1:  # some ink touches a seam, and was missed
            return 0
        add_trimmings(ink, tuple(red), rng)
    face[:] = np.where(ink < 1, ink * (body + 0.01), face)
    return float(other is red)


def _ink_and_body(face: Floats) -> tuple[Floats, Floats]:
    """Where the ink lies, from 0 to 1, and the colour of the face under it."""
    side, lightness = min(face.shape[:2]), face.min(2)
    body = cv2.morphologyEx(lightness, cv2.MORPH_CLOSE, np.ones((side // 4 * 2 + 1,) * 2, np.uint8))
    _, marks = cv2.connectedComponents((lightness < (1 - _INK) * body).astype(np.uint8), connectivity=4)
    # Seams and the table reach the box's edge, and ink does not.
    outer = np.concatenate([[0], marks[0], marks[-1], marks[:, 0], marks[:, -1]])
    ink = cv2.dilate(
        (~np.isin(marks, outer)).astype(np.float32), np.ones((side // 24 * 2 + 3,) * 2, np.uint8)
    )
    bare = ((1 - ink) * (marks == 0) + 1e-6).astype(np.float32)
    paint = cv2.GaussianBlur(face * bare[..., None], (0, 0), side / 6)
    paint /= cv2.GaussianBlur(bare, (0, 0), side / 6)[..., None]
    return np.asarray(cv2.blur(ink, (3, 3)), np.float32)[..., None], np.asarray(paint, np.float32)

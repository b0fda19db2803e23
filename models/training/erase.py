"""Makes a blank White Dragon of any real face.

Few sets in the photos have blanks, but every set has backs. Without these, whatever is plain and looks real
is learned as no tile.
"""

import cv2
import numpy as np

from sikwu.vision.arrays import Floats

_INK = 0.1  # how much darker than the face round it, as a share


def erase_ink(picture: Floats, low: Floats, high: Floats) -> bool:
    """Wipes the face in a box. If that would not leave it plain, it changes nothing and says so."""
    (x0, y0), (x1, y1) = low.clip(0).astype(int), np.ceil(high).astype(int)
    face = picture[y0:y1, x0:x1]
    height, width = face.shape[:2]
    if (side := min(height, width)) < 16:
        return False
    lightness = face.min(2)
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
    wiped = face + cv2.blur(ink, (3, 3))[..., None] * (paint - face)
    middle = wiped[height // 7 : -height // 7, width // 7 : -width // 7].min(2)
    # With no edge left either, it would teach that any plain patch is a tile.
    if middle.mean() < 0.3 or not np.ptp(middle) < 1.5 * _INK * middle.mean() < np.ptp(wiped.min(2)) / 2:
        return False
    face[:] = wiped
    return True

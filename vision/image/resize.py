"""Resizes pixels for the networks."""

import cv2

from sikwu.vision.arrays import Pixels


def resized(pixels: Pixels, size: tuple[int, int]) -> Pixels:
    """As free of aliasing as area averaging, which OpenCV does quickly only by whole factors."""
    while pixels.shape[1] >= 1.7 * size[0] and pixels.shape[0] >= 1.7 * size[1]:
        pixels = cv2.resize(pixels, (0, 0), fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(pixels, size)

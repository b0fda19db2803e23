"""Resizes and turns pixels for the networks."""

import cmath

import cv2
import numpy as np

from sikwu.vision.arrays import Floats, Pixels
from sikwu.vision.frame import Frame
from sikwu.vision.image.decode import Photo

BEYOND_FRAME = (114, 114, 114)


def resized(pixels: Pixels, size: tuple[int, int]) -> Pixels:
    """As free of aliasing as area averaging, which OpenCV does quickly only by whole factors."""
    while pixels.shape[1] >= 1.7 * size[0] and pixels.shape[0] >= 1.7 * size[1]:
        pixels = cv2.resize(pixels, (0, 0), fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(pixels, size)


def turned(photo: Photo, frame: Frame) -> Pixels:
    """The frame's view, at the photo's own reduction."""
    if not frame.slant:
        return photo.pixels
    turn = cmath.rect(1, frame.slant)
    origin, size = frame.in_photo(0j) / photo.reduction, frame.size / photo.reduction
    matrix = np.array([[turn.real, -turn.imag, origin.real], [turn.imag, turn.real, origin.imag]])
    return warped(photo.pixels, matrix, (round(size.real), round(size.imag)))


def warped(pixels: Pixels, matrix: Floats, size: tuple[int, int]) -> Pixels:
    """`matrix` takes each new pixel to its place in `pixels`."""
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(pixels, matrix, size, flags=flags, borderValue=BEYOND_FRAME)

"""Picks the frames of a video that show something new."""

import os
from collections.abc import Iterator
from heapq import nsmallest
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from sikwu.scoring import InputError
from sikwu.vision.arrays import Floats, Pixels
from sikwu.vision.image.decode import MAX_WHOLE_PIXELS
from sikwu.vision.image.resize import resized

_SUFFIXES = (".mp4", ".mov", ".m4v", ".avi", ".mkv", ".webm", ".3gp", ".mpg", ".mpeg", ".mts", ".wmv")
_LOOKS_A_SECOND = 5
_SKETCH_SIDE = 256  # at which one tile of a hand is still several pixels wide
_MOST_SHIFT = 0.1  # of the frame: a hand-held camera wanders this far without meaning to
_PATCH, _MOST_CHANGE = 7, 0.35  # a patch's side, and its mean change as a share of the frame's contrast
_REMEMBERED, _COMPARED = 50, 2  # a frame is compared with the last one kept, and the nearest of those before


class Still(NamedTuple):
    number: int
    seconds: float
    pixels: Pixels


def is_video(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES and not path.name.startswith("._")


def distinct_stills(path: Path) -> Iterator[Still]:
    """Upright. While the picture moves one frame a second is taken, and another when it comes to rest."""
    kept: list[Floats] = []
    before, taken_at, passed_over = None, -np.inf, None
    for still in _looks(path):
        sketch = _sketch(still.pixels)
        nearest = nsmallest(_COMPARED, kept[:-1], lambda one: np.abs(one - sketch).mean())  # noqa: B023
        passed_over = None
        if not any(_alike(sketch, one) for one in [*kept[-1:], *nearest]):
            if still.seconds - taken_at >= 1 or (before is not None and _alike(sketch, before)):
                kept, taken_at = [*kept[-_REMEMBERED:], sketch], still.seconds
                yield still
            else:
                passed_over = still
        before = sketch
    if passed_over:
        yield passed_over


def _looks(path: Path) -> Iterator[Still]:
    """FFmpeg gets the open file, as it would take some names for addresses. Its complaints are silenced."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    os.environ.setdefault(
        "OPENCV_FFMPEG_CAPTURE_OPTIONS", "protocol_whitelist;none"
    )  # a playlist opens nothing
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    with path.open("rb") as file:
        capture, number = cv2.VideoCapture(file, cv2.CAP_FFMPEG, []), 0  # type: ignore[call-overload]
        try:
            capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
            if (
                capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
                > MAX_WHOLE_PIXELS
            ):
                raise InputError("photo_too_large", "The video's frames have too many pixels.")
            rate = capture.get(cv2.CAP_PROP_FPS)
            rate = rate if 0 < rate <= 1000 else 30
            while capture.grab():
                if number % max(round(rate / _LOOKS_A_SECOND), 1) == 0 and (frame := capture.retrieve())[0]:
                    yield Still(number, number / rate, cv2.cvtColor(frame[1], cv2.COLOR_BGR2RGB))
                number += 1
        finally:
            capture.release()
    if not number:
        raise InputError("damaged_video", "The video is damaged, or in a format that OpenCV cannot read.")


def _sketch(pixels: Pixels) -> Floats:
    """Small and grey, with the brightness and contrast evened out, as a camera keeps changing them."""
    scale = _SKETCH_SIDE / max(pixels.shape)
    small = resized(
        pixels, (max(round(pixels.shape[1] * scale), 16), max(round(pixels.shape[0] * scale), 16))
    )
    grey = cv2.GaussianBlur(cv2.cvtColor(small, cv2.COLOR_RGB2GRAY).astype(np.float32), (0, 0), 1)
    return np.asarray((grey - grey.mean()) / max(float(grey.std()), 20), np.float32)


def _alike(first: Floats, second: Floats) -> bool:
    """Whether no patch differs, once the camera's wandering is taken out. So one changed tile counts."""
    if _largest_change(np.abs(first - second)) < _MOST_CHANGE:
        return True
    (across, down), _ = cv2.phaseCorrelate(first.copy(), second.copy())
    if max(abs(across), abs(down)) > _MOST_SHIFT * _SKETCH_SIDE:
        return False
    start = np.array([[1, 0, across], [0, 1, down]], np.float32)
    try:
        stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 1e-3)
        _, warp = cv2.findTransformECC(first, second, start, cv2.MOTION_AFFINE, stop)
    except cv2.error:  # they would not line up
        return False
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    moved, seen = (
        cv2.warpAffine(one, warp, first.shape[::-1], flags=flags) for one in (second, np.ones_like(second))
    )
    return _largest_change(np.abs(first - moved) * (seen > 0.99)) < _MOST_CHANGE


def _largest_change(difference: Floats) -> float:
    return float(cv2.blur(difference, (_PATCH, _PATCH)).max())

"""Marks a reading on its photo."""

from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image

from sikwu.scoring import InputError
from sikwu.vision.image.crops import crop_from_jpeg
from sikwu.vision.image.decode import decode
from sikwu.vision.manifest import CROP_SIDE
from sikwu.vision.memory import Example
from sikwu.vision.reading import Reading, Role

_FORMATS = (".jpg", ".jpeg", ".png", ".webp")
_SIGNATURE = "sikwu marked picture"
_SIDE = 1600
_SHEET_COLUMNS = 12
_COLOURS = {
    Role.CONCEALED: (0, 90, 220),
    Role.MELD: (215, 90, 0),
    Role.BONUS: (170, 0, 170),
    Role.IGNORED: (105, 105, 105),
}
_LETTERS = {Role.CONCEALED: "{}", Role.MELD: "[{}]", Role.BONUS: "{}", Role.IGNORED: "-{}"}


def save_marked(data: bytes, reading: Reading, path: Path) -> None:
    _save(marked(data, reading), path)


def save_sheet(examples: list[Example], path: Path) -> None:
    """A tile memory's crops side by side, each over its name."""
    width, height = CROP_SIDE + 4, CROP_SIDE + 24
    sheet = np.full(
        (height * (max(len(examples) - 1, 0) // _SHEET_COLUMNS + 1), width * _SHEET_COLUMNS, 3), 255, np.uint8
    )
    for place, example in enumerate(sorted(examples, key=lambda example: example.tile)):
        x, y = place % _SHEET_COLUMNS * width + 2, place // _SHEET_COLUMNS * height + 2
        sheet[y : y + CROP_SIDE, x : x + CROP_SIDE] = crop_from_jpeg(example.jpeg)
        cv2.putText(
            sheet, str(example.tile), (x + 20, y + CROP_SIDE + 15), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (0, 0, 0)
        )
    _save(Image.fromarray(sheet), path)


def _save(picture: Image.Image, path: Path) -> None:
    """Replaces an earlier marked picture at `path`, but never any other file, which may be the photo."""
    if path.suffix.lower() not in _FORMATS:
        raise InputError("bad_output", f"The marked picture's name must end in {', '.join(_FORMATS)}.")
    if path.exists() and _SIGNATURE.encode() not in path.read_bytes():
        raise InputError("bad_output", f"{path} already exists. Choose another name.")
    exif = Image.Exif()
    exif[ExifTags.Base.Software] = _SIGNATURE
    picture.save(path, quality=90, exif=exif)


def marked(data: bytes, reading: Reading) -> Image.Image:
    """A new upright image with none of the photo's metadata. Doubted tiles carry a question mark."""
    scale = _SIDE / max(reading.width, reading.height)
    size = (max(round(reading.width * scale), 1), max(round(reading.height * scale), 1))
    canvas = cv2.resize(
        decode(data, _SIDE).pixels, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    )
    doubted = {place for doubt in reading.doubts for place in doubt.tiles}
    for place, tile in sorted(enumerate(reading.tiles), key=lambda entry: entry[1].role is not Role.IGNORED):
        x0, y0, x1, y1 = (round(value * scale) for value in tile.box)
        text = _LETTERS[tile.role].format(tile.tile) + "?" * (place in doubted)
        font_scale = float(np.clip((x1 - x0) / 110, 0.45, 1.1))
        (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, font_scale, 2)
        base = max(y0, height + 6)
        cv2.rectangle(canvas, (x0, y0), (x1, y1), _COLOURS[tile.role], 1 if tile.role is Role.IGNORED else 3)
        cv2.rectangle(canvas, (x0, base - height - 6), (x0 + width + 4, base), _COLOURS[tile.role], -1)
        cv2.putText(
            canvas, text, (x0 + 2, base - 5), cv2.FONT_HERSHEY_SIMPLEX, font_scale, (255, 255, 255), 2
        )
    return Image.fromarray(canvas)

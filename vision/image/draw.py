"""Draws pictures for people: a reading on its photo, a tile memory, and a table of confusions."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

from sikwu.scoring import InputError
from sikwu.vision.core.arrays import Pixels
from sikwu.vision.image.crops import crop_from_jpeg
from sikwu.vision.image.decode import decode
from sikwu.vision.networks.manifest import CROP_SIDE
from sikwu.vision.perceive.memory import Example
from sikwu.vision.reading import Reading, Role

_FORMATS = (".jpg", ".jpeg", ".png", ".webp")
_SIGNATURE = "sikwu marked picture"
_SIDE = 1600
_SHEET_COLUMNS = 12
_CROP_MARGIN, _CROP_SIDES = 0.5, (240, 800)  # in tiles; and the least and most pixels
_COLOURS = {
    Role.CONCEALED: (0, 90, 220),
    Role.MELD: (215, 90, 0),
    Role.BONUS: (170, 0, 170),
    Role.IGNORED: (105, 105, 105),
}
_LETTERS = {Role.CONCEALED: "{}", Role.MELD: "[{}]", Role.BONUS: "{}", Role.IGNORED: "-{}"}


def quick_jpeg(pixels: Pixels, quality: int = 75) -> bytes:
    _, encoded = cv2.imencode(
        ".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, quality]
    )
    return encoded.tobytes()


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


def save_boxes(data: bytes, boxes: Iterable[tuple[Sequence[float], str]], path: Path) -> None:
    """Each box is in fractions of the photo, and has its text."""
    photo = decode(data, _SIDE)
    canvas = _canvas(photo.pixels, _SIDE / max(photo.pixels.shape))
    for xyxy, text in boxes:
        _mark(canvas, np.multiply(xyxy, canvas.shape[1::-1] * 2).tolist(), text, _COLOURS[Role.MELD], 3)
    _save(Image.fromarray(canvas), path)


def save_confusions(counts: NDArray[Any], names: Sequence[str], path: Path) -> None:
    """A row for each true class. A cell is shaded by its share of the row: blue if right, and red if not."""
    shown = np.flatnonzero(counts.any(0) | counts.any(1)).tolist()
    cell, edge = 34, 64
    side = edge + cell * max(len(shown), 10) + 8
    sheet = np.full((side, side, 3), 255, np.uint8)

    def write(text: str, x: int, y: int, ink: int = 0, scale: float = 0.4) -> None:
        (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, 1)
        cv2.putText(
            sheet,
            text,
            (x - width // 2, y + height // 2),
            cv2.FONT_HERSHEY_SIMPLEX,
            scale,
            (ink,) * 3,
            1,
            cv2.LINE_AA,
        )

    write("Rows: the label. Columns: what was read.", side // 2, 18, scale=0.55)
    for down, row in enumerate(shown):
        y = edge + cell * down
        write(names[row], edge - 22, y + cell // 2)
        write(names[row], y + cell // 2, edge - 12)
        for across, column in enumerate(shown):
            x, count = edge + cell * across, int(counts[row, column])
            depth = 0.2 + 0.8 * count / counts[row].sum() if count else 0.04
            full = np.array((0, 70, 170) if row == column or not count else (200, 20, 20))
            sheet[y + 1 : y + cell, x + 1 : x + cell] = 255 + (full - 255) * depth
            if count:
                write(
                    str(count) if count < 10**4 else f"{count // 1000}k",
                    x + cell // 2,
                    y + cell // 2,
                    255 if depth > 0.55 else 0,
                )
    _save(Image.fromarray(sheet), path)


def check_place(path: Path) -> None:
    """An earlier picture of sikwu's may be replaced, but never any other file, which may be the photo."""
    if path.suffix.lower() not in _FORMATS:
        raise InputError("bad_output", f"The picture's name must end in {', '.join(_FORMATS)}.")
    if path.exists() and not is_own_picture(path):
        raise InputError("bad_output", f"{path} already exists. Choose another name.")


def is_own_picture(path: Path) -> bool:
    return path.is_file() and _SIGNATURE.encode() in path.read_bytes()


def _save(picture: Image.Image, path: Path) -> None:
    check_place(path)
    exif = Image.Exif()
    exif[ExifTags.Base.Software] = _SIGNATURE
    picture.save(path, quality=90, exif=exif)


def marked(data: bytes, reading: Reading) -> Image.Image:
    """A new upright image with none of the photo's metadata. Doubted tiles carry a question mark."""
    return Image.fromarray(_marked(decode(data, _SIDE).pixels, reading))


def marked_with_crops(data: bytes, reading: Reading) -> tuple[Pixels, list[Pixels | None]]:
    """The marked photo, and a crop for each doubt."""
    pixels = decode(data, _SIDE).pixels
    return _marked(pixels, reading), _doubt_crops(pixels, reading)


def _marked(pixels: Pixels, reading: Reading) -> Pixels:
    canvas = _canvas(pixels, _SIDE / max(pixels.shape))
    scale = _SIDE / max(reading.width, reading.height)
    doubted = {place for doubt in reading.doubts for place in doubt.tiles}
    for place, tile in sorted(enumerate(reading.tiles), key=lambda entry: entry[1].role is not Role.IGNORED):
        text = _LETTERS[tile.role].format(tile.tile) + "?" * (place in doubted)
        thickness = 1 if tile.role is Role.IGNORED else 3
        _mark(canvas, [value * scale for value in tile.box], text, _COLOURS[tile.role], thickness)
    return canvas


def _doubt_crops(pixels: Pixels, reading: Reading) -> list[Pixels | None]:
    """The tiles of each doubt, with a little round them and a frame on each. None where it names no tile."""
    scale, crops = max(pixels.shape) / max(reading.width, reading.height), list[Pixels | None]()
    for doubt in reading.doubts:
        if not doubt.tiles:
            crops.append(None)
            continue
        boxes = np.array([reading.tiles[place].box for place in doubt.tiles]) * scale
        margin = _CROP_MARGIN * (boxes[:, 2:] - boxes[:, :2]).max() + 1
        start = np.maximum(boxes[:, :2].min(0) - margin, 0).astype(int)
        end = (boxes[:, 2:].max(0) + margin).astype(int)
        part = pixels[start[1] : end[1], start[0] : end[0]]
        zoom = float(np.clip(max(part.shape), *_CROP_SIDES)) / max(part.shape)
        crops.append(crop := _canvas(part, zoom))
        for x0, y0, x1, y1 in ((boxes - np.tile(start, 2)) * zoom).astype(int).tolist():
            cv2.rectangle(crop, (x0, y0), (x1, y1), _COLOURS[Role.MELD], 2)
    return crops


def _canvas(pixels: Pixels, scale: float) -> Pixels:
    size = (max(round(pixels.shape[1] * scale), 1), max(round(pixels.shape[0] * scale), 1))
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)


def _mark(
    canvas: Pixels, box: Sequence[float], text: str, colour: tuple[int, int, int], thickness: int
) -> None:
    x0, y0, x1, y1 = map(round, box)
    font_scale = float(np.clip((x1 - x0) / 110, 0.45, 1.1))
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, font_scale, 2)
    base = max(y0, height + 6)
    cv2.rectangle(canvas, (x0, y0), (x1, y1), colour, thickness)
    cv2.rectangle(canvas, (x0, base - height - 6), (x0 + width + 4, base), colour, -1)
    cv2.putText(canvas, text, (x0 + 2, base - 5), cv2.FONT_HERSHEY_SIMPLEX, font_scale, (255, 255, 255), 2)

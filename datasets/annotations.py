"""Boxes on a photo file, as label formats hold them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sikwu.datasets.labels import Kind, Label, LabelledPhoto, corners_of
from sikwu.scoring import InputError
from sikwu.scoring.core.notation import parse_tile, tidy
from sikwu.scoring.core.tiles import TILES, Tile
from sikwu.vision.boxes import overlaps
from sikwu.vision.detections import Detections
from sikwu.vision.image.decode import decode

Meaning = tuple[Kind, Tile | None]

_SAME_TILE = 0.5  # overlap
LABELLED_PRESENCE = 0.5
_LEARNING_SIDE = 1000


@dataclass(frozen=True)
class Box:
    xyxy: tuple[float, ...]  # as fractions of the upright photo
    tile: Tile | None
    kind: Kind = Kind.FACE
    confidence: float = 1

    def in_pixels(self, size: tuple[int, int]) -> list[float]:
        return [round(share * side, 2) for share, side in zip(self.xyxy, size * 2, strict=True)]


@dataclass(frozen=True)
class Annotated:
    image: Path
    boxes: tuple[Box, ...]
    size: tuple[int, int] = (0, 0)  # known for photos that sikwu labelled

    def loaded(self) -> LabelledPhoto:
        try:
            pixels = decode(self.image.read_bytes(), _LEARNING_SIDE).pixels
        except InputError as error:
            raise InputError("bad_dataset", f"{self.image}: {error}") from error
        size = pixels.shape[1::-1]
        labels = (Label(box.kind, corners_of(np.array(box.xyxy)) * size, box.tile) for box in self.boxes)
        return LabelledPhoto(
            pixels, tuple(label for label in labels if np.ptp(label.corners, axis=0).min() >= 2)
        )


def meaning(name: object, source: Path) -> Meaning:
    """`unread` is a tile of unknown face, and `1f_mark` only the numeral and character of that tile."""
    try:
        code = tidy(str(name))
        if code == "unread":
            return Kind.FACE, None
        return Kind.MARK if code.endswith("_mark") else Kind.FACE, parse_tile(code.removesuffix("_mark"))
    except InputError as error:
        raise InputError(
            "bad_dataset", f"{source}: class {name!r:.40} is no tile code such as 1m."
        ) from error


def checked_box(xyxy: Sequence[float], size: Sequence[float], meant: Meaning, where: str) -> Box:
    """A label file's box, in the units of `size`. It may hang over the photo's edge, as tools allow."""
    spans = zip(xyxy[:2], xyxy[2:], size, strict=True)
    # NaN fails every comparison.
    if not all(
        0 < side < math.inf and -side <= low <= side and max(low, 0) <= high <= 2 * side
        for low, high, side in spans
    ):
        box, photo = ", ".join(f"{edge:g}" for edge in xyxy), " by ".join(f"{side:g}" for side in size)
        raise InputError("bad_dataset", f"{where}: the corners {box} are no box on a photo of {photo}.")
    return Box(
        tuple(edge / side for edge, side in zip(xyxy, [*size, *size], strict=True)), meant[1], meant[0]
    )


def boxes_of(seen: Detections) -> tuple[Box, ...]:
    """Every tile whose face can be read, from left to right."""
    size = (seen.frame.width, seen.frame.height) * 2
    tiles = seen[seen.readable & (seen.presence > LABELLED_PRESENCE)]
    found = [
        Box(
            tuple(edge / side for edge, side in zip(seen.frame.box_in_photo(box), size, strict=True)),
            TILES[faces.argmax()],
            confidence=round(float(presence * faces.max()), 3),
        )
        for box, presence, faces in zip(tiles.xyxy.tolist(), tiles.presence, tiles.faces, strict=True)
    ]
    sound = (box for box in found if box.xyxy[2] > box.xyxy[0] and box.xyxy[3] > box.xyxy[1])
    return tuple(sorted(sound, key=lambda box: box.xyxy))


def paired(labels: tuple[Box, ...], found: tuple[Box, ...]) -> list[tuple[Box | None, Box | None]]:
    """Each label with the found box on the same tile. A box with no partner is paired with None."""
    pairs: list[tuple[Box | None, Box | None]] = []
    left = list(found)
    for label in labels:
        fits = [_fit(label, box) for box in left]
        pairs.append((label, left.pop(int(np.argmax(fits))) if max(fits, default=0) >= _SAME_TILE else None))
    return pairs + [(None, box) for box in left]


def agree(label: Box | None, found: Box | None) -> bool:
    return label is not None and found is not None and label.tile in (None, found.tile)


def _fit(label: Box, box: Box) -> float:
    if label.kind is Kind.MARK:
        x0, y0, x1, y1 = label.xyxy
        inside = box.xyxy[0] < (x0 + x1) / 2 < box.xyxy[2] and box.xyxy[1] < (y0 + y1) / 2 < box.xyxy[3]
        return inside * (1 + (box.tile is label.tile))
    return float(overlaps(np.array([label.xyxy]), np.array([box.xyxy]))[0, 0])

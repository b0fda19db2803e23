"""Boxes on a photo file, as label formats hold them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path
from typing import Any

import numpy as np

from sikwu.datasets.labels import Kind, Label, LabelledPhoto, corners_of
from sikwu.scoring import InputError
from sikwu.scoring.core.tiles import TILE_BY_CODE, TILES, Tile
from sikwu.vision.classes.names import BACK, MARK, RED_FIVES, UNREAD
from sikwu.vision.core.arrays import Floats
from sikwu.vision.core.boxes import overlaps
from sikwu.vision.core.detections import Detections
from sikwu.vision.image.decode import decode, stored_shape

TRAIN, VAL, TEST = "train", "val", "test"
UNLISTED = "unlisted"  # the split of labels that data.yaml does not point at
FACES = tuple(map(str, TILES))
# Every class that a label may have. Ledgers store their numbers, so a new one goes last.
CLASSES = (*FACES, BACK, *RED_FIVES, UNREAD, *(face + MARK for face in FACES))
SAME_TILE = 0.5  # overlap
LABELLED_PRESENCE = 0.5

_LEARNING_SIDE = 1000
_UNMOVED = (0.002,) * 4  # of the photo's sides: more than tools lose in rounding
_NUMBERS = {code: number for number, code in enumerate(CLASSES)}
_MEANINGS = {
    **{face: (tile, Kind.FACE) for face, tile in TILE_BY_CODE.items()},
    **{face + MARK: (tile, Kind.MARK) for face, tile in TILE_BY_CODE.items()},
    **{five: (TILE_BY_CODE[f"5{five[1]}"], Kind.FACE) for five in RED_FIVES},
    BACK: (None, Kind.BACK),
    UNREAD: (None, Kind.FACE),
}
_RED = {_MEANINGS[five][0]: five for five in RED_FIVES}

# A person's flags and notes, by name. Any other field that sikwu cannot carry is here with the value None.
Attributes = tuple[tuple[str, Any], ...]


@dataclass(frozen=True, slots=True)
class Box:
    xyxy: tuple[float, ...]  # as fractions of the upright photo
    tile: Tile | None
    kind: Kind = Kind.FACE
    confidence: float = 1
    red: bool = False  # of a five
    attributes: Attributes = field(default=(), compare=False)

    @classmethod
    def named(
        cls, code: str, xyxy: tuple[float, ...], confidence: float = 1, attributes: Attributes = ()
    ) -> "Box":
        return cls(xyxy, *_MEANINGS[code], confidence, code in RED_FIVES, attributes)

    @property
    def code(self) -> str:
        """Its class, among CLASSES."""
        if self.tile is None:
            return BACK if self.kind is Kind.BACK else UNREAD
        return _RED[self.tile] if self.red else FACES[self.tile] + (MARK if self.kind is Kind.MARK else "")

    @property
    def number(self) -> int:
        return _NUMBERS[self.code]

    def in_pixels(self, size: tuple[int, int]) -> list[float]:
        return [round(share * side, 2) for share, side in zip(self.xyxy, size * 2, strict=True)]

    def is_same(self, other: "Box", slack: Sequence[float] = _UNMOVED) -> bool:
        return (self.tile, self.kind, self.red) == (other.tile, other.kind, other.red) and all(
            abs(ours - theirs) < most for ours, theirs, most in zip(self.xyxy, other.xyxy, slack, strict=True)
        )


Boxes = tuple[Box, ...]


class Origin(Enum):
    """Who made a photo's labels, as far as its label file or the folder's ledger tells."""

    UNSTATED = auto()
    PREDICTED = auto()  # a model, and they show no sign of a person
    CHECKED = auto()  # a person marked them as done
    CORRECTED = auto()  # they are no longer what sikwu wrote


@dataclass(frozen=True)
class Extras:
    """The classes that are labelled only on request."""

    backs: bool = False
    red_fives: bool = False

    @classmethod
    def used_in(cls, photos: Iterable["Annotated"]) -> "Extras":
        codes = {box.code for photo in photos for box in photo.boxes}
        return cls(BACK in codes, not codes.isdisjoint(RED_FIVES))

    @property
    def classes(self) -> tuple[str, ...]:
        return (*FACES, *([BACK] if self.backs else ()), *(RED_FIVES if self.red_fives else ()))

    def only(self, boxes: Boxes) -> Boxes:
        """These boxes as they would be with no other extras."""
        kept = (box for box in boxes if self.backs or box.kind is not Kind.BACK)
        return tuple(replace(box, red=False) if box.red and not self.red_fives else box for box in kept)


@dataclass(frozen=True)
class Annotated:
    image: Path
    boxes: Boxes
    size: tuple[int, int] = (0, 0)  # as the labels state it, if they do
    split: str = ""
    file: Path | None = None  # that holds the labels
    origin: Origin = Origin.UNSTATED
    ignored: int = 0  # boxes whose class is no tile
    attributes: Attributes = ()  # of the whole photo

    @property
    def all_attributes(self) -> Attributes:
        return (*self.attributes, *(pair for box in self.boxes for pair in box.attributes))

    @property
    def is_noted(self) -> bool:
        return bool(carried(self.all_attributes))

    def loaded(self) -> LabelledPhoto:
        try:
            pixels = decode(self.image.read_bytes(), _LEARNING_SIDE).pixels
        except InputError as error:
            raise InputError("bad_dataset", f"{self.image}: {error}") from error
        size = pixels.shape[1::-1]
        labels = (
            Label(box.kind, corners_of(np.array(box.xyxy)) * size, box.tile, red=1 if box.red else None)
            for box in self.boxes
        )
        return LabelledPhoto(
            pixels, tuple(label for label in labels if np.ptp(label.corners, axis=0).min() >= 2)
        )

    def upright(self, photo: Path) -> "Annotated":
        """A tool that ignores EXIF labels a sideways photo as stored, which the size that it states shows."""
        width, height = self.size
        if width == height or not self.boxes or not (stored := stored_shape(photo)):
            return self
        if stored.orientation not in (5, 6, 7, 8) or (stored.width > stored.height) != (width > height):
            return self
        boxes = (replace(box, xyxy=_transposed(box.xyxy, stored.orientation)) for box in self.boxes)
        return replace(self, boxes=tuple(boxes), size=(height, width))


def carried(attributes: Attributes) -> dict[str, Any]:
    return {name: value for name, value in attributes if value is not None}


def _transposed(xyxy: tuple[float, ...], orientation: int) -> tuple[float, ...]:
    y0, x0, y1, x1 = xyxy
    x0, x1 = (1 - x1, 1 - x0) if orientation in (6, 7) else (x0, x1)
    y0, y1 = (1 - y1, 1 - y0) if orientation in (7, 8) else (y0, y1)
    return x0, y0, x1, y1


def boxes_of(seen: Detections, extras: Extras | None = None) -> Boxes:
    """Every tile whose face can be read, and any `extras`, from left to right."""
    size = (seen.frame.width, seen.frame.height) * 2
    tiles, found = seen[(seen.readable | ~seen.face_up) & (seen.presence > LABELLED_PRESENCE)], []
    extras = extras or Extras()
    for box, sure, faces, red in zip(
        tiles.xyxy.tolist(), tiles.presence, tiles.faces, tiles.red, strict=True
    ):
        tile, code = TILES[faces.argmax()], BACK
        if faces.any():
            code, sure = FACES[tile], sure * faces[tile]
        if extras.red_fives and tile in _RED:
            code, sure = (_RED[tile], sure * red) if red > 0.5 else (code, sure * (1 - red))
        xyxy = tuple(edge / side for edge, side in zip(seen.frame.box_in_photo(box), size, strict=True))
        if xyxy[2] > xyxy[0] and xyxy[3] > xyxy[1] and (extras.backs or code != BACK):
            found.append(Box.named(code, xyxy, round(float(sure), 3)))
    return tuple(sorted(found, key=lambda box: box.xyxy))


def same_boxes(first: Boxes, second: Boxes, slack: Sequence[float] = _UNMOVED) -> bool:
    """Whether they differ by no more than a change of format."""
    left = list(second)
    for box in first:
        place = next((place for place, other in enumerate(left) if box.is_same(other, slack)), None)
        if place is None:
            return False
        del left[place]
    return not left


def paired(labels: Boxes, found: Boxes, *, backs: bool = False) -> list[tuple[Box | None, Box | None]]:
    """Each label with the found box on the same tile. A box with no partner is paired with None.

    Labels of the kind UNSURE are left out. So is a back with no partner, unless `backs` were sought.
    """
    pairs: list[tuple[Box | None, Box | None]] = []
    left, fit = dict(enumerate(found)), fits(labels, found)
    for place in np.argsort(-fit.max(1, initial=0), kind="stable").tolist():
        label, partner = labels[place], None
        if fit[place].max(initial=0) >= SAME_TILE:
            partner = left.pop(best := int(fit[place].argmax()))
            fit[:, best] = 0
        if label.kind is not Kind.UNSURE and (partner or backs or label.kind is not Kind.BACK):
            pairs.append((label, partner))
    return pairs + [(None, box) for box in left.values()]


def agree(label: Box | None, found: Box | None) -> bool:
    """A label that gives no face agrees with any. The colour of a five does not count."""
    if not (label and found) or (label.kind is Kind.BACK) != (found.kind is Kind.BACK):
        return False
    return label.tile in (None, found.tile)


def differ(label: Box | None, found: Box | None) -> bool:
    """The opposite of `agree`, except that a red five differs from a plain one."""
    return not (label and found and agree(label, found) and (label.tile is None or label.red == found.red))


def corners(boxes: Boxes) -> Floats:
    return np.array([box.xyxy for box in boxes], float).reshape(-1, 4)


def fits(labels: Boxes, found: Boxes) -> Floats:
    """Each label's overlap with each box. A mark fits any box round its centre, best one of its face."""
    ours, theirs = corners(found), corners(labels)
    fit = overlaps(theirs, ours)
    for place, label in enumerate(labels):
        if label.kind is Kind.MARK:
            centre = (theirs[place, :2] + theirs[place, 2:]) / 2
            inside = ((ours[:, :2] < centre) & (centre < ours[:, 2:])).all(1)
            fit[place] = inside * np.array([1 if box.tile is label.tile else SAME_TILE for box in found])
    return fit

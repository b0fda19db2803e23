"""Two of Roboflow's plainer exports, in pixels: TensorFlow's CSV and CreateML's JSON."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, Field, ValidationError

from sikwu.datasets.annotations import Origin
from sikwu.datasets.formats.entries import Entry, LabelShape, from_centre, stated_size, unread_in
from sikwu.datasets.schema import Schema, cause_of

_HEADINGS = {"filename", "class", "xmin", "ymin", "xmax", "ymax"}
_PHOTO_KEYS = ("image", "imagefilename")


class _Row(Schema, extra="allow"):
    filename: str
    name: str = Field(alias="class")
    xmin: float
    ymin: float
    xmax: float
    ymax: float
    width: float | None = None
    height: float | None = None


class _Coordinates(Schema):
    x: float
    y: float
    width: float
    height: float


class _Annotation(Schema):
    label: str | None
    coordinates: _Coordinates


class _Photo(Schema):
    image: str = Field(validation_alias=AliasChoices(*_PHOTO_KEYS))
    annotations: list[_Annotation]
    verified: Any = None  # labelImg's mark


def read_csv(path: Path, rows: list[dict[str, str]]) -> Iterator[Entry]:
    if not rows or len(_HEADINGS - rows[0].keys()) > 1:  # one that is missing is reported below
        return
    photos = defaultdict(list)
    for number, cells in enumerate(rows, 1):
        try:
            row = _Row.model_validate(cells)
        except ValidationError as error:
            raise ValueError(f"in box {number}, {cause_of(error)}") from error
        corners = row.xmin, row.ymin, row.xmax, row.ymax
        shape = LabelShape(row.name or None, corners, attributes=unread_in(row.model_extra))
        photos[row.filename, stated_size(row.width, row.height)].append(shape)
    yield from (Entry(path, photo, shapes, size) for (photo, size), shapes in photos.items())


def read_createml(path: Path, held: Any) -> Iterator[Entry]:
    match held:
        case [{"annotations": [] | [dict(), *_]} as first, *_] if (
            first.keys() & _PHOTO_KEYS and "data" not in first
        ):
            for photo in map(_Photo.model_validate, held):
                origin = Origin.CHECKED if photo.verified is True else Origin.UNSTATED
                yield Entry(path, photo.image, list(map(_shape, photo.annotations)), None, origin=origin)


def _shape(annotation: _Annotation) -> LabelShape:
    return LabelShape(annotation.label or None, from_centre(**annotation.coordinates.model_dump()))

"""LabelMe and X-AnyLabeling: a JSON file beside each photo, in pixels."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

from pydantic import Field

from sikwu.datasets.annotations import FACES, Annotated, Attributes, Box, Origin, carried
from sikwu.datasets.files import create_file, read_json, replace_file
from sikwu.datasets.formats.class_list import add_classes
from sikwu.datasets.formats.entries import (
    Entry,
    LabelShape,
    around,
    around_ellipse,
    attributes_in,
    split_named,
    stated_size,
)
from sikwu.datasets.schema import Schema

IMAGES, HOLDS_ATTRIBUTES = "images", True
_OWN_KEYS = {"imagePath", "imageData", "imageWidth", "flags"}  # other files have `shapes` too
_NOTE_KEYS = ("description", "group_id", "difficult")


class _Notes(Schema):
    """What a person may add to a photo or a shape, beside the labels."""

    flags: Any = None
    description: Any = None
    group_id: Any = None
    difficult: Any = None
    attributes: Any = None
    score: Any = None

    def found(self) -> Attributes:
        own = {name: getattr(self, name) for name in (*_NOTE_KEYS, "score")}
        return attributes_in(self.flags, self.attributes, own)


class _Shape(_Notes):
    label: str | None
    points: list[tuple[float, float]]
    shape_type: str | None = None


class _File(_Notes):
    shapes: list[_Shape]
    photo: str = Field(alias="imagePath")
    width: float | None = Field(None, alias="imageWidth")
    height: float | None = Field(None, alias="imageHeight")
    embedded: str | None = Field(None, alias="imageData")
    checked: bool | None = None
    split: Any = None  # as `sikwu convert` writes it


def add(folder: Path, photos: Callable[[], Iterable[Annotated]], classes: Sequence[str] = FACES) -> None:
    for photo in photos():
        content: dict[str, Any] = {
            "version": "5.5.0",
            **_notes(photo.attributes),
            "shapes": [_shape(box, photo) for box in photo.boxes],
            "imagePath": photo.image.name,
            "imageData": None,
            "imageHeight": photo.size[1],
            "imageWidth": photo.size[0],
        }
        if photo.split:
            content["split"] = photo.split
        if photo.origin is Origin.CHECKED:
            content["checked"] = True
        create_file(label_file(photo.image), json.dumps(content, indent=1))
    add_classes(folder, classes)


def overwrite(folder: Path, photos: Sequence[Annotated]) -> None:
    for photo in photos:
        if (path := label_file(photo.image)).exists() and _is_labelme(held := read_json(path)):
            held["shapes"] = [_shape(box, photo) for box in photo.boxes]
            replace_file(path, [json.dumps(held, indent=1)])


def label_file(photo: Path) -> Path:
    return photo.with_suffix(".json")


def _is_labelme(held: Any) -> bool:
    return bool(isinstance(held, dict) and "shapes" in held and held.keys() & _OWN_KEYS)


def read(path: Path, held: Any) -> Iterator[Entry]:
    if not _is_labelme(held):
        return
    file = _File.model_validate(held)
    # Files are often renamed with their photos, which leaves the name inside them stale.
    renamed = path.with_suffix(PureWindowsPath(file.photo).suffix or ".jpg")
    is_beside = renamed.is_file()
    yield Entry(
        path,
        renamed if is_beside else file.photo,
        [_read_shape(shape)._replace(attributes=shape.found()) for shape in file.shapes],
        stated_size(file.width, file.height),
        split=split_named([str(file.split)]),
        origin=Origin.CHECKED if file.checked else Origin.UNSTATED,
        attributes=file.found(),
        embedded=None if is_beside else file.embedded,  # LabelMe embeds every photo, which would fill memory
    )


def _read_shape(shape: _Shape) -> LabelShape:
    has_area = shape.shape_type not in ("point", "points", "line", "linestrip")
    name = shape.label if has_area and shape.label else None
    if shape.shape_type != "circle":
        return LabelShape(name, around([x for x, _ in shape.points], [y for _, y in shape.points]))
    if len(shape.points) != 2:
        raise ValueError("a circle needs its centre, and one point on it")
    radius = math.dist(*shape.points)
    return LabelShape(name, around_ellipse(*shape.points[0], radius, radius))


def _shape(box: Box, photo: Annotated) -> dict[str, Any]:
    """Two corners, as LabelMe takes nothing else and X-AnyLabeling converts them."""
    x0, y0, x1, y1 = box.in_pixels(photo.size)
    score = box.confidence if photo.origin is Origin.PREDICTED else None
    shape = {"label": box.code, "score": score, "points": [[x0, y0], [x1, y1]]}
    return shape | {"group_id": None, "description": "", "shape_type": "rectangle"} | _notes(box.attributes)


def _notes(attributes: Attributes) -> dict[str, Any]:
    """LabelMe's flags are only on or off, so any other value goes in X-AnyLabeling's `attributes`."""
    rest = carried(attributes)
    own = {name: rest.pop(name) for name in _NOTE_KEYS if name in rest}
    flags = {name: value for name, value in rest.items() if value is True}
    others = {name: value for name, value in rest.items() if name not in flags}
    return own | {"flags": flags} | ({"attributes": others} if others else {})

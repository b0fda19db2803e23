"""COCO: one JSON file, in pixels."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count
from pathlib import Path, PureWindowsPath
from typing import Annotated as Validated
from typing import Any

from pydantic import Field, ValidationError

from sikwu.datasets.annotations import FACES, Annotated, Attributes, Box, Origin, carried
from sikwu.datasets.files import json_list, read_json, replace_file, without_repeats
from sikwu.datasets.formats.class_list import add_classes
from sikwu.datasets.formats.cvat import CvatAttributes
from sikwu.datasets.formats.entries import (
    LEFT_OUT,
    Corners,
    Entry,
    LabelShape,
    around,
    attributes_in,
    from_size,
    split_named,
    stated_size,
    turned,
    unread_in,
)
from sikwu.datasets.schema import Schema, cause_of
from sikwu.scoring import InputError
from sikwu.vision.classes.names import understood

IMAGES, HOLDS_ATTRIBUTES = "images", True
_FILE = "annotations.json"

_Id = Validated[int | str, Field(union_mode="left_to_right")]  # so that "7" is 7


class _Category(Schema):
    id: _Id
    name: str


class _Image(Schema):
    id: _Id
    file_name: str
    width: float | None = None  # Label Studio states no size for a photo that has no boxes
    height: float | None = None
    split: Any = None  # as `sikwu convert` writes it
    attributes: Any = None


class _Annotation(Schema, extra="allow"):
    id: _Id | None = None
    image_id: _Id
    category_id: _Id
    bbox: Corners | tuple[()] | None = None
    segmentation: Any = None  # checked only where there is no `bbox`
    iscrowd: bool | None = None
    attributes: CvatAttributes | None = None
    ignore: Any = None  # X-AnyLabeling's `difficult`


class _Polygons(Schema):
    segmentation: list[list[float]]


class _Dataset(Schema):
    images: list[_Image]
    categories: list[_Category]
    annotations: list[_Annotation]


def add(folder: Path, photos: Callable[[], Iterable[Annotated]], classes: Sequence[str] = FACES) -> None:
    file = _OwnFile(folder / _FILE)
    has_grown, first = file.add_categories(classes), _next_id(file.dataset.images)

    def numbered() -> Iterator[tuple[_Id, Annotated]]:
        return enumerate((photo for photo in photos() if photo.image.name not in file.images), first)

    if has_grown or any(numbered()):
        file.save((_image(*one) for one in numbered()), numbered())
    add_classes(folder, classes)


def overwrite(folder: Path, photos: Sequence[Annotated]) -> None:
    file = _OwnFile(folder / _FILE)
    listed = {file.images[photo.image.name]: photo for photo in photos if photo.image.name in file.images}
    rows = zip(file.held["annotations"], file.dataset.annotations, strict=True)
    file.held["annotations"] = [row for row, checked in rows if checked.image_id not in listed]
    file.save((), listed.items())


def label_file(photo: Path) -> Path:
    return photo.parent.parent / _FILE


class _OwnFile:
    """The file in sikwu's own folder. Whatever else a tool has put in it stays."""

    def __init__(self, path: Path) -> None:
        empty = {"info": {"description": "Written by sikwu"}, "licenses": []}
        lists: dict[str, Any] = {"categories": [], "images": [], "annotations": []}
        self._path = path
        self.held: dict[str, Any] = read_json(path) if path.exists() else empty | lists
        try:
            self.dataset = _Dataset.model_validate(self.held)
        except ValidationError as error:
            raise InputError("bad_dataset", f"{path} is no longer COCO: {cause_of(error)}.") from error
        codes = understood(category.name for category in self.dataset.categories)
        self._categories = {codes[one.name]: one.id for one in reversed(self.dataset.categories)}
        self.images = {PureWindowsPath(image.file_name).name: image.id for image in self.dataset.images}

    def add_categories(self, classes: Sequence[str]) -> bool:
        missing = [code for code in classes if code not in self._categories]
        for number, code in enumerate(missing, _next_id(self.dataset.categories)):
            self._categories[code] = number
            self.held["categories"].append({"id": number, "name": code, "supercategory": "tile"})
        return bool(missing)

    def save(self, images: Iterable[object], labelled: Iterable[tuple[_Id, Annotated]]) -> None:
        """With these rows added, an entry at a time."""
        ids = count(_next_id(self.dataset.annotations))
        boxes = (
            {
                "id": next(ids),
                "image_id": image,
                "category_id": self._categories[box.code],
                **_shape(box, photo),
            }
            for image, photo in labelled
            for box in photo.boxes
        )
        rest = {key: value for key, value in self.held.items() if key not in ("images", "annotations")}
        parts = (
            [json.dumps(rest)[:-1] + ',\n"images": '],
            json_list(chain(self.held["images"], images)),
            [',\n"annotations": '],
            json_list(chain(self.held["annotations"], boxes)),
            ["}\n"],
        )
        replace_file(self._path, chain(*parts))


def _image(number: _Id, photo: Annotated) -> dict[str, Any]:
    image = {"id": number, "file_name": photo.image.name, "width": photo.size[0], "height": photo.size[1]}
    return image | ({"split": photo.split} if photo.split else {}) | _attributes(photo.attributes)


def _attributes(attributes: Attributes) -> dict[str, Any]:
    """Where CVAT reads them."""
    return {"attributes": held} if (held := carried(attributes)) else {}


def _next_id(rows: Iterable[_Category | _Image | _Annotation]) -> int:
    return max((row.id for row in rows if isinstance(row.id, int)), default=0) + 1


def read(path: Path, held: Any) -> Iterator[Entry]:
    if not (isinstance(held, dict) and {"images", "categories", "annotations"} <= held.keys()):
        return
    dataset = _Dataset.model_validate(held)
    if dataset.annotations and not any(one.bbox or one.segmentation for one in dataset.annotations):
        return  # tags of whole photos
    names = without_repeats(((one.id, one.name) for one in dataset.categories), "category id")
    images = without_repeats(((one.id, one) for one in dataset.images), "image id")
    shapes, classes = defaultdict(list), list(names.values())
    for one in dataset.annotations:
        if one.image_id not in images:
            raise ValueError(f"it has boxes for image {one.image_id!r}, which it does not list")
        if one.category_id not in names:
            raise ValueError(f"it has boxes of category {one.category_id!r}, which it does not list")
        shapes[one.image_id].append(_read_shape(one, names[one.category_id]))
    for image in images.values():
        size, split = stated_size(image.width, image.height), split_named([str(image.split), path.stem])
        yield Entry(
            path,
            image.file_name,
            shapes[image.id],
            size,
            classes=classes,
            split=split,
            attributes=attributes_in(image.attributes),
        )


def _read_shape(one: _Annotation, name: str) -> LabelShape:
    if one.bbox:
        xyxy = turned(from_size(*one.bbox), one.attributes.rotation if one.attributes else 0)
    elif one.segmentation:
        flat = [*chain(*_Polygons(segmentation=one.segmentation).segmentation)]
        xyxy = around(flat[::2], flat[1::2])
    else:
        return LEFT_OUT
    attributes = attributes_in(one.attributes and one.attributes.model_extra, {"ignore": one.ignore})
    attributes += unread_in(one.model_extra, "area")
    # CVAT calls each mask a crowd, and only CVAT writes `attributes`.
    return LabelShape(name, xyxy, bool(one.iscrowd) and one.attributes is None, attributes=attributes)


def _shape(box: Box, photo: Annotated) -> dict[str, Any]:
    x0, y0, x1, y1 = box.in_pixels(photo.size)
    width, height = round(x1 - x0, 2), round(y1 - y0, 2)
    shape = {
        "bbox": [x0, y0, width, height],
        "area": round(width * height, 2),
        "segmentation": [],
        "iscrowd": 0,
        **_attributes(box.attributes),
    }
    return shape | {"score": box.confidence} if photo.origin is Origin.PREDICTED else shape

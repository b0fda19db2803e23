"""LabelMe and X-AnyLabeling: a JSON file beside each photo, in pixels."""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from sikwu.datasets.annotations import Annotated, Box, checked_box, meaning
from sikwu.datasets.files import create_file, read_json

IMAGES = "images"


def add(folder: Path, photos: Callable[[], Iterable[Annotated]]) -> None:
    for photo in photos():
        content: dict[str, Any] = {
            "version": "5.5.0",
            "flags": {},
            "shapes": [_shape(box, photo.size) for box in photo.boxes],
            "imagePath": photo.image.name,
            "imageData": None,
            "imageHeight": photo.size[1],
            "imageWidth": photo.size[0],
        }
        create_file(photo.image.with_suffix(".json"), json.dumps(content, indent=1))


def holds(folder: Path) -> bool:
    return any(_files(folder))


def read(folder: Path) -> Iterator[Annotated]:
    for path, held in _files(folder):
        boxes, size = [], (held["imageWidth"], held["imageHeight"])
        for shape in held["shapes"]:
            points = np.array(shape["points"], float)
            xyxy = (*points.min(0).tolist(), *points.max(0).tolist())
            boxes.append(checked_box(xyxy, size, meaning(shape["label"], path), str(path)))
        yield Annotated(path.parent.joinpath(*PureWindowsPath(held["imagePath"]).parts), tuple(boxes))


def _files(folder: Path) -> Iterator[tuple[Path, Any]]:
    for path in sorted(folder.rglob("[!.]*.json")):
        if isinstance(held := read_json(path), dict) and "shapes" in held:
            yield path, held


def _shape(box: Box, size: tuple[int, int]) -> dict[str, Any]:
    """Two corners, as LabelMe takes nothing else and X-AnyLabeling converts them."""
    x0, y0, x1, y1 = box.in_pixels(size)
    shape = {"label": str(box.tile), "score": box.confidence, "points": [[x0, y0], [x1, y1]]}
    return shape | {"group_id": None, "description": "", "shape_type": "rectangle", "flags": {}}

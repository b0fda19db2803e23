"""LabelMe and X-AnyLabeling: a JSON file beside each photo, in pixels."""

import json
import math
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PureWindowsPath
from typing import Any

from sikwu.datasets.annotations import Annotated, Box, Standing
from sikwu.datasets.files import create_file
from sikwu.datasets.formats.entries import Entry, Shape, around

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


def read(path: Path, held: Any) -> Iterator[Entry]:
    if not (isinstance(held, dict) and "shapes" in held):
        return
    # Files are often renamed with their photos, which leaves the name inside them stale.
    named = PureWindowsPath(held["imagePath"])
    renamed = path.with_suffix(named.suffix or ".jpg")
    yield Entry(
        path,
        renamed if renamed.is_file() else held["imagePath"],
        [_read_shape(shape) for shape in held["shapes"]],
        None if held.get("imageWidth") is None else (held["imageWidth"], held["imageHeight"]),
        standing=Standing.CHECKED if held.get("checked") else Standing.UNSTATED,
        embedded=held.get("imageData"),
    )


def _read_shape(shape: Any) -> Shape:
    xs, ys = ([float(point[axis]) for point in shape["points"]] for axis in (0, 1))
    if (kind := shape.get("shape_type")) == "circle":  # its centre, and a point on it
        radius = math.hypot(xs[1] - xs[0], ys[1] - ys[0])
        xs, ys = ([axis[0] - radius, axis[0] + radius] for axis in (xs, ys))
    has_area = kind not in ("point", "points", "line", "linestrip")
    return Shape(str(shape["label"]) if has_area and shape["label"] else None, around(xs, ys))


def _shape(box: Box, size: tuple[int, int]) -> dict[str, Any]:
    """Two corners, as LabelMe takes nothing else and X-AnyLabeling converts them."""
    x0, y0, x1, y1 = box.in_pixels(size)
    shape = {"label": str(box.tile), "score": box.confidence, "points": [[x0, y0], [x1, y1]]}
    return shape | {"group_id": None, "description": "", "shape_type": "rectangle", "flags": {}}

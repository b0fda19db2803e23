"""Two of Roboflow's plainer exports, in pixels: TensorFlow's CSV and CreateML's JSON."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sikwu.datasets.formats.entries import Entry, Shape, from_size

_EDGES = ("xmin", "ymin", "xmax", "ymax")


def read_csv(path: Path, rows: list[dict[str, str]]) -> Iterator[Entry]:
    if not (rows and {"filename", "class", *_EDGES} <= rows[0].keys()):
        return
    photos = defaultdict(list)
    for row in rows:
        x0, y0, x1, y1 = (float(row[edge]) for edge in _EDGES)
        size = (float(row["width"]), float(row["height"])) if "width" in row else None
        photos[row["filename"], size].append(Shape(row["class"] or None, (x0, y0, x1, y1)))
    yield from (Entry(path, photo, shapes, size) for (photo, size), shapes in photos.items())


def read_createml(path: Path, held: Any) -> Iterator[Entry]:
    if not (isinstance(held, list) and held and isinstance(held[0], dict)):
        return
    if (key := next((key for key in ("image", "imagefilename") if key in held[0]), None)) and (
        "annotations" in held[0] and "data" not in held[0]
    ):
        yield from (Entry(path, one[key], list(map(_centred, one["annotations"])), None) for one in held)


def _centred(annotation: Any) -> Shape:
    x, y, width, height = (annotation["coordinates"][key] for key in ("x", "y", "width", "height"))
    return Shape(annotation["label"], from_size(x - width / 2, y - height / 2, width, height))

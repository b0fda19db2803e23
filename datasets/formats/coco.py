"""COCO: one JSON file, in pixels."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count
from pathlib import Path
from typing import Any

from sikwu.datasets.annotations import Annotated, Box
from sikwu.datasets.files import json_list, read_json, replace_file
from sikwu.datasets.formats.entries import Entry, Shape, around, from_size, split_named, turned
from sikwu.scoring import InputError
from sikwu.scoring.core.tiles import TILES, Tile
from sikwu.vision.class_names import understood

IMAGES = "images"
_FILE = "annotations.json"


def add(folder: Path, photos: Callable[[], Iterable[Annotated]]) -> None:
    path = folder / _FILE
    categories = [{"id": tile + 1, "name": str(tile), "supercategory": "tile"} for tile in TILES]
    empty = {"info": {"description": "Model-labelled by sikwu"}, "licenses": [], "categories": categories}
    held: Any = read_json(path) if path.exists() else empty | {"images": [], "annotations": []}
    try:
        images, annotations = held.pop("images"), held.pop("annotations")
        codes = understood(str(category["name"]) for category in held["categories"])
        by_code = {codes[str(category["name"])]: category["id"] for category in reversed(held["categories"])}
        ids: dict[Tile | None, int] = {tile: by_code[str(tile)] for tile in TILES}
        known = {image["file_name"] for image in images}
        first_image, first_box = (
            max((one["id"] for one in some), default=0) + 1 for some in (images, annotations)
        )
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError("bad_dataset", f"{path} is no longer COCO with every tile's category.") from error

    def numbered() -> Iterator[tuple[int, Annotated]]:
        return enumerate((photo for photo in photos() if photo.image.name not in known), first_image)

    if path.exists() and not any(numbered()):
        return
    box_ids = count(first_box)
    new_images = (
        {"id": number, "file_name": photo.image.name, "width": photo.size[0], "height": photo.size[1]}
        for number, photo in numbered()
    )
    new_boxes = (
        {"id": next(box_ids), "image_id": number, "category_id": ids[box.tile], **_shape(box, photo.size)}
        for number, photo in numbered()
        for box in photo.boxes
    )
    opening = json.dumps(held)[:-1] + ',\n"images": '
    lists = (
        json_list(chain(images, new_images)),
        [',\n"annotations": '],
        json_list(chain(annotations, new_boxes)),
    )
    replace_file(path, chain([opening], *lists, ["}\n"]))


def read(path: Path, held: Any) -> Iterator[Entry]:
    if not (isinstance(held, dict) and {"images", "categories"} <= held.keys()):
        return
    names = {category["id"]: str(category["name"]) for category in held["categories"]}
    by_image, classes = defaultdict(list), list(names.values())
    for annotation in held.get("annotations", ()):
        by_image[annotation["image_id"]].append(annotation)
    if strays := by_image.keys() - {image["id"] for image in held["images"]}:
        raise ValueError(f"it has boxes for image {strays.pop()!r}, which it does not list")
    for image in held["images"]:
        shapes = [_read_shape(one, names[one["category_id"]]) for one in by_image[image["id"]]]
        # Label Studio states no size for a photo that has no boxes.
        size = None if image.get("width") is None else (image["width"], image["height"])
        yield Entry(path, image["file_name"], shapes, size, classes=classes, split=split_named([path.stem]))


def _read_shape(annotation: Any, name: str) -> Shape:
    if annotation.get("bbox"):
        degrees = (annotation.get("attributes") or {}).get("rotation", 0)  # CVAT's
        xyxy = turned(from_size(*annotation["bbox"]), degrees)
    else:
        flat = [value for polygon in annotation["segmentation"] for value in polygon]
        xyxy = around(flat[::2], flat[1::2])
    # CVAT calls each mask a crowd, and only CVAT writes `attributes`.
    return Shape(name, xyxy, bool(annotation.get("iscrowd")) and "attributes" not in annotation)


def _shape(box: Box, size: tuple[int, int]) -> dict[str, Any]:
    x0, y0, x1, y1 = box.in_pixels(size)
    width, height = round(x1 - x0, 2), round(y1 - y0, 2)
    shape = {"bbox": [x0, y0, width, height], "area": round(width * height, 2), "segmentation": []}
    return shape | {"iscrowd": 0, "score": box.confidence}

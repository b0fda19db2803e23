"""COCO: one JSON file, in pixels."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count
from pathlib import Path
from typing import Any

from sikwu.datasets.annotations import Annotated, Box, checked_box, meaning
from sikwu.datasets.files import json_list, read_json, replace_file
from sikwu.scoring import InputError
from sikwu.scoring.core.tiles import TILES

IMAGES = "images"
_FILE = "annotations.json"


def add(folder: Path, photos: Callable[[], Iterable[Annotated]]) -> None:
    path = folder / _FILE
    categories = [{"id": tile + 1, "name": str(tile), "supercategory": "tile"} for tile in TILES]
    empty = {"info": {"description": "Model-labelled by sikwu"}, "licenses": [], "categories": categories}
    held: Any = read_json(path) if path.exists() else empty | {"images": [], "annotations": []}
    try:
        images, annotations = held.pop("images"), held.pop("annotations")
        ids = {
            meaning(category["name"], path)[1]: category["id"] for category in reversed(held["categories"])
        }
        ids = {tile: ids[tile] for tile in TILES}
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


def holds(folder: Path) -> bool:
    return (folder / _FILE).exists()


def read(folder: Path) -> Iterator[Annotated]:
    held = read_json(folder / _FILE)
    names = {category["id"]: category["name"] for category in held["categories"]}
    by_image = defaultdict(list)
    for annotation in held["annotations"]:
        by_image[annotation["image_id"]].append(annotation)
    for image in held["images"]:
        boxes, size = [], (image["width"], image["height"])
        for annotation in by_image[image["id"]]:
            meant = meaning(names[annotation["category_id"]], folder / _FILE)
            x, y, width, height = annotation["bbox"]
            where = f"{folder / _FILE}, {image['file_name']}"
            boxes.append(checked_box((x, y, x + width, y + height), size, meant, where))
        yield Annotated(folder / IMAGES / image["file_name"].removeprefix(f"{IMAGES}/"), tuple(boxes))


def _shape(box: Box, size: tuple[int, int]) -> dict[str, Any]:
    x0, y0, x1, y1 = box.in_pixels(size)
    width, height = round(x1 - x0, 2), round(y1 - y0, 2)
    shape = {"bbox": [x0, y0, width, height], "area": round(width * height, 2), "segmentation": []}
    return shape | {"iscrowd": 0, "score": box.confidence}

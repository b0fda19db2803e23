"""Label Studio: one JSON file of tasks with pre-annotations, in percentages, and the labelling config."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path, PureWindowsPath
from typing import Any
from urllib.parse import parse_qs, quote, unquote, urlsplit

from sikwu.datasets.annotations import Annotated, Box, Standing
from sikwu.datasets.files import create_file, json_list, read_json, replace_file
from sikwu.datasets.formats.entries import Entry, Shape, around, from_size, turned
from sikwu.datasets.formats.tree import is_picture
from sikwu.scoring import InputError
from sikwu.scoring.core.tiles import TILES

IMAGES = "images"
TASKS = "tasks.json"
_PERCENT = (100, 100)
_CONFIG = """<View>
  <Image name="image" value="$image" zoom="true"/>
  <RectangleLabels name="label" toName="image">
{}  </RectangleLabels>
</View>
""".format("".join(f'    <Label value="{tile}"/>\n' for tile in TILES))


def add(folder: Path, photos: Callable[[], Iterable[Annotated]]) -> None:
    create_file(folder / "config.xml", _CONFIG)
    path = folder / TASKS
    tasks = read_json(path) if path.exists() else []
    try:
        known = {PureWindowsPath(_photo(task["data"]) or "").name for task in tasks}
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError("bad_dataset", f"{path} is no longer a list of Label Studio tasks.") from error
    if not path.exists() or any(photo.image.name not in known for photo in photos()):
        replace_file(
            path, json_list(chain(tasks, (_task(one) for one in photos() if one.image.name not in known)))
        )


def read(path: Path, held: Any) -> Iterator[Entry]:
    """JSON, JSON-MIN, or the file for one annotation that a target storage holds."""
    if isinstance(held, dict) and {"task", "result"} <= held.keys():
        held = {"data": held["task"]["data"], "annotations": [held]}
    tasks = held if isinstance(held, list) else [held]
    if not (tasks and isinstance(tasks[0], dict)):
        return
    if "annotation_id" in tasks[0]:
        yield from _brief_entries(path, tasks)
    elif isinstance(tasks[0].get("data"), dict) and tasks[0].keys() & {"annotations", "predictions"}:
        for task in tasks:
            if done := [one for one in task.get("annotations", ()) if not one.get("was_cancelled")]:
                latest = max(reversed(done), key=lambda one: bool(one.get("ground_truth")))
                yield _entry(path, task["data"], _regions(latest), Standing.CHECKED)
            # An export lists predictions by number alone, unless it is asked for more.
            elif drafts := [one for one in task.get("predictions", ()) if isinstance(one, dict)]:
                yield _entry(path, task["data"], _regions(drafts[-1]), Standing.PREDICTED)


def read_csv(path: Path, rows: list[dict[str, str]]) -> Iterator[Entry]:
    """JSON-MIN's rows, with each list as JSON in its cell."""
    if rows and "annotation_id" in rows[0]:
        parsed = [
            {name: json.loads(cell) if cell.startswith("[{") else cell for name, cell in row.items()}
            for row in rows
        ]
        yield from _brief_entries(path, parsed)


def _brief_entries(path: Path, rows: list[Any]) -> Iterator[Entry]:
    latest = {_photo(row): row for row in rows if row["annotation_id"]}
    for row in latest.values():
        lists = (value for value in row.values() if isinstance(value, list))
        regions = [one for some in lists for one in some if isinstance(one, dict) and "original_width" in one]
        yield _entry(path, row, regions, Standing.CHECKED)


def _regions(annotation: Any) -> list[Any]:
    """A region's place and its class may be two results, which then share an id."""
    regions = defaultdict[Any, dict[str, Any]](dict)
    for place, result in enumerate(annotation["result"]):
        regions[result.get("id", place)] |= result | result.get("value", {})
    return [region for region in regions.values() if region.keys() & {"x", "points", "rle"}]


def _entry(path: Path, data: Any, regions: list[Any], standing: Standing) -> Entry:
    if (photo := _photo(data)) is None:
        raise ValueError("a task names no photo")
    sizes = [(one["original_width"], one["original_height"]) for one in regions if "original_width" in one]
    return Entry(
        path, photo, list(map(_shape, regions)), next(iter(sizes), None), _PERCENT, standing=standing
    )


def _photo(data: Any) -> str | None:
    """From an upload's address, local storage's or a bucket's, under whatever name the project gave it."""
    for value in (data.get("image"), *data.values()):
        if isinstance(value, str):
            query = parse_qs(urlsplit(value).query.replace("+", "%2B"))
            named = [*query.get("d", ()), *query.get("filepath", ()), unquote(value.partition("?")[0])][0]
            if is_picture(Path(named)):
                return named.rpartition("://")[2]
    return None


def _shape(region: Any) -> Shape:
    """Its place is in the photo, however the editor showed that, so `image_rotation` is not needed."""
    if "rle" in region:
        raise ValueError("brush masks are not read; export them as COCO")
    names = [name for key in region if key.endswith("labels") for name in region[key]] or region.get(
        "choices"
    )
    if names and len(set(names)) > 1:
        raise ValueError(f"one box has the classes {names[0]} and {names[1]}")
    name = str(names[0]) if names else None
    if "points" in region:
        return Shape(name, around(*([point[axis] for point in region["points"]] for axis in (0, 1))))
    x, y = region["x"], region["y"]
    if "radiusX" in region:
        xyxy = (x - region["radiusX"], y - region["radiusY"], x + region["radiusX"], y + region["radiusY"])
    elif "height" in region:
        xyxy = from_size(x, y, region["width"], region["height"])
    else:  # a key point
        return Shape(None, (x, y, x, y))
    if degrees := region.get("rotation"):  # about x, y, and in pixels, which percentages are not square in
        aspect = region["original_width"] / region["original_height"]
        pivot = complex(x * aspect, y)
        x0, y0, x1, y1 = turned((xyxy[0] * aspect, xyxy[1], xyxy[2] * aspect, xyxy[3]), degrees, pivot)
        xyxy = (x0 / aspect, y0, x1 / aspect, y1)
    return Shape(name, xyxy)


def _task(photo: Annotated) -> dict[str, Any]:
    results = [_result(place, box, photo.size) for place, box in enumerate(photo.boxes)]
    score = min((box.confidence for box in photo.boxes), default=0)
    return {
        "data": {"image": f"/data/local-files/?d={IMAGES}/{quote(photo.image.name)}"},
        "predictions": [{"model_version": "sikwu", "score": score, "result": results}],
    }


def _result(place: int, box: Box, size: tuple[int, int]) -> dict[str, Any]:
    x0, y0, x1, y1 = (100 * share for share in box.xyxy)
    place_and_size = {"x": x0, "y": y0, "width": x1 - x0, "height": y1 - y0}
    value = {
        key: int(share * 10**4) / 10**4 for key, share in place_and_size.items()
    }  # down, to stay within 100
    return {
        "id": f"tile{place}",
        "type": "rectanglelabels",
        "from_name": "label",
        "to_name": "image",
        "original_width": size[0],
        "original_height": size[1],
        "image_rotation": 0,
        "score": box.confidence,
        "value": value | {"rotation": 0, "rectanglelabels": [str(box.tile)]},
    }

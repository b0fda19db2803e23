"""Label Studio: one JSON file of tasks with pre-annotations, in percentages, and the labelling config."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path, PureWindowsPath
from typing import Any
from urllib.parse import quote, unquote

from sikwu.datasets.annotations import Annotated, Box, checked_box, meaning
from sikwu.datasets.files import create_file, json_list, read_json, replace_file
from sikwu.scoring import InputError
from sikwu.scoring.core.tiles import TILES

IMAGES = "images"
_TASKS, _EXPORT = "tasks.json", "export.json"
_CONFIG = """<View>
  <Image name="image" value="$image" zoom="true"/>
  <RectangleLabels name="label" toName="image">
{}  </RectangleLabels>
</View>
""".format("".join(f'    <Label value="{tile}"/>\n' for tile in TILES))


def add(folder: Path, photos: Callable[[], Iterable[Annotated]]) -> None:
    create_file(folder / "config.xml", _CONFIG)
    path = folder / _TASKS
    tasks = read_json(path) if path.exists() else []
    try:
        known = {_image(task).name for task in tasks}
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError("bad_dataset", f"{path} is no longer a list of Label Studio tasks.") from error
    if not path.exists() or any(photo.image.name not in known for photo in photos()):
        replace_file(
            path, json_list(chain(tasks, (_task(one) for one in photos() if one.image.name not in known)))
        )


def holds(folder: Path) -> bool:
    return (folder / _TASKS).exists() or (folder / _EXPORT).exists()


def read(folder: Path) -> Iterator[Annotated]:
    """Label Studio's own export, where there is one, and then only the tasks that someone submitted."""
    path = folder / _EXPORT if (folder / _EXPORT).exists() else folder / _TASKS
    tasks = read_json(path)
    source = "annotations" if any(task.get("annotations") for task in tasks) else "predictions"
    for task in tasks:
        if done := [one for one in task.get(source, ()) if not one.get("was_cancelled")]:
            values = [result["value"] for result in done[-1]["result"] if result["type"] == "rectanglelabels"]
            image = _image(task)
            yield Annotated(folder / IMAGES / image, tuple(_box(value, path, image) for value in values))


def _image(task: Any) -> Path:
    """The photo's path within `images/`, or else its name. Local storage on Windows writes backslashes."""
    parts = PureWindowsPath(unquote(task["data"]["image"].rpartition("?d=")[2])).parts
    return Path(*parts[parts.index(IMAGES) + 1 :] if IMAGES in parts else parts[-1:])


def _box(value: Any, path: Path, image: Path) -> Box:
    x, y, width, height = (value[key] for key in ("x", "y", "width", "height"))
    meant = meaning(value["rectanglelabels"][0], path)
    return checked_box((x, y, x + width, y + height), (100, 100), meant, f"{path}, {image}")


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

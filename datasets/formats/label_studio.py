"""Label Studio: one JSON file of tasks with pre-annotations, in percentages, and the labelling config."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path, PureWindowsPath
from typing import Any
from urllib.parse import parse_qs, quote, unquote, urlsplit

from pydantic import Field, TypeAdapter

from sikwu.datasets.annotations import FACES, Annotated, Attributes, Box, Origin
from sikwu.datasets.files import json_list, read_json, read_text, replace_file
from sikwu.datasets.formats.class_list import add_classes
from sikwu.datasets.formats.entries import (
    LEFT_OUT,
    Entry,
    LabelShape,
    around,
    around_ellipse,
    attributes_in,
    from_size,
    split_named,
    stated_size,
    turned,
    unread_in,
)
from sikwu.datasets.formats.tree import is_picture
from sikwu.datasets.schema import Schema
from sikwu.scoring import InputError

IMAGES, HOLDS_ATTRIBUTES = "images", False
TASKS = "tasks.json"
_PERCENT = (100, 100)
_PLACE_KEYS = {"x", "y", "points", "rle"}
_ANSWER_KEYS = ("choices", "text", "rating", "number", "taxonomy")  # of controls other than the boxes'
_EXPORT_KEYS = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time")  # in JSON-MIN
_CONFIG = """<View>
  <Image name="image" value="$image" zoom="true"/>
  <RectangleLabels name="label" toName="image">
  </RectangleLabels>
</View>
"""
_END_OF_LABELS = "</RectangleLabels>"


class _Result(Schema, extra="allow"):
    id: str | None = None
    value: dict[str, Any] = Field(default_factory=dict)


class _Annotation(Schema):
    result: list[_Result]
    was_cancelled: bool | None = None
    ground_truth: bool | None = None


class _Task(Schema):
    data: dict[str, Any]
    annotations: tuple[_Annotation, ...] = ()
    predictions: tuple[_Annotation | int, ...] = ()  # an export has only their ids, unless asked for more


class _Region(Schema):
    """In percentages. It is turned about `x`, `y`: a box's first corner, or an ellipse's centre."""

    names: list[str] | None
    x: float | None = None
    y: float | None = None
    width: float | None = None
    height: float | None = None
    radius_x: float | None = Field(None, alias="radiusX")
    radius_y: float | None = Field(None, alias="radiusY")
    points: list[tuple[float, float]] | None = None
    rotation: float | None = None
    original_width: float | None = None
    original_height: float | None = None


_TASKS, _ROWS = TypeAdapter(list[_Task]), TypeAdapter(list[dict[str, Any]])


def add(folder: Path, photos: Callable[[], Iterable[Annotated]], classes: Sequence[str] = FACES) -> None:
    path, config = folder / TASKS, folder / "config.xml"
    tasks, names = _own_tasks(path)
    known = set(names)
    if not path.exists() or any(photo.image.name not in known for photo in photos()):
        replace_file(
            path, json_list(chain(tasks, (_task(one) for one in photos() if one.image.name not in known)))
        )
    text = read_text(config) if config.exists() else _CONFIG
    if labels := "".join(f'  <Label value="{code}"/>\n  ' for code in classes if f'"{code}"' not in text):
        replace_file(config, [text.replace(_END_OF_LABELS, labels + _END_OF_LABELS, 1)])
    add_classes(folder, classes)


def overwrite(folder: Path, photos: Sequence[Annotated]) -> None:
    by_name, (tasks, names) = {photo.image.name: photo for photo in photos}, _own_tasks(folder / TASKS)
    changed = (
        task | {"predictions": _task(by_name[name])["predictions"]} if name in by_name else task
        for task, name in zip(tasks, names, strict=True)
    )
    replace_file(folder / TASKS, json_list(changed))


def label_file(photo: Path) -> Path:
    return photo.parent.parent / TASKS


def _own_tasks(path: Path) -> tuple[list[dict[str, Any]], list[str]]:
    """The tasks in sikwu's own folder, and the name of each one's photo."""
    tasks = read_json(path) if path.exists() else []
    try:
        return tasks, [
            PureWindowsPath(_photo(task.data) or "").name for task in _TASKS.validate_python(tasks)
        ]
    except ValueError as error:
        raise InputError("bad_dataset", f"{path} is no longer a list of Label Studio tasks.") from error


def read(path: Path, held: Any) -> Iterator[Entry]:
    """JSON, JSON-MIN, or the file for one annotation that a target storage holds."""
    match held:
        case {"task": {"data": data}, "result": _}:
            held = [{"data": data, "annotations": [held]}]
        case dict():
            held = [held]
    match held:
        case [{"annotation_id": _}, *_]:
            yield from _brief_entries(path, _ROWS.validate_python(held))
        case [{"data": dict()} as first, *_] if first.keys() & {"annotations", "predictions"}:
            for task in _TASKS.validate_python(held):
                if done := [one for one in task.annotations if not one.was_cancelled]:
                    latest = max(reversed(done), key=lambda one: bool(one.ground_truth))
                    yield _entry(path, task.data, _regions(latest), Origin.CHECKED)
                elif drafts := [one for one in task.predictions if isinstance(one, _Annotation)]:
                    yield _entry(path, task.data, _regions(drafts[-1]), Origin.PREDICTED)


def read_csv(path: Path, rows: list[dict[str, str]]) -> Iterator[Entry]:
    """JSON-MIN's rows, with each list as JSON in its cell."""
    if rows and "annotation_id" in rows[0]:
        parsed = [
            {name: json.loads(cell) if cell.startswith("[{") else cell for name, cell in row.items()}
            for row in rows
        ]
        yield from _brief_entries(path, parsed)


def _brief_entries(path: Path, rows: list[dict[str, Any]]) -> Iterator[Entry]:
    latest = {_photo(row): row for row in rows if row.get("annotation_id")}
    for row in latest.values():
        lists = {key: value for key, value in row.items() if isinstance(value, list)}
        regions = {
            key: [one for one in some if isinstance(one, dict) and "original_width" in one]
            for key, some in lists.items()
        }
        data = {key: value for key, value in row.items() if not (regions.get(key) or key in _EXPORT_KEYS)}
        yield _entry(path, data, [*chain(*regions.values())], Origin.CHECKED)


def _regions(annotation: _Annotation) -> list[dict[str, Any]]:
    """A region's place and its class may be two results, which then share an id."""
    regions = defaultdict[str | int, dict[str, Any]](dict)
    for place, result in enumerate(annotation.result):
        region = regions[result.id or place]
        if any(region[key] != result.value[key] for key in _PLACE_KEYS & region.keys() & result.value.keys()):
            raise ValueError(f"two boxes of one task have the id {result.id!r}")
        region |= (result.model_extra or {}) | result.value
    return list(regions.values())


def _entry(path: Path, data: dict[str, Any], held: list[dict[str, Any]], origin: Origin) -> Entry:
    if (photo := _photo(data)) is None:
        raise ValueError("a task names no photo")
    placed = [one for one in held if one.keys() & _PLACE_KEYS]
    regions = list(map(_region, placed))
    sizes = filter(None, (stated_size(one.original_width, one.original_height) for one in regions))
    shapes = [
        _shape(region)._replace(attributes=_answers(one, region.names))
        for region, one in zip(regions, placed, strict=True)
    ]
    others = {key: value for key, value in data.items() if key != "split" and _photo({key: value}) != photo}
    whole = (
        _answers(one) or unread_in({str(one.get("type")): True})
        for one in held
        if not one.keys() & _PLACE_KEYS
    )
    split, attributes = split_named([str(data.get("split"))]), (*unread_in(others), *chain(*whole))
    return Entry(
        path, photo, shapes, next(sizes, None), _PERCENT, split=split, origin=origin, attributes=attributes
    )


def _answers(region: dict[str, Any], names: list[str] | None = None) -> Attributes:
    """Its note, and what other controls say of it. A choice that gave its class, `names`, is no answer."""
    answers = {key: region[key] for key in _ANSWER_KEYS if region.get(key, names) != names}
    note = meta.get("text") if isinstance(meta := region.get("meta"), dict) else None
    description = "\n".join(map(str, note)) if isinstance(note, list) else note
    return attributes_in(answers, {"description": description, "score": region.get("score")})


def _photo(data: dict[str, Any]) -> str | None:
    """From an upload's address, local storage's or a bucket's, under whatever name the project gave it."""
    for value in (data.get("image"), *data.values()):
        if isinstance(value, str):
            query = parse_qs(urlsplit(value).query.replace("+", "%2B"))
            named = [*query.get("d", ()), *query.get("filepath", ()), unquote(value.partition("?")[0])][0]
            if is_picture(Path(named)):
                return named.rpartition("://")[2]
    return None


def _region(held: dict[str, Any]) -> _Region:
    """Its classes are under a key that names the tool, such as `rectanglelabels`."""
    if "rle" in held:
        raise ValueError("brush masks are not read; export them as COCO")
    names = next((value for key, value in held.items() if key.endswith("labels") and value), None)
    return _Region.model_validate(held | {"names": names or held.get("choices")})


def _shape(region: _Region) -> LabelShape:
    """Its place is in the photo, however the editor showed that, so `image_rotation` is not needed."""
    names = list(dict.fromkeys(region.names or ()))
    if len(names) > 1:
        raise ValueError(f"one box has the classes {names[0]} and {names[1]}")
    name = names[0] if names else None
    if region.points is not None:
        return LabelShape(name, around([x for x, _ in region.points], [y for _, y in region.points]))
    if region.x is None or region.y is None:
        raise ValueError("a box lacks x or y")
    # A turn needs the same unit across and down.
    aspect, degrees = _aspect(region) if region.rotation else 1, region.rotation or 0
    x, y = region.x * aspect, region.y
    if region.radius_x is not None and region.radius_y is not None:
        x0, y0, x1, y1 = around_ellipse(x, y, region.radius_x * aspect, region.radius_y, degrees)
    elif region.width is not None and region.height is not None:
        x0, y0, x1, y1 = turned(from_size(x, y, region.width * aspect, region.height), degrees, complex(x, y))
    else:  # a key point
        return LEFT_OUT
    return LabelShape(name, (x0 / aspect, y0, x1 / aspect, y1))


def _aspect(region: _Region) -> float:
    width, height = region.original_width or 0, region.original_height or 0
    if not (1 <= width < math.inf and 1 <= height < math.inf):
        raise ValueError("a turned box lacks its photo's size")
    return width / height


def _task(photo: Annotated) -> dict[str, Any]:
    """A model's labels are predictions, and a person's are a submitted annotation."""
    data = {"image": f"/data/local-files/?d={IMAGES}/{quote(photo.image.name)}"}
    if photo.split:
        data["split"] = photo.split
    results = [_result(place, box, photo.size) for place, box in enumerate(photo.boxes)]
    if photo.origin is not Origin.PREDICTED:
        return {"data": data, "annotations": [{"result": results}]}
    scored = [result | {"score": box.confidence} for result, box in zip(results, photo.boxes, strict=True)]
    score = min((box.confidence for box in photo.boxes), default=0)
    return {"data": data, "predictions": [{"model_version": "sikwu", "score": score, "result": scored}]}


def _result(place: int, box: Box, size: tuple[int, int]) -> dict[str, Any]:
    x0, y0, x1, y1 = (100 * share for share in box.xyxy)
    place_and_size = {"x": x0, "y": y0, "width": x1 - x0, "height": y1 - y0}
    # Rounded down, so that a box stays within 100.
    value = {key: int(share * 10**4) / 10**4 for key, share in place_and_size.items()}
    return {
        "id": f"tile{place}",
        "type": "rectanglelabels",
        "from_name": "label",
        "to_name": "image",
        "original_width": size[0],
        "original_height": size[1],
        "image_rotation": 0,
        "value": value | {"rotation": 0, "rectanglelabels": [box.code]},
    }

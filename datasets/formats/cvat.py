"""CVAT's own formats: its XML for images or video, and Datumaro's JSON. In pixels."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from sikwu.datasets.formats.entries import Entry, Shape, around, from_size, split_named, turned

_NOWHERE = (0.0, 0.0, 0.0, 0.0)


def read_xml(path: Path, root: Element) -> Iterator[Entry]:
    if root.tag != "annotations":
        return
    classes = [name.text or "" for name in root.iterfind("meta//labels/label/name")]
    for image in root.iterfind("image"):
        shapes = [_shape(one, one.get("label")) for one in image if one.tag != "tag"]
        size, subset = (float(image.attrib["width"]), float(image.attrib["height"])), image.get("subset", "")
        photo = f"{subset}/{image.attrib['name']}".lstrip("/")
        yield Entry(path, photo, shapes, size, classes=classes, split=split_named([path.stem, subset]))
    frames = defaultdict(list)
    for track in root.iterfind("track"):
        for one in track.iterfind("*[@outside='0']"):
            frames[int(one.attrib["frame"])].append(_shape(one, track.get("label")))
    for frame, shapes in sorted(frames.items()):
        width, height = (
            float(root.findtext(f"meta//original_size/{side}", "")) for side in ("width", "height")
        )
        yield Entry(path, f"frame_{frame:06}.png", shapes, (width, height), classes=classes)


def _shape(element: Element, name: str | None) -> Shape:
    def numbers(*keys: str) -> list[float]:
        return [float(element.attrib[key]) for key in keys]

    degrees = float(element.get("rotation", 0))
    match element.tag:
        case "box":
            x0, y0, x1, y1 = numbers("xtl", "ytl", "xbr", "ybr")
            return Shape(name, turned((x0, y0, x1, y1), degrees))
        case "ellipse":
            x, y, across, down = numbers("cx", "cy", "rx", "ry")
            return Shape(name, turned((x - across, y - down, x + across, y + down), degrees))
        case "mask":
            return Shape(name, from_size(*numbers("left", "top", "width", "height")))
        case "polygon":
            flat = [float(value) for value in element.attrib["points"].replace(";", ",").split(",")]
            return Shape(name, around(flat[::2], flat[1::2]))
    return Shape(None, _NOWHERE)


def read_datumaro(path: Path, held: Any) -> Iterator[Entry]:
    if not (isinstance(held, dict) and {"items", "categories"} <= held.keys()):
        return
    classes = [label["name"] for label in held["categories"]["label"]["labels"]]
    for item in held["items"]:
        image = item.get("image", {})
        size = (image["size"][1], image["size"][0]) if image.get("size") else None
        shapes = [_datumaro_shape(one, classes) for one in item["annotations"] if one["type"] != "label"]
        photo = image.get("path") or f"{item['id']}.jpg"
        yield Entry(path, photo, shapes, size, classes=classes, split=split_named([path.stem]))


def _datumaro_shape(one: Any, classes: list[str]) -> Shape:
    name = None if one.get("label_id") is None else classes[one["label_id"]]
    if one["type"] == "bbox":
        return Shape(name, turned(from_size(*one["bbox"]), one.get("attributes", {}).get("rotation", 0)))
    if one["type"] == "polygon":
        return Shape(name, around(one["points"][::2], one["points"][1::2]))
    return Shape(None, _NOWHERE)

"""CVAT's own formats: its XML for images or video, and Datumaro's JSON. In pixels."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from pydantic import NonNegativeInt

from sikwu.datasets.formats.entries import (
    LEFT_OUT,
    Corners,
    Entry,
    LabelShape,
    around,
    around_ellipse,
    attributes_in,
    from_size,
    split_named,
    turned,
    xml_value,
)
from sikwu.datasets.schema import Schema

_TAGS = ("label", "caption")  # Datumaro's, of a whole photo


class CvatAttributes(Schema, extra="allow"):
    """What CVAT adds to a shape in another tool's format."""

    rotation: float = 0


class _Label(Schema):
    name: str


class _Labels(Schema):
    labels: tuple[_Label, ...] = ()


class _Categories(Schema):
    label: _Labels = _Labels()


class _Image(Schema):
    path: str | None = None
    size: tuple[float, float] | None = None  # the height first


class _Annotation(Schema):
    type: str
    label_id: NonNegativeInt | None = None
    bbox: Corners | None = None
    points: tuple[float, ...] = ()
    attributes: CvatAttributes = CvatAttributes()
    group: Any = None  # 0 is none
    caption: Any = None


class _Item(Schema):
    id: str
    image: _Image = _Image()
    annotations: list[_Annotation]


class _Datumaro(Schema):
    categories: _Categories
    items: list[_Item]


def read_xml(path: Path, root: Element) -> Iterator[Entry]:
    if root.tag != "annotations":
        return
    classes = [name.text or "" for name in root.iterfind("meta//labels/label/name")]
    for image in root.iterfind("image"):
        shapes = [_noted(one, one.get("label")) for one in image if one.tag != "tag"]
        tags = attributes_in({tag.get("label", "tag"): True for tag in image.iterfind("tag")})
        size = float(_attribute(image, "width")), float(_attribute(image, "height"))
        subset = image.get("subset", "")
        photo = f"{subset}/{_attribute(image, 'name')}".lstrip("/")
        yield Entry(
            path,
            photo,
            shapes,
            size,
            classes=classes,
            split=split_named([path.stem, subset]),
            attributes=tags,
        )
    frames = defaultdict(list)
    for track in root.iterfind("track"):
        for one in track.iterfind("*[@outside='0']"):
            frames[int(_attribute(one, "frame"))].append(_noted(one, track.get("label"), track.get("id")))
    for frame, shapes in sorted(frames.items()):
        width, height = (
            float(root.findtext(f"meta//original_size/{side}", "")) for side in ("width", "height")
        )
        yield Entry(path, f"frame_{frame:06}.png", shapes, (width, height), classes=classes)


def _attribute(element: Element, key: str) -> str:
    if (value := element.get(key)) is None:
        raise ValueError(f"a <{element.tag}> lacks {key}")
    return value


def _noted(element: Element, name: str | None, track: str | None = None) -> LabelShape:
    group = element.get("group_id", "")
    own = {
        "occluded": element.get("occluded"),
        "group_id": group.isdecimal() and int(group),
        "track_id": track,
    }
    named = {one.get("name", "attribute"): xml_value(one.text) for one in element.iterfind("attribute")}
    return _shape(element, name)._replace(attributes=attributes_in(named, own))


def _shape(element: Element, name: str | None) -> LabelShape:
    def numbers(*keys: str) -> list[float]:
        return [float(_attribute(element, key)) for key in keys]

    degrees = float(element.get("rotation", 0))
    match element.tag:
        case "box":
            x0, y0, x1, y1 = numbers("xtl", "ytl", "xbr", "ybr")
            return LabelShape(name, turned((x0, y0, x1, y1), degrees))
        case "ellipse":
            x, y, across, down = numbers("cx", "cy", "rx", "ry")
            return LabelShape(name, around_ellipse(x, y, across, down, degrees))
        case "mask":
            return LabelShape(name, from_size(*numbers("left", "top", "width", "height")))
        case "polygon":
            flat = [float(value) for value in _attribute(element, "points").replace(";", ",").split(",")]
            return LabelShape(name, around(flat[::2], flat[1::2]))
    return LEFT_OUT


def read_datumaro(path: Path, held: Any) -> Iterator[Entry]:
    if not (isinstance(held, dict) and {"items", "categories"} <= held.keys()):
        return
    dataset = _Datumaro.model_validate(held)
    classes, split = [label.name for label in dataset.categories.label.labels], split_named([path.stem])
    for item in dataset.items:
        size = item.image.size[::-1] if item.image.size else None
        shapes, tags = [], dict[str, Any]()
        for one in item.annotations:
            name = _datumaro_name(one, classes)
            if one.type in _TAGS:
                tags |= {name: True} if name else {"description": one.caption}
            else:
                attributes = attributes_in(one.attributes.model_extra, {"group_id": one.group or None})
                shapes.append(_datumaro_shape(one, name)._replace(attributes=attributes))
        photo = item.image.path or f"{item.id}.jpg"
        yield Entry(path, photo, shapes, size, classes=classes, split=split, attributes=attributes_in(tags))


def _datumaro_name(one: _Annotation, classes: list[str]) -> str | None:
    if one.label_id is not None and one.label_id >= len(classes):
        raise ValueError(f"it has boxes of label {one.label_id}, which it does not list")
    return None if one.label_id is None else classes[one.label_id]


def _datumaro_shape(one: _Annotation, name: str | None) -> LabelShape:
    match one.type, one.bbox, one.points:
        case "bbox", (x, y, width, height), _:
            return LabelShape(name, turned(from_size(x, y, width, height), one.attributes.rotation))
        case "ellipse", _, [x0, y0, x1, y1]:
            centre, radii = ((x0 + x1) / 2, (y0 + y1) / 2), ((x1 - x0) / 2, (y1 - y0) / 2)
            return LabelShape(name, around_ellipse(*centre, *radii, one.attributes.rotation))
        case "polygon", _, points:
            return LabelShape(name, around(points[::2], points[1::2]))
        case "bbox" | "ellipse", _, _:
            raise ValueError(f"a shape of type {one.type} lacks its corners")
    return LEFT_OUT

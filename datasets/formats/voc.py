"""Pascal VOC, and the XML that CVAT calls LabelMe: a file for each photo, in pixels."""

import math
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from xml.etree.ElementTree import Element

from sikwu.datasets.annotations import Attributes, Origin
from sikwu.datasets.files import read_text
from sikwu.datasets.formats.entries import (
    Entry,
    LabelShape,
    around,
    attributes_in,
    from_centre,
    split_named,
    turned,
    xml_value,
)


def read(path: Path, root: Element) -> Iterator[Entry]:
    if root.tag != "annotation":
        return
    width, height = (
        float(root.findtext(f"size/{side}") or root.findtext(f"imagesize/{count}") or 0)
        for side, count in (("width", "ncols"), ("height", "nrows"))
    )
    # Files are often renamed with their photos, which leaves the name inside them stale.
    named = PureWindowsPath(root.findtext("filename", "").strip())
    photo = str(named) if named.stem == path.stem else f"{path.stem}{named.suffix or '.jpg'}"
    objects = (one for one in root.iterfind("object") if one.findtext("deleted", "0").strip() != "1")
    shapes = [_shape(one)._replace(attributes=_attributes(one)) for one in objects]
    origin = Origin.CHECKED if root.get("verified") == "yes" else Origin.UNSTATED  # labelImg's mark
    size = (width, height) if width and height else None
    yield Entry(path, photo, shapes, size, split=_split(path), origin=origin)


def _split(path: Path) -> str:
    folder = next((folder for folder in path.parents if folder.name == "Annotations"), path.parent)
    lists, name = folder.parent / "ImageSets" / "Main", path.relative_to(folder).with_suffix("").as_posix()
    return _splits(lists, lists.stat().st_mtime_ns).get(name, "") if lists.is_dir() else ""


def _shape(element: Element) -> LabelShape:
    name = element.findtext("name", "").strip() or None
    if points := element.findall("polygon/pt"):
        flat = [value for point in points for value in _numbers(point, "x", "y")]
        return LabelShape(name, around(flat[::2], flat[1::2]))
    if (box := element.find("robndbox")) is not None:  # roLabelImg's
        x, y, width, height, radians = _numbers(box, "cx", "cy", "w", "h", "angle")
        return LabelShape(name, turned(from_centre(x, y, width, height), math.degrees(radians)))
    for tag in ("bndbox", "segm/box"):
        if (box := element.find(tag)) is not None:
            x0, y0, x1, y1 = _numbers(box, "xmin", "ymin", "xmax", "ymax")
            degrees = float(element.findtext("attributes/attribute[name='rotation']/value") or 0)
            return LabelShape(name, turned((x0, y0, x1, y1), degrees))
    raise ValueError(f"the object {name} has no bndbox")


def _attributes(element: Element) -> Attributes:
    tags = ("difficult", "occluded", "truncated", "pose", "attributes")  # LabelMe's XML has the last as text
    own = {tag: element.findtext(tag, "").strip().removeprefix("Unspecified") for tag in tags}
    named = {
        one.findtext("name", "attribute"): xml_value(one.findtext("value"))
        for one in element.iterfind("attributes/attribute")
    }
    return attributes_in(named, own)


def _numbers(element: Element, *tags: str) -> list[float]:
    if missing := [tag for tag in tags if not element.findtext(tag)]:
        raise ValueError(f"a <{element.tag}> lacks {missing[0]}")
    return [float(element.findtext(tag, "")) for tag in tags]


@lru_cache(4)
def _splits(lists: Path, changed: int) -> dict[str, str]:
    named = ((path, split_named([path.stem])) for path in sorted(lists.glob("*.txt")))
    return {
        PureWindowsPath(line.strip()).as_posix(): split
        for path, split in named
        if split
        for line in read_text(path).splitlines()
    }

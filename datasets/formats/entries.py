"""What a label file says of one photo, in the file's own names and units."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from sikwu.datasets.annotations import TEST, TRAIN, UNLISTED, VAL, Attributes, Origin

Corners = tuple[float, float, float, float]

_SPLITS = {
    TRAIN: "train|training",
    VAL: "val|valid|validation|validate",
    TEST: "test|testing",
    UNLISTED: UNLISTED,
}
_SPLIT = re.compile(
    "(?:obj_|instances_)?(?:{})(?:_data|[0-9]*)".format(
        "|".join(f"(?P<{split}>{words})" for split, words in _SPLITS.items())
    )
)
_SWITCHES = ("difficult", "ignore", "occluded", "truncated")  # which tools write as 0 and 1, or as words
_AUTOMATIC = ("keyframe", "score", "track_id", "truncated")  # which tools set by themselves


class LabelShape(NamedTuple):
    name: str | None  # None if it has no class, or is a point or a line
    xyxy: Corners
    crowd: bool = False  # it holds many tiles
    where: str = ""  # in its file
    attributes: Attributes = ()


LEFT_OUT = LabelShape(None, (0, 0, 0, 0))  # such as a point or a line


@dataclass(frozen=True)
class Entry:
    file: Path
    photo: str | Path  # as the file names it, or its place if the format settles that
    shapes: Sequence[LabelShape]
    size: tuple[float, float] | None  # in pixels
    units: tuple[float, float] | None = None  # the photo's size in the shapes' units, if not pixels
    classes: Sequence[str] = field(default=(), compare=False)  # all that the file declares, used or not
    split: str = ""
    origin: Origin = Origin.UNSTATED
    embedded: str | None = None  # the photo itself, in base64
    attributes: Attributes = ()


def attributes_in(*tables: Any) -> Attributes:
    """Those that are set. Tools write every flag on every shape, and `rotation` is part of the shape."""
    found = {}
    for name, value in (pair for table in tables if isinstance(table, dict) for pair in table.items()):
        meant = str(value).lower() in ("1", "true", "yes") if name in _SWITCHES else value
        if meant is not False and meant not in (None, "", [], {}) and name != "rotation":
            found[name] = None if name in _AUTOMATIC else meant
    return tuple(found.items())


def xml_value(text: str | None) -> str | bool:
    """CVAT writes a check box as a word."""
    return {"true": True, "false": False}.get((text or "").lower(), text or "")


def unread_in(table: dict[str, Any] | None, *known: str) -> Attributes:
    """Only the names of a tool's other fields, which may mean anything."""
    return tuple((name, None) for name, value in (table or {}).items() if value and name not in known)


def split_named(names: Iterable[str]) -> str:
    """The split that the last of these folders or subsets to name one names."""
    found = [one.lastgroup for name in names if (one := _SPLIT.fullmatch(name.lower()))]
    return found[-1] or "" if found else ""


def stated_size(width: float | None, height: float | None) -> tuple[float, float] | None:
    return None if width is None or height is None else (width, height)


def around(xs: Sequence[float], ys: Sequence[float]) -> Corners:
    if not (xs and ys):
        raise ValueError("a shape has no points")
    if any(map(math.isnan, (*xs, *ys))):  # `min` and `max` would skip it
        return math.nan, math.nan, math.nan, math.nan
    return min(xs), min(ys), max(xs), max(ys)


def around_ellipse(x: float, y: float, across: float, down: float, degrees: float = 0) -> Corners:
    """From its centre and its two radii."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    half_width, half_height = math.hypot(across * cos, down * sin), math.hypot(across * sin, down * cos)
    return x - half_width, y - half_height, x + half_width, y + half_height


def turned(xyxy: Corners, degrees: float, pivot: complex | None = None) -> Corners:
    """The box round a rectangle that is turned clockwise about `pivot`, or else about its centre."""
    if not degrees:
        return xyxy
    x0, y0, x1, y1 = xyxy
    pivot = complex(x0 + x1, y0 + y1) / 2 if pivot is None else pivot
    turn = complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))
    points = [pivot + (complex(x, y) - pivot) * turn for x in (x0, x1) for y in (y0, y1)]
    return around([point.real for point in points], [point.imag for point in points])


def from_size(x: float, y: float, width: float, height: float) -> Corners:
    return x, y, x + width, y + height


def from_centre(x: float, y: float, width: float, height: float) -> Corners:
    return x - width / 2, y - height / 2, x + width / 2, y + height / 2

"""Opens each file that may hold labels, and hands it to the formats that are written in its syntax."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from sikwu.datasets.formats import coco, cvat, label_studio, labelme, roboflow, voc, yolo
from sikwu.datasets.formats.entries import Entry
from sikwu.scoring import InputError

Reader = Callable[[Path, Any], Iterator[Entry]]  # yields nothing for a file of another kind

_HEADINGS = re.compile(r"^.*\b(xmin|annotation_id)\b.*", re.IGNORECASE | re.MULTILINE)
_DAMAGE = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError, csv.Error)


def _text(data: bytes) -> str:
    return data.decode("utf-8-sig", "replace")


def _rows(data: bytes) -> list[dict[str, str]]:
    """A spreadsheet saves with its own language's delimiter, and may have a title above the headings."""
    text = _text(data)
    if not (found := _HEADINGS.search(text)):
        return []
    lines = io.StringIO(text[found.start() :], newline="")
    headings, *rows = csv.reader(lines, delimiter=max(",;\t", key=found[0].count))
    names = [heading.strip().lower() for heading in headings]
    return [dict(zip(names, map(str.strip, row), strict=False)) for row in rows if "".join(row).strip()]


_JSON: tuple[Reader, ...] = (
    coco.read,
    labelme.read,
    label_studio.read,
    cvat.read_datumaro,
    roboflow.read_createml,
)
_SYNTAXES: dict[str, tuple[Callable[[bytes], Any], tuple[Reader, ...]]] = {
    ".json": (json.loads, _JSON),
    ".xml": (ElementTree.fromstring, (cvat.read_xml, voc.read)),
    ".ndjson": (_text, (yolo.read_ndjson,)),
    **dict.fromkeys((".csv", ".tsv"), (_rows, (roboflow.read_csv, label_studio.read_csv))),
}


def entries_in(path: Path, shown: Path) -> list[Entry]:
    if path.suffix.lower() not in _SYNTAXES:
        return []
    parse, readers = _SYNTAXES[path.suffix.lower()]
    try:
        held = parse(path.read_bytes())
        return [entry for read in readers for entry in read(path, held)]
    except (*_DAMAGE, ElementTree.ParseError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise InputError("bad_dataset", f"{shown} holds damaged labels: {cause:.200}.") from error

"""Opens each file that may hold labels, and hands it to the formats that are written in its syntax."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from sikwu.datasets.files import not_utf8, without_repeats
from sikwu.datasets.formats import coco, cvat, label_studio, labelme, roboflow, voc, yolo
from sikwu.datasets.formats.entries import Entry
from sikwu.datasets.schema import cause_of
from sikwu.scoring import InputError

Reader = Callable[[Path, Any], Iterator[Entry]]  # yields nothing for a file of another kind

_HEADINGS = re.compile(r"^.*\b(xmin|annotation_id)\b.*", re.IGNORECASE | re.MULTILINE)


class _Syntax(NamedTuple):
    parse: Callable[[bytes], Any]
    readers: tuple[Reader, ...]
    sign: bytes  # a pattern that tells damaged labels from a log, an empty file or anything else


def _json(data: bytes) -> Any:
    return json.loads(data, object_pairs_hook=without_repeats)


def _json_lines(data: bytes) -> list[Any]:
    return [_json(line) for line in data.splitlines() if line.strip()]


def _xml(data: bytes) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(data)
    except (ElementTree.ParseError, LookupError, ValueError) as error:  # the last two are for its encoding
        data.decode()  # raises a plainer error if it is not UTF-8
        raise ValueError(error) from error


def _rows(data: bytes) -> list[dict[str, str]]:
    """A spreadsheet saves with its own language's delimiter, and may have a title above the headings."""
    text = data.decode("utf-8-sig")
    if not (found := _HEADINGS.search(text)):
        return []
    lines = io.StringIO(text[found.start() :], newline="")
    headings, *rows = csv.reader(lines, delimiter=max(",;\t", key=found[0].count))
    names = [heading.strip().lower() for heading in headings]
    pairs = (zip(names, map(str.strip, row), strict=False) for row in rows if "".join(row).strip())
    return [without_repeats((pair for pair in row if pair[0]), "heading") for row in pairs]


_CSV = _Syntax(_rows, (roboflow.read_csv, label_studio.read_csv), rb"(?i)\b(xmin|annotation_id)\b")
_SYNTAXES = {
    ".json": _Syntax(
        _json,
        (coco.read, labelme.read, label_studio.read, cvat.read_datumaro, roboflow.read_createml),
        rb"""["'](images|annotations|categories|shapes|predictions|rectanglelabels)["']\s*:\s*[\[{]""",
    ),
    ".xml": _Syntax(_xml, (cvat.read_xml, voc.read), rb"<annotations?[\s>]"),
    ".ndjson": _Syntax(_json_lines, (yolo.read_ndjson,), rb'"class_names"'),
    ".csv": _CSV,
    ".tsv": _CSV,
}


def entries_in(path: Path, shown: Path, *, is_expected: bool) -> list[Entry]:
    """A file that cannot be parsed is skipped, unless its name or its text suggests labels."""
    if not (syntax := _SYNTAXES.get(path.suffix.lower())):
        return []
    data = path.read_bytes()
    try:
        held = syntax.parse(data)
    except (ValueError, RecursionError, csv.Error) as error:
        if is_expected or re.search(
            syntax.sign, data.replace(b"\0", b"")
        ):  # UTF-16 has a zero by each letter
            raise _damaged(shown, error) from error
        return []
    try:
        return [entry for read in syntax.readers for entry in read(path, held)]
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise _damaged(shown, error) from error


def _damaged(path: Path, error: Exception) -> InputError:
    if isinstance(error, UnicodeDecodeError):
        return not_utf8(path)
    return InputError("bad_dataset", f"{path} holds damaged labels: {cause_of(error)}.")

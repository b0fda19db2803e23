"""Files of rows, each about one `file`, that later runs add to and that people edit in between."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import repeat
from pathlib import Path

from sikwu.datasets.schema import Schema
from sikwu.scoring import InputError

Row = Mapping[str, object]

_DELIMITERS = ",;\t"  # a spreadsheet saves with its own language's


class _JsonRow(Schema):
    file: str


class JsonListing:
    def __init__(self, text: str) -> None:
        self._lines = [line for line in text.split("\n") if line.strip()]
        held = list(map(json.loads, self._lines))
        self._places = {_JsonRow.model_validate(row).file: place for place, row in enumerate(held)}
        self.rows: dict[str, Row] = {file: held[place] for file, place in self._places.items()}

    def with_rows(self, rows: Iterable[Row]) -> Iterator[str]:
        """A row for a file that has one takes its place, and keeps any other keys."""
        lines = list(self._lines)
        for row in rows:
            if (file := str(row["file"])) in self._places:
                lines[self._places[file]] = json.dumps({**self.rows[file], **row})
            else:
                lines.append(json.dumps(row))
        return (f"{line}\n" for line in lines)


class CsvListing:
    """Each value goes under its own heading, wherever that now is. A missing one is added on the right."""

    def __init__(self, text: str, columns: Sequence[str]) -> None:
        self._delimiter, self._rows, top = _table(text if text.strip() else ",".join(columns))
        headings = self._rows[top]
        # Notes in a column with no heading must not get one of ours.
        headings += [""] * (max(map(len, self._rows)) - len(headings))
        headings += [column for column in columns if column not in _names(headings)]
        self._columns = _names(headings)
        for row in filter(None, self._rows[top:]):
            row += [""] * (len(headings) - len(row))
        body = ((place, row) for place, row in enumerate(self._rows) if row and place > top)
        self._places = {row[self._columns.index("file")].strip(): place for place, row in body}
        self.rows: dict[str, Row] = {
            file: dict(zip(self._columns, self._rows[place], strict=True))
            for file, place in self._places.items()
        }

    def with_rows(self, rows: Iterable[Row]) -> Iterator[str]:
        """A row for a file that has one takes its place, and keeps the cells of any other columns."""
        table = dict[int, Sequence[object]](enumerate(self._rows))
        for row in rows:
            place = self._places.get(str(row["file"]), len(table))
            cells = zip(self._columns, table.get(place) or repeat(""), strict=False)
            table[place] = [_inert(row[column]) if column in row else cell for column, cell in cells]
        yield "\ufeff"  # without it, Excel does not take the file for UTF-8
        yield from map(self._line, table.values())

    def _line(self, cells: Sequence[object]) -> str:
        csv.writer(buffer := io.StringIO(), delimiter=self._delimiter).writerow(cells)
        return buffer.getvalue()


def read_listing(path: Path, columns: Sequence[str]) -> CsvListing | JsonListing:
    try:
        text = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
        return CsvListing(text, columns) if path.suffix == ".csv" else JsonListing(text)
    except UnicodeDecodeError as error:
        raise InputError(
            "bad_dataset", f"{path} is no longer UTF-8. Save it as UTF-8, or move it away."
        ) from error
    except (ValueError, RecursionError, csv.Error) as error:
        raise InputError("bad_dataset", f"{path} is no longer rows with a `file`. Move it away.") from error


def _table(text: str) -> tuple[str, list[list[str]], int]:
    """The delimiter, the rows, and the place of the headings among them."""
    lines = io.StringIO(text, newline="").readlines()
    for delimiter in _DELIMITERS:
        for place, row in enumerate(csv.reader(lines, delimiter=delimiter)):
            if "file" in _names(row):  # strict, or an open quote would swallow the rows after it
                return delimiter, list(csv.reader(lines, delimiter=delimiter, strict=True)), place
    raise ValueError("no headings")


def _names(headings: list[str]) -> list[str]:
    return [heading.strip().lower() for heading in headings]


def _inert(value: object) -> object:
    """A file's name must not run as a spreadsheet's formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@")) else value

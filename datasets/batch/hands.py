"""Lists each photo's hand and total, as CSV or JSON Lines."""

import csv
import io
import json
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from sikwu.datasets.batch.ledger import Ledger
from sikwu.datasets.batch.workers import outcomes
from sikwu.datasets.files import replace_file
from sikwu.models.runtime import load_models
from sikwu.scoring import HouseRules, InputError, house_rules, score
from sikwu.vision import read

_COLUMNS = ("file", "source", "hand", "sure", "valid", "total", "reason", "questions", "doubts")


def list_hands(path: Path, ledger: Ledger, models: Path, house: HouseRules | None) -> list[tuple[Path, str]]:
    """Adds a row for each photo that has none, and returns the photos that failed."""
    held = path.read_bytes() if path.exists() else b""
    listed, failed = _listed(path, held), []
    sources = {
        photo.image: source
        for source, photo in ledger.sources()
        if _name(photo.image, path) not in listed and photo.image.exists()
    }
    played = house_rules(house)

    def lines() -> Iterator[str]:
        work = partial(_row, models, {**played.given, "rules": played.system.id})
        for image, row in outcomes(work, sources):
            if isinstance(row, str):
                failed.append((image, row))
                continue
            row |= {
                "file": _name(image, path),
                "source": sources[image].as_posix().encode(errors="replace").decode(),
            }
            row = {column: row[column] for column in _COLUMNS}
            yield _csv_line(list(row.values())) if path.suffix == ".csv" else json.dumps(row) + "\n"

    # Excel takes a CSV file for UTF-8 only if it has the byte order mark.
    heading = "\ufeff" + _csv_line(list(_COLUMNS)) if path.suffix == ".csv" else ""
    if sources or not held:
        opening = held + b"\n" * (not held.endswith(b"\n")) if held else heading
        replace_file(path, chain([opening], lines()))
    return failed


def _row(models: Path, rules: Mapping[str, Any], image: Path) -> dict[str, Any]:
    reading = read(image, load_models(models, 1), house_rules=rules)
    result = score(reading, house_rules=rules)
    return {
        "hand": reading.hand or None,
        "sure": reading.sure,
        "valid": result.valid,
        "total": result.total,
        "reason": result.reason,
        "questions": " ".join(question.id for question in result.questions),
        "doubts": " ".join(dict.fromkeys(doubt.kind for doubt in reading.doubts)),
    }


def _name(image: Path, listing: Path) -> str:
    return image.relative_to(listing.parent).as_posix()


def _listed(path: Path, held: bytes) -> set[str]:
    try:
        lines = [line for line in held.decode("utf-8-sig").splitlines() if line.strip()]
        return {
            row["file"]
            for row in (csv.DictReader(lines) if path.suffix == ".csv" else map(json.loads, lines))
        }
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            "bad_dataset", f"{path} is no longer UTF-8 rows with a `file`. Move it away."
        ) from error


def _csv_line(values: list[Any]) -> str:
    """A file's name must not run as a spreadsheet's formula."""
    safe = [f"'{one}" if isinstance(one, str) and one.lstrip()[:1] in set("=+-@") else one for one in values]
    csv.writer(buffer := io.StringIO()).writerow(safe)
    return buffer.getvalue()

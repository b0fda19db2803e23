"""Reads and writes files so that nothing is lost."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from sikwu.scoring import InputError

LEDGER_FOLDER = ".sikwu"  # marks a folder that `sikwu label` wrote


def replace_file(path: Path, chunks: Iterable[str | bytes]) -> None:
    """A run that is killed leaves the old file or the new one, never part of either."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    with partial.open("wb") as file:
        file.writelines(chunk.encode() if isinstance(chunk, str) else chunk for chunk in chunks)
    partial.replace(path)


def create_file(path: Path, content: str | bytes) -> None:
    """Leaves a file that exists alone, as a person may have edited it."""
    if not path.exists():
        replace_file(path, [content])


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError("bad_dataset", f"{path} is not sound JSON: {error}.") from error


def json_list(entries: Iterable[object]) -> Iterable[str]:
    """A list's JSON, an entry at a time."""
    yield "["
    for place, entry in enumerate(entries):
        yield ",\n" * bool(place) + json.dumps(entry)
    yield "]"

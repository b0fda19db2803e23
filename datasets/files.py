"""Reads and writes files so that nothing is lost."""

import errno
import hashlib
import json
import shutil
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from sikwu.scoring import InputError

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

LEDGER_FOLDER = ".sikwu"  # marks a folder that `sikwu label` wrote


def replace_file(path: Path, chunks: Iterable[str | bytes]) -> None:
    """A run that is killed leaves the old file or the new one, never part of either."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            if path.exists():
                shutil.copymode(path, partial)
            file.writelines(chunk.encode() if isinstance(chunk, str) else chunk for chunk in chunks)
        partial.replace(path)
    except OSError as error:
        error.filename = error.filename or str(path)  # a failed write names no file
        raise
    finally:
        partial.unlink(missing_ok=True)


def create_file(path: Path, content: str | bytes) -> None:
    """Leaves a file that exists alone, as a person may have edited it."""
    if not path.exists():
        replace_file(path, [content])


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def is_disk_full(error: BaseException) -> bool:
    """A quota or a limit on a file's size counts too."""
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def read_text(path: Path, shown: Path | None = None) -> str:
    """Text in any other encoding is refused, as replacing its bytes would merge different names."""
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise not_utf8(shown or path) from error


def not_utf8(path: Path) -> InputError:
    return InputError("bad_dataset", f"{path} is not UTF-8. Save it as UTF-8.")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes(), object_pairs_hook=without_repeats)
    except UnicodeDecodeError as error:
        raise not_utf8(path) from error
    except (ValueError, RecursionError) as error:
        raise InputError("bad_dataset", f"{path} is not sound JSON: {error}.") from error


def without_repeats(pairs: Iterable[tuple[Key, Value]], what: str = "key") -> dict[Key, Value]:
    """`dict`, but it refuses to drop one of two different values."""
    found: dict[Key, Value] = {}
    for key, value in pairs:
        if (first := found.setdefault(key, value)) is not value and first != value:
            raise ValueError(f"it repeats the {what} {key!r}")
    return found


def json_list(entries: Iterable[object]) -> Iterable[str]:
    """A list's JSON, an entry at a time."""
    yield "["
    for place, entry in enumerate(entries):
        yield f",\n{json.dumps(entry)}" if place else json.dumps(entry)
    yield "]"

"""Names the copies of photos."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import count
from pathlib import Path

_LONGEST_NAME = 180  # in bytes
_UNPORTABLE = re.compile(r'[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff<>:"\\|?*%#]')
_WINDOWS_DEVICE = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|$))", re.IGNORECASE)


class Names:
    """No two are the same on any file system."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken, self._last_suffix = set(map(_folded, taken)), dict[str, int]()

    def take(self, source: Path) -> str:
        stem = _flat_name(source)
        for suffix in count(self._last_suffix.get(stem, 1)):
            if _folded(name := stem if suffix == 1 else f"{stem}-{suffix}") not in self._taken:
                break
        self._last_suffix[stem] = suffix
        self._taken.add(_folded(name))
        return name

    def release(self, name: str) -> None:
        self._taken.discard(_folded(name))


def _flat_name(source: Path) -> str:
    """Flat, since tools pair photos with labels by name. It is legal on any system, and never hidden."""
    flat = _UNPORTABLE.sub("_", "__".join([*source.parent.parts, source.stem]))
    short = flat.encode()[-_LONGEST_NAME:].decode(errors="ignore").lstrip(". ")
    return _WINDOWS_DEVICE.sub(r"\1_", short) or "photo"


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()

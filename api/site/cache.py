"""Keeps what is slow to download, compile or compress, from one build to the next."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_MOST_ENTRIES = 40  # one build uses about 12
_SEAL = hashlib.sha256().digest_size


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def cached(key: str, make: Callable[[], bytes]) -> bytes:
    """`key` is a hash of all that the result depends on. A damaged entry is made again."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "sikwu" / "site"
    path = folder / key
    with suppress(OSError):
        entry = path.read_bytes()
        if entry[:_SEAL] == _seal(key, entry[_SEAL:]):
            path.touch()
            return entry[_SEAL:]
    data = make()
    with suppress(OSError):  # a home that cannot be written only makes the next build slower
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=folder, delete=False) as partial:
            partial.write(_seal(key, data) + data)
        Path(partial.name).replace(path)
        for stale in sorted(folder.iterdir(), key=os.path.getmtime)[:-_MOST_ENTRIES]:
            stale.unlink()
    return data


def _seal(key: str, data: bytes) -> bytes:
    return hashlib.sha256(key.encode() + data).digest()

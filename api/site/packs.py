"""Packs the site's files for the service worker to download.

A pack is some files, joined, compressed with xz and cut into pieces that are named by their hashes. So the
size does not depend on the host, a broken download loses little, and an update fetches only changed packs.
"""

import json
import lzma
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from sikwu.api.site.cache import cached, digest
from sikwu.api.site.parts import Files

_PIECE = 2**18
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
}


@dataclass(frozen=True)
class Pack:
    listing: dict[str, Any]  # as web/types.d.ts describes it
    pieces: Files


def packed(files: Files) -> Pack:
    names = sorted(files)
    joined = b"".join(files[name] for name in names)
    # CRC32 is the one check that every xz decoder has.
    small = cached(digest(b"xz" + joined), lambda: lzma.compress(joined, check=lzma.CHECK_CRC32))
    pieces = [small[start : start + _PIECE] for start in range(0, len(small), _PIECE)]
    listing = {
        "files": [{"path": name, "size": len(files[name]), "type": _type(name)} for name in names],
        "pieces": [{"sha256": digest(piece), "size": len(piece)} for piece in pieces],
    }
    named = {f"packs/{digest(piece)}.bin": piece for piece in pieces}
    return Pack({"id": short_id(listing), **listing}, named)


def short_id(listing: object) -> str:
    return digest(json.dumps(listing).encode())[:16]


def _type(name: str) -> str:
    return _TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")

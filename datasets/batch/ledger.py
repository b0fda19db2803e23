"""Remembers which photos were labelled, and how, so that a run can stop at any point and carry on."""

import hashlib
import json
import os
import re
import sqlite3
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from sikwu.datasets.annotations import Annotated, Box
from sikwu.scoring import InputError
from sikwu.scoring.core.tiles import TILES, Tile

FOLDER = ".sikwu"
FORMAT = 1
MOST_PICTURES, MOST_CROPS = 100, 96  # kept for the report: of photos, and of each class

_SCHEMA = f"""
CREATE TABLE run (format TEXT);
CREATE TABLE photos (
    name TEXT PRIMARY KEY, source BLOB, stamp TEXT, digest TEXT, width INT, height INT, boxes TEXT,
    certainty REAL, written INT DEFAULT 0
);
CREATE INDEX by_source ON photos (source);
CREATE TABLE pictures (name TEXT PRIMARY KEY, certainty REAL, jpeg BLOB);
CREATE TABLE crops (name TEXT, tile INT, confidence REAL, jpeg BLOB);
CREATE INDEX by_confidence ON crops (tile, confidence);
PRAGMA user_version = {FORMAT};
"""
_LONGEST_NAME = 180  # in bytes
_UNPORTABLE = re.compile(r'[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff<>:"\\|?*%#]')
_WINDOWS_DEVICE = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|$))", re.IGNORECASE)


@dataclass(frozen=True)
class Labelled:
    photo: Annotated
    digest: str
    certainty: float
    picture: bytes
    crops: list[bytes]  # one for each box


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Ledger:
    def __init__(self, out: Path, label_format: str, images: Path) -> None:
        if out.exists() and any(out.iterdir()) and not (out / FOLDER).is_dir():
            raise InputError("bad_output", f"{out} holds other files. Choose a new folder.")
        (out / FOLDER).mkdir(parents=True, exist_ok=True)
        self._images, self._db = images, sqlite3.connect(out / FOLDER / "ledger.sqlite", timeout=0)
        try:
            self._db.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = 1"
            )
            if not (version := self._db.execute("PRAGMA user_version").fetchone()[0]):
                self._db.executescript(f"BEGIN; {_SCHEMA} INSERT INTO run VALUES ('{label_format}'); COMMIT;")
            elif version != FORMAT:
                raise InputError(
                    "bad_output", f"{out} has ledger format {version}; this release reads {FORMAT}."
                )
            (held,) = self._db.execute("SELECT format FROM run").fetchone()
        except sqlite3.Error as error:
            raise InputError(
                "bad_output", f"Another run is using {out}, or its ledger is damaged: {error}."
            ) from error
        if held != label_format:
            raise InputError(
                "bad_output", f"{out} holds {held} labels. Choose a new folder for {label_format}."
            )
        names = [name for (name,) in self._db.execute("SELECT name FROM photos")]
        self._taken = {_folded(name) for name in (*names, *(path.stem for path in images.glob("*")))}

    def close(self) -> None:
        self._db.commit()
        self._db.close()

    def claim(self, root: Path, source: Path) -> Path | None:
        """Where a photo's copy is to go, or None if it is labelled. A photo that has changed is a new one."""
        key, status = os.fsencode(source), (root / source).stat()
        stamp = f"{status.st_size}:{status.st_mtime_ns}"
        rows = self._db.execute("SELECT name, stamp, digest FROM photos WHERE source = ?", [key]).fetchall()
        if done := {digest: (name, was) for name, was, digest in rows if digest}:
            if any(was == stamp for _, was in done.values()):
                return None
            if (digest := digest_of((root / source).read_bytes())) in done:
                self._db.execute("UPDATE photos SET stamp = ? WHERE name = ?", [stamp, done[digest][0]])
                return None
        name = next((name for name, _, digest in rows if not digest), None) or self._free_name(source)
        self._db.execute("REPLACE INTO photos (name, source, stamp) VALUES (?, ?, ?)", [name, key, stamp])
        return self._images / f"{name}.jpg"

    def commit(self) -> None:
        self._db.commit()

    def record(self, labelled: Labelled) -> None:
        photo, name = labelled.photo, labelled.photo.image.stem
        boxes = json.dumps([(box.xyxy, box.tile, box.confidence) for box in photo.boxes])
        self._db.execute(
            "UPDATE photos SET digest = ?, width = ?, height = ?, boxes = ?, certainty = ? WHERE name = ?",
            [labelled.digest, *photo.size, boxes, labelled.certainty, name],
        )
        self._db.execute(
            "REPLACE INTO pictures VALUES (?, ?, ?)", [name, labelled.certainty, labelled.picture]
        )
        crops = (
            (name, box.tile, box.confidence, crop)
            for box, crop in zip(photo.boxes, labelled.crops, strict=True)
        )
        self._db.executemany("INSERT INTO crops VALUES (?, ?, ?, ?)", crops)

    def checkpoint(self) -> None:
        """Commits, keeping only the pictures that a report would show."""
        beyond = "DELETE FROM {0} WHERE rowid IN (SELECT rowid FROM {0} {1} LIMIT -1 OFFSET {2})"
        self._db.execute(beyond.format("pictures", "ORDER BY certainty", MOST_PICTURES))
        for tile in TILES:
            self._db.execute(beyond.format("crops", "WHERE tile = ? ORDER BY confidence", MOST_CROPS), [tile])
        self._db.commit()

    def photos(self, *, unwritten: bool = False) -> Iterator[Annotated]:
        return (photo for _, photo in self.sources(unwritten=unwritten))

    def sources(self, *, unwritten: bool = False) -> Iterator[tuple[Path, Annotated]]:
        """Each labelled photo's own path, and its copy with the model's labels."""
        query = "SELECT source, name, width, height, boxes FROM photos WHERE digest NOT NULL AND written < ?"
        for source, name, width, height, boxes in self._db.execute(
            f"{query} ORDER BY rowid", [2 - unwritten]
        ):
            found = (Box(tuple(xyxy), TILES[tile], confidence=sure) for xyxy, tile, sure in json.loads(boxes))
            yield (
                Path(os.fsdecode(source)),
                Annotated(self._images / f"{name}.jpg", tuple(found), (width, height)),
            )

    def mark_written(self) -> None:
        """Their labels are now a person's to edit, or to delete."""
        self._db.execute("UPDATE photos SET written = 1 WHERE digest NOT NULL AND NOT written")
        self._db.commit()

    def pictures(self) -> list[tuple[str, float, bytes]]:
        return self._db.execute("SELECT * FROM pictures ORDER BY certainty, name").fetchall()

    def crops(self, tile: Tile) -> list[tuple[str, float, bytes]]:
        return self._db.execute(
            "SELECT name, confidence, jpeg FROM crops WHERE tile = ? ORDER BY 2", [tile]
        ).fetchall()

    def _free_name(self, source: Path) -> str:
        stem = _flat_name(source)
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        name = next(name for name in names if _folded(name) not in self._taken)
        self._taken.add(_folded(name))
        return name


def _flat_name(source: Path) -> str:
    """Flat, since tools pair photos with labels by name. It is legal on any system, and never hidden."""
    flat = _UNPORTABLE.sub("_", "__".join([*source.parent.parts, source.stem]))
    short = flat.encode()[-_LONGEST_NAME:].decode(errors="ignore").lstrip(". ")
    return _WINDOWS_DEVICE.sub(r"\1_", short) or "photo"


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()

"""Remembers which photos were labelled, and how, so that a run can stop at any point and carry on."""

import hashlib
import json
import os
import re
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple

from sikwu.datasets.annotations import Annotated, Box
from sikwu.datasets.files import LEDGER_FOLDER
from sikwu.scoring import InputError
from sikwu.scoring.core.tiles import TILES

MOST_PICTURES, MOST_CROPS = 100, 96  # kept for the report: of photos, and of each class

_FILE = Path(LEDGER_FOLDER, "ledger.sqlite")
# Each makes the next format from the one before.
_MIGRATIONS = (
    """
    CREATE TABLE run (format TEXT);
    INSERT INTO run VALUES ('{label_format}');
    CREATE TABLE photos (
        name TEXT PRIMARY KEY, source BLOB, stamp TEXT, digest TEXT, width INT, height INT, boxes TEXT,
        certainty REAL, written INT DEFAULT 0
    );
    CREATE INDEX by_source ON photos (source);
    CREATE TABLE pictures (name TEXT PRIMARY KEY, certainty REAL, jpeg BLOB);
    CREATE TABLE crops (name TEXT, tile INT, confidence REAL, jpeg BLOB);
    """,
    """
    ALTER TABLE photos ADD look BLOB;
    ALTER TABLE photos ADD video BLOB;
    CREATE TABLE videos (source BLOB, stamp TEXT);
    DROP TABLE crops;
    CREATE TABLE crops (
        name TEXT, place TEXT, tile INT, confidence REAL, jpeg BLOB, PRIMARY KEY (name, place)
    );
    CREATE INDEX by_confidence ON crops (tile, confidence);
    """,
)
FORMAT = len(_MIGRATIONS)
_LONGEST_NAME = 180  # in bytes
_UNPORTABLE = re.compile(r'[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff<>:"\\|?*%#]')
_WINDOWS_DEVICE = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|$))", re.IGNORECASE)


@dataclass(frozen=True)
class Labelled:
    photo: Annotated
    digest: str
    certainty: float
    look: bytes
    picture: bytes
    crops: list[bytes]  # one for each box


class Claim(NamedTuple):
    copy: Path
    is_new: bool


class Record(NamedTuple):
    source: Path
    photo: Annotated  # its copy, with the model's labels
    look: bytes | None  # format 1 has none
    video: bytes | None
    written: bool


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def model_labels(out: Path) -> dict[str, tuple[Box, ...]]:
    """What the model wrote for each photo, if `sikwu label` made this folder. Nothing in it is changed."""
    try:
        with closing(sqlite3.connect(f"{(out / _FILE).absolute().as_uri()}?immutable=1", uri=True)) as db:
            rows = db.execute("SELECT name, boxes FROM photos WHERE digest NOT NULL")
            return {name: _boxes(boxes) for name, boxes in rows}
    except sqlite3.Error:
        return {}


class Ledger:
    """`folders` hold the copies. A new one goes in the first."""

    def __init__(self, out: Path, label_format: str, folders: Sequence[Path]) -> None:
        if out.exists() and any(out.iterdir()) and not (out / LEDGER_FOLDER).is_dir():
            raise InputError("bad_output", f"{out} holds other files. Choose a new folder.")
        (out / LEDGER_FOLDER).mkdir(parents=True, exist_ok=True)
        self._folders, self._db = folders, sqlite3.connect(out / _FILE, timeout=0)
        try:
            self._db.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = 1"
            )
            if (version := self._db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
                raise InputError(
                    "bad_output", f"{out} has ledger format {version}; this release reads up to {FORMAT}."
                )
            steps = "".join(_MIGRATIONS[version:]).format(label_format=label_format)
            self._db.executescript(f"BEGIN; {steps} PRAGMA user_version = {FORMAT}; COMMIT;")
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
        self._places = {path.stem: folder for folder in folders for path in folder.glob("*")}
        self._taken, self._claimed = {_folded(name) for name in (*names, *self._places)}, set[str]()

    def close(self) -> None:
        self._db.commit()
        self._db.close()

    def commit(self) -> None:
        self._db.commit()

    def claim(self, path: Path, source: Path) -> Claim:
        """Where a photo's copy is, or is to go. A photo that has changed is a new one."""
        key, stamp = os.fsencode(source), _stamp(path)
        # An earlier run may have been given a folder above or below this one.
        parts = path.absolute().parts
        keys = dict.fromkeys([key, *(os.fsencode(Path(*parts[start:])) for start in range(1, len(parts)))])
        query = "SELECT name, stamp, digest FROM photos WHERE source = ? AND digest NOT NULL"
        done = [row for one in keys for row in self._db.execute(query, [one])]
        name = next((name for name, was, _ in done if was == stamp), None)
        if done and name is None:
            name = {digest: name for name, _, digest in reversed(done)}.get(digest_of(path.read_bytes()))
            self._db.execute("UPDATE photos SET stamp = ? WHERE name = ?", [stamp, name])
        return self._new(key, stamp, source, None) if name is None else Claim(self._copy(name), False)

    def claim_still(self, video: Path, number: int, seconds: float, jpeg: bytes) -> Claim:
        key = os.fsencode(f"{video}#t={seconds:.2f}")
        done = self._db.execute(
            "SELECT name FROM photos WHERE source = ? AND digest = ?", [key, digest_of(jpeg)]
        )
        if row := done.fetchone():
            return Claim(self._copy(row[0]), False)
        return self._new(key, "", video.with_name(f"{video.stem}-{number:06}.jpg"), os.fsencode(video))

    def stills(self, path: Path, source: Path) -> list[Path] | None:
        """The copies of a video's frames, if it has been labelled as it now is."""
        key = os.fsencode(source)
        if not self._db.execute(
            "SELECT 1 FROM videos WHERE source = ? AND stamp = ?", [key, _stamp(path)]
        ).fetchone():
            return None
        rows = self._db.execute("SELECT name FROM photos WHERE video = ? AND digest NOT NULL", [key])
        return [self._copy(name) for (name,) in rows]

    def finish_video(self, path: Path, source: Path) -> None:
        self._db.execute("INSERT INTO videos VALUES (?, ?)", [os.fsencode(source), _stamp(path)])

    def record(self, labelled: Labelled) -> None:
        photo, name = labelled.photo, labelled.photo.image.stem
        boxes = json.dumps([(box.xyxy, box.tile, box.confidence) for box in photo.boxes])
        self._db.execute(
            "UPDATE photos SET digest = ?, width = ?, height = ?, boxes = ?, certainty = ?, look = ? "
            "WHERE name = ?",
            [labelled.digest, *photo.size, boxes, labelled.certainty, labelled.look, name],
        )
        self._db.execute(
            "REPLACE INTO pictures VALUES (?, ?, ?)", [name, labelled.certainty, labelled.picture]
        )
        self.keep_crops(name, zip(photo.boxes, labelled.crops, strict=True))

    def keep_look(self, name: str, look: bytes) -> None:
        self._db.execute("UPDATE photos SET look = ? WHERE name = ?", [look, name])

    def move(self, name: str, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._copy(name).replace(folder / f"{name}.jpg")
        self._places[name] = folder

    def checkpoint(self) -> None:
        """Commits, keeping only the pictures that a report would show."""
        beyond = "DELETE FROM {0} WHERE rowid IN (SELECT rowid FROM {0} {1} LIMIT -1 OFFSET {2})"
        self._db.execute(beyond.format("pictures", "ORDER BY certainty", MOST_PICTURES))
        for tile in TILES:
            order = "WHERE tile = ? ORDER BY confidence, name, place"
            self._db.execute(beyond.format("crops", order, MOST_CROPS), [tile])
        self._db.commit()

    def unwritten(self) -> Iterator[Annotated]:
        return (record.photo for record in self.records(unwritten=True))

    def records(self, *, unwritten: bool = False) -> Iterator[Record]:
        query = (
            "SELECT source, name, width, height, boxes, look, video, written FROM photos "
            "WHERE digest NOT NULL AND written < ? ORDER BY rowid"
        )
        for source, name, width, height, boxes, *rest in self._db.execute(query, [2 - unwritten]):
            yield Record(
                Path(os.fsdecode(source)), Annotated(self._copy(name), _boxes(boxes), (width, height)), *rest
            )

    def mark_written(self) -> None:
        """Their labels are now a person's to edit, or to delete."""
        self._db.execute("UPDATE photos SET written = 1 WHERE digest NOT NULL AND NOT written")
        self._db.commit()

    def pictures(self) -> list[tuple[str, float, bytes]]:
        return self._db.execute("SELECT * FROM pictures ORDER BY certainty, name").fetchall()

    def crop(self, name: str, box: Box) -> bytes | None:
        row = self._db.execute(
            "SELECT jpeg FROM crops WHERE name = ? AND place = ?", [name, place_of(box)]
        ).fetchone()
        return row[0] if row else None

    def keep_crops(self, name: str, crops: Iterable[tuple[Box, bytes]]) -> None:
        rows = ((name, place_of(box), box.tile, box.confidence, jpeg) for box, jpeg in crops)
        self._db.executemany("REPLACE INTO crops VALUES (?, ?, ?, ?, ?)", rows)

    def _copy(self, name: str) -> Path:
        return self._places.get(name, self._folders[0]) / f"{name}.jpg"

    def _new(self, key: bytes, stamp: str, source: Path, video: bytes | None) -> Claim:
        """A name that an earlier run took but did not finish is used again."""
        begun = self._db.execute("SELECT name FROM photos WHERE source = ? AND digest IS NULL", [key])
        name = next((name for (name,) in begun if name and name not in self._claimed), None)
        self._claimed.add(name := name or self._free_name(source))
        self._db.execute(
            "REPLACE INTO photos (name, source, stamp, video) VALUES (?, ?, ?, ?)", [name, key, stamp, video]
        )
        return Claim(self._copy(name), True)

    def _free_name(self, source: Path) -> str:
        stem = _flat_name(source)
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        name = next(name for name in names if _folded(name) not in self._taken)
        self._taken.add(_folded(name))
        return name


def place_of(box: Box) -> str:
    return " ".join(f"{edge:.4f}" for edge in box.xyxy)


def _boxes(text: str) -> tuple[Box, ...]:
    return tuple(Box(tuple(xyxy), TILES[tile], confidence=sure) for xyxy, tile, sure in json.loads(text))


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size}:{status.st_mtime_ns}"


def _flat_name(source: Path) -> str:
    """Flat, since tools pair photos with labels by name. It is legal on any system, and never hidden."""
    flat = _UNPORTABLE.sub("_", "__".join([*source.parent.parts, source.stem]))
    short = flat.encode()[-_LONGEST_NAME:].decode(errors="ignore").lstrip(". ")
    return _WINDOWS_DEVICE.sub(r"\1_", short) or "photo"


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()

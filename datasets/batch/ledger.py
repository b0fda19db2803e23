"""Remembers which photos were labelled, and how, so that a run can stop at any point and carry on."""

import json
import os
import re
import sqlite3
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from sikwu.datasets.annotations import CLASSES, Annotated, Box, Boxes, Origin
from sikwu.datasets.batch.labeller import Labelled
from sikwu.datasets.batch.ledger_file import connected
from sikwu.datasets.batch.names import Names
from sikwu.datasets.batch.options import Options
from sikwu.datasets.files import digest_of
from sikwu.datasets.formats import FORMATS, yolo
from sikwu.datasets.history import History, boxes_from, boxes_text, read_histories
from sikwu.scoring import InputError

_MOST_CROPS = 96  # of each class, kept for the report
_FRAME_NUMBER = re.compile(r"-(\d{6,})(-\d{1,5})?$")  # in the name of a frame's copy


class Claim(NamedTuple):
    copy: Path
    is_new: bool


class Record(NamedTuple):
    source: Path
    photo: Annotated  # its copy, with the labels that sikwu wrote
    fingerprint: bytes | None  # format 1 has none
    video: bytes | None
    written: bool
    certainty: float


class EarlierStill(NamedTuple):
    copy: Path
    video: Path  # the source under which it was recorded
    number: int  # of the frame
    fingerprint: bytes


@contextmanager
def open_ledger(out: Path, label_format: str | None, *, converting: bool = False) -> Iterator["Ledger"]:
    """With no `label_format`, a folder keeps its own, and a new one is YOLO."""
    with connected(out, label_format or "yolo") as db:
        if converting:
            db.execute("UPDATE run SET format = ?", [label_format])
        if (ledger := Ledger(db, out)).format != (label_format or ledger.format):
            advice = f"For {label_format}, run `sikwu convert` on it, or choose a new folder."
            raise InputError("bad_output", f"{out} holds {ledger.format} labels. {advice}")
        yield ledger


class Ledger:
    def __init__(self, db: sqlite3.Connection, out: Path) -> None:
        self.format: str = db.execute("SELECT format FROM run").fetchone()[0]
        writer = FORMATS[self.format]
        self._db, self._folder = db, out / writer.IMAGES  # where a new copy goes
        folders = [out / folder for folder in yolo.FOLDERS.values()] if writer is yolo else [self._folder]
        self._places = {path.stem: folder for folder in folders for path in folder.glob("*.jpg")}
        files = (path.stem for folder in folders for path in folder.glob("*"))
        self.names = Names([*files, *(name for (name,) in db.execute("SELECT name FROM photos"))])
        # What earlier runs did, by source. Thousands of photos may have one source, such as `photo.jpg`.
        self._by_stamp = defaultdict[bytes, dict[str, str]](dict)
        self._by_digest = defaultdict[bytes, dict[str, str]](dict)
        self._stills = defaultdict[bytes, list[EarlierStill]](list)
        self._unfinished = defaultdict[bytes, deque[tuple[str, str]]](deque)  # each one's name and stamp
        self._finished_videos = set(db.execute("SELECT source, stamp FROM videos"))
        query = "SELECT name, source, stamp, digest, video, look FROM photos WHERE name != '' ORDER BY rowid"
        for name, source, stamp, digest, video, fingerprint in db.execute(query):
            if digest is None:
                self._unfinished[video or source].append((name, stamp))
            elif video:
                number = int(found[1]) if (found := _FRAME_NUMBER.search(name)) else 0
                still = EarlierStill(self._copy(name), Path(os.fsdecode(video)), number, fingerprint)
                self._stills[video].append(still)
            else:
                self._by_stamp[source].setdefault(stamp, name)
                for key in (source, source.rpartition(os.fsencode(os.sep))[2]):  # its folder may be renamed
                    self._by_digest[key].setdefault(digest, name)

    def commit(self) -> None:
        self._db.commit()

    def keep_options(self, given: Mapping[str, Any]) -> Options:
        """Those that are None stay as they were."""
        held = json.loads(self._db.execute("SELECT options FROM run").fetchone()[0])
        options = Options(**held | {name: value for name, value in given.items() if value is not None})
        self._db.execute("UPDATE run SET options = ?", [json.dumps(asdict(options))])
        return options

    def claim(self, path: Path, source: Path) -> Claim:
        """Where a photo's copy is, or is to go. A photo that has changed is a new one."""
        keys, stamp = _keys(path, source), _stamp(path)
        if (name := _look_up(self._by_stamp, keys, stamp)) is not None:
            return Claim(self._copy(name), False)
        if any(key in self._by_digest for key in keys) and (
            name := _look_up(self._by_digest, keys, digest_of(path.read_bytes()))
        ):
            self._db.execute("UPDATE photos SET stamp = ? WHERE name = ?", [stamp, name])
            return Claim(self._copy(name), False)
        name = self._unfinished_name(keys, stamp) or self.names.take(source)
        return Claim(self._begin(name, keys[0], stamp, None), True)

    def claim_still(self, video: Path, number: int, seconds: float) -> Path:
        name = self.names.take(video.with_name(f"{video.stem}-{number:06}.jpg"))
        return self._begin(name, os.fsencode(f"{video}#t={seconds:.2f}"), "", os.fsencode(video))

    def finished_stills(self, path: Path, source: Path) -> list[EarlierStill]:
        """A video's frames, if it has been labelled to its end as it now is."""
        stamp = _stamp(path)
        keys = (key for key in _keys(path, source) if (key, stamp) in self._finished_videos)
        return [still for key in keys for still in self._stills.get(key, ())]

    def resume_video(self, path: Path, source: Path) -> list[EarlierStill]:
        """The frames labelled so far from any video of this name. Copies that got no labels are deleted."""
        keys = _keys(path, source)
        for name, _ in (one for key in keys for one in self._unfinished.pop(key, ())):
            self._copy(name).unlink(missing_ok=True)
            self._db.execute("DELETE FROM photos WHERE name = ?", [name])
            self.names.release(name)
        return [still for key in keys for still in self._stills.get(key, ())]

    def finish_video(self, path: Path, source: Path) -> None:
        self._db.execute("INSERT INTO videos VALUES (?, ?)", [os.fsencode(source), _stamp(path)])

    def record(self, labelled: Labelled, recipe: str) -> None:
        photo = labelled.photo
        values = [labelled.digest, *photo.size, boxes_text(photo.boxes), labelled.fingerprint]
        self._db.execute(
            "UPDATE photos SET digest = ?, width = ?, height = ?, boxes = ?, look = ? WHERE name = ?",
            [*values, photo.image.stem],
        )
        self._keep_for_report(labelled, recipe)

    def record_again(self, labelled: Labelled, recipe: str) -> bool:
        """The labels are pending until `settle`. False if someone has changed the copy's size."""
        photo = labelled.photo
        query = "UPDATE photos SET pending = ? WHERE name = ? AND width = ? AND height = ?"
        if fits := self._db.execute(query, [boxes_text(photo.boxes), photo.image.stem, *photo.size]).rowcount:
            self._keep_for_report(labelled, recipe)
        return bool(fits)

    def _keep_for_report(self, labelled: Labelled, recipe: str) -> None:
        name, crops = labelled.photo.image.stem, zip(labelled.photo.boxes, labelled.crops, strict=True)
        self._db.execute(
            "UPDATE photos SET certainty = ?, recipe = ? WHERE name = ?", [labelled.certainty, recipe, name]
        )
        rows = ((name, place_of(box), box.number, box.confidence, jpeg) for box, jpeg in crops)
        self._db.executemany("REPLACE INTO crops VALUES (?, ?, ?, ?, ?)", rows)

    def pending(self) -> Iterator[Annotated]:
        query = "SELECT name, pending, width, height FROM photos WHERE pending NOT NULL"
        for name, boxes, width, height in self._db.execute(query):
            yield Annotated(self._copy(name), boxes_from(boxes), (width, height), origin=Origin.PREDICTED)

    def settle(self, names: Iterable[str]) -> None:
        """These photos' pending labels have been written. Any others are dropped."""
        self._db.executemany(
            "UPDATE photos SET earlier = earlier || boxes || char(10), boxes = pending, pending = NULL "
            "WHERE name = ?",
            ([name] for name in names),
        )
        self._db.execute("UPDATE photos SET pending = NULL, recipe = NULL WHERE pending NOT NULL")
        self._db.commit()

    def adopt(self, photo: Annotated, source: Path, digest: str) -> None:
        """For a copy whose labels came from elsewhere. Any that the model gave it stay on record."""
        name, boxes = photo.image.stem, boxes_text(photo.boxes)
        self._db.execute(
            "INSERT OR IGNORE INTO photos (name, source, stamp, digest, boxes, certainty, written) "
            "VALUES (?, ?, '', ?, ?, 1, 1)",
            [name, os.fsencode(source), digest, boxes],
        )
        self._db.execute(
            "UPDATE photos SET earlier = earlier || boxes || char(10) "
            "WHERE name = ? AND origin IS NULL AND boxes != ?",
            [name, boxes],
        )
        origin = None if photo.origin is Origin.PREDICTED else photo.origin.name
        self._db.execute(
            "UPDATE photos SET boxes = ?, origin = ?, width = ?, height = ?, pending = NULL, "
            "recipe = CASE WHEN pending IS NULL THEN recipe END WHERE name = ?",
            [boxes, origin, *photo.size, name],
        )

    def approve(self, name: str, boxes: Boxes) -> None:
        """They become a person's version of the labels, which follows all of the model's."""
        self._db.execute(
            "UPDATE photos SET earlier = CASE WHEN origin IS NULL THEN earlier || boxes || char(10) "
            "ELSE earlier END, boxes = ?, origin = ?, pending = NULL, recipe = NULL WHERE name = ?",
            [boxes_text(boxes), Origin.CHECKED.name, name],
        )

    def withdraw(self, names: Iterable[str]) -> None:
        self._db.executemany("UPDATE photos SET origin = NULL WHERE name = ?", ([name] for name in names))

    def recipes(self) -> dict[Path, str | None]:
        """For each copy, that of the run which labelled it."""
        rows = self._db.execute("SELECT name, recipe FROM photos WHERE digest NOT NULL ORDER BY rowid")
        return {self._copy(name): recipe for name, recipe in rows}

    def histories(self) -> dict[str, History]:
        return read_histories(self._db)

    def keep_fingerprint(self, name: str, fingerprint: bytes) -> None:
        self._db.execute("UPDATE photos SET look = ? WHERE name = ?", [fingerprint, name])

    def move(self, name: str, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._copy(name).replace(folder / f"{name}.jpg")
        self._places[name] = folder

    def checkpoint(self) -> None:
        """Commits, keeping only the least certain crops."""
        beyond = f"WHERE tile = ? ORDER BY confidence LIMIT -1 OFFSET {_MOST_CROPS}"
        self._db.executemany(
            f"DELETE FROM crops WHERE rowid IN (SELECT rowid FROM crops {beyond})",
            ([number] for number in range(len(CLASSES))),
        )
        self._db.commit()

    def unwritten(self) -> Iterator[Annotated]:
        return (record.photo for record in self.records(unwritten=True))

    def records(self, *, unwritten: bool = False) -> Iterator[Record]:
        query = (
            "SELECT source, name, width, height, boxes, look, video, written, certainty FROM photos "
            "WHERE digest NOT NULL AND NOT (written AND ?) ORDER BY rowid"
        )
        for source, name, width, height, boxes, *rest in self._db.execute(query, [unwritten]):
            photo = Annotated(self._copy(name), boxes_from(boxes), (width, height), origin=Origin.PREDICTED)
            yield Record(Path(os.fsdecode(source)), photo, *rest)

    def mark_written(self) -> None:
        """From now on their label files are never written again, even if someone deletes them."""
        self._db.execute("UPDATE photos SET written = 1 WHERE digest NOT NULL AND NOT written")
        self._db.commit()

    def crops(self) -> dict[str, dict[str, bytes]]:
        """By each photo's name, and then by `place_of` each box."""
        crops = defaultdict[str, dict[str, bytes]](dict)
        for name, place, jpeg in self._db.execute("SELECT name, place, jpeg FROM crops"):
            crops[name][place] = jpeg
        return dict(crops)

    def forget_crops(self, names: Iterable[str]) -> None:
        self._db.executemany("DELETE FROM crops WHERE name = ?", ([name] for name in names))

    def _copy(self, name: str) -> Path:
        return self._places.get(name, self._folder) / f"{name}.jpg"

    def _begin(self, name: str, key: bytes, stamp: str, video: bytes | None) -> Path:
        self._db.execute(
            "REPLACE INTO photos (name, source, stamp, video) VALUES (?, ?, ?, ?)", [name, key, stamp, video]
        )
        return self._copy(name)

    def _unfinished_name(self, keys: list[bytes], stamp: str) -> str | None:
        """A name that a stopped run took for this photo, whose copy may already be there."""
        for key in keys:
            if (begun := self._unfinished.get(key)) and (key == keys[0] or begun[0][1] == stamp):
                return begun.popleft()[0]
        return None


def _keys(path: Path, source: Path) -> list[bytes]:
    """`source`, then what it would be to a run that was given a folder above or below this one."""
    wholes = (Path(os.path.abspath(path)).parts, Path(os.path.realpath(path)).parts)  # noqa: PTH100
    endings = (os.sep.join(parts[start:]) for parts in wholes for start in range(1, len(parts)))  # noqa: PTH118
    return list(dict.fromkeys(map(os.fsencode, [str(source), *endings])))


def _look_up(index: dict[bytes, dict[str, str]], keys: list[bytes], value: str) -> str | None:
    return next((index[key][value] for key in keys if value in index.get(key, ())), None)


def place_of(box: Box) -> str:
    return " ".join(f"{edge:.4f}" for edge in box.xyxy)


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size}:{status.st_mtime_ns}"

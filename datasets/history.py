"""What sikwu wrote in a folder, according to its ledger. That is how a person's work is told apart."""

import json
import shutil
import sqlite3
import tempfile
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from sikwu.datasets.annotations import CLASSES, Box, Boxes, Origin, same_boxes
from sikwu.datasets.files import LEDGER_FOLDER

LEDGER = Path(LEDGER_FOLDER, "ledger.sqlite")

_ROUNDING = 1.5  # pixels: more than a tool loses by saving whole ones, less than a person moves a box
_YOLO_ROUNDING = 0.0002  # of the photo's side, for a tool that saves only four decimals


class History(NamedTuple):
    """One photo's. Each version is JSON, as most are never needed."""

    size: tuple[int, int]
    versions: list[str]  # of its labels, oldest first
    pending: str | None  # the next, which a stopped run may or may not have written
    origin: Origin  # of the latest: the model's, unless a person approved it or `convert` brought it

    @property
    def latest(self) -> Boxes:
        return boxes_from(self.versions[-1])

    @property
    def is_approved(self) -> bool:
        """Whether a person has checked the latest, and it is one that the model wrote."""
        return self.origin is Origin.CHECKED and self.is_outdated(self.latest)

    def by_model(self, back: int) -> Boxes:
        """As they were before the model's last `back` changes to them, or else its first."""
        *earlier, boxes = map(boxes_from, self.versions[: -1 if self.is_approved else None])
        for older in reversed(earlier):
            if back and not self.is_same(older, boxes):
                boxes, back = older, back - 1
        return boxes

    def is_same(self, first: Boxes, second: Boxes) -> bool:
        return same_boxes(first, second, self.slack)

    def is_current(self, boxes: Boxes) -> bool:
        return any(self._is(boxes, version) for version in (self.versions[-1], self.pending) if version)

    def is_outdated(self, boxes: Boxes) -> bool:
        return any(self._is(boxes, version) for version in self.versions[:-1])

    @property
    def slack(self) -> tuple[float, ...]:
        return tuple(
            max(_ROUNDING / side, _YOLO_ROUNDING) if side else _YOLO_ROUNDING for side in self.size * 2
        )

    def _is(self, boxes: Boxes, version: str) -> bool:
        return self.is_same(boxes, boxes_from(version))


def own_folder(path: Path) -> Path | None:
    """The folder with a ledger that is or holds `path`."""
    whole = path.resolve()
    return next((folder for folder in (whole, *whole.parents) if (folder / LEDGER).is_file()), None)


def histories_in(folder: Path | None) -> dict[str, History]:
    """By each photo's name. Nothing in the folder is changed, so it may be read-only, or in use."""
    if folder is None:
        return {}
    with tempfile.TemporaryDirectory() as scratch:
        try:
            with closing(sqlite3.connect(copy_ledger(folder, Path(scratch)))) as db:
                return read_histories(db)
        except sqlite3.Error:
            return {}


def copy_ledger(folder: Path, into: Path) -> Path:
    """With its log, which holds the last of a run that was killed."""
    (into / LEDGER_FOLDER).mkdir(parents=True)
    for file in (folder / LEDGER_FOLDER).glob(f"{LEDGER.name}*"):
        shutil.copyfile(file, into / LEDGER_FOLDER / file.name)
    return into / LEDGER


def read_histories(db: sqlite3.Connection) -> dict[str, History]:
    """From a ledger of any format."""
    cursor = db.execute("SELECT * FROM photos WHERE digest NOT NULL")
    columns = [column[0] for column in cursor.description]
    return {
        row["name"]: History(
            (row["width"], row["height"]),
            [*(row.get("earlier") or "").splitlines(), row["boxes"]],
            row.get("pending"),
            Origin[row.get("origin") or Origin.PREDICTED.name],
        )
        for row in (dict(zip(columns, values, strict=True)) for values in cursor)
    }


def boxes_text(boxes: Iterable[Box]) -> str:
    return json.dumps([(box.xyxy, box.number, box.confidence) for box in boxes])


def boxes_from(text: str) -> Boxes:
    return tuple(Box.named(CLASSES[number], tuple(xyxy), sure) for xyxy, number, sure in json.loads(text))

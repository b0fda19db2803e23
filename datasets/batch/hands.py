"""Lists each photo's hand and total, as CSV or JSON Lines, and keeps the rows in step with the labels."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from sikwu.datasets.annotations import Boxes
from sikwu.datasets.batch.labeller import Labeller
from sikwu.datasets.batch.ledger import Ledger
from sikwu.datasets.batch.listings import Row, read_listing
from sikwu.datasets.batch.overruling import overruled
from sikwu.datasets.batch.workers import outcomes
from sikwu.datasets.files import LEDGER_FOLDER, digest_of, read_json, replace_file
from sikwu.datasets.history import boxes_text
from sikwu.scoring import HouseRules, InputError, house_rules, score
from sikwu.vision.layout.arrange import arrange
from sikwu.vision.layout.play import play_of

LISTINGS = ("csv", "jsonl")

_COLUMNS = (
    "file",
    "source",
    "hand",
    "sure",
    "valid",
    "total",
    "reason",
    "questions",
    "doubts",
    "unit",
    "rules",
    "confidence",
)


@dataclass
class Listed:
    """What a run did to a listing's rows."""

    path: Path
    added: int = 0
    redone: int = 0
    changed: int = 0  # of those, in their hand or total
    edited: int = 0  # rows that are out of date, but were left, as a person has changed them
    unknown: int = 0  # rows that sikwu has no record of writing
    other_rules: int = 0  # rows that were left under other rules than were given
    fault: str | None = None  # why it could not be read
    failed: list[tuple[Path, str]] = field(default_factory=list)


class _Job(NamedTuple):
    file: str  # as the listing names it
    image: Path
    rules: Mapping[str, Any]
    labels: Boxes | None  # a person's
    basis: str | None  # a hash of those, or else the recipe of the model's


@dataclass(frozen=True)
class HandLister:
    ledger: Ledger
    labeller: Labeller
    touched: Mapping[str, Boxes] | None  # a person's labels, by photo. None if they cannot be read
    house: HouseRules | None  # if none is given, a row keeps its own
    again: bool
    workers: int

    def update(self, path: Path, *, adding: bool) -> Listed:
        """Redoes each row whose labels have changed. `adding` also gives one to each photo that has none."""
        # What each row said and was read from, which is how a person's changes and stale rows are told.
        record = path.parent / LEDGER_FOLDER / f"{path.name}.json"
        written: dict[str, Any] = read_json(record) if record.exists() else {}
        try:
            listed, listing = Listed(path), read_listing(path, _COLUMNS)
        except InputError as error:
            if adding:
                raise
            return Listed(path, fault=error.message)
        jobs = list(self._jobs(listed, listing.rows, written, adding))
        sources = {one.photo.image: one.source for one in self.ledger.records()} if jobs else {}
        rows = {job.file: dict[str, object]() for job in jobs}  # in the photos' order
        for job, row in outcomes(partial(_row, self.labeller), jobs, self.workers):
            if isinstance(row, str):
                listed.failed.append((job.image, row))
                continue
            if job.file in listing.rows:
                listed.redone += 1
                listed.changed += _said(row) != written[job.file]["said"]
            else:
                listed.added += 1
            source = sources[job.image].as_posix().encode(errors="replace").decode()
            rows[job.file] = {"file": job.file, "source": source, **row}
            written[job.file] = {"basis": job.basis, "rules": job.rules, "said": _said(row)}
        if jobs or not path.exists():
            replace_file(path, listing.with_rows(filter(None, rows.values())))
            replace_file(record, [json.dumps(written)])
        return listed

    def _jobs(
        self, listed: Listed, rows: Mapping[str, Row], written: dict[str, Any], adding: bool
    ) -> Iterator[_Job]:
        played, recipe = house_rules(self.house), self.labeller.recipe()
        given = json.loads(json.dumps({**played.given, "rules": played.system.id}))
        for image, labelled_by in self.ledger.recipes().items():
            file = image.relative_to(listed.path.parent).as_posix()
            labels = (self.touched or {}).get(image.stem)
            basis = labelled_by if labels is None else digest_of(boxes_text(labels).encode())[:16]
            if not image.exists() or (file not in rows and not adding):
                continue
            if file not in rows:
                yield _Job(file, image, given, labels, basis)
            elif not (was := written.get(file)):
                listed.unknown += 1
            elif self.touched is not None:
                rules = given if self.house and self.again else was["rules"]
                listed.other_rules += bool(self.house) and rules != given
                # Other models than labelled a photo must not change its row.
                can_read = labels is not None or labelled_by == recipe
                if can_read and (basis, rules) != (was["basis"], was["rules"]):
                    if _said(rows[file]) == was["said"]:
                        yield _Job(file, image, rules, labels, basis)
                    else:
                        listed.edited += 1


def _said(row: Row) -> list[str]:
    """As text, which is how CSV gives them back."""
    return ["" if row.get(column) is None else str(row[column]).strip() for column in ("hand", "total")]


def _row(labeller: Labeller, job: _Job) -> Row:
    seen = labeller.models.detect(job.image.read_bytes(), square_rows=True)[1]
    if job.labels is not None:
        seen = overruled(seen, job.labels, labeller.options.extras)
    reading = arrange(seen, play_of(None, job.rules, None), labeller.models.opened().layout)
    result = score(reading, house_rules=job.rules)
    return {
        "hand": reading.hand or None,
        "sure": reading.sure,
        "valid": result.valid,
        "total": result.total,
        "reason": result.reason,
        "questions": " ".join(question.id for question in result.questions),
        "doubts": " ".join(dict.fromkeys(doubt.kind for doubt in reading.doubts)),
        "unit": result.unit,
        "rules": job.rules["rules"],
        "confidence": reading.confidence,
        "read": reading.hand or None,  # stays as it is when someone corrects `hand`
    }

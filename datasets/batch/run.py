"""Labels every photo and video that is not yet labelled, and on request those that nobody has touched."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any

from sikwu.datasets.annotations import TRAIN, VAL
from sikwu.datasets.batch import corrections
from sikwu.datasets.batch.compare import Comparison, compare
from sikwu.datasets.batch.copies import still_copy
from sikwu.datasets.batch.corrections import Changes
from sikwu.datasets.batch.hands import LISTINGS, HandLister, Listed
from sikwu.datasets.batch.inputs import Input, Inputs, find_inputs
from sikwu.datasets.batch.labeller import Job, Labelled, Labeller
from sikwu.datasets.batch.ledger import EarlierStill, Ledger, open_ledger
from sikwu.datasets.batch.options import Options
from sikwu.datasets.batch.report import write_report
from sikwu.datasets.batch.review import Review
from sikwu.datasets.batch.split import Member, fingerprint_of_file, for_validation
from sikwu.datasets.batch.stills import EarlierStills
from sikwu.datasets.batch.workers import ModelPaths, outcomes
from sikwu.datasets.formats import FORMATS, read_labelled, yolo
from sikwu.datasets.history import LEDGER
from sikwu.scoring import HouseRules, InputError
from sikwu.vision.core.cpu import CORES
from sikwu.vision.image.video import distinct_stills
from sikwu.vision.networks.manifest import SHIPPED

_CHECKPOINT_SECONDS = 1


@dataclass(frozen=True)
class Batch:
    inputs: Sequence[Path]  # folders, photos and videos. With none, `again` is for all that `out` holds
    out: Path
    format: str | None = None  # the folder's own, or else YOLO
    models: Path = SHIPPED
    compare: Path | None = None  # existing labels, to check the model's against
    hands: str | None = None  # csv or jsonl
    house: HouseRules | None = None  # for the hands. With none, each row keeps its own
    workers: int = CORES
    memory: Path | None = None
    again: bool = False
    options: Mapping[str, Any] = field(default_factory=dict)  # of `Options`; the folder keeps the rest


@dataclass
class Summary:
    format: str
    options: Options
    labelled: int = 0
    earlier: int = 0
    otherwise: int = 0  # of the earlier, those that other models or options labelled
    unsure: int = 0  # tiles that fell short of the least confidence
    changes: Changes = field(default_factory=Changes)
    skipped: Counter[str] = field(default_factory=Counter)  # files that are no photos, by extension
    failed: list[tuple[Path, str]] = field(default_factory=list)
    stills: Counter[Path] = field(default_factory=Counter)  # taken from each video
    sides: Counter[str] = field(default_factory=Counter)  # the photos in train and in val, for YOLO
    listings: list[Listed] = field(default_factory=list)
    comparison: Comparison | None = None
    unreadable: str | None = None  # why the report could not show the labels as they now stand
    elsewhere: list[Path] = field(default_factory=list)  # corrections that are not in the folder's own format
    unused: list[Path] = field(default_factory=list)  # inputs that have labels of their own


def label_batch(batch: Batch, report: Callable[[int, int], None]) -> Summary:
    """`report` is told how many photos are done, and of how many."""
    if batch.again and (batch.out / LEDGER).exists():  # the folder itself may be given, for all that it holds
        batch = replace(batch, inputs=[one for one in batch.inputs if one.resolve() != batch.out.resolve()])
    _check(batch)
    models, inputs = ModelPaths(batch.models, batch.memory).checked(), find_inputs(batch.inputs)
    existing = read_labelled(batch.compare, held_out=True, need_photos=False) if batch.compare else None
    if not batch.compare:
        corrections.check_no_corrections(inputs.photos)
    with open_ledger(batch.out, batch.format) as ledger:
        labeller = Labeller(models, options := ledger.keep_options(batch.options))
        run = _Run(batch, inputs, ledger, labeller, report)
        summary = run.summary
        if batch.again:
            run.write()  # what a killed run left would otherwise look deleted
        try:
            run.label()
        finally:  # so that an interrupted run leaves labels for what it did
            run.write()
        if existing is not None:
            copies = (record.photo for record in ledger.records() if record.photo.image.stem in run.originals)
            photos = {run.originals[one.image.stem]: one for one in copies}
            summary.comparison = compare(photos, existing, options.extras)
        elif summary.labelled and inputs.photos:
            summary.unused = corrections.with_other_labels(batch.inputs, inputs.photos)
        review = Review(batch.out, ledger, summary.comparison, summary.labelled)
        summary.unreadable, summary.elsewhere = review.fault, review.elsewhere
        lister = HandLister(ledger, labeller, review.touched(), batch.house, batch.again, batch.workers)
        for kind in LISTINGS:
            if (listing := batch.out / f"hands.{kind}").exists() or kind == batch.hands:
                summary.listings.append(listed := lister.update(listing, adding=kind == batch.hands))
                summary.failed += listed.failed
        write_report(batch.out, review, summary.failed, summary.comparison)
    return summary


def _check(batch: Batch) -> None:
    if not (batch.inputs or (batch.out / LEDGER).exists()):
        raise InputError("bad_dataset", f"Give the photos to label. {batch.out} has none yet.")
    for path in batch.inputs:
        if not (os.path.isfile(path) or os.path.isdir(path)):  # noqa: PTH112, PTH113 - Path raises on long names
            raise InputError("bad_dataset", f"{path}: No such file or folder.")
        # However the two are spelt: through a link, or in another letter case.
        if batch.out.exists() and any(map(batch.out.samefile, (path, *path.resolve().parents))):
            raise InputError(
                "bad_output", f"{path} is within --out, where the copies go. Choose another --out."
            )


class _Run:
    def __init__(
        self,
        batch: Batch,
        inputs: Inputs,
        ledger: Ledger,
        labeller: Labeller,
        report: Callable[[int, int], None],
    ) -> None:
        self._batch, self._inputs, self._ledger, self._report = batch, inputs, ledger, report
        self._labeller, self._recipe, self._total = labeller, labeller.recipe(), 0
        self.summary = Summary(ledger.format, labeller.options, skipped=inputs.skipped, failed=inputs.failed)
        self.originals: dict[str, Path] = {}  # by the name of each one's copy
        self._decoded: list[Input] = []  # the videos that were read to their end

    def label(self) -> None:
        # First, so that labels which cannot be read stop the run before it has cost anything.
        untouched = corrections.untouched(self._batch.out, self._ledger) if self._batch.again else set()
        earlier = self._ledger.recipes()
        if not self._batch.inputs:
            self.originals = {copy.stem: copy for copy in earlier}
            self.summary.earlier = len(earlier)
        photos = [job for one in self._inputs.photos for job in self._jobs(self._photo, one)]
        self._ledger.commit()
        stills = (job for one in self._inputs.videos for job in self._jobs(self._video, one))
        self._report(0, self._total)
        saved, jobs = time.monotonic(), chain(photos, stills, self._again(earlier, untouched))
        for done, (job, outcome) in enumerate(outcomes(self._labeller, jobs, self._batch.workers), 1):
            self._record(job, outcome)
            if time.monotonic() - saved > _CHECKPOINT_SECONDS:
                self._ledger.checkpoint()
                saved = time.monotonic()
            self._report(done, self._total)
        failed = {path for path, _ in self.summary.failed}
        for video in self._decoded:
            if video.path not in failed:
                self._ledger.finish_video(*video)

    def write(self) -> None:
        """The label files for all that the ledger has recorded."""
        out, options, writer = self._batch.out, self._labeller.options, FORMATS[self._ledger.format]
        self._ledger.checkpoint()
        if writer is yolo:
            self.summary.sides = _split(self._ledger, out, options.val)
        writer.add(out, self._ledger.unwritten, options.extras.classes)
        self._ledger.mark_written()
        corrections.write_again(out, self._ledger, self.summary.changes)

    def _record(self, job: Job, outcome: Labelled | str) -> None:
        if isinstance(outcome, str):
            self.summary.failed.append((job.path, outcome))
            return
        self.summary.unsure += outcome.unsure
        if not job.is_again:
            self._ledger.record(outcome, self._recipe)
            self.summary.labelled += 1
        elif not self._ledger.record_again(outcome, self._recipe):
            self.summary.changes.touched += 1

    def _again(self, earlier: dict[Path, str | None], untouched: set[str]) -> Iterator[Job]:
        """Runs after the videos, as only then is it known which earlier frames are theirs."""
        recipes = {copy: recipe for copy, recipe in earlier.items() if copy.stem in self.originals}
        if not self._batch.again:
            self.summary.otherwise = sum(recipe != self._recipe for recipe in recipes.values())
            return
        free = [copy for copy in recipes if copy.stem in untouched and copy.exists()]
        wanted = [copy for copy in free if recipes[copy] != self._recipe]
        self.summary.changes.touched = len(recipes) - len(free)
        done = {copy.stem for copy in wanted} | self.summary.changes.by_photo.keys()
        self.summary.changes.current = sum(copy.stem not in done for copy in free)
        self._ledger.forget_crops(copy.stem for copy in wanted)
        self._total += len(wanted)
        yield from (Job(copy, copy) for copy in wanted)

    def _jobs(self, claim: Callable[[Input], Iterator[Job]], one: Input) -> Iterator[Job]:
        try:
            for job in claim(one):
                self._total += 1
                yield job
        except (InputError, OSError) as error:
            self.summary.failed.append(
                (one.path, str(error) if isinstance(error, InputError) else f"{error.strerror}.")
            )

    def _photo(self, photo: Input) -> Iterator[Job]:
        copy, is_new = self._ledger.claim(*photo)
        self.originals[copy.stem] = photo.path
        if is_new:
            yield Job(photo.path, copy)
        else:
            self.summary.earlier += 1

    def _video(self, video: Input) -> Iterator[Job]:
        if finished := self._ledger.finished_stills(*video):
            for one in finished:
                self._count_earlier(one)
            return
        earlier, source = EarlierStills(self._ledger.resume_video(*video)), video.source
        for still in distinct_stills(video.path):
            self.summary.stills[video.path] += 1
            if same := earlier.find(still):
                self._count_earlier(same)
                source = same.video  # so that the rest of its frames join these in the split
                continue
            copy = self._ledger.claim_still(source, still.number, still.seconds)
            self._ledger.commit()  # before the copy exists, so that a killed run leaves no stray one
            self.originals[copy.stem] = copy
            yield Job(video.path, copy, still_copy(still.pixels))
        self._decoded.append(Input(video.path, source))

    def _count_earlier(self, still: EarlierStill) -> None:
        if still.copy.stem not in self.originals:
            self.originals[still.copy.stem] = still.copy
            self.summary.earlier += 1


def _split(ledger: Ledger, out: Path, share: float) -> Counter[str]:
    """Moves some of the new copies to `val`, and counts each side."""
    members, train, val = [], out / yolo.IMAGES, out / yolo.VAL_IMAGES
    for source, photo, fingerprint, video, written, *_ in [*ledger.records()]:
        if photo.image.parent in (train, val) and photo.image.exists():
            if not fingerprint:
                ledger.keep_fingerprint(photo.image.stem, fingerprint := _fingerprint(photo.image))
            # A run may have stopped after it wrote a label file, and before it recorded that.
            is_placed = written or yolo.label_file(photo.image).exists()
            side = VAL if photo.image.parent == val else TRAIN if is_placed else None
            tiles = tuple(box.tile for box in photo.boxes)
            members.append(Member(photo.image.stem, source, fingerprint, tiles, video, side))
    for name in (moved := for_validation(members, share)):
        ledger.move(name, val)
    held = len(moved) + sum(member.side == VAL for member in members)
    return Counter({TRAIN: len(members) - held, VAL: held})


def _fingerprint(copy: Path) -> bytes:
    try:
        return fingerprint_of_file(copy)
    except InputError as error:
        raise InputError("bad_dataset", f"{copy}: {error}") from error

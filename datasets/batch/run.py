"""Labels every photo in a folder that is not yet labelled."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from sikwu.datasets.annotations import LABELLED_PRESENCE, Annotated, Box, boxes_of
from sikwu.datasets.batch import ledger as ledgers
from sikwu.datasets.batch.compare import Comparison, compare
from sikwu.datasets.batch.copies import clean_copy
from sikwu.datasets.batch.hands import list_hands
from sikwu.datasets.batch.ledger import Labelled, Ledger, digest_of
from sikwu.datasets.batch.report import write_report
from sikwu.datasets.batch.workers import outcomes
from sikwu.datasets.files import replace_file
from sikwu.datasets.formats import FORMATS, read_labelled
from sikwu.scoring import HouseRules, InputError
from sikwu.vision.arrays import Pixels
from sikwu.vision.cores import CORES
from sikwu.vision.detections import Detections
from sikwu.vision.image.crops import boxed_crop
from sikwu.vision.image.decode import decode, is_photo
from sikwu.vision.image.resize import resized
from sikwu.vision.memory import memory_bytes
from sikwu.vision.perceive.detect import perceive
from sikwu.vision.perceive.recall import Recall
from sikwu.vision.runtime import SHIPPED, Models, load_models

_CHECKPOINT_SECONDS = 1
_PICTURE_SIDE = 560


@dataclass(frozen=True)
class Batch:
    photos: Path
    out: Path
    format: str = "yolo"
    models: Path = SHIPPED
    compare: Path | None = None  # existing labels, to check the model's against
    hands: str | None = None  # csv or jsonl
    house: HouseRules | None = None
    workers: int = CORES
    memory: Path | None = None


@dataclass
class Summary:
    labelled: int = 0
    earlier: int = 0
    skipped: Counter[str] = field(default_factory=Counter)  # files that are no photos, by extension
    failed: list[tuple[Path, str]] = field(default_factory=list)
    comparison: Comparison | None = None


def label_folder(batch: Batch, report: Callable[[int, int], None]) -> Summary:
    """`report` is told how many photos are done, and of how many."""
    if not batch.photos.is_dir():
        raise InputError("bad_dataset", f"{batch.photos} is not a folder.")
    if _is_within(batch.photos, batch.out):
        raise InputError(
            "bad_output", f"{batch.photos} is within --out, where the copies go. Choose another --out."
        )
    _loaded(batch.models, batch.memory)  # so that a bad file fails once, and not for each photo
    existing = read_labelled(batch.compare, held_out=True) if batch.compare else None
    summary, writer = Summary(), FORMATS[batch.format]
    with closing(Ledger(batch.out, batch.format, batch.out / writer.IMAGES)) as ledger:
        jobs = list(_new_photos(batch, ledger, summary))
        ledger.commit()
        try:
            _label(jobs, batch, ledger, summary, report)
        finally:  # so that an interrupted run leaves labels for what it did
            ledger.checkpoint()
            writer.add(batch.out, partial(ledger.photos, unwritten=True))
            ledger.mark_written()
        if batch.hands:
            summary.failed += list_hands(
                batch.out / f"hands.{batch.hands}",
                ledger,
                batch.models,
                batch.memory,
                batch.house,
                batch.workers,
            )
        if existing is not None:  # a photo that has changed is compared as it is now
            latest = {batch.photos / source: photo for source, photo in ledger.sources()}
            summary.comparison = compare(latest, existing)
        write_report(batch.out, ledger, summary.failed, summary.comparison)
    return summary


def _is_within(folder: Path, outer: Path) -> bool:
    """However the two are spelt: through a link, or in another letter case."""
    return outer.exists() and any(map(outer.samefile, (folder, *folder.resolve().parents)))


def _label(
    jobs: list[tuple[Path, Path]],
    batch: Batch,
    ledger: Ledger,
    summary: Summary,
    report: Callable[[int, int], None],
) -> None:
    report(0, len(jobs))
    saved = time.monotonic()
    results = outcomes(partial(_label_one, batch.models, batch.memory), jobs, batch.workers)
    for done, ((source, _), outcome) in enumerate(results, 1):
        if isinstance(outcome, str):
            summary.failed.append((source, outcome))
        else:
            ledger.record(outcome)
            summary.labelled += 1
        if time.monotonic() - saved > _CHECKPOINT_SECONDS:
            ledger.checkpoint()
            saved = time.monotonic()
        report(done, len(jobs))


def _new_photos(batch: Batch, ledger: Ledger, summary: Summary) -> Iterator[tuple[Path, Path]]:
    def unreadable(error: OSError) -> None:
        summary.failed.append((Path(error.filename), f"{error.strerror}."))

    for folder, subfolders, names in os.walk(batch.photos, onerror=unreadable):
        # A run's output is not its input, wherever it was put.
        subfolders[:] = sorted(
            name
            for name in subfolders
            if not name.startswith(".") and not Path(folder, name, ledgers.FOLDER).is_dir()
        )
        for path in (Path(folder, name) for name in sorted(names)):
            if not is_photo(path) or (path.exists() and not path.is_file()):
                summary.skipped[path.suffix.lower() or path.name] += 1
                continue
            try:
                if copy := ledger.claim(batch.photos, path.relative_to(batch.photos)):
                    yield path, copy
                else:
                    summary.earlier += 1
            except OSError as error:
                unreadable(error)


def _loaded(folder: Path, memory: Path | None) -> tuple[Models, Recall | None]:
    models = load_models(folder, 1)
    return models, models.recall(memory_bytes(memory) if memory else None)


def _label_one(folder: Path, memory: Path | None, job: tuple[Path, Path]) -> Labelled:
    source, target = job
    data = source.read_bytes()
    copy = clean_copy(data)
    # The copy is what is read, so the labels fit the very pixels that a tool will show.
    decoded, (models, recall) = decode(copy), _loaded(folder, memory)
    seen = models.run(perceive(decoded, recall, square_rows=False))
    replace_file(target, [copy])
    photo, pixels = Annotated(target, boxes_of(seen), (decoded.width, decoded.height)), decoded.pixels
    crops = [_jpeg(boxed_crop(pixels, np.multiply(box.xyxy, pixels.shape[1::-1] * 2))) for box in photo.boxes]
    return Labelled(photo, digest_of(data), _certainty(photo.boxes, seen), _picture(pixels), crops)


def _certainty(boxes: tuple[Box, ...], seen: Detections) -> float:
    """That of the photo's weakest call, whether to label something or to leave it out."""
    left_out = (
        1 - seen.presence[seen.face_up & (~seen.readable | (seen.presence <= LABELLED_PRESENCE))]
    ).tolist()
    return min([box.confidence for box in boxes] + left_out) if boxes else 0


def _picture(pixels: Pixels) -> bytes:
    scale = min(_PICTURE_SIDE / max(pixels.shape), 1)
    return _jpeg(
        resized(pixels, (max(round(pixels.shape[1] * scale), 1), max(round(pixels.shape[0] * scale), 1)))
    )


def _jpeg(pixels: Pixels) -> bytes:
    return cv2.imencode(".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, 75])[
        1
    ].tobytes()

"""A worker's job: one photo's copy, labels and crops."""

from dataclasses import astuple, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sikwu.datasets.annotations import LABELLED_PRESENCE, Annotated, Box, Boxes, Origin, boxes_of
from sikwu.datasets.batch.copies import clean_copy
from sikwu.datasets.batch.options import Options
from sikwu.datasets.batch.split import fingerprint_of
from sikwu.datasets.batch.workers import ModelPaths
from sikwu.datasets.files import digest_of, replace_file
from sikwu.vision.classes.file import class_file
from sikwu.vision.core.arrays import Pixels
from sikwu.vision.core.detections import Detections
from sikwu.vision.files import model_hashes
from sikwu.vision.image.crops import boxed_crop
from sikwu.vision.image.draw import quick_jpeg


class Job(NamedTuple):
    path: Path  # of the photo or the video, or of the copy if that is labelled again
    copy: Path
    still: bytes | None = None

    @property
    def is_again(self) -> bool:
        return self.path == self.copy


@dataclass(frozen=True)
class Labelled:
    photo: Annotated
    digest: str
    certainty: float
    fingerprint: bytes
    crops: list[bytes]  # one for each box
    unsure: int  # tiles that were left out, as they fell short of the least confidence


@dataclass(frozen=True)
class Labeller:
    models: ModelPaths
    options: Options

    def recipe(self) -> str:
        """A hash of all that the labels depend on, but the photo."""
        names = class_file(self.models.models)
        parts = (
            version("sikwu"),
            model_hashes(self.models.models),
            names.read_bytes() if names.exists() else None,
            self.models.remembered(),
            astuple(self.options.extras),
            float(self.options.min_confidence),
        )
        return digest_of(repr(parts).encode())[:16]

    def __call__(self, job: Job) -> Labelled:
        data = job.still or job.path.read_bytes()
        copy = data if job.still or job.is_again else clean_copy(data)
        # The copy is what is read, so the labels fit the very pixels that a tool will show.
        decoded, seen = self.models.detect(copy)
        if not job.is_again:
            replace_file(job.copy, [copy])
        found = boxes_of(seen, self.options.extras)
        boxes = tuple(box for box in found if box.confidence >= self.options.min_confidence)
        return Labelled(
            Annotated(job.copy, boxes, (decoded.width, decoded.height), origin=Origin.PREDICTED),
            "" if job.is_again else digest_of(data),
            _certainty(found, seen),
            fingerprint_of(decoded.pixels),
            [_crop(decoded.pixels, box) for box in boxes],
            len(found) - len(boxes),
        )


def _certainty(boxes: Boxes, seen: Detections) -> float:
    """The lowest confidence in any decision, whether to label a tile or to leave it out."""
    left_out = (
        1 - seen.presence[seen.face_up & (~seen.readable | (seen.presence <= LABELLED_PRESENCE))]
    ).tolist()
    return min([box.confidence for box in boxes] + left_out) if boxes else 0


def _crop(pixels: Pixels, box: Box) -> bytes:
    return quick_jpeg(boxed_crop(pixels, np.multiply(box.xyxy, pixels.shape[1::-1] * 2)))

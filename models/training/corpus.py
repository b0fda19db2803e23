"""Gathers and checks what a run learns from. Of a YOLO folder, only the `train` split is ever opened."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sikwu.datasets.annotations import Annotated, agree, boxes_of, paired
from sikwu.datasets.formats import read_labelled
from sikwu.datasets.labels import Kind, Label, LabelledPhoto
from sikwu.datasets.render.art import Art, load_art
from sikwu.models.runtime import Models
from sikwu.models.training.rehearsal import rehearsal_art
from sikwu.models.training.repair import repaired, without_misfiled
from sikwu.scoring import InputError
from sikwu.vision.boxes import overlaps
from sikwu.vision.find import find_unturned
from sikwu.vision.survey import survey

_KEPT_ASIDE = 5  # one photo in this many
_LEAST_PHOTOS = 3


@dataclass(frozen=True, eq=False)
class Corpus:
    """Small enough to send to another process, which loads the pixels itself."""

    annotated: list[Annotated]
    art: Art | None
    mended: list[tuple[Label, ...]] | None = None

    def photos(self) -> Iterator[LabelledPhoto]:
        for place, photo in enumerate(map(Annotated.loaded, self.annotated)):
            yield LabelledPhoto(photo.pixels, self.mended[place]) if self.mended else photo


@dataclass(frozen=True)
class Accuracy:
    tiles: int
    found: int
    right: int


def has_art(data: Path) -> bool:
    return (data / "art").is_dir()


def gather(data: Path, helper: Models | None) -> Corpus:
    """`data` is a labelled folder, or holds one as `boxes` beside `faces` and `art`. `helper` mends it."""
    annotated = _labelled(data)
    mended = [(repaired(one.loaded(), helper) if helper else one.loaded()).labels for one in annotated]
    art = load_art(data / "faces", data / "art") if has_art(data) else None
    return Corpus(annotated, without_misfiled(art, helper) if art and helper else art, mended)


def gather_own(data: Path) -> tuple[Corpus, list[Annotated]]:
    """Someone's corrected labels, which are believed over any model, and the photos kept aside from them."""
    annotated = _labelled(data)
    aside = [one for one in annotated if _has_faces(one)][1::_KEPT_ASIDE]
    if sum(map(_has_faces, annotated)) < _LEAST_PHOTOS:
        raise InputError(
            "bad_dataset", f"Fine-tuning needs at least {_LEAST_PHOTOS} photos with labelled tiles."
        )
    return Corpus([one for one in annotated if one not in aside], rehearsal_art()), aside


def accuracy(photos: list[Annotated], models: Models) -> Accuracy:
    pairs = []
    for photo in photos:
        try:
            found = boxes_of(survey(photo.image.read_bytes(), models, square_rows=False))
        except InputError as error:
            raise InputError("bad_dataset", f"{photo.image}: {error}") from error
        pairs += [pair for pair in paired(photo.boxes, found) if pair[0]]
    return Accuracy(len(pairs), sum(box is not None for _, box in pairs), sum(agree(*pair) for pair in pairs))


def share_found(photos: list[Annotated], models: Models) -> float:
    """By the finder alone: a reader that does not know a design takes some of its tiles for no tile."""
    hits: list[bool] = []
    for photo in map(Annotated.loaded, photos):
        found = find_unturned(photo.pixels, models.finder).xyxy
        if faces := [label.xyxy for label in photo.labels if label.kind is Kind.FACE]:
            hits += (overlaps(np.array(faces), found).max(1, initial=0) > 0.5).tolist()
    return sum(hits) / max(len(hits), 1)


def _labelled(data: Path) -> list[Annotated]:
    annotated = read_labelled(data / "boxes" if (data / "boxes").is_dir() else data)
    if not any(map(_has_faces, annotated)):
        raise InputError("bad_dataset", f"No photo in {data} has a labelled tile.")
    return annotated


def _has_faces(photo: Annotated) -> bool:
    return any(box.kind is Kind.FACE and box.tile is not None for box in photo.boxes)

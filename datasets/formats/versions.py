"""Chooses among the files that label one photo, and tells a person's labels from a model's."""

from dataclasses import replace
from enum import IntEnum, auto

from sikwu.datasets.annotations import Annotated, Origin, same_boxes
from sikwu.datasets.formats import coco, label_studio, labelme, yolo
from sikwu.datasets.history import History
from sikwu.scoring import InputError


class _Rank(IntEnum):
    """The highest stands."""

    NO_FILE = auto()
    OUTDATED = auto()  # a prediction, or a copy of what sikwu wrote before it labelled the photo again
    AS_WRITTEN = auto()
    CONFIRMED = auto()
    BY_A_PERSON = auto()


def standing(versions: list[Annotated], history: History | None) -> Annotated:
    """The labels that count, with their origin. Only a photo in sikwu's own folder has a `history`."""
    ranks = [_rank(one, history) for one in versions]
    top = max(ranks)
    best = (one for one, rank in zip(versions, ranks, strict=True) if rank is top)
    first, *rivals = sorted(best, key=lambda one: not one.is_noted)
    for other in rivals if top is _Rank.BY_A_PERSON or not history else ():
        if not same_boxes(first.boxes, other.boxes):
            files = f"{first.file} and {other.file}" if first.file != other.file else f"{first.file}, twice,"
            advice = "Move one away, or name the file to read."
            raise InputError("bad_dataset", f"{files} label {first.image.name} differently. {advice}")
    if not history:
        return first
    origin = first.origin
    if origin is not Origin.CHECKED:
        origin = history.origin if top in (_Rank.OUTDATED, _Rank.AS_WRITTEN) else Origin.CORRECTED
    return replace(first, origin=origin, split=next((one.split for one in versions if one.split), ""))


def _rank(photo: Annotated, history: History | None) -> _Rank:
    if photo.file is None:
        return _Rank.NO_FILE
    if not history:
        return _Rank.OUTDATED if photo.origin is Origin.PREDICTED else _Rank.BY_A_PERSON
    if photo.ignored:
        return _Rank.BY_A_PERSON
    if history.is_current(photo.boxes):
        return _Rank.CONFIRMED if photo.origin is Origin.CHECKED else _Rank.AS_WRITTEN
    if photo.origin is Origin.CHECKED or _is_kept_current(photo):
        return _Rank.BY_A_PERSON
    is_outdated = photo.origin is Origin.PREDICTED or history.is_outdated(photo.boxes)
    return _Rank.OUTDATED if is_outdated else _Rank.BY_A_PERSON


def _is_kept_current(photo: Annotated) -> bool:
    """Labelling again rewrites these files, so older labels in one are a person's, who has put them back."""
    return any(photo.file == one.label_file(photo.image) for one in (yolo, coco, labelme, label_studio))

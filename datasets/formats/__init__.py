"""The label formats. `read_labelled` reads them all, and `FORMATS` are those that sikwu writes."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Protocol

from sikwu.datasets.annotations import Annotated
from sikwu.datasets.formats import coco, label_studio, labelme, yolo
from sikwu.datasets.formats.reading import NO_LABELS, holds_labels, read_all, read_labelled, read_split

__all__ = ["FORMATS", "NO_LABELS", "holds_labels", "read_all", "read_labelled", "read_split"]

Photos = Callable[[], Iterable[Annotated]]  # may be gone through more than once


class Format(Protocol):
    IMAGES: str  # where in the folder the photos go
    HOLDS_ATTRIBUTES: bool

    def label_file(self, photo: Path) -> Path:
        """Where the labels of a photo in sikwu's own folder are."""

    def add(self, folder: Path, photos: Photos, classes: Sequence[str]) -> None:
        """Adds these classes, and labels for these photos. Any that the folder has stay as they are."""

    def overwrite(self, folder: Path, photos: Sequence[Annotated]) -> None:
        """Replaces these photos' labels, where they still have any."""


FORMATS: dict[str, Format] = {"yolo": yolo, "coco": coco, "label-studio": label_studio, "labelme": labelme}

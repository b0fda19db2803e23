"""The label formats. `read_labelled` reads them all, and `FORMATS` are those that sikwu writes."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Protocol

from sikwu.datasets.annotations import Annotated
from sikwu.datasets.formats import coco, label_studio, labelme, yolo
from sikwu.datasets.formats.reading import NO_LABELS, read_labelled, read_split

__all__ = ["FORMATS", "NO_LABELS", "read_labelled", "read_split"]

Photos = Callable[[], Iterable[Annotated]]  # may be gone through more than once


class Format(Protocol):
    IMAGES: str  # where in the folder the photos go

    def add(self, folder: Path, photos: Photos) -> None:
        """Adds labels for these photos. Any that the folder already has stay as they are."""


FORMATS: dict[str, Format] = {"yolo": yolo, "coco": coco, "label-studio": label_studio, "labelme": labelme}

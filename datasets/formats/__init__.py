"""The label formats. Each module can `read` a folder, and has what it takes to write one."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Protocol

from sikwu.datasets.annotations import Annotated
from sikwu.datasets.formats import coco, label_studio, labelme, yolo
from sikwu.scoring import InputError

Photos = Callable[[], Iterable[Annotated]]  # may be gone through more than once


class Format(Protocol):
    IMAGES: str  # where in the folder the photos go

    def add(self, folder: Path, photos: Photos) -> None:
        """Adds labels for these photos. Any that the folder already has stay as they are."""

    def holds(self, folder: Path) -> bool: ...

    def read(self, folder: Path) -> Iterator[Annotated]: ...


FORMATS: dict[str, Format] = {"yolo": yolo, "coco": coco, "label-studio": label_studio, "labelme": labelme}


def read_labelled(folder: Path, *, held_out: bool = False) -> list[Annotated]:
    """The labelled photos of a folder in any of the formats. `held_out` adds YOLO's other splits."""
    for name, one in FORMATS.items():
        if one.holds(folder):
            try:
                splits = ("val", "valid", "test") if held_out and name == "yolo" else ()
                photos = [
                    *one.read(folder),
                    *(photo for split in splits for photo in yolo.read(folder, split)),
                ]
                return [_with_possible_path(photo) for photo in photos]
            except InputError:
                raise
            except (KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError) as error:
                raise InputError(
                    "bad_dataset", f"{folder} holds damaged {name} labels: {error!r}."
                ) from error
    marks = "data.yaml, annotations.json, tasks.json or LabelMe files"
    raise InputError("bad_dataset", f"{folder} holds no labels: it has no {marks}.")


def _with_possible_path(photo: Annotated) -> Annotated:
    if b"\0" in os.fsencode(photo.image):  # which raises for half an emoji
        raise ValueError(f"no file can be named {photo.image.name}")
    return photo

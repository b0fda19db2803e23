"""Gathers and checks what a run learns from. Only the `train` split is ever opened."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sikwu.datasets.labels import Kind, Label, LabelledPhoto
from sikwu.datasets.render.art import Art, load_art
from sikwu.datasets.yolo import read_split
from sikwu.models.runtime import Models
from sikwu.models.training.repair import repaired, without_misfiled
from sikwu.scoring import InputError


@dataclass(frozen=True, eq=False)
class Corpus:
    """Small enough to send to another process, which loads the pixels itself."""

    boxes: Path
    labels: list[tuple[Label, ...]]
    art: Art | None

    def photos(self) -> Iterator[LabelledPhoto]:
        for photo, labels in zip(read_split(self.boxes, "train"), self.labels, strict=True):
            yield LabelledPhoto(photo.pixels, labels)


def gather(data: Path, helper: Models | None) -> Corpus:
    """`data` is a YOLO folder, or holds one as `boxes` beside `faces` and `art`. `helper` mends labels."""
    boxes = data if (data / "data.yaml").exists() else data / "boxes"
    if not (boxes / "data.yaml").exists():
        raise InputError("bad_dataset", f"{data} holds neither data.yaml nor boxes/data.yaml.")
    labels = [(repaired(photo, helper) if helper else photo).labels for photo in read_split(boxes, "train")]
    if not any(label.kind is Kind.FACE and label.tile is not None for photo in labels for label in photo):
        raise InputError("bad_dataset", f"No photo in {boxes / 'images' / 'train'} has a labelled tile.")
    art = load_art(data / "faces", data / "art") if (data / "art").is_dir() else None
    return Corpus(boxes, labels, without_misfiled(art, helper) if art and helper else art)

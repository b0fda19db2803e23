"""Finds what people have done to a folder's labels, so that nothing is written over it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sikwu.datasets.annotations import Annotated, Box, Boxes, Origin, paired
from sikwu.datasets.batch.inputs import Input
from sikwu.datasets.batch.ledger import Ledger
from sikwu.datasets.formats import FORMATS, NO_LABELS, holds_labels, labelme, read_all, yolo
from sikwu.datasets.formats.tree import Tree
from sikwu.datasets.history import History, histories_in, own_folder
from sikwu.scoring import InputError


@dataclass
class Changes:
    """What labelling again did."""

    # For each photo, the old and new class of each box that differs.
    by_photo: dict[str, list[tuple[str | None, str | None]]] = field(default_factory=dict)
    before: dict[str, History] = field(default_factory=dict)  # as finishing a killed run may change it twice
    touched: int = 0  # photos that were left, as a person has touched them
    current: int = 0  # photos that were left, as the same models and options labelled them

    @property
    def photos(self) -> int:
        return len(self.by_photo)

    @property
    def changed(self) -> int:
        return sum(map(bool, self.by_photo.values()))


def labels_now(folder: Path, histories: dict[str, History]) -> dict[str, Annotated]:
    """By each photo's name. One whose copy or labels were deleted may be absent."""
    try:
        photos = read_all(Tree(folder), histories) if histories else []
    except InputError as error:
        if error.code != NO_LABELS:
            raise
        photos = []
    return {photo.image.stem: photo for photo in photos if photo.image.stem in histories}


def untouched(out: Path, ledger: Ledger) -> set[str]:
    """The photos whose labels are still just the model's."""
    now = labels_now(out, ledger.histories())
    return {name for name, photo in now.items() if photo.origin is Origin.PREDICTED}


def write_again(out: Path, ledger: Ledger, changes: Changes) -> None:
    """Puts the labels that are pending in place of the earlier ones."""
    if not (pending := list(ledger.pending())):
        return
    # Someone may have been correcting all the while, so the files are read once more.
    free, histories = untouched(out, ledger), ledger.histories()
    photos = [photo for photo in pending if photo.image.stem in free]
    news = [photo for photo in photos if photo.boxes != histories[photo.image.stem].latest]
    overwrite(out, ledger.format, news)
    ledger.settle(photo.image.stem for photo in photos)
    changes.touched += len(pending) - len(photos)
    for photo in photos:
        history = changes.before.setdefault(name := photo.image.stem, histories[name])
        pairs = differences(history.latest, photo.boxes, history.slack)
        changes.by_photo[name] = [
            (old.code if old else None, new.code if new else None) for old, new in pairs
        ]


def overwrite(out: Path, label_format: str, photos: Sequence[Annotated]) -> None:
    # X-AnyLabeling keeps its own file beside each photo, whatever the folder's format.
    for writer in dict.fromkeys((FORMATS[label_format], labelme)) if photos else ():
        writer.overwrite(out, photos)


def differences(old: Boxes, new: Boxes, slack: Sequence[float]) -> Iterator[tuple[Box | None, Box | None]]:
    """Each box that was renamed, moved, added or removed: as it was, and as it is."""
    for before, after in () if old == new else paired(old, new, backs=True):
        if not (before and after and before.is_same(after, slack)):
            yield before, after


def check_no_corrections(photos: list[Input]) -> None:
    """Refuses photos from another of sikwu's folders, if their new labels would leave corrections behind."""
    folders = {parent: own_folder(parent) for parent in {photo.path.parent for photo in photos}}
    for folder in filter(None, set(folders.values())):
        names = {photo.path.stem for photo in photos if folders[photo.path.parent] == folder}
        now = labels_now(folder, histories_in(folder))
        if count := sum(now[name].origin is not Origin.PREDICTED for name in names & now.keys()):
            fault = f"A person has worked on {count} of the photos in {folder}. New labels would lack that."
            advice = (
                "For another format, use `sikwu convert`. To redo the rest, give that folder as --out, "
                "with --again. To check it against the model, add --compare."
            )
            raise InputError("bad_dataset", f"{fault} {advice}")


def with_other_labels(given: Sequence[Path], photos: list[Input]) -> list[Path]:
    """The folders among those `given` that are another tool's datasets."""
    by_yolo = {photo.path.parent for photo in photos if yolo.label_file(photo.path).is_file()}
    return [
        path
        for path in given
        if path.is_dir()
        and not own_folder(path)
        and (any(one.is_relative_to(path) and "images" in one.parts for one in by_yolo) or holds_labels(path))
    ]

"""Records that a person has checked a photo's labels, as finding them right leaves no trace in a file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sikwu.datasets.annotations import Annotated, Origin
from sikwu.datasets.batch.corrections import labels_now, overwrite
from sikwu.datasets.batch.ledger import open_ledger
from sikwu.datasets.history import History, own_folder
from sikwu.scoring import InputError


@dataclass(frozen=True)
class Approval:
    folder: Path
    photos: int  # that were approved, or are so no longer
    restored: int  # of those, the ones whose labels changed
    left: int  # that were chosen, but have other marks of a person, or no approval to withdraw


def approve(paths: Sequence[Path], back: int) -> Approval:
    """`back` first undoes that many of the changes that labelling again made to each photo."""
    with open_ledger(folder := _folder_of(paths), None) as ledger:
        histories = ledger.histories()
        chosen = list(_chosen(paths, labels_now(folder, histories)))
        free = [one for one in chosen if one.origin is Origin.PREDICTED or _is_approved(one, histories)]
        restored = []
        for photo in free:
            history = histories[photo.image.stem]
            boxes = history.by_model(back) if back else photo.boxes
            if not history.is_same(boxes, photo.boxes):
                restored.append(replace(photo, boxes=boxes, size=history.size, origin=Origin.PREDICTED))
            ledger.approve(photo.image.stem, boxes)
        overwrite(folder, ledger.format, restored)
    return Approval(folder, len(free), len(restored), len(chosen) - len(free))


def withdraw(paths: Sequence[Path]) -> Approval:
    with open_ledger(folder := _folder_of(paths), None) as ledger:
        histories = ledger.histories()
        chosen = list(_chosen(paths, labels_now(folder, histories)))
        approved = [photo.image.stem for photo in chosen if _is_approved(photo, histories)]
        ledger.withdraw(approved)
    return Approval(folder, len(approved), 0, len(chosen) - len(approved))


def _is_approved(photo: Annotated, histories: dict[str, History]) -> bool:
    """And nobody has added to its labels since."""
    history = histories[photo.image.stem]
    return history.is_approved and history.is_current(photo.boxes) and not photo.is_noted


def _folder_of(paths: Sequence[Path]) -> Path:
    folders = set[Path]()
    for path in paths:
        path.stat()  # raises if there is no such file
        if not (folder := own_folder(path)):
            advice = "Give the photo's copy, which is in its `images`."
            raise InputError("bad_dataset", f"{path} is in no folder that `sikwu label` wrote. {advice}")
        folders.add(folder)
    if len(folders) > 1:
        raise InputError("bad_dataset", "Give the photos of one labelled folder at a time.")
    return folders.pop()


def _chosen(paths: Sequence[Path], now: dict[str, Annotated]) -> Iterator[Annotated]:
    """Each path is a copy, its own label file, or a folder of either."""
    names = dict[str, None]()
    for path in paths:
        found = [
            one.stem
            for one in (path.rglob("*") if path.is_dir() else [path])
            if one.stem in now and one.is_file()
        ]
        if not found:
            raise InputError("bad_dataset", f"{path} is no labelled photo, and holds none.")
        names |= dict.fromkeys(found)
    return map(now.__getitem__, names)

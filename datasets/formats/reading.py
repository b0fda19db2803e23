"""Reads an export of any tool: its labels, the tiles that its classes mean, and the photos that they fit."""

import base64
import math
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path, PureWindowsPath

from sikwu.datasets.annotations import TRAIN, Annotated, Box, Origin
from sikwu.datasets.files import replace_file
from sikwu.datasets.formats import yolo
from sikwu.datasets.formats.documents import entries_in
from sikwu.datasets.formats.entries import Entry, LabelShape, around, split_named
from sikwu.datasets.formats.tree import PhotoIndex, Tree, is_picture
from sikwu.datasets.formats.versions import standing
from sikwu.datasets.history import History, histories_in, own_folder
from sikwu.datasets.labels import Kind
from sikwu.scoring import InputError
from sikwu.vision.classes.file import meanings
from sikwu.vision.classes.names import IGNORE, UNREAD, understood
from sikwu.vision.image.decode import stored_shape

NO_LABELS = "no_labels"

_LABEL_FILE = re.compile(r"_?annotations\.|instances_|tasks\.json")  # as tools name theirs


class _Photos(Enum):
    NEEDED = auto()
    SOUGHT = auto()  # but a label stands without its photo
    UNSOUGHT = auto()


def read_labelled(source: Path, *, held_out: bool = False, need_photos: bool = True) -> list[Annotated]:
    """The labelled photos of a folder, a zip file or one label file. `held_out` adds val and test."""
    photos = _Photos.NEEDED if need_photos else _Photos.UNSOUGHT
    return _read(Tree(source), lambda split: held_out or split in ("", TRAIN), photos)


def read_split(source: Path, name: str) -> list[Annotated]:
    return _read(Tree(source), (split_named([name]) or name).__eq__, _Photos.NEEDED)


def read_all(tree: Tree, histories: dict[str, History] | None = None) -> list[Annotated]:
    """Every split, with Label Studio's predictions, and with labels whose photos are missing."""
    return _read(tree, lambda split: True, _Photos.SOUGHT, histories)


def holds_labels(folder: Path) -> bool:
    """Even damaged ones."""
    try:
        return any(entry.shapes for entry in _entries(Tree(folder), lambda split: True))
    except (InputError, OSError):
        return True


def _read(
    tree: Tree, wanted: Callable[[str], bool], photos: _Photos, histories: dict[str, History] | None = None
) -> list[Annotated]:
    if not os.path.exists(tree.source):  # noqa: PTH110 - Path raises on long names
        raise InputError(NO_LABELS, f"{tree.source} does not exist, so it has no labels.")
    own = own_folder(tree.root)
    histories = histories_in(own) if histories is None else histories
    # A correction may be in a file that knows nothing of the split, so in sikwu's folder all are read.
    opened = (lambda split: True) if histories else wanted
    entries = [entry for entry in _entries(tree, opened) if opened(entry.split)]
    # Once anything is submitted, a prediction counts only if a person has approved it.
    if photos is not _Photos.SOUGHT and any(entry.origin is not Origin.PREDICTED for entry in entries):
        entries = [
            one for one in entries if one.origin is not Origin.PREDICTED or _is_approved(one, histories)
        ]
    meant = _meanings(entries, tree)
    versions = defaultdict[str | Path, list[Annotated]](list)
    for entry, path in _without_listings(_placed(entries, tree, photos, histories)):
        versions[path.stem if path.stem in histories else path].append(_annotated(entry, path, meant, tree))
    found = (standing(some, histories.get(some[0].image.stem)) for some in versions.values())
    if chosen := [photo for photo in found if wanted(photo.split)]:
        return _with_corrections_from_outside(chosen, tree, own, histories)
    kinds = "YOLO, COCO, Pascal VOC, CVAT, Label Studio or LabelMe labels"
    splits = sorted({entry.split or "none" for entry in _entries(tree, lambda split: True)})
    fault = f"has only the splits: {', '.join(splits)}" if splits else f"holds no {kinds}"
    raise InputError("bad_dataset" if splits else NO_LABELS, f"{tree.source} {fault}.")


def _with_corrections_from_outside(
    photos: list[Annotated], tree: Tree, own: Path | None, histories: dict[str, History]
) -> list[Annotated]:
    """Given only a part of sikwu's folder, such as `images`, its photos may be corrected in another part."""
    if not own or tree.chosen or own == tree.root.resolve():
        return photos
    uncorrected = {
        one.image for one in photos if one.origin is Origin.PREDICTED and one.image.is_relative_to(tree.root)
    }
    if not uncorrected:
        return photos
    whole = {one.image.stem: one for one in read_all(Tree(own), histories)}
    return [
        replace(whole.get(one.image.stem, one), image=one.image) if one.image in uncorrected else one
        for one in photos
    ]


def _is_approved(entry: Entry, histories: dict[str, History]) -> bool:
    history = histories.get(PureWindowsPath(entry.photo).stem)
    return history is not None and history.is_approved


def _meanings(entries: list[Entry], tree: Tree) -> dict[str, str]:
    used = {shape.name: entry for entry in entries for shape in entry.shapes if shape.name is not None}
    declared = {id(entry.classes): entry.classes for entry in entries}.values()
    names = [*{name: 0 for some in declared for name in some}, *used]
    try:
        return meanings(names, used, tree.source)
    except InputError as error:  # a typing slip is better mended where it is
        unclear = [name for name, code in understood(names).items() if name in used and not code]
        if len(unclear) != 1:
            raise
        photo = PureWindowsPath(used[unclear[0]].photo).name
        raise InputError(error.code, f"{error.message} {unclear[0]!r:.30} is used on {photo}.") from error


def _entries(tree: Tree, wanted: Callable[[str], bool]) -> list[Entry]:
    entries = list(yolo.read(tree, wanted)) if not tree.chosen or yolo.is_class_list(tree.chosen) else []
    photo_names = set() if tree.chosen else {path.stem for path in tree.files if is_picture(path)}
    for path in [tree.chosen] if tree.chosen else tree.files:
        is_expected = bool(tree.chosen) or path.stem in photo_names or bool(_LABEL_FILE.match(path.name))
        if found := entries_in(path, tree.shown(path), is_expected=is_expected):
            split = split_named(path.parent.relative_to(tree.root).parts)
            entries += (entry if entry.split else replace(entry, split=split) for entry in found)
    return entries


def _without_listings(placed: list[tuple[Entry, Path]]) -> list[tuple[Entry, Path]]:
    """Drops a file with no boxes at all, if it lists or tags a photo to which another file gives some.

    One that is named after its photo stays, as does a submitted task, since they say that it has no tiles.
    """
    files_with_boxes = {entry.file for entry, _ in placed if entry.shapes or entry.origin is Origin.CHECKED}
    photos_with_boxes = {photo for entry, photo in placed if entry.shapes}
    listings = {
        entry.file for entry, photo in placed if photo in photos_with_boxes and photo.stem != entry.file.stem
    } - files_with_boxes
    return [(entry, photo) for entry, photo in placed if entry.file not in listings]


def _placed(
    entries: list[Entry], tree: Tree, photos: _Photos, own_names: Iterable[str]
) -> list[tuple[Entry, Path]]:
    """Each entry with its photo. In sikwu's own folder, one whose photo a person deleted is left out."""
    places, own = [(entry, *_place(entry, tree)) for entry in entries], set(own_names)
    if all(exists for *_, exists in places) or (photos is _Photos.UNSOUGHT and not own):
        return [(entry, path) for entry, path, _ in places]
    # Elsewhere, a second label for a photo of that name is more likely meant for another photo.
    taken = {path for entry, path, exists in places if exists and entry.origin is not Origin.PREDICTED}
    others = PhotoIndex(photo for photo in tree.photos if photo.stem in own or photo not in taken)
    has_own_photos, placed = any(photo.stem in own for photo in tree.photos), list[tuple[Entry, Path]]()
    for entry, path, exists in places:
        found = path if exists else others.find(path)
        if not found and has_own_photos and path.stem in own:
            continue
        if not found and entry.embedded and photos is not _Photos.UNSOUGHT:
            found = tree.scratch / str(len(placed)) / path.name
            replace_file(found, [_decoded(entry.embedded, tree.shown(entry.file))])
        if not found and photos is _Photos.NEEDED:
            advice = "Export the photos too, or put the export in their folder."
            fault = f"labels {path.name}, but there is no such photo, or several"
            raise InputError("bad_dataset", f"{tree.shown(entry.file)} {fault}. {advice}")
        placed.append((entry, found or path))
    return placed


def _decoded(text: str, file: Path) -> bytes:
    try:
        return base64.b64decode(text)
    except ValueError as error:
        raise InputError("bad_dataset", f"{file} holds a damaged photo.") from error


def _place(entry: Entry, tree: Tree) -> tuple[Path, bool]:
    try:
        if b"\0" in os.fsencode(entry.photo) or not entry.photo:  # `fsencode` refuses a lone surrogate
            raise ValueError(entry.photo)
        if isinstance(entry.photo, Path):
            return entry.photo, entry.photo.is_file()
        return tree.photo_at(entry.photo, entry.file, entry.split)
    except ValueError as error:
        fault = f"holds damaged labels: no file can be named {entry.photo!r:.80}"
        raise InputError("bad_dataset", f"{tree.shown(entry.file)} {fault}.") from error


def _annotated(entry: Entry, path: Path, meant: dict[str, str], tree: Tree) -> Annotated:
    file, size = tree.shown(entry.file), entry.size
    if entry.shapes and not (size or entry.units):
        if not (stored := stored_shape(path)):
            raise InputError("bad_dataset", f"{file} states no size for {path.name}, so it needs that photo.")
        size = stored.upright_size
    boxes = tuple(
        _box(shape, code, entry.units or size or (0, 0), f"{file}, {shape.where or path.name}")
        for shape in entry.shapes
        if (code := None if shape.name is None else meant[shape.name]) != IGNORE
    )
    width, height = size if size and (boxes or all(0 < side < math.inf for side in size)) else (0, 0)
    if not (math.isfinite(width) and math.isfinite(height)):
        raise InputError("bad_dataset", f"{file} states a size of {width:g} by {height:g} for {path.name}.")
    label_file = None if entry.file == entry.photo else file
    stated, ignored = (round(width), round(height)), len(entry.shapes) - len(boxes)
    photo = Annotated(path, boxes, stated, entry.split, label_file, entry.origin, ignored, entry.attributes)
    is_checked = photo.origin is Origin.UNSTATED and photo.is_noted
    return (replace(photo, origin=Origin.CHECKED) if is_checked else photo).upright(path)


def _box(shape: LabelShape, code: str | None, size: tuple[float, float], where: str) -> Box:
    """It may hang over the photo's edge, as tools allow, or have been dragged backwards."""
    (x0, y0, x1, y1), (width, height) = around(shape.xyxy[::2], shape.xyxy[1::2]), size
    # NaN fails every comparison.
    if not all(
        0 < side < math.inf and -side <= low <= side and max(low, 0) <= high <= 2 * side
        for low, high, side in ((x0, x1, width), (y0, y1, height))
    ):
        fault = f"the corners {x0:g}, {y0:g}, {x1:g}, {y1:g} are no box on a photo of {width:g} by {height:g}"
        raise InputError("bad_dataset", f"{where}: {fault}.")
    xyxy = (x0 / width, y0 / height, x1 / width, y1 / height)
    box = Box.named(code or UNREAD, xyxy, attributes=shape.attributes)
    return replace(box, kind=Kind.UNSURE) if code is None or shape.crowd else box

"""YOLO's formats: a text file of fractions for each photo, or Ultralytics' NDJSON of the same numbers."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import Any

import yaml
from pydantic import Field

from sikwu.datasets.annotations import FACES, TEST, TRAIN, UNLISTED, VAL, Annotated
from sikwu.datasets.files import (
    LEDGER_FOLDER,
    create_file,
    not_utf8,
    read_text,
    replace_file,
    without_repeats,
)
from sikwu.datasets.formats.class_list import CLASS_LIST, add_classes, listed_classes
from sikwu.datasets.formats.entries import Entry, LabelShape, around, from_centre, split_named, unread_in
from sikwu.datasets.formats.tree import Tree, is_picture, walk
from sikwu.datasets.schema import Schema, cause_of
from sikwu.scoring import InputError
from sikwu.vision.classes.names import understood
from sikwu.vision.image.draw import is_own_picture

IMAGES, VAL_IMAGES = f"images/{TRAIN}", f"images/{VAL}"
HOLDS_ATTRIBUTES = False
FOLDERS = {split: f"images/{split}" for split in (TRAIN, VAL, TEST, UNLISTED)}

_YAML = "data.yaml"
_CLASS_LISTS = (CLASS_LIST, "_darknet.labels", "labels.txt")  # and any `.names`
_LABEL_LINE = re.compile(rb"\W*\d+(\.0*)?([ \t]+[-+.\de]+){4}")
_YAML_NAMES = re.compile(rb"""^\W*names["']?\s*:""", re.MULTILINE)
_NAMES_AND_COUNT = re.compile(
    r"""^["']?(names|nc)["']?\s*:.*\n((#.*\n|\r?\n)*[-\]} \t].*\n)*""", re.MULTILINE
)
_WHOLE = (1, 1)


class _DataYaml(Schema):
    names: dict[int, str] | list[str]
    path: str = ""
    train: str | list[str] = ""
    val: str | list[str] = ""
    valid: str | list[str] = ""
    test: str | list[str] = ""


class _Header(Schema):
    """The first line of NDJSON."""

    class_names: dict[int, str] | list[str]
    task: str | None = None


class _Record(Schema):
    file: str
    split: str = ""
    annotations: dict[str, list[list[float]]] = Field(default_factory=dict)


class _Loader(yaml.BaseLoader):
    """Every value stays text, so that a class such as `no` is a name. Nothing in the file is run."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        return without_repeats((str(key), value) for key, value in self.construct_pairs(node, deep))


def add(folder: Path, photos: Callable[[], Iterable[Annotated]], classes: Sequence[str] = FACES) -> None:
    path = folder / _YAML
    # Ultralytics insists on a `val` with photos in it.
    splits = {TRAIN: IMAGES, VAL: IMAGES} | (
        {TEST: FOLDERS[TEST]} if (folder / FOLDERS[TEST]).is_dir() else {}
    )
    create_file(path, yaml.safe_dump(splits | {"names": dict(enumerate(classes))}, sort_keys=False))
    _add_names(folder, classes)
    numbers = _numbers(path)
    for photo in photos():
        create_file(label_file(photo.image), _lines(photo, numbers))
    if any(_twin(folder / VAL_IMAGES, "images", "labels").glob("*.txt")):
        unsplit = re.compile(f"^{VAL}: {IMAGES}(?=\r?$)".encode(), re.MULTILINE)
        if unsplit.search(text := path.read_bytes()):
            replace_file(path, [unsplit.sub(f"{VAL}: {VAL_IMAGES}".encode(), text)])


def overwrite(folder: Path, photos: Sequence[Annotated]) -> None:
    numbers = _numbers(folder / _YAML)
    for photo in photos:
        if (path := label_file(photo.image)).exists() and read_text(path) != (text := _lines(photo, numbers)):
            replace_file(path, [text])


def _add_names(folder: Path, classes: Sequence[str]) -> None:
    """Gives each new class the next number, in `data.yaml` and in the class list alike."""
    path, listed = folder / _YAML, dict(enumerate(listed_classes(folder / CLASS_LIST)))
    held = _own_names(path)
    names = listed if held.items() <= listed.items() else held  # a person may have added a class to the list
    codes = set(understood(names.values()).values())
    if lost := [face for face in FACES if face not in codes]:
        raise InputError("bad_dataset", f"{path} no longer has the class {lost[0]}.")
    names = names | dict(enumerate((code for code in classes if code not in codes), max(names) + 1))
    if names != held:
        # Only the names are written anew, so that a person's comments and settings stay.
        text = _NAMES_AND_COUNT.sub("", read_text(path).rstrip() + "\n")
        replace_file(path, [text, yaml.safe_dump({"names": names}, allow_unicode=True)])
    if listed.items() <= names.items() and names.keys() == set(range(len(names))):
        add_classes(folder, [names[number] for number in range(len(names))])


def _own_names(path: Path) -> dict[int, str]:
    classes = _from_yaml(path, path)
    return classes.names if classes else {}


def _numbers(path: Path) -> dict[str | None, int]:
    names = _own_names(path)
    codes = understood(names.values())
    return {codes[name]: number for number, name in reversed(names.items())}


def _lines(photo: Annotated, numbers: dict[str | None, int]) -> str:
    return "".join(f"{numbers[box.code]} {_centred(*box.xyxy)}\n" for box in photo.boxes)


def label_file(photo: Path) -> Path:
    return _twin(photo, "images", "labels").with_suffix(".txt")


def _centred(x0: float, y0: float, x1: float, y1: float) -> str:
    return " ".join(f"{value:.6f}" for value in ((x0 + x1) / 2, (y0 + y1) / 2, x1 - x0, y1 - y0))


@dataclass(frozen=True)
class _Classes:
    """A file that names the classes, and what else it says."""

    file: Path
    names: dict[int, str]
    has_key_points: bool = False
    splits: dict[Path, str] = field(default_factory=dict)  # by folder of photos, or by photo less its suffix


def is_class_list(path: Path) -> bool:
    """A photo may be called `labels.jpg`, so `labels.txt` is told by what it holds."""
    if path.name.lower() in _CLASS_LISTS:
        return bool((start := _start(path)).strip()) and not _LABEL_LINE.match(start)
    return path.suffix.lower() in (".yaml", ".yml", ".names")


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(200).removeprefix(codecs.BOM_UTF8)


def read(tree: Tree, wanted: Callable[[str], bool]) -> Iterator[Entry]:
    """Only the labels of a `wanted` split are opened. A photo with no label file holds no tile."""
    lists = _class_lists(tree)
    outside = [
        folder
        for place in sorted({place for classes in lists.values() for place in classes.splits})
        for folder in (place, _twin(place, "images", "labels"))
        if not place.is_relative_to(tree.root) and folder.is_dir()
    ]
    files = list(dict.fromkeys([*tree.files, *(file for folder in outside for file in walk(folder))]))
    photos = {path.with_suffix(""): path for path in files if is_picture(path)}
    texts = (path for path in files if path.suffix.lower() == ".txt" and not is_class_list(path))
    labels = {
        _photo_of(path, tree.root, photos): path
        for path in texts
        if _holds_labels(path, tree, photos, bool(lists))
    }
    labelled = {stem.parent for stem in labels}
    if not (labels or lists):
        return
    for stem in sorted(labels.keys() | photos.keys()):
        label = labels.get(stem)
        classes = next((lists[folder] for folder in (label or stem).parents if folder in lists), None)
        classes = classes or (next(iter(lists.values())) if lists else None)
        folders = stem.parent.parts[len(tree.root.parts) :]
        listed = classes and next(filter(None, map(classes.splits.get, (stem, *stem.parents))), None)
        split = listed or split_named(folders) or (UNLISTED if classes and classes.splits else "")
        is_in_set = (
            listed or stem.parent in labelled or (classes and split_named(folders) and "images" in folders)
        )
        # `sikwu evaluate .` saves its pictures among the photos.
        if wanted(split) and (label or (is_in_set and not is_own_picture(photos[stem]))):
            photo = photos.get(stem) or stem.with_name(f"{stem.name}.jpg")
            names = tuple(classes.names.values()) if classes else ()
            shapes = _shapes(label, tree.shown(label), classes) if label else ()
            yield Entry(label or photo, photo, shapes, None, _WHOLE, names, split)


def read_ndjson(path: Path, lines: list[Any]) -> Iterator[Entry]:
    if not (lines and isinstance(lines[0], dict) and lines[0].get("type") == "dataset"):
        return
    header = _Header.model_validate(lines[0])
    if header.task == "classify":
        return
    classes = _Classes(path, _numbered(header.class_names), header.task == "pose")
    names = tuple(classes.names.values())
    for record in map(_Record.model_validate, lines[1:]):
        shapes = [_shape(row, classes) for rows in record.annotations.values() for row in rows]
        yield Entry(path, record.file, shapes, None, _WHOLE, names, split_named([record.split]))


def _class_lists(tree: Tree) -> dict[Path, _Classes]:
    """By the folder that each one serves."""
    lists: dict[Path, _Classes] = {}
    paths = [tree.chosen] if tree.chosen else list(filter(is_class_list, tree.files))
    for path in sorted(paths, key=lambda path: (path.name != _YAML, path.suffix != ".yaml")):
        if path.suffix.lower() in (".yaml", ".yml"):
            classes = _from_yaml(path, tree.shown(path))
        else:
            classes = _Classes(path, dict(enumerate(listed_classes(path, tree.shown(path)))))
        if not classes:
            continue
        first = lists.setdefault(path.parent, classes)
        if first.names.items() <= classes.names.items():  # a person may have added a class to only one
            lists[path.parent] = replace(first, names=classes.names)
        elif not (classes.names.items() <= first.names.items() or _is_own_list(classes)):
            files = f"{tree.shown(first.file)} and {path.name}"
            raise InputError(
                "bad_dataset", f"{files} list different classes. Move one away, or name the other."
            )
    return lists


def _is_own_list(classes: _Classes) -> bool:
    """The list that sikwu wrote gives way to a `data.yaml` that a person has changed."""
    is_in_own_folder = classes.file.name == CLASS_LIST and classes.file.with_name(LEDGER_FOLDER).is_dir()
    return is_in_own_folder and tuple(classes.names.values())[: len(FACES)] == FACES


def _from_yaml(path: Path, shown: Path) -> _Classes | None:
    """None if it is about something else."""
    data, is_expected = path.read_bytes(), path.name == _YAML
    try:
        held = yaml.load(data, _Loader)
        if not (is_expected or (isinstance(held, dict) and "names" in held)):
            return None
        stated = _DataYaml.model_validate(held)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        if not (is_expected or _YAML_NAMES.search(data)):
            return None
        if isinstance(error, yaml.reader.ReaderError):
            raise not_utf8(shown) from error
        cause = " ".join(cause_of(error).split())
        raise InputError(
            "bad_dataset", f"{shown} must be YAML with a list of class `names`: {cause}."
        ) from error
    splits: dict[Path, str] = {}
    for split, places in ((TEST, stated.test), (VAL, stated.valid), (VAL, stated.val), (TRAIN, stated.train)):
        for place in filter(None, [places] if isinstance(places, str) else places):
            splits |= dict.fromkeys(_listed(path.parent, stated.path, place), split)
    return _Classes(path, _numbered(stated.names), "kpt_shape" in held, splits)


def _numbered(names: dict[int, str] | list[str]) -> dict[int, str]:
    pairs = names.items() if isinstance(names, dict) else enumerate(names)
    return {number: name.strip() for number, name in pairs}


def _listed(folder: Path, base: str, entry: str) -> list[Path]:
    """`entry` is a split's folder, one of its photos, or a file that lists them."""
    if is_picture(Path(entry)) and (photo := _located(folder, base, entry, _is_known)):
        return [photo.with_suffix("")]
    place = _located(
        folder, base, entry, lambda path: path.exists() or _twin(path, "images", "labels").is_dir()
    )
    if not (place and place.is_file()):
        return [place] if place else []
    lines = (line.strip() for line in read_text(place).splitlines())
    photos = (_located(place.parent, "", line, _is_known) for line in lines if line)
    return [photo.with_suffix("") for photo in photos if photo]


def _is_known(photo: Path) -> bool:
    return photo.is_file() or label_file(photo).is_file()


def _located(folder: Path, base: str, entry: str, exists: Callable[[Path], bool]) -> Path | None:
    """Exports name paths from wherever they were made, so the longest ending that exists here is meant."""
    if "\0" in base + entry:
        return None
    whole = PureWindowsPath(base, entry)
    parts = [part for part in whole.parts[bool(whole.anchor) :] if part != ".."]
    endings = [parts[start:] for start in range(len(parts) or 1) if start == 0 or parts[start:] != ["images"]]
    places = [*(folder.joinpath(*ending) for ending in endings), (folder / whole.as_posix()).resolve()]
    return next(filter(exists, places), None)


def _twin(path: Path, old: str, new: str) -> Path:
    """Ultralytics' rule: the last `images` in a photo's path is `labels` in its label's."""
    parts = path.parts
    place = len(parts) - 1 - parts[::-1].index(old) if old in parts else None
    return path if place is None else Path(*parts[:place], new, *parts[place + 1 :])


def _photo_of(label: Path, root: Path, photos: dict[Path, Path]) -> Path:
    """Less its suffix."""
    stem = label.with_suffix("")
    twin = _twin(stem.parent, "labels", "images") / stem.name
    return twin if stem not in photos and (twin in photos or twin.is_relative_to(root)) else stem


def _holds_labels(path: Path, tree: Tree, photos: dict[Path, Path], has_classes: bool) -> bool:
    in_place = "labels" in path.parts[len(tree.root.parts) :] or path.parent.name.startswith("obj_")
    if has_classes and (in_place or _photo_of(path, tree.root, photos) in photos):
        return True
    return bool(_LABEL_LINE.match(_start(path)))


def _shapes(path: Path, shown: Path, classes: _Classes | None) -> list[LabelShape]:
    shapes = []
    for number, line in enumerate(read_text(path, shown).splitlines(), 1):
        try:
            if values := line.split():
                shapes.append(_shape(values, classes, f"line {number}"))
        except ValueError as error:
            listed = f" of {classes.file.name}" if classes else ""
            message = (
                f"{shown}, line {number}: expected a class{listed} and four fractions of 1, or a polygon."
            )
            raise InputError("bad_dataset", message) from error
    return shapes


def _shape(values: Sequence[str | float], classes: _Classes | None, where: str = "") -> LabelShape:
    """One number may follow a box or a polygon: a confidence from Ultralytics, or a track from CVAT."""
    if len(values) < 5:
        raise ValueError("a box needs a class and four numbers")
    number, *rest = map(float, values)
    if not number.is_integer() or (classes and number not in classes.names):
        raise ValueError(f"it has no class {number:g}")
    name = classes.names[int(number)] if classes else str(int(number))
    if len(rest) > 5 and not (classes and classes.has_key_points):
        return LabelShape(name, around(rest[:-1:2], rest[1::2]), where=where)
    x, y, width, height, *more = rest
    unread = unread_in({"keypoints" if more[1:] else "score or track": more})
    return LabelShape(name, from_centre(x, y, width, height), where=where, attributes=unread)

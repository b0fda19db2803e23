"""Compares the model's labels with those that someone already has."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sikwu.datasets.annotations import Annotated, Box, agree, paired


class Disagreement(NamedTuple):
    photo: str
    label: Box | None
    found: Box | None


@dataclass(frozen=True)
class Comparison:
    photos: int
    compared: int  # the photos whose labels were found
    disagreements: list[Disagreement]  # the model's surest first


@dataclass(frozen=True, eq=False)
class _File:
    original: Path
    copy: Path
    boxes: tuple[Box, ...]


def compare(photos: dict[Path, Annotated], existing: list[Annotated]) -> Comparison:
    """`photos` has each photo's own path, and its copy with the model's labels."""
    ours = [_File(source.resolve(), photo.image.resolve(), photo.boxes) for source, photo in photos.items()]
    theirs = [_File(path := one.image.resolve(), path, one.boxes) for one in existing]
    matches = _matches(ours, theirs)
    found = [
        Disagreement(photo.copy.name, *pair)
        for photo, labelled in matches.items()
        for pair in paired(labelled.boxes, photo.boxes)
        if not agree(*pair)
    ]
    found.sort(key=lambda one: -(one.found.confidence if one.found else 0))
    return Comparison(len(ours), len(matches), found)


def _matches(ours: list[_File], theirs: list[_File]) -> dict[_File, _File]:
    """Tries the surest kind of match first. A name that two photos or two labels share matches nothing."""
    deepest = max((len(one.original.parts) for one in ours), default=0)
    keys: list[Callable[[_File], Hashable]] = [
        lambda one: one.copy,
        lambda one: one.original,
        *(_ending(depth) for depth in range(deepest, 1, -1)),
        lambda one: one.copy.stem,
        _ending(1),
    ]
    matches: dict[_File, _File] = {}
    for key in keys:
        taken = set(matches.values())
        photos = _unique((one for one in ours if one not in matches), key)
        labels = _unique((one for one in theirs if one not in taken), key)
        matches |= {photo: labels[name] for name, photo in photos.items() if name in labels}
    return matches


def _ending(depth: int) -> Callable[[_File], Hashable]:
    """A path's last few parts, without the extension, which labelling tools change."""
    return lambda one: (*one.original.parts[-depth:-1], one.original.stem)


def _unique(files: Iterable[_File], key: Callable[[_File], Hashable]) -> dict[Hashable, _File]:
    groups = defaultdict(list)
    for one in files:
        groups[key(one)].append(one)
    return {name: group[0] for name, group in groups.items() if len(group) == 1}

"""Reads a folder of photos labelled in YOLO's detection format."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import yaml

from sikwu.datasets.labels import Kind, Label, LabelledPhoto, corners_of
from sikwu.scoring import InputError
from sikwu.scoring.tiles import TILE_BY_CODE, Tile
from sikwu.vision.decode import PHOTO_SUFFIXES, decode

_MEANINGS: dict[str, tuple[Kind, Tile | None]] = {
    "unread": (Kind.FACE, None),
    **{code: (Kind.FACE, tile) for code, tile in TILE_BY_CODE.items()},
    **{f"{code}_mark": (Kind.MARK, tile) for code, tile in TILE_BY_CODE.items()},
}


def read_split(folder: Path, split: str) -> Iterator[LabelledPhoto]:
    """The photos of `folder/images/<split>`. One with no label file holds no tile."""
    meanings = _class_meanings(folder / "data.yaml")
    for path in sorted((folder / "images" / split).glob("*")):
        if path.suffix.lower() not in PHOTO_SUFFIXES:
            continue
        try:
            pixels = decode(path.read_bytes()).pixels
        except InputError as error:
            raise InputError("bad_dataset", f"{path}: {error}") from error
        label_file = folder / "labels" / split / f"{path.stem}.txt"
        labels = _labels(label_file, meanings, pixels.shape[1::-1]) if label_file.exists() else ()
        yield LabelledPhoto(pixels, tuple(labels))


def _class_meanings(path: Path) -> dict[int, tuple[Kind, Tile | None]]:
    try:
        names = yaml.safe_load(path.read_bytes())["names"]
        numbered = dict(names if isinstance(names, dict) else enumerate(names))
    except (yaml.YAMLError, KeyError, TypeError) as error:
        raise InputError("bad_dataset", f"{path} must be YAML with a list of class `names`.") from error
    try:
        return {number: _MEANINGS[str(name).strip().lower()] for number, name in numbered.items()}
    except KeyError as error:
        raise InputError("bad_dataset", f"{path}: class {error} is no tile code such as 1m.") from error


def _labels(
    path: Path, meanings: dict[int, tuple[Kind, Tile | None]], size: tuple[int, ...]
) -> Iterator[Label]:
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
        if not line.strip():
            continue
        try:
            name, *fractions = line.split()
            kind, tile = meanings[int(name)]
            centre, extent = box = np.array(fractions, float).reshape(2, 2)
            if not ((box >= -0.01) & (box <= 1.01)).all():
                raise ValueError(line)
        except (ValueError, KeyError) as error:
            message = f"{path}, line {number}: expected a class of data.yaml and four fractions of 1."
            raise InputError("bad_dataset", message) from error
        if (extent * size).min() >= 2:
            xyxy = np.concatenate([centre - extent / 2, centre + extent / 2])
            yield Label(kind, corners_of(xyxy) * size, tile)

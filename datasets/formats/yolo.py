"""YOLO's detection format: a text file of fractions for each photo."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
import yaml

from sikwu.datasets.annotations import Annotated, Box, Meaning, meaning
from sikwu.datasets.files import create_file
from sikwu.scoring import InputError
from sikwu.scoring.core.tiles import TILES
from sikwu.vision.image.decode import is_photo

IMAGES = "images/train"


def add(folder: Path, photos: Callable[[], Iterable[Annotated]]) -> None:
    names = {int(tile): str(tile) for tile in TILES}
    # Ultralytics insists on a `val`.
    create_file(
        folder / "data.yaml",
        yaml.safe_dump({"train": IMAGES, "val": IMAGES, "names": names}, sort_keys=False),
    )
    numbers = {meant[1]: number for number, meant in reversed(_classes(folder / "data.yaml").items())}
    if missing := [tile for tile in TILES if tile not in numbers]:
        raise InputError("bad_dataset", f"{folder / 'data.yaml'} no longer has the class {missing[0]}.")
    for photo in photos():
        lines = (f"{numbers[box.tile]} {_centred(*box.xyxy)}\n" for box in photo.boxes)
        create_file(folder / "labels" / "train" / f"{photo.image.stem}.txt", "".join(lines))


def holds(folder: Path) -> bool:
    return (folder / "data.yaml").exists()


def read(folder: Path, split: str = "train") -> Iterator[Annotated]:
    """A photo with no label file holds no tile."""
    classes = _classes(folder / "data.yaml")
    # Ultralytics' own layout, then the one that Roboflow exports.
    for images, labels in ((f"images/{split}", f"labels/{split}"), (f"{split}/images", f"{split}/labels")):
        for path in sorted(filter(is_photo, (folder / images).rglob("*"))):
            file = (folder / labels / path.relative_to(folder / images)).with_suffix(".txt")
            yield Annotated(path, tuple(_boxes(file, classes)) if file.exists() else ())


def _centred(x0: float, y0: float, x1: float, y1: float) -> str:
    return " ".join(f"{value:.6f}" for value in ((x0 + x1) / 2, (y0 + y1) / 2, x1 - x0, y1 - y0))


def _classes(path: Path) -> dict[int, Meaning]:
    try:
        names = yaml.safe_load(path.read_bytes())["names"]
        numbered = {
            int(number): name
            for number, name in (names.items() if isinstance(names, dict) else enumerate(names))
        }
    except (yaml.YAMLError, KeyError, TypeError, ValueError) as error:
        raise InputError("bad_dataset", f"{path} must be YAML with a list of class `names`.") from error
    return {number: meaning(name, path) for number, name in numbered.items()}


def _boxes(path: Path, classes: dict[int, Meaning]) -> Iterator[Box]:
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
        if not line.strip():
            continue
        try:
            name, *fractions = line.split()
            kind, tile = classes[int(name)]
            centre, extent = box = np.array(fractions, float).reshape(2, 2)
            if not ((box >= -0.01) & (box <= 1.01)).all() or extent.min() < 0:
                raise ValueError(line)
        except (ValueError, KeyError) as error:
            message = f"{path}, line {number}: expected a class of data.yaml and four fractions of 1."
            raise InputError("bad_dataset", message) from error
        yield Box(tuple(np.concatenate([centre - extent / 2, centre + extent / 2]).tolist()), tile, kind)

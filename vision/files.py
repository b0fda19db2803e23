"""Reads a photo on a computer, where Pillow decodes it and onnxruntime answers at once."""

import os
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from sikwu.scoring import HouseRules, InputError
from sikwu.scoring.core.arguments import as_path
from sikwu.vision.detections import Detections
from sikwu.vision.detector import Detector, load_detector
from sikwu.vision.image.photo import WORKING_SIDE, Photo
from sikwu.vision.image.sources import Source, photo_from
from sikwu.vision.layout.arrange import arrange
from sikwu.vision.manifest import SHIPPED, digest, layout_file
from sikwu.vision.memory import memory_bytes
from sikwu.vision.perceive.detect import perceive
from sikwu.vision.pipeline import play_of, reading_of
from sikwu.vision.reading import Reading
from sikwu.vision.runtime import Models, load_models

AnyModels = Models | Detector


def read(
    photo: Source,
    models: str | PathLike[str] | AnyModels | None = None,
    *,
    rules: str | None = None,
    house_rules: Mapping[str, Any] | HouseRules | None = None,
    joker_indicator: str | None = None,
    memory: bytes | str | PathLike[str] | None = None,
    colour_order: str = "rgb",
) -> Reading:
    """Reads the hand in a photo: a path, bytes, an open binary file, a Pillow image or a numpy array.

    An array is height x width x 3 of uint8, in RGB order. For one from OpenCV, say `colour_order="bgr"`.
    `models` is a folder from `sikwu train`, or an Ultralytics detector's ONNX file.
    The rules, if given, say which hands are likely. Without them, any shape that some table accepts is.
    `memory` is a file from `sikwu teach`, or its bytes.
    Raises `InputError` if the file is no photo. A photo without a hand is a reading that says so.
    """
    play = play_of(rules, house_rules, joker_indicator)
    if not isinstance(models, AnyModels):
        models = open_models(SHIPPED if models is None else as_path(models, "models", "bad_models"))
    if memory is not None and not isinstance(memory, bytes):
        memory = memory_bytes(as_path(memory, "memory", "bad_memory", "a path or a file's bytes"))
    if isinstance(models, Detector):
        return arrange(look(photo, models, memory, colour_order=colour_order)[1], play)
    decoded = photo_from(photo, WORKING_SIDE, colour_order)
    return models.run(reading_of(decoded, play, models.recall(memory), models.layout))


def open_models(path: Path, threads: int | None = None) -> AnyModels:
    if path.suffix.lower() == ".pt":
        advice = f"Export it first: yolo export model={path} format=onnx"
        raise InputError("bad_models", f"{path} needs torch, which serving never loads. {advice}")
    if os.path.isdir(path) or not (os.path.isfile(path) or path.suffix.lower() == ".onnx"):  # noqa: PTH112, PTH113
        return load_models(path, threads)
    return load_detector(path, threads)


def model_hashes(path: Path) -> dict[str, str]:
    """The SHA-256 of each file that reading uses, by its name."""
    files = [*sorted(path.glob("*.onnx")), layout_file(path)] if path.is_dir() else [path]
    return {file.name: digest(file) for file in files}


def check_memory(models: AnyModels, memory: bytes | None) -> None:
    """Raises if it can't be used, and otherwise readies it for the first photo."""
    if isinstance(models, Models):
        models.recall(memory)
    elif memory is not None:
        raise InputError(
            "bad_memory", "A tile memory works only with sikwu's own reader, not with an ONNX detector."
        )


def look(
    source: Source,
    models: AnyModels,
    memory: bytes | None = None,
    *,
    square_rows: bool = True,
    colour_order: str = "rgb",
) -> tuple[Photo, Detections]:
    if isinstance(models, Models):
        photo = photo_from(source, WORKING_SIDE, colour_order)
        return photo, models.run(perceive(photo, models.recall(memory), square_rows=square_rows))
    check_memory(models, memory)
    photo = photo_from(source, max(models.long_side, WORKING_SIDE), colour_order)
    return photo, models.detect(photo, square_rows=square_rows)


def detect(
    data: bytes, models: AnyModels, memory: bytes | None = None, *, square_rows: bool = True
) -> Detections:
    return look(data, models, memory, square_rows=square_rows)[1]

"""Reads a photo's file on a computer, where Pillow decodes it and onnxruntime answers at once."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

from sikwu.scoring import HouseRules
from sikwu.scoring.core.arguments import as_path
from sikwu.vision.detections import Detections
from sikwu.vision.image.decode import decode
from sikwu.vision.memory import memory_bytes
from sikwu.vision.perceive.detect import perceive
from sikwu.vision.pipeline import arranged, play_of
from sikwu.vision.reading import Reading
from sikwu.vision.runtime import SHIPPED, Models, load_models


def read(
    photo: bytes | bytearray | memoryview | str | PathLike[str],
    models: str | PathLike[str] | Models | None = None,
    *,
    rules: str | None = None,
    house_rules: Mapping[str, Any] | HouseRules | None = None,
    joker_indicator: str | None = None,
    memory: bytes | str | PathLike[str] | None = None,
) -> Reading:
    """Reads the hand in a photo, given as its file's bytes or path. `models` is a folder from `sikwu train`.

    The rules, if given, say which hands are likely. Without them, any shape that some table accepts is.
    `memory` is a file from `sikwu teach`, or its bytes.
    Raises `InputError` if the file is no photo. A photo without a hand is a reading that says so.
    """
    play = play_of(rules, house_rules, joker_indicator)
    if isinstance(photo, bytes | bytearray | memoryview):
        data = bytes(photo)
    else:
        data = as_path(photo, "photo", "not_a_photo", "a path or a file's bytes").read_bytes()
    if not isinstance(models, Models):
        models = load_models(SHIPPED if models is None else as_path(models, "models", "bad_models"))
    if memory is not None and not isinstance(memory, bytes):
        memory = memory_bytes(as_path(memory, "memory", "bad_memory", "a path or a file's bytes"))
    return arranged(detect(data, models, memory), play)


def detect(
    data: bytes, models: Models, memory: bytes | None = None, *, square_rows: bool = True
) -> Detections:
    return models.run(perceive(decode(data), models.recall(memory), square_rows=square_rows))

"""Decode, find, read, arrange."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

from sikwu.scoring import HouseRules
from sikwu.scoring import house_rules as validated
from sikwu.scoring.core.arguments import as_path
from sikwu.scoring.scorer import understood
from sikwu.scoring.systems.guangdong import GUANGDONG
from sikwu.vision.detection import Detection
from sikwu.vision.layout.arrange import arrange
from sikwu.vision.layout.play import ANY_PLAY, Play
from sikwu.vision.layout.runs import find_runs
from sikwu.vision.memory import memory_bytes
from sikwu.vision.perceive.detect import detect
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
    play = _play(rules, house_rules, joker_indicator)
    if isinstance(photo, bytes | bytearray | memoryview):
        data = bytes(photo)
    else:
        data = as_path(photo, "photo", "not_a_photo", "a path or a file's bytes").read_bytes()
    if not isinstance(models, Models):
        models = load_models(SHIPPED if models is None else as_path(models, "models", "bad_models"))
    if memory is not None and not isinstance(memory, bytes):
        memory = memory_bytes(as_path(memory, "memory", "bad_memory", "a path or a file's bytes"))
    seen = detect(data, models, memory)
    rows = zip(seen.xyxy.tolist(), seen.presence.tolist(), seen.faces.tolist(), strict=True)
    tiles = [Detection(tuple(box), presence, tuple(faces) * any(faces)) for box, presence, faces in rows]
    return arrange(find_runs(tiles), seen.frame, play, calibrated=seen.calibrated)


def _play(
    rules: str | None, house_rules: Mapping[str, Any] | HouseRules | None, joker_indicator: str | None
) -> Play:
    house = validated(house_rules, rules)
    ruled = bool(rules or house_rules)
    if not ruled:  # no other system has jokers
        house = validated(None, GUANGDONG.id)
    joker = understood({"joker_indicator": joker_indicator}, house).get("joker")
    return Play(house, joker) if ruled or joker is not None else ANY_PLAY

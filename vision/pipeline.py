"""Decode, find, read, arrange."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from sikwu.models.runtime import SHIPPED, Models, load_models
from sikwu.scoring import HouseRules
from sikwu.scoring import house_rules as validated
from sikwu.scoring.scorer import understood
from sikwu.vision.layout.arrange import arrange
from sikwu.vision.layout.play import ANY_PLAY, Play
from sikwu.vision.reading import Reading
from sikwu.vision.survey import survey


def read(
    photo: bytes | str | PathLike[str],
    models: str | PathLike[str] | Models | None = None,
    *,
    rules: str | None = None,
    house_rules: Mapping[str, Any] | HouseRules | None = None,
    joker_indicator: str | None = None,
) -> Reading:
    """Reads the hand in a photo, given as its file's bytes or path. `models` is a folder from `sikwu train`.

    The rules, if given, say which hands are likely. Without them, any shape that some table accepts is.
    Raises `InputError` if the file is no photo. A photo without a hand is a reading that says so.
    """
    play = ANY_PLAY
    if rules or house_rules:
        house = validated(house_rules, rules)
        play = Play(house, understood({"joker_indicator": joker_indicator}, house).get("joker"))
    data = photo if isinstance(photo, bytes) else Path(photo).read_bytes()
    seen = survey(data, models if isinstance(models, Models) else load_models(Path(models or SHIPPED)))
    return arrange(seen.runs, seen.frame, play, blurred=seen.blurred, open_ends=seen.open_ends)

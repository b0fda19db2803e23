"""Find, read, arrange. It needs only numpy, so that it also runs in a browser."""

from collections.abc import Mapping
from typing import Any

from sikwu.scoring import HouseRules
from sikwu.scoring import house_rules as validated
from sikwu.scoring.scorer import understood
from sikwu.scoring.systems.guangdong import GUANGDONG
from sikwu.vision.image.photo import Photo
from sikwu.vision.layout.arrange import arrange
from sikwu.vision.layout.network import LayoutNetwork
from sikwu.vision.layout.play import ANY_PLAY, Play
from sikwu.vision.perceive.asking import Asking
from sikwu.vision.perceive.detect import perceive
from sikwu.vision.perceive.recall import Recall
from sikwu.vision.reading import Reading


def reading_of(
    photo: Photo, play: Play, recall: Recall | None = None, layout: LayoutNetwork | None = None
) -> Asking[Reading]:
    return arrange((yield from perceive(photo, recall)), play, layout)


def play_of(
    rules: str | None, house_rules: Mapping[str, Any] | HouseRules | None, joker_indicator: str | None
) -> Play:
    house = validated(house_rules, rules)
    ruled = bool(rules or house_rules)
    if not ruled:  # no other system has jokers
        house = validated(None, GUANGDONG.id)
    joker = understood({"joker_indicator": joker_indicator}, house).get("joker")
    return Play(house, joker) if ruled or joker is not None else ANY_PLAY

"""Answers the requests that have a photo."""

from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sikwu.api.service import sight, viewfinder
from sikwu.api.service.request import RulesAndFacts
from sikwu.scoring import HouseRules, InputError, Score, house_rules, score
from sikwu.vision import Reading, read
from sikwu.vision.core.arrays import Pixels
from sikwu.vision.files import check_memory, decode_and_detect, open_models
from sikwu.vision.image.decode import decode
from sikwu.vision.image.draw import marked_with_crops, quick_jpeg
from sikwu.vision.networks.manifest import SHIPPED
from sikwu.vision.networks.runtime import Models
from sikwu.vision.perceive.memory import memory_bytes

_QUALITY = 85


@dataclass(frozen=True)
class Pictures:
    """JPEG files, as `data:` addresses."""

    marked: str  # the photo, with each tile named
    doubts: tuple[str | None, ...]  # for each of the reading's doubts, the tiles that it is about


@dataclass(frozen=True)
class ScoredPhoto:
    """What a photo shows, and its score."""

    reading: Reading
    score: Score
    pictures: Pictures | None = None


class PhotoService:
    """`house` gives the default system, and that system's default options. Each photo gets `threads`.

    `memory` is the tile memory for requests that bring none of their own.
    """

    def __init__(
        self,
        models: Path | None = None,
        house: HouseRules | None = None,
        threads: int | None = None,
        memory: Path | None = None,
    ) -> None:
        self.path = models or SHIPPED
        self._models, self._house = open_models(self.path, threads), house
        self._memory = memory_bytes(memory) if memory else None
        check_memory(self._models, self._memory)

    def read(self, photo: bytes, given: RulesAndFacts, memory: bytes | None = None) -> Reading:
        """Where nobody names any rules, every shape that some table accepts is likely."""
        has_rules = given.rules or given.house_rules or self._house
        return self._read(photo, given, given.house(house_rules(self._house)) if has_rules else None, memory)

    def score(
        self, photo: bytes, given: RulesAndFacts, memory: bytes | None = None, pictures: bool = False
    ) -> ScoredPhoto:
        house = given.house(house_rules(self._house))
        reading = self._read(photo, given, house, memory)
        result = score(reading, house_rules=house, **given.facts)
        return ScoredPhoto(reading, result, _pictures(photo, reading) if pictures else None)

    def look(self, photo: bytes, setup: Mapping[str, Any], memory: bytes | None = None) -> dict[str, Any]:
        """For the page. A phone's few corrections add to the host's memory, and do not replace it."""
        if not isinstance(self._models, Models):  # another maker's detector has no tile memory to teach
            if setup.get("teach") is not None:
                raise InputError(
                    "bad_lesson", "This server runs another maker's detector, which cannot be taught."
                )
            if "viewfinder" in setup:
                raise InputError("bad_request", "Another maker's detector cannot follow a live camera.")
            return sight.page_reading(*decode_and_detect(photo, self._models), setup)
        recall = self._models.recall(self._memory, memory or None)
        return self._models.run(viewfinder.answer_picture(decode(photo), setup, recall, self._models.layout))

    def _read(
        self, photo: bytes, given: RulesAndFacts, house: HouseRules | None, memory: bytes | None
    ) -> Reading:
        joker_indicator, memory = (
            given.facts.get("joker_indicator"),
            self._memory if memory is None else memory,
        )
        return read(photo, self._models, house_rules=house, joker_indicator=joker_indicator, memory=memory)


def _pictures(photo: bytes, reading: Reading) -> Pictures:
    def address(pixels: Pixels) -> str:
        return f"data:image/jpeg;base64,{b64encode(quick_jpeg(pixels, _QUALITY)).decode()}"

    marked, crops = marked_with_crops(photo, reading)
    return Pictures(address(marked), tuple(None if crop is None else address(crop) for crop in crops))

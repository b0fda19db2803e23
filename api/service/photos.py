"""Answers the requests that have a photo."""

from dataclasses import dataclass
from pathlib import Path

from sikwu.api.service.request import RulesAndFacts
from sikwu.scoring import HouseRules, Score, house_rules, score
from sikwu.vision import Reading, read
from sikwu.vision.runtime import SHIPPED, load_models


@dataclass(frozen=True)
class ScoredPhoto:
    """What a photo shows, and its score."""

    reading: Reading
    score: Score


class PhotoService:
    """`house` gives the default system, and that system's default options. Each photo gets `threads`."""

    def __init__(
        self, models: Path | None = None, house: HouseRules | None = None, threads: int | None = None
    ) -> None:
        self._models, self._house = load_models(models or SHIPPED, threads), house

    def read(self, photo: bytes, given: RulesAndFacts) -> Reading:
        """Where nobody names any rules, every shape that some table accepts is likely."""
        has_rules = given.rules or given.house_rules or self._house
        return self._read(photo, given, given.house(house_rules(self._house)) if has_rules else None)

    def score(self, photo: bytes, given: RulesAndFacts) -> ScoredPhoto:
        house = given.house(house_rules(self._house))
        reading = self._read(photo, given, house)
        return ScoredPhoto(reading, score(reading, house_rules=house, **given.facts))

    def _read(self, photo: bytes, given: RulesAndFacts, house: HouseRules | None) -> Reading:
        joker_indicator = given.facts.get("joker_indicator")
        return read(photo, self._models, house_rules=house, joker_indicator=joker_indicator)

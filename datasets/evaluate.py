"""Measures readings against photos whose hands are known."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from sikwu.scoring import InputError
from sikwu.scoring.core.hand import Hand
from sikwu.scoring.core.notation import parse_hand, tidy
from sikwu.vision import Reading
from sikwu.vision.layout.play import ANY_PLAY

INDEX = "hands.jsonl"


@dataclass(frozen=True)
class Truth:
    photo: Path
    hand: Hand | None  # None where the photo shows no 13- or 14-tile hand
    layout_clear: bool
    style: str

    @property
    def series(self) -> str:
        return self.photo.stem.rsplit("-", 1)[0]


@dataclass(frozen=True)
class Outcome:
    truth: Truth
    reading: Reading

    @property
    def hand(self) -> Hand:
        return parse_hand(self.reading.hand)

    @property
    def tiles_exact(self) -> bool:
        return self.truth.hand is not None and _tiles(self.truth.hand) == _tiles(self.hand)

    @property
    def hand_exact(self) -> bool:
        return self.truth.hand == self.hand

    @property
    def wrong(self) -> bool:
        return self.truth.hand is not None and not (
            self.hand_exact if self.truth.layout_clear else self.tiles_exact
        )

    @property
    def silent_error(self) -> bool:
        if not self.reading.sure:
            return False
        if self.truth.hand is None:
            return ANY_PLAY.is_complete(self.hand)
        # The index cannot say "one row with slight gaps", which counts as clear. That is the `red` series.
        return not (self.hand_exact and (self.truth.layout_clear or self.truth.series == "red"))


@dataclass(frozen=True)
class Measures:
    photos: int
    hands: int
    tiles_exact: int
    clear: int
    hand_exact: int  # of the clear
    sure: int  # of the clear and exact
    silent_errors: int


def read_index(folder: Path) -> list[Truth]:
    truths = []
    for number, line in enumerate((folder / INDEX).read_text("utf-8-sig", "replace").splitlines(), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            hand = None if row["hand"] is None else parse_hand(row["hand"])
            clear, style = row.get("layout_clear", True), row.get("style") or "chinese"
            truths.append(Truth(folder / row["file"], hand, clear, tidy(str(style))))
        except (ValueError, KeyError, TypeError) as error:
            cause = (
                error if isinstance(error, InputError) else "Expected a JSON object with `file` and `hand`."
            )
            raise InputError("bad_dataset", f"{folder / INDEX}, line {number}: {cause}") from error
    if not truths:
        raise InputError("bad_dataset", f"{folder / INDEX} lists no photos.")
    return truths


def by_series(outcomes: list[Outcome]) -> dict[str, Measures]:
    names = sorted({outcome.truth.series for outcome in outcomes})
    return {name: measure(one for one in outcomes if one.truth.series == name) for name in names}


def totals(outcomes: list[Outcome]) -> dict[str, Measures]:
    styles = sorted({outcome.truth.style for outcome in outcomes})
    return {
        **{
            f"{style} style": measure(one for one in outcomes if one.truth.style == style) for style in styles
        },
        "with melds": measure(one for one in outcomes if one.truth.hand and one.truth.hand.melds),
        "all": measure(outcomes),
    }


def measure(outcomes: Iterable[Outcome]) -> Measures:
    photos = list(outcomes)
    hands = [one for one in photos if one.truth.hand]
    clear = [one for one in hands if one.truth.layout_clear]
    exact = [one for one in clear if one.hand_exact]
    return Measures(
        photos=len(photos),
        hands=len(hands),
        tiles_exact=sum(one.tiles_exact for one in hands),
        clear=len(clear),
        hand_exact=len(exact),
        sure=sum(one.reading.sure for one in exact),
        silent_errors=sum(one.silent_error for one in photos),
    )


def _tiles(hand: Hand) -> tuple[object, ...]:
    return sorted(hand.playing_tiles), hand.bonus, hand.hidden_kongs

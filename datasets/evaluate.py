"""Measures readings against photos whose hands are known."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sikwu.datasets.files import read_text, without_repeats
from sikwu.datasets.schema import Schema, cause_of
from sikwu.scoring import InputError
from sikwu.scoring.core.hand import Hand
from sikwu.scoring.core.notation import parse_hand, tidy
from sikwu.vision import Reading, Role
from sikwu.vision.layout.play import ANY_PLAY

INDEX = "hands.jsonl"

_SWITCHES = {"true": True, "1": True, "false": False, "0": False}
_SLIGHT_GAP = (0.2, 0.6)  # in tile widths


class _Row(Schema):
    file: str
    hand: str | None
    read: str | None = None
    style: str | None = None
    layout_clear: object = True
    sure: object = None  # only `sikwu label` writes it


@dataclass(frozen=True)
class Truth:
    photo: Path
    hand: Hand | None  # None where the photo shows no 13- or 14-tile hand
    layout_clear: bool
    style: str
    labelled_by_model: bool = False  # the row is one that `sikwu label --hands` wrote
    first_read: Hand | None = None  # what it then read, if the row says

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
            # An index also gives no hand for a photo of five sets.
            return self.hand.size == 14 and ANY_PLAY.is_complete(self.hand)
        return not (self.hand_exact and (self.truth.layout_clear or _is_row_with_slight_gaps(self.reading)))

    @property
    def is_own_output(self) -> bool:
        """Whether the row still has the hand that a model gave it."""
        read = self.truth.first_read or (self.hand if self.reading.hand else None)
        return self.truth.labelled_by_model and self.truth.hand == read


@dataclass(frozen=True)
class Measures:
    photos: int
    hands: int
    tiles_exact: int
    clear: int
    hand_exact: int  # of the clear
    sure: int  # of the clear and exact
    silent_errors: int


def read_index(source: Path) -> list[Truth]:
    """`source` is the index, or its folder."""
    truths, index = [], source / INDEX if source.is_dir() else source
    for number, line in enumerate(read_text(index).split("\n"), 1):
        try:
            if line.strip():
                truths.append(_truth(line, index.parent))
        except InputError as error:
            raise InputError("bad_dataset", f"{index}, line {number}: {error}") from error
    if not truths:
        raise InputError("bad_dataset", f"{index} lists no photos.")
    return truths


def _truth(line: str, folder: Path) -> Truth:
    try:
        row = _Row.model_validate(json.loads(line, object_pairs_hook=without_repeats))
    except (ValueError, RecursionError) as error:
        expected = "Expected a JSON object with `file` and `hand`"
        raise InputError("bad_dataset", f"{expected}: {cause_of(error)}.") from error
    if (clear := _SWITCHES.get(tidy(str(row.layout_clear)))) is None:
        raise InputError("bad_dataset", "`layout_clear` must be true or false.")
    hand, read = (None if text is None else parse_hand(text) for text in (row.hand, row.read))
    return Truth(
        folder / row.file, hand, clear, tidy(row.style or "chinese"), "sure" in row.model_fields_set, read
    )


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


def _is_row_with_slight_gaps(reading: Reading) -> bool:
    """An index calls any gap between sets unclear, but players take such a row for concealed."""
    boxes = np.array([tile.box for tile in reading.tiles if tile.role in (Role.CONCEALED, Role.MELD)], float)
    if len(boxes) < 3:
        return False
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    centres -= centres.mean(0)
    along, across = (centres @ np.linalg.svd(centres)[2].T).T
    step = np.median(steps := np.diff(np.sort(along)))
    least, most = _SLIGHT_GAP
    return bool(np.abs(across).max() < step / 2 and least * step < steps.max() - step < most * step)


def _tiles(hand: Hand) -> tuple[object, ...]:
    return sorted(hand.playing_tiles), hand.bonus, hand.hidden_kongs

"""Gathers what the report shows: each photo's labels as they now stand, and who said otherwise."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from sikwu.datasets.annotations import SAME_TILE, Annotated, Box, Boxes, Origin, fits
from sikwu.datasets.batch.compare import Comparison, Disagreement
from sikwu.datasets.batch.corrections import differences, labels_now
from sikwu.datasets.batch.ledger import Ledger, place_of
from sikwu.datasets.formats import FORMATS
from sikwu.datasets.history import History, boxes_from
from sikwu.scoring import InputError

# What a box differs from: the model's label, the label before --again, or that of --compare.
Difference = Literal["corrected", "changed", "compared"]


@dataclass(slots=True)
class ReviewedBox:
    box: Box
    others: dict[Difference, Box | None]  # None where there was no box
    is_absent: bool = False  # only one of the `others` has it
    jpeg: bytes | None = None


@dataclass(frozen=True)
class ReviewedPhoto:
    labels: Annotated
    certainty: float
    boxes: list[ReviewedBox]
    compared: Path | None  # the file that disagrees with the model

    @property
    def is_touched(self) -> bool:
        return self.labels.origin is not Origin.PREDICTED


class Review:
    def __init__(self, out: Path, ledger: Ledger, comparison: Comparison | None, new: int) -> None:
        """`new` photos were labelled just now. If that is all of them, nobody can have corrected any."""
        self._ledger, self._histories = ledger, ledger.histories()
        self._disputes = defaultdict[Path, list[Disagreement]](list)
        for one in comparison.disagreements if comparison else ():
            self._disputes[one.photo].append(one)
        self.fault: str | None = None  # why the labels cannot be read, in which case the model's are shown
        self._now: dict[str, Annotated] | None = None
        try:
            if new < len(self._histories):
                self._now = labels_now(out, self._histories)
        except InputError as error:
            self.fault = error.message
        self._label_file = FORMATS[ledger.format].label_file
        # Corrections that a program which reads only the folder's own format would miss.
        self.elsewhere = [
            photo.file
            for photo in (self._now or {}).values()
            if photo.file
            and photo.origin is not Origin.PREDICTED
            and photo.file != self._label_file(photo.image)
            and not self._histories[photo.image.stem].is_current(photo.boxes)
        ]

    def touched(self) -> dict[str, Boxes] | None:
        """The labels that are a person's, by each photo's name. None if they cannot be read."""
        if self._now is None:
            return None if self.fault else {}
        mine = {name: one.boxes for name, one in self._now.items() if one.origin is not Origin.PREDICTED}
        return mine | dict.fromkeys(self._histories.keys() - self._now.keys(), ())

    def photos(self) -> Iterator[ReviewedPhoto]:
        crops = self._ledger.crops()
        for record in self._ledger.records():
            if not (written := record.photo).image.exists():
                continue
            name, disputes = written.image.stem, self._disputes.get(written.image, [])
            if self._now is None:
                now = replace(written, file=self._label_file(written.image))
            else:  # labels that are not there were deleted
                now = self._now.get(name) or replace(written, boxes=(), origin=Origin.CORRECTED)
            boxes = _boxes(now, written, self._histories[name])
            _note(boxes, "compared", ((one.label, one.found) for one in disputes))
            for one in boxes if name in crops else ():
                one.jpeg = crops[name].get(place_of(one.others.get("corrected") or one.box))
            labels = replace(written, file=now.file, origin=now.origin)
            yield ReviewedPhoto(labels, record.certainty, boxes, disputes[0].file if disputes else None)


def _boxes(now: Annotated, written: Annotated, history: History) -> list[ReviewedBox]:
    """Those that are still the model's keep its confidence."""
    earlier = boxes_from(history.versions[-2]) if history.versions[1:] else None
    if now.origin is Origin.PREDICTED:
        boxes = [ReviewedBox(box, {}) for box in written.boxes]
        _note(boxes, "changed", () if earlier is None else differences(earlier, written.boxes, history.slack))
        return boxes
    # After `sikwu convert`, what was written is a person's, and the model's labels came before it.
    own = written.boxes if history.origin is Origin.PREDICTED or earlier is None else earlier
    boxes = [
        ReviewedBox(next((one for one in own if box.is_same(one, history.slack)), box), {})
        for box in now.boxes
    ]
    _note(boxes, "corrected", differences(own, now.boxes, history.slack))
    return boxes


def _note(boxes: list[ReviewedBox], kind: Difference, pairs: Iterable[tuple[Box | None, Box | None]]) -> None:
    """Each pair is the other's box, and ours."""
    for other, ours in pairs:
        fit = fits((ours,), tuple(one.box for one in boxes))[0] if ours and boxes else None
        if fit is not None and fit.max() >= SAME_TILE:
            boxes[fit.argmax()].others[kind] = other
        elif shown := other or ours:
            boxes.append(ReviewedBox(shown, {kind: other}, is_absent=True))

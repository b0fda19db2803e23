"""Adds the tile memory's evidence to the reader's, by a rule that `models/training/recall.py` fits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from threading import Lock
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sikwu.scoring.core.tiles import Tile
from sikwu.vision.core.arrays import Floats, Pixels
from sikwu.vision.core.detections import LEAST_READABLE
from sikwu.vision.image.crops import crop_from_jpeg
from sikwu.vision.networks.manifest import NOT_A_TILE, SHIPPED
from sikwu.vision.perceive.inference import InferenceRequest, InferenceSteps
from sikwu.vision.perceive.memory import MOST_EXAMPLES, Example, parse_memory

RULE = SHIPPED / "recall.npz"
CLEAR = 0.7  # once a memory has a say, the layout doubts any face that is read no more strongly than this
_STRANGE = 3  # faces that the reader takes for others; fewer may be slips
_TURNS = 4
_UNLIKE = 0.5  # likeness is a cosine, and one below this says no more than having no example does

Rule = Mapping[str, Floats]


class ReadExample(NamedTuple):
    """What the reader makes of an example's crop."""

    reading: Floats
    features: Floats  # a unit vector for each quarter turn


class Clues(NamedTuple):
    """The rule's inputs."""

    photo: Floats  # of whether the photo shows a set that the memory holds
    faces: Floats  # crops x faces x clues, of whether the crop shows that face
    likeness: Floats  # crops x faces: that of the nearest example


@dataclass(frozen=True, eq=False)
class Recall:
    """A memory as one reader sees it, with a row for each example. It holds no pixels."""

    tiles: NDArray[np.intp]
    lessons: NDArray[np.bool_]
    readings: Floats
    features: Floats  # examples x turns x features

    @classmethod
    def of(cls, tiles: Sequence[Tile], lessons: Sequence[bool], read: Sequence[ReadExample]) -> "Recall":
        readings, features = map(np.stack, zip(*read, strict=True))
        return cls(np.array(tiles, np.intp), np.array(lessons), readings, features)

    def weigh(self, readings: Floats, features: Floats) -> Floats:
        """Takes and returns each crop's probability of each tile, and then of NOT_A_TILE."""
        clues, rule = self.clues(readings, features), load_rule()
        if _output(rule, "photo", clues.photo) < 0:
            return readings
        weighed = readings + 1e-6
        weighed[:, :NOT_A_TILE] *= 1 + np.exp(_output(rule, "faces", clues.faces).clip(max=50))
        return self._limited(weighed / weighed.sum(1, keepdims=True), readings)

    def clues(self, readings: Floats, features: Floats) -> Clues:
        cosines = unit(features) @ self.features.reshape(len(self.tiles) * _TURNS, -1).T
        likeness = (cosines.reshape(len(readings), -1, _TURNS).max(2) - _UNLIKE).clip(0)  # crops x examples
        return Clues(self._photo_clues(readings, likeness), *self._face_clues(readings, likeness))

    @property
    def _misread(self) -> NDArray[np.bool_]:
        return np.asarray(self.readings.argmax(1) != self.tiles)

    @property
    def _belief_in_name(self) -> Floats:
        return self.readings[np.arange(len(self.tiles)), self.tiles]

    def _photo_clues(self, readings: Floats, likeness: Floats) -> Floats:
        # A crop that reads as an example does, but looks unlike it, is a sign of another set.
        pairs = readings.argmax(1)[:, None] == self.readings.argmax(1)
        pairs &= readings.max(1, keepdims=True) > LEAST_READABLE
        paired = [(likeness * some).max(1)[some.any(1)] for some in (pairs, pairs & self._misread)]
        best = likeness.max(1)
        clues = [
            best.max(),
            np.sort(best)[-3:].mean(),
            np.median(best),
            *(some.sum() / max(len(some), 1) for some in paired),
            *(np.log1p(len(some)) for some in paired),
            self._misread[likeness.argmax(1)].mean(),
            self._misread.mean(),
            *np.log(likeness.shape),
            self.readings.max(1).mean(),
            readings.max(1).mean(),
        ]
        return np.array(clues, np.float32)

    def _face_clues(self, readings: Floats, likeness: Floats) -> tuple[Floats, Floats]:
        named, misread = self.tiles == np.arange(NOT_A_TILE)[:, None], self._misread
        by_face = likeness[:, None] * named  # crops x faces x examples
        nearest, like, best = by_face.argmax(2), by_face.max(2), likeness.max(1, keepdims=True)
        np.put_along_axis(by_face, nearest[..., None], 0, 2)
        mistaken_for = np.bincount(self.readings[misread].argmax(1), minlength=NOT_A_TILE + 1)[:NOT_A_TILE]
        clues = [
            # What the reader makes of the crop
            _log(readings[:, :NOT_A_TILE]),
            _log_odds(readings.max(1, keepdims=True)),
            # Its likeness to this face's two nearest examples, to any other face, and to the face read
            named.any(1),
            like,
            by_face.max(2),
            np.where(like < best, best, np.sort(like)[:, -2:-1]),
            np.take_along_axis(np.pad(like, ((0, 0), (0, 1))), readings.argmax(1, keepdims=True), 1),
            np.median(best),
            # How far this face's nearest example may be trusted
            (like > 0) * self.lessons[nearest],
            (like > 0) * _log(self._belief_in_name)[nearest],
            (like > 0) * _log_odds(self.readings.max(1))[nearest],
            # How well the reader knows the set, and how much of it was taught
            np.log1p(mistaken_for),
            np.log1p(len({*self.tiles[misread]})),
            misread.mean(),
            named.any(1).mean(),
        ]
        return np.stack(np.broadcast_arrays(*clues), 2, dtype=np.float32), like

    def _limited(self, weighed: Floats, readings: Floats) -> Floats:
        """An example may be misnamed, so whatever the rule says, only these grounds make a face sure."""
        rows, face, is_clear = np.arange(len(readings)), weighed.argmax(1), readings.max(1) > CLEAR
        before, after = readings[rows, face], weighed[rows, face]
        needs_help = self._belief_in_name <= CLEAR
        # A lesson's tile that clearly reads as another may be a slip, unless it is not the only such one.
        surprises = np.bincount(self.tiles[self.lessons & self._misread], minlength=NOT_A_TILE)
        may_be_slip = self._misread & (self.readings.max(1) > CLEAR) & (surprises[self.tiles] < 2)
        checked = self.lessons & (~may_be_slip | (np.count_nonzero(surprises) >= _STRANGE))
        may_be_sure = np.isin(face, self.tiles) & (before > LEAST_READABLE)
        may_be_sure |= np.isin(face, self.tiles[checked]) & ~is_clear
        may_be_sure &= face != Tile.WHITE  # any tile under glare is just like a blank one
        may_be_sure |= np.isin(face, self.tiles[checked & needs_help])
        # Otherwise it is doubted, and displaces a clear reading only on a set that the reader does not know.
        most = np.where(is_clear & (len({*self.tiles[self._misread]}) < _STRANGE), 1 - CLEAR, CLEAR)
        excess = np.where(may_be_sure, 0, after - np.maximum(before, most)).clip(0)
        limited: Floats = weighed + (excess / np.maximum(after - before, 1e-9))[:, None] * (
            readings - weighed
        )
        return limited


class Recalls:
    """Keeps the `most` memories last used, as reading their crops costs far more than a photo."""

    def __init__(self, most: int) -> None:
        self._most, self._changing = most, Lock()
        # By the files' hashes, the latest used last: each memory, and the hash of each of its crops.
        self._kept: dict[tuple[bytes, ...], tuple[Recall, list[bytes]]] = {}

    def of(self, *files: bytes) -> InferenceSteps[Recall | None]:
        """Takes memory files' bytes. Where they hold too many examples together, the later ones count."""
        key = tuple(sha256(file).digest() for file in files)
        if not (found := self._kept.get(key)):
            examples = {example.jpeg: example for file in files for example in parse_memory(file)}
            if not examples:
                return None
            found = yield from self._read([*examples.values()][-MOST_EXAMPLES:])
        with self._changing:
            others = [item for item in self._kept.items() if item[0] != key]
            self._kept = dict([*others, (key, found)][-self._most :])
        return found[0]

    def _read(self, examples: list[Example]) -> InferenceSteps[tuple[Recall, list[bytes]]]:
        """A correction adds one example, so only crops that no kept memory holds are read."""
        known = {
            crop: ReadExample(reading, features)
            for recall, crops in self._kept.values()
            for crop, reading, features in zip(crops, recall.readings, recall.features, strict=True)
        }
        crops, read = [sha256(example.jpeg).digest() for example in examples], []
        for crop, example in zip(crops, examples, strict=True):
            read.append(known.get(crop) or (yield from read_example(crop_from_jpeg(example.jpeg))))
        return Recall.of([one.tile for one in examples], [one.lesson for one in examples], read), crops


def read_example(crop: Pixels) -> InferenceSteps[ReadExample]:
    turns = np.stack([np.rot90(crop, turn) for turn in range(_TURNS)])
    readings, features = yield InferenceRequest("reader", turns, ("output", "features"))
    return ReadExample(readings[readings.max(1).argmax()], unit(features))


def unit(features: Floats) -> Floats:
    """The square root keeps the few features that name the face from drowning those of its design."""
    roots = np.sqrt(features.clip(0))
    scaled: Floats = roots / (np.linalg.norm(roots, axis=1, keepdims=True) + 1e-9)
    return scaled


@cache
def load_rule() -> Rule:
    with np.load(RULE) as stored:
        return dict(stored)


def _output(rule: Rule, name: str, clues: Floats) -> Floats:
    """Log odds, from a network with one hidden layer."""
    hidden = np.tanh(clues @ rule[f"{name}.0.weight"].T + rule[f"{name}.0.bias"])
    output: Floats = hidden @ rule[f"{name}.2.weight"][0] + rule[f"{name}.2.bias"][0]
    return output


def _log(chances: Floats) -> Floats:
    return np.asarray(np.log(chances + 1e-4))


def _log_odds(chances: Floats) -> Floats:
    return np.asarray(_log(chances) - _log(1 - chances))

"""Adds the tile memory's evidence to the reader's: how like each taught face a crop is."""

from dataclasses import dataclass
from hashlib import sha256
from operator import itemgetter
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from sikwu.scoring.core.tiles import Tile
from sikwu.vision.arrays import Floats
from sikwu.vision.detections import LEAST_READABLE
from sikwu.vision.image.crops import crop_from_jpeg
from sikwu.vision.manifest import NOT_A_TILE
from sikwu.vision.memory import MOST_EXAMPLES, parse_memory
from sikwu.vision.perceive.asking import Asking, Question

# Likeness is a cosine. Photos of one tile have about 0.91, and different faces seldom over 0.76.
_UNLIKE, _ALIKE = 0.66, 0.9
_MATCHED = (0.78, 0.83)  # over which the memory goes from having no say to having all of it
_UNSTEADINESS = 0.05  # how much less alike photos of a tile are, if the reader does not know its design
_MOST_EVIDENCE = 5.5  # as a logarithm; a little less than the reader's odds on a clear face
_DISPUTED = 0.25  # the share that the loser keeps, where reader and memory disagree and neither is ruled out
_TURNS = 4

Seen = tuple[int, Floats]  # the reader's answer for a crop, and a unit vector for each of its quarter turns


@dataclass(frozen=True, eq=False)
class Recall:
    """A memory as one reader sees it. It holds no pixels."""

    features: Floats  # a unit vector for each quarter turn of each example, sorted by tile
    tiles: NDArray[np.intp]
    mistakes: Floats  # for each of the reader's answers, how many examples of other faces it is given to
    answers: dict[bytes, int]  # the reader's, by each example's hash, in the same order

    @property
    def crops(self) -> dict[bytes, Seen]:
        seen = zip(self.answers.values(), np.split(self.features, len(self.answers)), strict=True)
        return dict(zip(self.answers, seen, strict=True))

    def weigh(self, readings: Floats, features: Floats) -> Floats:
        """Takes and returns each crop's probability of each tile, and then of NOT_A_TILE."""
        taught, starts = np.unique(self.tiles, return_index=True)
        # One example against the reader may be a slip. More show that the reader does not know the set.
        strangeness = max(self.mistakes.sum() - 1, 0) * _TURNS / len(self.tiles)
        likeness = np.maximum.reduceat(_unit(features) @ self.features.T, starts, axis=1)
        likeness += strangeness * _UNSTEADINESS
        best = likeness.max(1, keepdims=True)
        # Where most of a photo's tiles match, it shows the taught set, and a looser match will do.
        say = np.interp(np.maximum(best, (best + np.median(best)) / 2), _MATCHED, (0, 1))
        support = np.interp(likeness, (_UNLIKE, _ALIKE), (-1, 1))
        evidence = np.full_like(readings, -strangeness)
        evidence[:, self.mistakes > 1] = -np.maximum(support.max(1, keepdims=True), strangeness)
        evidence[:, taught] = support
        evidence[:, NOT_A_TILE] = -1
        weighed = readings ** (1 - say * strangeness) * np.exp(_MOST_EVIDENCE * say * evidence)
        weighed /= weighed.sum(1, keepdims=True)
        # One wrong example, or one of a covered tile, must leave a doubt.
        rows, read = np.arange(len(readings)), readings.argmax(1)
        known = np.isin(read, taught) | (self.mistakes[read] > 1)
        ruled_out = known & (evidence[rows, read] < evidence.max(1) - 0.5)
        disputed = (weighed.argmax(1) != read) & ~ruled_out | (readings.max(1) < LEAST_READABLE / 2)
        # Against a clear reading, one example alone is the loser.
        kept = np.where((readings.max(1) > 1 - _DISPUTED) & (not strangeness), 1 - _DISPUTED, _DISPUTED)
        mixed = weighed + (kept * disputed)[:, None] * (readings - weighed)
        # So must one right example that the reader misreads, just as it does this crop.
        nearest = np.eye(NOT_A_TILE + 1)[taught[likeness.argmax(1)]]
        contested = (self.mistakes[mixed.argmax(1)] > 0) & (support.max(1) > 0.5)
        result: Floats = mixed + _DISPUTED * say * contested[:, None] * (nearest - mixed)
        return result


class Recalls:
    """Keeps the `most` memories last used, as reading their crops costs far more than a photo."""

    def __init__(self, most: int) -> None:
        self._most, self._changing = most, Lock()
        self._kept: dict[tuple[bytes, ...], Recall] = {}  # by the files' hashes, the latest used last

    def of(self, *files: bytes) -> Asking[Recall | None]:
        """Takes memory files' bytes. Where they hold too many examples together, the later ones count."""
        key = tuple(sha256(file).digest() for file in files)
        if not (recall := self._kept.get(key)):
            tiles = {example.jpeg: example.tile for file in files for example in parse_memory(file)}
            if not tiles:
                return None
            recall = yield from self._read(sorted([*tiles.items()][-MOST_EXAMPLES:], key=itemgetter(1)))
        with self._changing:
            others = [item for item in self._kept.items() if item[0] != key]
            self._kept = dict([*others, (key, recall)][-self._most :])
        return recall

    def _read(self, examples: list[tuple[bytes, Tile]]) -> Asking[Recall]:
        """A correction adds one example, so only crops that no kept memory holds are read."""
        known = {crop: seen for recall in self._kept.values() for crop, seen in recall.crops.items()}
        features, answers, mistakes = [], {}, np.zeros(NOT_A_TILE + 1)
        for jpeg, tile in examples:
            crop = sha256(jpeg).digest()
            answers[crop], found = known.get(crop) or (yield from _seen(jpeg))
            features.append(found)
            mistakes[answers[crop]] += answers[crop] != tile
        tiles = np.repeat([tile for _, tile in examples], _TURNS)
        return Recall(np.concatenate(features), tiles, mistakes, answers)


def _seen(jpeg: bytes) -> Asking[Seen]:
    crop = crop_from_jpeg(jpeg)
    turns = np.stack([np.rot90(crop, turn) for turn in range(_TURNS)])
    readings, features = yield Question("reader", turns, ("output", "features"))
    return int(readings.mean(0).argmax()), _unit(features)


def _unit(features: Floats) -> Floats:
    """The square root keeps the few features that name the face from drowning those of its design."""
    roots = np.sqrt(features.clip(0))
    unit: Floats = roots / (np.linalg.norm(roots, axis=1, keepdims=True) + 1e-9)
    return unit

"""Adds the tile memory's evidence to the reader's: how like each taught face a crop is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sikwu.vision.arrays import Floats
from sikwu.vision.detections import LEAST_READABLE
from sikwu.vision.image.crops import crop_from_jpeg
from sikwu.vision.manifest import NOT_A_TILE
from sikwu.vision.memory import Example
from sikwu.vision.perceive.asking import Asking, Question

# Likeness is a cosine. Photos of one tile have about 0.91, and different faces seldom over 0.76.
_UNLIKE, _ALIKE = 0.66, 0.9
_MATCHED = (0.78, 0.83)  # over which the memory goes from having no say to having all of it
_UNSTEADINESS = 0.05  # how much less alike photos of a tile are, if the reader does not know its design
# As a logarithm. The reader's odds on a clear face are greater, so one example alone cannot overrule it.
_MOST_EVIDENCE = 5.5
_DISPUTED = 0.25  # the share that the loser keeps, where reader and memory disagree and neither is ruled out
_TURNS = 4


@dataclass(frozen=True, eq=False)
class Recall:
    """A memory as one reader sees it. It holds no pixels."""

    features: Floats  # a unit vector for each quarter turn of each example, sorted by tile
    tiles: NDArray[np.intp]
    mistakes: Floats  # for each of the reader's answers, how many examples of other faces it is given to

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
        mixed = weighed + _DISPUTED * disputed[:, None] * (readings - weighed)
        # So must one right example that the reader misreads, just as it does this crop.
        nearest = np.eye(NOT_A_TILE + 1)[taught[likeness.argmax(1)]]
        contested = (self.mistakes[mixed.argmax(1)] > 0) & (support.max(1) > 0.5)
        result: Floats = mixed + _DISPUTED * say * contested[:, None] * (nearest - mixed)
        return result


def recalled(examples: Sequence[Example]) -> Asking[Recall | None]:
    examples, features = sorted(examples, key=lambda example: example.tile), []
    mistakes = np.zeros(NOT_A_TILE + 1)
    for example in examples:
        turns = np.stack([np.rot90(crop_from_jpeg(example.jpeg), turn) for turn in range(_TURNS)])
        readings, found = yield Question("reader", turns, ("output", "features"))
        features.append(found)
        read = readings.mean(0).argmax()
        mistakes[read] += read != example.tile
    tiles = np.repeat([example.tile for example in examples], _TURNS)
    return Recall(_unit(np.concatenate(features)), tiles, mistakes) if examples else None


def _unit(features: Floats) -> Floats:
    """The square root keeps the few features that name the face from drowning those of its design."""
    roots = np.sqrt(features.clip(0))
    unit: Floats = roots / (np.linalg.norm(roots, axis=1, keepdims=True) + 1e-9)
    return unit

"""Random choices that are quick one at a time, which numpy's `choice` is not."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from numpy.random import Generator

T = TypeVar("T")


def pick(options: Sequence[T], rng: Generator) -> T:
    return options[int(rng.random() * len(options))]


def weighted(shares: Mapping[T, float], rng: Generator) -> T:
    left = rng.random() * sum(shares.values())
    for option, share in shares.items():
        if (left := left - share) < 0:
            return option
    return next(iter(shares))


def between(low: float, high: float, rng: Generator) -> float:
    return low + (high - low) * rng.random()


def shuffled(items: Sequence[T], rng: Generator) -> list[T]:
    return sorted(items, key=lambda _: rng.random())

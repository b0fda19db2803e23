"""The seam between perception and its networks.

A step that needs a network yields a `Question` and is sent the answer. So the same steps run on networks that
answer at once, as `Models.run` has them, or that must be awaited.
"""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Literal, TypeVar

from sikwu.vision.arrays import Floats, Pixels

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Question:
    network: Literal["finder", "reader"]
    images: Pixels  # a batch
    outputs: tuple[str, ...] = ("output",)


Asking = Generator[Question, list[Floats], T]

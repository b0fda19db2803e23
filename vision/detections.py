"""Everything in a photo that may be a tile. This is all that the layout knows of the photo."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sikwu.vision.arrays import Floats
from sikwu.vision.frame import Frame

# A covered, washed-out or blurred face has a flat reading, which gives no face more than this.
LEAST_READABLE = 0.2


@dataclass(frozen=True, eq=False)
class Detections:
    """Parallel arrays, with a row for each box."""

    xyxy: Floats  # in the frame's view
    presence: Floats  # the probability that it is a tile at all
    faces: Floats  # if it is, the probability of each Tile; all 0 when it lies face down
    frame: Frame
    calibrated: bool = True  # False for another's model, whose readings are then never sure

    def __len__(self) -> int:
        return len(self.xyxy)

    def __getitem__(self, rows: NDArray[Any]) -> "Detections":
        return replace(self, xyxy=self.xyxy[rows], presence=self.presence[rows], faces=self.faces[rows])

    @property
    def face_up(self) -> NDArray[np.bool_]:
        return np.asarray(self.faces.any(1))

    @property
    def readable(self) -> NDArray[np.bool_]:
        return np.asarray(self.faces.max(1) > LEAST_READABLE)

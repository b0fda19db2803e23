"""Everything in a photo that may be a tile. This is all that the layout knows of the photo."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sikwu.vision.core.arrays import Floats
from sikwu.vision.core.frame import Frame

# A covered, washed-out or blurred face has a flat reading, which gives no face more than this.
LEAST_READABLE = 0.2
TURNS = 4  # quarter turns from upright, counted anticlockwise as `np.rot90` does


@dataclass(frozen=True, eq=False)
class Detections:
    """Parallel arrays, with a row for each box."""

    xyxy: Floats  # in the frame's view
    presence: Floats  # the probability that it is a tile at all
    faces: Floats  # if it is, the probability of each Tile; all 0 when it lies face down
    facing: Floats  # that the face's top points up, left, down or right in the view; uniform if unknown
    red: Floats  # the probability that it is a red five, if it is a five; 0 if unknown
    frame: Frame
    calibrated: bool = True  # False for another's model, whose readings are then never sure
    recalled: bool = False  # a tile memory had a say in the faces

    @classmethod
    def from_faces(
        cls, xyxy: Floats, presence: Floats, faces: Floats, frame: Frame, *, calibrated: bool = True
    ) -> "Detections":
        """For a model that tells neither which way a tile faces nor whether a five is red."""
        facing, red = np.full((len(xyxy), TURNS), 1 / TURNS), np.zeros(len(xyxy))
        return cls(xyxy, presence, faces, facing, red, frame, calibrated)

    def __len__(self) -> int:
        return len(self.xyxy)

    def __getitem__(self, rows: NDArray[Any]) -> "Detections":
        columns = (self.xyxy, self.presence, self.faces, self.facing, self.red)
        xyxy, presence, faces, facing, red = (column[rows] for column in columns)
        return replace(self, xyxy=xyxy, presence=presence, faces=faces, facing=facing, red=red)

    @property
    def face_up(self) -> NDArray[np.bool_]:
        return np.asarray(self.faces.any(1))

    @property
    def readable(self) -> NDArray[np.bool_]:
        return np.asarray(self.faces.max(1) > LEAST_READABLE)

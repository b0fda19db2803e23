"""Finds and reads everything in a photo that may be a tile."""

import numpy as np

from sikwu.vision.detections import Detections
from sikwu.vision.perceive.survey import survey
from sikwu.vision.runtime import NOT_A_TILE, Models


def detect(data: bytes, models: Models) -> Detections:
    seen = survey(data, models)
    found = seen.detections
    faces = np.array([one.faces or [0] * NOT_A_TILE for one in found], float).reshape(-1, NOT_A_TILE)
    xyxy = np.array([one.box for one in found]).reshape(-1, 4)
    return Detections(xyxy, np.array([one.presence for one in found]), faces, seen.frame)

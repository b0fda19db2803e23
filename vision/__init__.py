"""From a photo to the hand in it."""

from sikwu.vision.pipeline import read
from sikwu.vision.reading import Alternative, Doubt, DoubtKind, Reading, ReadTile, Role

__all__ = ["Alternative", "Doubt", "DoubtKind", "ReadTile", "Reading", "Role", "read"]

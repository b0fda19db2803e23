"""Groups detections into a hand. Pure geometry and rules: no pixels and no weights."""

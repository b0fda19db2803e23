"""The work on pixels, from whichever side of the seam this Python can run."""

import sys

if sys.platform == "emscripten":
    from sikwu.vision.image.browser import from_jpeg, padded, stretched, to_jpeg, warped
else:
    from sikwu.vision.image.native import from_jpeg, padded, stretched, to_jpeg, warped

__all__ = ["from_jpeg", "padded", "stretched", "to_jpeg", "warped"]

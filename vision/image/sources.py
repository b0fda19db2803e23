"""Takes a photo in any form that a Python program may hold it."""

import io
from os import PathLike
from typing import IO, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sikwu.scoring import InputError
from sikwu.scoring.core.arguments import as_path
from sikwu.vision.image.decode import decode, decoded_image
from sikwu.vision.image.photo import Photo
from sikwu.vision.image.resize import resized

Source: TypeAlias = (
    bytes | bytearray | memoryview | str | PathLike[str] | IO[bytes] | Image.Image | NDArray[Any]
)

_FORMS = "a path, a file's bytes, an open binary file, a Pillow image or a numpy array"


def photo_from(source: Source, long_side: int, colour_order: str) -> Photo:
    """The caller's image, array or file is neither changed nor closed."""
    if (order := str(colour_order).strip().lower()) not in ("rgb", "bgr"):
        raise InputError("not_a_photo", f"`colour_order` must be 'rgb' or 'bgr', not {colour_order!r:.40}.")
    if isinstance(source, np.ndarray):
        return _from_array(source, long_side, order == "bgr")
    if order == "bgr":
        raise InputError(
            "not_a_photo", "`colour_order` is only for a numpy array. Anything else states its own."
        )
    if isinstance(source, Image.Image):
        return decoded_image(source, long_side)
    if isinstance(source, bytes | bytearray | memoryview):
        return decode(bytes(source), long_side)
    if isinstance(source, io.TextIOBase):
        raise InputError("not_a_photo", "The `photo` file is open as text. Open it with 'rb'.")
    if hasattr(source, "read"):
        return decode(source.read(), long_side)
    return decode(as_path(source, "photo", "not_a_photo", _FORMS).read_bytes(), long_side)


def _from_array(array: NDArray[Any], long_side: int, is_bgr: bool) -> Photo:
    channels = array.shape[2] if array.ndim == 3 else 1
    if array.dtype != np.uint8 or array.ndim not in (2, 3) or channels not in (1, 3, 4) or not array.size:
        wanted = "uint8, and height x width with 1, 3 or 4 channels last"
        raise InputError("not_a_photo", f"A `photo` array must be {wanted}, not {array.dtype} {array.shape}.")
    height, width = array.shape[:2]
    if channels != 3:
        image = Image.fromarray(array.reshape(height, width) if channels == 1 else array)
        pixels = decoded_image(image, long_side).pixels
    else:  # reduced first, so that the rest is quick
        factor = max(max(width, height) // long_side, 1)
        pixels = resized(array, (max(width // factor, 1), max(height // factor, 1)))
    return Photo(np.ascontiguousarray(pixels[..., ::-1] if is_bgr else pixels), width, height)

"""Turns a photo's bytes into upright RGB pixels."""

import io
import math
from dataclasses import dataclass

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from sikwu.scoring import InputError
from sikwu.vision.arrays import Pixels

PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".avif")
MAX_PIXELS = 210_000_000
WORKING_SIDE = 1000

_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF")
_SIDEWAYS = (5, 6, 7, 8)  # EXIF orientations that swap width and height

pillow_heif.register_heif_opener()
# Pillow's own guard would warn at 108 MP and refuse 200 MP, both of which phones send.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS


@dataclass(frozen=True, eq=False)
class Photo:
    """Upright pixels, perhaps reduced, and the size of the upright original."""

    pixels: Pixels
    width: int
    height: int

    @property
    def reduction(self) -> float:
        """Pixels of the original to one pixel here."""
        return float(self.width / self.pixels.shape[1])


def decode(data: bytes, long_side: int = WORKING_SIDE) -> Photo:
    """Decodes at the cheapest reduction that keeps the longer side at least `long_side`."""
    too_large = InputError("photo_too_large", f"The photo has over {MAX_PIXELS // 10**6} million pixels.")
    try:
        image: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
        width, height = image.size
        if width * height > MAX_PIXELS:
            raise too_large
        share = long_side / max(width, height)
        image.draft("RGB", (math.ceil(width * share), math.ceil(height * share)))
        image.load()
        if image.getexif().get(ExifTags.Base.Orientation) in _SIDEWAYS:
            width, height = height, width
        ImageOps.exif_transpose(image, in_place=True)
        image = _as_rgb(image)
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        raise InputError("not_a_photo", "The file is not a JPEG, PNG, WebP, HEIC or AVIF photo.") from error
    except Exception as error:  # each codec reports damage with its own exception types
        raise InputError("damaged_photo", "The photo is damaged or cut short. Send it again.") from error
    factor = max(image.size) // long_side
    return Photo(np.asarray(image.reduce(factor) if factor > 1 else image), width, height)


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode == "I;16":  # `convert` would clip these to white
        image = image.point(lambda value: value / 257)
    if image.has_transparency_data:  # hidden pixels may hold anything
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")

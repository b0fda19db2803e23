"""Makes the copy of a photo that a labelling tool will show: an upright JPEG with no metadata."""

import io

from PIL import ExifTags, Image

from sikwu.vision.decode import opened, upright

_KEPT_SIDE = 4100  # a photo over twice this long is reduced, if it has to be decoded
_START_OF_SCAN, _END = 0xDA, b"\xff\xd9"
_METADATA = {*range(0xE0, 0xEE), 0xEF, 0xFE}  # comments, and each application segment but Adobe's colour flag


def clean_copy(data: bytes) -> bytes:
    with opened(data) as image:
        plain = (
            image.format in ("JPEG", "MPO") and image.mode in ("RGB", "L") and "progressive" not in image.info
        )
        if plain and image.getexif().get(ExifTags.Base.Orientation, 1) == 1 and (copy := _stripped(data)):
            return copy
    picture: Image.Image = upright(data, _KEPT_SIDE)[0]
    picture.info.clear()
    picture.save(buffer := io.BytesIO(), "JPEG", quality=95)
    return buffer.getvalue()


def _stripped(jpeg: bytes) -> bytes | None:
    """The same pixels, without the time and loss of encoding them again, and without any video after them."""
    kept, place = [jpeg[:2]], 2
    while jpeg[place] == 0xFF and (marker := jpeg[place + 1]) not in (_START_OF_SCAN, 0xFF):
        segment = jpeg[place : place + 2 + int.from_bytes(jpeg[place + 2 : place + 4])]
        if marker not in _METADATA or segment[4:15] == b"ICC_PROFILE":
            kept.append(segment)
        place += len(segment)
    end = jpeg.find(_END, place)
    return b"".join([*kept, jpeg[place : end + 2]]) if jpeg[place + 1] == _START_OF_SCAN and end > 0 else None

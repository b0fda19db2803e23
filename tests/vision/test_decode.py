import io

import numpy as np
import pytest
from PIL import ExifTags, Image

from sikwu.scoring import InputError
from sikwu.vision import decode as decoding
from sikwu.vision.decode import decode

UPRIGHT = Image.fromarray(
    np.kron([[[30, 60, 220], [250] * 3], [[90] * 3, [220, 40, 40]]], np.ones((64, 96, 1))).astype("u1")
)
STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def saved(image, kind, **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def assert_shows(photo, image):
    assert (photo.width, photo.height) == image.size
    assert np.abs(photo.pixels - np.asarray(image.convert("RGB"), float)).mean() < 4


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_format_comes_out_upright(kind, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    stored = UPRIGHT.transpose(STORED_AS[orientation]) if orientation > 1 else UPRIGHT
    assert_shows(decode(saved(stored, kind, exif=exif.tobytes(), quality=95)), UPRIGHT)


@pytest.mark.parametrize(("mode", "kind"), [("CMYK", "JPEG"), ("L", "JPEG"), ("RGBA", "PNG"), ("P", "PNG")])
def test_colour_modes(mode, kind):
    assert_shows(decode(saved(UPRIGHT.convert(mode), kind)), UPRIGHT.convert(mode))


@pytest.mark.parametrize(
    ("kind", "options"),
    [("JPEG", {"progressive": True}), ("MPO", {"save_all": True, "append_images": [UPRIGHT.rotate(90)]})],
)
def test_other_kinds_of_jpeg(kind, options):
    assert_shows(decode(saved(UPRIGHT, kind, **options)), UPRIGHT)


def test_sixteen_bit_grey_keeps_its_tones():
    grey = UPRIGHT.convert("L")
    assert_shows(decode(saved(Image.fromarray(np.asarray(grey, np.uint16) * 257), "PNG")), grey)


def test_a_motion_photo_ignores_its_video():
    assert_shows(decode(saved(UPRIGHT, "JPEG") + b"ftypmp42" * 999), UPRIGHT)


@pytest.mark.parametrize(("kind", "shape"), [("JPEG", (756, 1008, 3)), ("PNG", (605, 807, 3))])
def test_a_large_photo_is_reduced_but_keeps_its_size(kind, shape):
    photo = decode(saved(UPRIGHT.resize((4032, 3024)), kind))
    assert (photo.width, photo.height, photo.pixels.shape) == (4032, 3024, shape)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF"])
def test_a_cut_off_file_is_an_error(kind):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 255, (200, 200, 3), np.uint8))
    data = saved(noise, kind)
    with pytest.raises(InputError):
        decode(data[: len(data) * 3 // 4])


@pytest.mark.parametrize("data", [b"", b"234m55p", saved(UPRIGHT, "PDF"), saved(UPRIGHT, "EPS")])
def test_other_files_are_refused(data):
    with pytest.raises(InputError, match="not a JPEG"):
        decode(data)


def test_too_many_pixels_are_refused(monkeypatch):
    monkeypatch.setattr(decoding, "MAX_WHOLE_PIXELS", 1000)
    assert decode(saved(UPRIGHT, "JPEG")).width == UPRIGHT.width
    with pytest.raises(InputError) as raised:
        decode(saved(UPRIGHT, "PNG"))
    assert raised.value.code == "photo_too_large"

import cmath
import io
import math

import pytest
from PIL import ExifTags, Image, ImageFilter

from sikwu.scoring import InputError
from sikwu.vision import read
from sikwu.vision.image.draw import save_marked

HAND = "22567m123345p [777z]"


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF"])
def test_a_large_sideways_file_gives_the_same_hand_in_its_own_pixels(hands, kind):
    original = read(hands / "lime-16.jpg")
    exif, buffer = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = 6
    with Image.open(hands / "lime-16.jpg") as image:
        stored = image.resize((image.width * 4, image.height * 4)).transpose(Image.Transpose.ROTATE_90)
    stored.save(buffer, kind, exif=exif.tobytes(), quality=85, compress_level=1, speed=10)
    reading = read(buffer.getvalue())
    assert reading.hand == original.hand == HAND
    assert (reading.width, reading.height) == (original.width * 4, original.height * 4)
    small, large = (min(tile.box for tile in one.tiles if tile.role == "meld") for one in (original, reading))
    assert [edge / 4 for edge in large] == pytest.approx(small, abs=4)


def test_a_bare_table_says_what_to_do(bare_table):
    reading = read(bare_table)
    assert (reading.hand, reading.sure, reading.doubts[0].kind) == ("", False, "no_hand")


@pytest.mark.parametrize("size", [(1, 1), (5000, 1), (2, 5000), (17, 33)])
def test_odd_sizes_are_read(size):
    buffer = io.BytesIO()
    Image.new("RGB", size, "white").save(buffer, "PNG")
    assert not read(buffer.getvalue()).sure


@pytest.mark.parametrize("name", ["marked.jpg", "marked.PNG", "marked.webp"])
def test_a_marked_picture_replaces_only_a_marked_picture(bare_table, tmp_path, name):
    reading, path = read(bare_table), tmp_path / name
    save_marked(bare_table, reading, path)
    save_marked(bare_table, reading, path)
    path.write_bytes(bare_table)
    with pytest.raises(InputError, match="already exists"):
        save_marked(bare_table, reading, path)
    assert path.read_bytes() == bare_table


def changed(hands, change):
    with Image.open(hands / "lime-16.jpg") as image:
        change(image).save(buffer := io.BytesIO(), "PNG")
    return read(buffer.getvalue())


def test_a_slanting_photo_gives_the_same_hand_with_boxes_on_its_tiles(hands):
    def centres(reading):
        middle = complex(reading.width, reading.height) / 2
        return [
            complex(x0 + x1, y0 + y1) / 2 - middle
            for x0, y0, x1, y1 in (one.box for one in reading.tiles if one.role != "ignored")
        ]

    slanting = changed(hands, lambda image: image.rotate(35, Image.Resampling.BICUBIC, expand=True))
    expected = [centre * cmath.rect(1, math.radians(-35)) for centre in centres(read(hands / "lime-16.jpg"))]
    assert slanting.hand == HAND
    assert max(min(abs(centre - other) for other in expected) for centre in centres(slanting)) < 6


def test_a_blurred_photo_says_what_to_do(hands):
    reading = changed(hands, lambda image: image.filter(ImageFilter.GaussianBlur(6)))
    assert reading.doubts[0].kind == "blur"


def test_a_hand_that_the_frame_cuts_says_what_to_do(hands):
    reading = changed(hands, lambda image: image.crop((0, 0, image.width * 0.7, image.height)))
    assert "cut_off" in {doubt.kind for doubt in reading.doubts}


@pytest.mark.parametrize("name", ["japan-03", "japan-05", "japan-06"])
def test_a_pung_of_blank_white_dragons_is_read_with_no_doubt_of_its_faces(hands, name):
    reading = read(hands / f"{name}.jpg")
    assert [tile.tile for tile in reading.tiles if tile.role != "ignored"].count("5z") == 3
    assert [doubt for doubt in reading.doubts if doubt.kind == "face"] == []

import io
import struct
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image

from sikwu.datasets.annotations import Annotated
from sikwu.datasets.batch.copies import clean_copy
from sikwu.scoring import InputError
from sikwu.vision import read
from sikwu.vision.image import decode as decoding
from sikwu.vision.image.decode import decode
from sikwu.vision.image.draw import marked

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


def exif_of(*entries):
    """Each entry is a tag, a type, a count, and a value or the offset of one."""
    fields = b"".join(struct.pack("<HHII", *entry) for entry in entries)
    return b"II*\0" + struct.pack("<IH", 8, len(entries)) + fields + bytes(20)


def with_exif(image, kind, exif):
    """Encoders check EXIF, so a sound one is saved and then overwritten."""
    if kind == "PNG":
        return with_chunk(saved(image, kind), b"eXIf", exif)
    sound = Image.Exif()
    sound[ExifTags.Base.Artist] = "x" * 99
    data = saved(image, kind, exif=sound.tobytes(), quality=95)
    start = data.index(b"MM\0*")
    return data[:start] + exif.ljust(99, b"\0") + data[start + 99 :]


def with_segment(jpeg, marker, body):
    return jpeg[:2] + struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body + jpeg[2:]


def with_chunk(png, kind, body, checksum=None):
    ending = struct.pack(">I", checksum or zlib.crc32(kind + body))
    return png[:33] + struct.pack(">I", len(body)) + kind + body + ending + png[33:]


TURNED = (ExifTags.Base.Orientation, 3, 1, 6)
SIDEWAYS = UPRIGHT.transpose(STORED_AS[6])
ODD_BUT_TURNED = {
    "software as a fraction": exif_of(TURNED, (ExifTags.Base.Software, 5, 1, 8)),
    "resolution as one byte": exif_of(
        TURNED, (ExifTags.Base.XResolution, 1, 1, 72), (ExifTags.Base.ResolutionUnit, 3, 1, 2)
    ),
    "a directory past the end": exif_of(TURNED, (ExifTags.IFD.Exif, 4, 1, 2**31)),
    "a value past the end": exif_of(TURNED, (ExifTags.Base.Artist, 2, 500, 9000)),
}
UNREADABLE = {
    "no header": b"made by a phone app",
    "a first directory past the end": b"II*\0\xff\xff\xff\x7f",
    "orientation 0": exif_of((ExifTags.Base.Orientation, 3, 1, 0)),
    "orientation as text": exif_of((ExifTags.Base.Orientation, 2, 2, ord("x"))),
}
ODD_SEGMENTS = [
    (0xE0, b"JFIF\0"),
    (0xE2, b"ICC_PROFILE\0"),
    (0xE2, b"MPF\0rubbish"),
    (0xED, b"Photoshop 3.0\x008BIM\4\4"),
    (0xEE, b"Adobe"),
]
ODD_CHUNKS = [
    (b"zTXt", b"history\0\0" + zlib.compress(bytes(2_000_000))),
    (b"iCCP", b"profile\0\7"),
    (b"pHYs", b"\1"),
    (b"tEXt", b"transparency\0none"),
    (b"tEXt", b"note\0a wrong checksum", 1),
]


def assert_usable(data, tmp_path):
    """To read, to copy for labelling and to train on."""
    assert_shows(decode(data), UPRIGHT)
    with Image.open(io.BytesIO(clean_copy(data))) as copy:
        assert_shows(decode(saved(copy, "PNG")), UPRIGHT)
        assert not copy.getexif()
    (tmp_path / "photo").write_bytes(data)
    assert np.array_equal(Annotated(tmp_path / "photo", ()).loaded().pixels, decode(data).pixels)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("fault", ODD_BUT_TURNED)
def test_odd_exif_still_gives_its_orientation(kind, fault, tmp_path):
    assert_usable(with_exif(SIDEWAYS, kind, ODD_BUT_TURNED[fault]), tmp_path)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF"])
@pytest.mark.parametrize("fault", UNREADABLE)
def test_a_photo_with_unreadable_exif_is_taken_as_stored(kind, fault, tmp_path):
    assert_usable(with_exif(UPRIGHT, kind, UNREADABLE[fault]), tmp_path)


@pytest.mark.parametrize("segment", ODD_SEGMENTS, ids=lambda segment: segment[1][:3])
def test_other_odd_metadata_in_a_jpeg(segment, tmp_path):
    assert_usable(with_segment(saved(UPRIGHT, "JPEG", quality=95), *segment), tmp_path)
    assert_usable(with_segment(with_exif(SIDEWAYS, "JPEG", exif_of(TURNED)), *segment), tmp_path)


@pytest.mark.parametrize("chunk", ODD_CHUNKS, ids=lambda chunk: chunk[1][:4].hex())
def test_other_odd_metadata_in_a_png(chunk, tmp_path):
    assert_usable(with_chunk(with_exif(SIDEWAYS, "PNG", exif_of(TURNED)), *chunk), tmp_path)


def test_a_photo_with_odd_exif_is_marked_upright():
    data = with_exif(SIDEWAYS, "JPEG", ODD_BUT_TURNED["software as a fraction"])
    assert marked(data, read(data)).size == (1600, 1067)


def test_xmp_may_give_the_orientation():
    xmp = b'<rdf:Description tiff:Orientation="6"/>'
    assert_shows(decode(saved(SIDEWAYS, "JPEG", xmp=xmp, quality=95)), UPRIGHT)
    assert_shows(
        decode(with_chunk(saved(SIDEWAYS, "PNG"), b"iTXt", b"XML:com.adobe.xmp" + bytes(5) + xmp)), UPRIGHT
    )


def test_what_decides_a_jpegs_colours_is_kept():
    assert_shows(decode(saved(UPRIGHT, "JPEG", keep_rgb=True)), UPRIGHT)
    says_rgb = b"Adobe\0\x64" + bytes(5)  # which a JFIF segment overrules
    assert_shows(decode(with_segment(saved(UPRIGHT, "JPEG"), 0xEE, says_rgb)), UPRIGHT)
    with Image.open(io.BytesIO(clean_copy(saved(UPRIGHT, "JPEG", icc_profile=b"\xff\xd9 wide")))) as copy:
        assert copy.info["icc_profile"] == b"\xff\xd9 wide"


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


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_large_photo_is_reduced_but_keeps_its_size(kind):
    photo = decode(saved(UPRIGHT.resize((4032, 3024)), kind))
    assert (photo.width, photo.height, photo.pixels.shape) == (4032, 3024, (756, 1008, 3))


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

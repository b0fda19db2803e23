"""Takes the metadata out of a photo's bytes, because Pillow refuses a whole file for one odd field."""

import re
from typing import NamedTuple

_JPEG, _PNG = b"\xff\xd8", b"\x89PNG\r\n\x1a\n"
_SEGMENT = re.compile(rb"\xff[\xc0-\xcf\xda-\xfe]")  # a marker that has a length
_START_OF_SCAN, _JFIF, _COMMENT, _APPLICATIONS = 0xDA, 0xE0, 0xFE, range(0xE0, 0xF0)
_PLAIN_JFIF = b"\xff\xe0\0\x10JFIF\0\1\1\0\0\1\0\1\0\0"  # decoders take the colour space from its presence
_COLOUR_SEGMENT = re.compile(rb"\xff\xee..Adobe.{7}|\xff\xe2..ICC_PROFILE\0..", re.DOTALL)
_PIXEL_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND")
_EXIF_ITEM = re.compile(rb"(infe\x02.{7})Exif", re.DOTALL)


class Stripped(NamedTuple):
    data: bytes  # a file of the same format, with the same pixels and colours
    tags: dict[str, bytes]  # `exif` and `xmp`, which may hold the orientation
    scan: int = 0  # where a JPEG's pixels begin in `data`


def stripped(data: bytes) -> Stripped:
    if data.startswith(_JPEG):
        return _stripped_jpeg(data)
    if data.startswith(_PNG):
        return _stripped_png(data)
    # AVIF and HEIC keep their orientation outside EXIF, and their decoders skip an item of unknown type.
    return Stripped(_EXIF_ITEM.sub(rb"\1skip", data, 1) if data[4:8] == b"ftyp" else data, {})


def _stripped_jpeg(data: bytes) -> Stripped:
    kept, tags, place = bytearray(_JPEG), dict[str, bytes](), len(_JPEG)
    while (found := _SEGMENT.search(data, place)) and (marker := found[0][1]) != _START_OF_SCAN:
        place = found.end() + int.from_bytes(data[found.end() : found.end() + 2])
        segment = data[found.start() : place]
        if (marker not in _APPLICATIONS and marker != _COMMENT) or _COLOUR_SEGMENT.match(segment):
            kept += segment
        elif marker == _JFIF and segment.startswith(b"JFIF\0", 4):
            kept += _PLAIN_JFIF
        elif segment.startswith(b"Exif\0\0", 4):
            tags.setdefault("exif", segment[4:])
        elif segment.startswith(b"http://ns.adobe.com/xap/", 4):
            tags.setdefault("xmp", segment[4:])
    if found and kept == data[: found.start()]:  # which saves copying a large file
        return Stripped(data, tags, len(kept))
    pixels = memoryview(data)[found.start() if found else len(data) :]
    return Stripped(b"".join([kept, pixels]), tags, len(kept))


def _stripped_png(data: bytes) -> Stripped:
    kept, tags, place = bytearray(_PNG), dict[str, bytes](), len(_PNG)
    while (kind := data[place + 4 : place + 8]).isalpha():
        chunk = data[place : place + int.from_bytes(data[place : place + 4]) + 12]
        place += len(chunk)
        if kind in _PIXEL_CHUNKS:
            kept += chunk
        elif kind == b"eXIf":
            tags["exif"] = chunk[8:-4]
        elif chunk.startswith(b"iTXtXML:com.adobe.xmp", 4):
            tags["xmp"] = chunk[8:-4]
        if kind == b"IEND":
            break
    return Stripped(bytes(kept), tags)

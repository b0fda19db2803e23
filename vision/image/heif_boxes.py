"""Finds the coded tiles of a HEIC photo in its file (ISO/IEC 23008-12), and how they fit together."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass

_TURNS = {b"irot", b"imir"}
_PLAIN_PROPERTIES = {b"hvcC", b"ispe", b"colr", b"pixi"}
_ALPHA = (b"urn:mpeg:hevc:2015:auxid:1\0", b"urn:mpeg:mpegB:cicp:systems:auxiliary:alpha")


class UnusualError(Exception):
    """The file uses more of the format than phones do."""


@dataclass(frozen=True)
class Mosaic:
    size: tuple[int, int]  # as stored. The last tiles may reach past it
    tile_size: tuple[int, int]
    columns: int
    tiles: list[tuple[bytes, bytes]]  # row by row: each one's decoder settings, and its HEVC
    turns: list[tuple[bytes, int]]  # `irot` and `imir`, in order
    colours: tuple[int, bool] | None  # the matrix's number, and whether the range is full


class _Fields:
    def __init__(self, data: memoryview, has_version: bool = True) -> None:
        self._data, self.place = data, 0
        self.version, self.flags = (self.take(1), self.take(3)) if has_version else (0, 0)

    def take(self, size: int) -> int:
        self.place += size
        if self.place > len(self._data):
            raise UnusualError
        return int.from_bytes(self._data[self.place - size : self.place])


def mosaic_of(data: bytes) -> Mosaic:
    try:
        return _mosaic(memoryview(data))
    except (LookupError, ValueError, struct.error) as error:
        raise UnusualError from error


def _mosaic(file: memoryview) -> Mosaic:
    meta = dict(_boxes(dict(_boxes(file))[b"meta"][4:]))
    fields = _Fields(meta[b"pitm"])
    primary = fields.take(4 if fields.version else 2)
    properties, places = _properties(meta[b"iprp"]), _places(meta, file)
    members = _members(meta[b"iref"], primary) if b"iref" in meta else []
    if not places.keys() >= {*members, primary}:
        raise EOFError
    tiles = [dict(properties[item]) for item in members or [primary]]
    size, tile_size = (struct.unpack(">4xII", one[b"ispe"]) for one in (dict(properties[primary]), tiles[0]))
    rows, columns = (-(-size[axis] // max(tile_size[axis], 1)) for axis in (1, 0))
    if members and places[primary][2:4] != bytes([rows - 1, columns - 1]):  # so it is no overlay
        raise UnusualError
    unknown = {kind for kind, _ in properties[primary]} - _TURNS | {
        kind for one in tiles if members for kind in one
    }
    has_alpha = any(name in meta[b"iprp"].tobytes() for name in _ALPHA)
    if unknown - _PLAIN_PROPERTIES or has_alpha or len(tiles) != rows * columns:
        raise UnusualError
    stated = [
        box
        for item in (primary, *members[:1])
        for kind, box in properties[item]
        if (kind, box[:4]) == (b"colr", b"nclx")
    ]
    return Mosaic(
        size,
        tile_size,
        columns,
        [(one[b"hvcC"], bytes(places[item])) for item, one in zip(members or [primary], tiles, strict=True)],
        [(kind, box[0] & 3) for kind, box in properties[primary] if kind in _TURNS],
        (int.from_bytes(stated[0][8:10]), bool(stated[0][10] & 0x80)) if stated else None,
    )


def _boxes(data: memoryview) -> Iterator[tuple[bytes, memoryview]]:
    place = 0
    while place + 8 <= len(data):
        size, kind = struct.unpack_from(">I4s", data, place)
        head, size = (
            (16, struct.unpack_from(">Q", data, place + 8)[0]) if size == 1 else (8, size or len(data))
        )
        yield kind, data[place + head : place + size]
        place += max(size, head)


def _members(references: memoryview, primary: int) -> list[int]:
    width = 4 if references[0] else 2
    for kind, box in _boxes(references[4:]):
        fields = _Fields(box, has_version=False)
        if kind == b"dimg" and fields.take(width) == primary:
            return [fields.take(width) for _ in range(fields.take(2))]
    return []


def _properties(box: memoryview) -> dict[int, list[tuple[bytes, bytes]]]:
    """Each item's, less those that only describe it."""
    parts, needed = dict(_boxes(box)), _PLAIN_PROPERTIES | _TURNS | {b"clap"}
    listed, fields = [(kind, bytes(one)) for kind, one in _boxes(parts[b"ipco"])], _Fields(parts[b"ipma"])
    width, properties = 1 + (fields.flags & 1), {}
    for _ in range(fields.take(4)):
        item = fields.take(4 if fields.version else 2)
        numbers = [divmod(fields.take(width), 2 ** (8 * width - 1)) for _ in range(fields.take(1))]
        found = ((listed[number - 1], is_essential) for is_essential, number in numbers if number)
        properties[item] = [one for one, is_essential in found if is_essential or one[0] in needed]
    return properties


def _places(meta: dict[bytes, memoryview], file: memoryview) -> dict[int, memoryview]:
    """The bytes of each item that the file holds whole."""
    fields, places = _Fields(meta[b"iloc"]), {}
    (offsets, lengths), (bases, indices) = divmod(fields.take(1), 16), divmod(fields.take(1), 16)
    width, total = 4 if fields.version > 1 else 2, 0
    for _ in range(fields.take(width)):
        item, method, _, base = (
            fields.take(width),
            fields.take(2 * bool(fields.version)),
            fields.take(2),
            fields.take(bases),
        )
        source = (file, meta.get(b"idat", file[:0]))[method & 15]
        if fields.take(2) != 1:  # pieces
            raise UnusualError
        _, start, length = (
            fields.take(indices * bool(fields.version)),
            base + fields.take(offsets),
            fields.take(lengths),
        )
        if start + length <= len(source):
            places[item], total = source[start : start + length], total + length
        if total > len(file):
            raise UnusualError
    return places

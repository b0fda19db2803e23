"""The tile memory's file: small crops of one table's own tiles, each with its name.

It holds crops and not their features, so that it outlives a change of model.
"""

import base64
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from sikwu.scoring import InputError
from sikwu.scoring.core.notation import parse_tile
from sikwu.scoring.core.tiles import Tile

FORMAT = 1
MOST_EXAMPLES = 300  # two whole sets
MOST_BYTES = 4_000_000


@dataclass(frozen=True)
class Example:
    tile: Tile
    jpeg: bytes


def memory_file(examples: Iterable[Example]) -> bytes:
    """Of two examples with the same crop the later stays, so that teaching again corrects a name."""
    tiles = {example.jpeg: example.tile for example in examples}
    _check_count(len(tiles))
    rows = [{"tile": str(tile), "crop": base64.b64encode(jpeg).decode()} for jpeg, tile in tiles.items()]
    return json.dumps({"format": FORMAT, "examples": rows}, indent=1).encode() + b"\n"


def parse_memory(data: bytes) -> list[Example]:
    if len(data) > MOST_BYTES:
        raise InputError("bad_memory", f"A tile memory may be at most {MOST_BYTES // 10**6} MB.")
    try:
        memory = json.loads(data)
        if memory["format"] != FORMAT:
            message = (
                f"The tile memory has format {memory['format']!r:.20}; this release reads format {FORMAT}."
            )
            raise InputError("bad_memory", message)
        _check_count(len(memory["examples"]))
        return [Example(parse_tile(row["tile"]), base64.b64decode(row["crop"])) for row in memory["examples"]]
    except InputError as error:
        raise InputError("bad_memory", error.message) from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            "bad_memory", "The tile memory is damaged, or is no file from `sikwu teach`."
        ) from error


def memory_bytes(path: Path) -> bytes:
    """A file that is too large is read only far enough for `parse_memory` to refuse it."""
    try:
        with path.expanduser().open("rb") as file:
            return file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError("bad_memory", f"The tile memory {path} cannot be read: {error.strerror}.") from error


def _check_count(count: int) -> None:
    if count > MOST_EXAMPLES:
        advice = "Forget some with `sikwu memory FILE --forget TILES`."
        raise InputError(
            "bad_memory", f"A tile memory holds at most {MOST_EXAMPLES} examples, not {count}. {advice}"
        )

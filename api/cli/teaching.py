"""`sikwu teach` and `sikwu memory`: add to a tile memory, look at it, and take from it."""

import re
from collections import Counter
from pathlib import Path

from sikwu.api.cli.terminal import say
from sikwu.datasets.files import replace_file
from sikwu.scoring import InputError
from sikwu.scoring.core.notation import format_tiles, parse_tiles, tidy
from sikwu.scoring.core.tiles import TILES, Tiles
from sikwu.vision.image.decode import decode
from sikwu.vision.image.draw import save_sheet
from sikwu.vision.manifest import SHIPPED
from sikwu.vision.memory import Example, memory_bytes, memory_file, parse_memory
from sikwu.vision.perceive.teach import lesson
from sikwu.vision.runtime import load_models


def teach(photo: Path, text: str, path: Path, models: Path | None) -> None:
    if models and models.is_file():
        raise InputError(
            "bad_models", f"{models} has no tile memory. Teach with a folder from `sikwu train`."
        )
    tiles, known = _named(text), _examples(path) if path.exists() else []
    taught = load_models(models or SHIPPED).run(lesson(decode(photo.read_bytes()), tiles))
    replace_file(path, [memory_file(known + taught.examples)])
    say(f"Learned {' '.join(map(str, tiles))}.")
    for place, seen in taught.surprises.items():
        advice = "If that was a slip, teach this photo again."
        say(f"Tile {place + 1} was named {tiles[place]}, but looks like {seen}. {advice}")
    _summarise(path)


def review(path: Path, forget: str | None, sheet: Path | None) -> None:
    examples = _examples(path)
    if forget is not None:
        tiles = _named(forget)
        if absent := set(tiles) - {example.tile for example in examples}:
            raise InputError("bad_memory", f"{path} has no example of {format_tiles(sorted(absent))}.")
        examples = [example for example in examples if example.tile not in tiles]
    if sheet:  # first, so that a refusal forgets nothing
        save_sheet(examples, sheet)
    if forget is not None:
        replace_file(path, [memory_file(examples)])
    _summarise(path)


def _named(text: str) -> Tiles:
    """A hand's brackets may stay in, as only the order matters here."""
    if tiles := parse_tiles(re.sub(r"[][(),]", " ", tidy(text))):
        return tiles
    raise InputError("bad_notation", "Name at least one tile, as in 123m55z.")


def _examples(path: Path) -> list[Example]:
    try:
        return parse_memory(memory_bytes(path))
    except InputError as error:
        raise InputError(error.code, f"{path}: {error}") from error


def _summarise(path: Path) -> None:
    counts = Counter(example.tile for example in _examples(path))
    examples, faces = counts.total(), len(counts)
    say(f"{path} holds {examples} example{'s' * (examples != 1)} of {faces} face{'s' * (faces != 1)}.")
    if missing := [tile for tile in TILES if tile not in counts]:
        say(f"Not yet taught: {format_tiles(missing)}")

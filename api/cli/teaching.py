"""`sikwu teach` and `sikwu memory`: add to a tile memory, look at it, and take from it."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from filelock import FileLock

from sikwu.api.cli.progress import counted, progress_bar
from sikwu.api.cli.signals import exit_cleanly_on_signals
from sikwu.api.cli.terminal import say
from sikwu.datasets.annotations import Annotated, Origin
from sikwu.datasets.batch.workers import outcomes
from sikwu.datasets.examples import Crop, Picked, labelled_crops, photo_id, pick_examples
from sikwu.datasets.files import replace_file
from sikwu.datasets.formats import read_all
from sikwu.datasets.formats.entries import split_named
from sikwu.datasets.formats.tree import Tree
from sikwu.scoring import InputError
from sikwu.scoring.core.notation import format_tiles, parse_tiles, tidy
from sikwu.scoring.core.tiles import TILES, Tiles
from sikwu.vision.core.cpu import CORES
from sikwu.vision.image.decode import decode, is_photo
from sikwu.vision.image.draw import save_sheet
from sikwu.vision.networks.manifest import SHIPPED
from sikwu.vision.networks.runtime import load_models
from sikwu.vision.perceive.memory import MOST_EXAMPLES, Example, memory_bytes, memory_file, parse_memory
from sikwu.vision.perceive.teach import lesson


def teach(photo: Path, text: str, path: Path, models: Path | None) -> None:
    _check(path, models)
    tiles = _named(text)
    taught = load_models(models or SHIPPED).run(lesson(decode(photo.read_bytes()), tiles))
    _change(path, lambda known: known + taught.examples)
    learned = tuple(example.tile for example in taught.examples)
    if learned != tiles:
        say("The tiles lie in another order than they were named in, and were matched to their names.")
    say(f"Learned {' '.join(map(str, learned))}.")
    for place, seen in taught.surprises.items():
        advice = "If that was a slip, teach this photo again. If not, a second photo of it will confirm it."
        say(f"Tile {place + 1} was named {learned[place]}, but looks like {seen}. {advice}")
    _summarise(path)


def teach_labels(
    labels: Path, path: Path, models: Path | None, split: str | None, reviewed: bool, workers: int | None
) -> None:
    """What earlier labels of these photos taught is replaced, so that a second thought takes effect."""
    if is_photo(labels):
        raise InputError("bad_notation", "Name the photo's tiles after it, as in 123m55z.")
    exit_cleanly_on_signals()
    known, networks = _check(path, models), load_models(models or SHIPPED)
    photos = read_all(Tree(labels))
    if split and not (photos := [one for one in photos if one.split == (split_named([split]) or split)]):
        raise InputError("bad_dataset", f"{labels} has no split called {split}.")
    if not (present := [photo for photo in photos if photo.image.is_file()]):
        advice = "Export the photos too, or put the export in their folder."
        raise InputError("bad_dataset", f"No photo that {labels} labels was found. {advice}")
    ids = {photo_id(photo.image) for photo in present}
    used = [photo for photo in present if reviewed or photo.origin is not Origin.PREDICTED]
    picked = pick_examples(_crops(used, models or SHIPPED, workers or CORES), networks)
    replaced = sum(example.photo in ids for example in known)
    if not (picked.examples or replaced):
        advice = "Correct or approve some first, or pass --reviewed if you have checked them all."
        fault = "has no box round a whole face." if used else f"holds only the model's own labels. {advice}"
        raise InputError("bad_dataset", f"{labels} {fault}")
    learned = list[Example]()

    def taught(examples: list[Example]) -> list[Example]:
        kept = [example for example in examples if example.photo not in ids]
        learned.extend(picked.examples[: MOST_EXAMPLES - len(kept)])
        return kept + (learned or picked.examples[:1])  # one too many for a full memory, which refuses it

    _change(path, taught)
    read = f"{counted(picked.tiles, 'tile')} in {counted(len(used), 'photo')}"
    say(f"Read {read}. The reader misreads {picked.misread} of them.")
    if own := len(present) - len(used):
        say(f"Left out {counted(own, 'photo')} whose labels are still the model's own.")
    if missing := len(photos) - len(present):
        say(f"Left out {counted(missing, 'photo')} that could not be found.")
    _list_slips(picked)
    instead = f", in place of {replaced} from these photos" if replaced else ""
    say(f"Learned {counted(len(learned), 'example')}{instead}.")
    if unplaced := len(picked.examples) - len(learned):
        say(f"The memory has no room for {unplaced} more. Forget some with `sikwu memory`.")
    _summarise(path)


def _crops(photos: list[Annotated], models: Path, workers: int) -> Iterator[Crop]:
    with progress_bar() as show:
        for done, (photo, crops) in enumerate(outcomes(partial(labelled_crops, models), photos, workers), 1):
            if isinstance(crops, str):
                say(f"sikwu: Left out {str(photo.image)!r}: {crops}", stderr=True)
            else:
                yield from crops
            show(done, len(photos))


def _list_slips(picked: Picked) -> None:
    if picked.slips:
        say(f"Left out {counted(len(picked.slips), 'likely slip')}, outvoted by tiles that look the same:")
    for crop, others in sorted(picked.slips, key=lambda slip: (slip.crop.image, slip.crop.box.xyxy)):
        x0, y0, x1, y1 = crop.box.xyxy
        place = f"{(x0 + x1) / 2:.0%} across and {(y0 + y1) / 2:.0%} down"
        say(f"  {crop.image.name!r}, {place}: labelled {crop.tile}, and the others {others}")


def _check(path: Path, models: Path | None) -> list[Example]:
    """Refuses any file but a memory before a lock is put beside it. Returns what it holds."""
    if models and models.is_file():
        raise InputError(
            "bad_models", f"{models} has no tile memory. Teach with a folder from `sikwu train`."
        )
    return _examples(path) if path.exists() else []


def review(path: Path, forget: str | None, sheet: Path | None) -> None:
    examples, tiles = _examples(path), () if forget is None else _named(forget)
    if absent := set(tiles) - {example.tile for example in examples}:
        raise InputError("bad_memory", f"{path} has no example of {format_tiles(sorted(absent))}.")

    def kept(known: list[Example]) -> list[Example]:
        return [example for example in known if example.tile not in tiles]

    if sheet:  # first, so that a refusal forgets nothing
        save_sheet(kept(examples), sheet)
    if tiles:
        _change(path, kept)
    _summarise(path)


def _change(path: Path, change: Callable[[list[Example]], list[Example]]) -> None:
    """Commands that change one file take turns, by whichever link they name it."""
    target = Path(os.path.realpath(path))
    with FileLock(target.with_name(f".{target.name}.lock")):
        replace_file(target, [memory_file(change(_examples(path) if os.path.lexists(target) else []))])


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

"""What the tile memory mends and spoils: python tests/benchmarks/memory.py ../shared/data [MODELS]"""

import sys
from functools import cache
from pathlib import Path

import cv2
import designs
import numpy as np
from perception import real_hands, report
from unseen import unseen_art

from sikwu.datasets.evaluate import Outcome
from sikwu.datasets.formats import read_split
from sikwu.datasets.labels import Kind
from sikwu.scoring import InputError
from sikwu.scoring.core.tiles import TILE_BY_CODE, TILES
from sikwu.vision import read
from sikwu.vision.image.crops import crop_as_jpeg, tile_crops
from sikwu.vision.image.decode import decode
from sikwu.vision.manifest import NOT_A_TILE, SHIPPED
from sikwu.vision.memory import Example, memory_file
from sikwu.vision.perceive.faces import read_faces
from sikwu.vision.perceive.teach import lesson
from sikwu.vision.runtime import load_models

STRANGE_ENOUGH = 0.1  # of a design's tiles misread with no memory


def crops_of(pixels, labels):
    return tile_crops(pixels, np.array([label.xyxy for label in labels]))


def rights(models, pixels, labels, memory=None):
    readings = models.run(read_faces(crops_of(pixels, labels), models.recall(memory)))
    return readings[:, :NOT_A_TILE].argmax(1) == [label.tile for label in labels]


def strange(data, models):
    """Each face is taught from one photo, as `sikwu teach` does it, and read on its box in three others."""
    for seed in range(100, 130):
        rng, examples = np.random.default_rng([seed, 5]), []
        inks = designs.strange_set(art := unseen_art(data), rng)
        for tiles in (TILES[:14], TILES[14:28], TILES[28:]):
            for attempt in range(3):  # a user who is refused takes another photo
                try:
                    photo = decode(designs.photograph(inks, tiles, art, rng, seed)[0])
                    examples += models.run(lesson(photo, tiles)).examples
                    yield "lessons accepted", f"{seed}/{tiles[0]}/{attempt}", True
                    break
                except InputError:
                    yield "lessons accepted", f"{seed}/{tiles[0]}/{attempt}", False
        shots = [
            designs.photograph(inks, [TILES[one] for one in rng.permutation(42)], art, rng, seed)
            for _ in range(3)
        ]
        shots = [(decode(photo, 4000).pixels, labels) for photo, labels in shots]
        before, after = (
            np.concatenate([rights(models, *shot, memory) for shot in shots])
            for memory in (None, memory_file(examples))
        )
        if before.mean() <= 1 - STRANGE_ENOUGH and len(examples) == len(TILES):
            for place in range(len(before)):
                yield "right with no memory", f"{seed}/{place}", before[place]
                yield "right with one example of each face", f"{seed}/{place}", after[place]


@cache
def val_set(data, series):
    """The first example of each face in the even photos, and the odd photos."""
    photos = [one.loaded() for one in read_split(data / "boxes", "val") if one.image.stem.startswith(series)]
    faces = [(one.pixels, [label for label in one.labels if label.kind is Kind.FACE]) for one in photos]
    faces, examples = [one for one in faces if one[1]], {}
    for pixels, labels in faces[::2]:
        for label, crop in zip(labels, crops_of(pixels, labels), strict=True):
            examples.setdefault(label.tile, Example(label.tile, crop_as_jpeg(crop)))
    return memory_file(examples.values()), faces[1::2]


def modern(data, models):
    memory, photos = val_set(data, "modern")
    for number, photo in enumerate(photos):
        for measure, used in (
            ("right with no memory", None),
            ("right with one example of each face", memory),
        ):
            yield from (
                (measure, f"{number}/{place}", right)
                for place, right in enumerate(rights(models, *photo, used))
            )


@cache
def strange_memory(data, seed):
    rng = np.random.default_rng([seed, 5])
    inks = designs.strange_set(art := unseen_art(data), rng)
    photo, labels = designs.photograph(inks, TILES, art, rng)
    crops = crops_of(decode(photo, 4000).pixels, labels)
    return memory_file(Example(one.tile, crop_as_jpeg(crop)) for one, crop in zip(labels, crops, strict=True))


def misleading(data, models):
    """Real hands, with another set's memory, and with one of their own tiles under a wrong name."""
    for number, truth in enumerate(real_hands(data)):
        before, rng = Outcome(truth, read(truth.photo, models)), np.random.default_rng(number)
        photo, tiles = (
            decode(truth.photo.read_bytes()),
            [one for one in before.reading.tiles if one.role != "ignored" and one.tile != "x"],
        )
        crops = tile_crops(photo.pixels, np.array([one.box for one in tiles]) / photo.reduction)
        own = [
            Example(TILE_BY_CODE[one.tile], crop_as_jpeg(crop))
            for one, crop in zip(tiles, crops, strict=True)
        ]
        slip = own.pop(rng.integers(len(own)))
        wrong = Example(TILES[(slip.tile + rng.choice([-1, 1, rng.integers(2, 41)])) % len(TILES)], slip.jpeg)
        memories = {
            "another set": val_set(data, ("modern", "mainland", "sofa")[number % 3])[0],
            "a strange set": strange_memory(data, number % 8),
            "one wrong example alone": memory_file([wrong]),
            "one wrong example among right ones": memory_file([*own, wrong]),
        }
        for name, memory in memories.items():
            after = Outcome(truth, read(truth.photo, models, memory=memory))
            if before.tiles_exact:
                yield f"{name}: hand kept", truth.photo.stem, after.tiles_exact
            yield (
                f"{name}: no new silent error",
                truth.photo.stem,
                before.silent_error or not after.silent_error,
            )


if __name__ == "__main__":
    cv2.setNumThreads(1)
    networks = load_models(Path(sys.argv[2]) if len(sys.argv) > 2 else SHIPPED, 1)
    for section in (strange, modern, misleading):
        report(section.__name__, section(Path(sys.argv[1]), networks))

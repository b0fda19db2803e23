"""Accuracy beyond `sikwu evaluate`: python tests/benchmarks/accuracy.py ../shared/data [MODELS]"""

import io
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image, ImageEnhance, ImageOps

from sikwu.datasets.evaluate import Outcome, Truth, measure, read_index
from sikwu.datasets.labels import Kind
from sikwu.datasets.render.art import load_art
from sikwu.datasets.render.hands import hand_scene, random_hand
from sikwu.datasets.yolo import read_split
from sikwu.models.runtime import SHIPPED, load_models
from sikwu.vision import read
from sikwu.vision.decode import decode
from sikwu.vision.pipeline import detect

CHANGES = {
    "turned 90°": lambda image: jpeg(image.rotate(90, expand=True)),
    "turned 180°": lambda image: jpeg(image.rotate(180)),
    "turned 30°": lambda image: jpeg(image.rotate(30, Image.Resampling.BICUBIC, expand=True)),
    "1280 px, quality 55": lambda image: jpeg(ImageOps.contain(image, (1280, 1280)), 55),
    "half brightness": lambda image: jpeg(ImageEnhance.Brightness(image).enhance(0.5)),
}


def jpeg(image, quality=90):
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=quality)
    return buffer.getvalue()


def changed_photos(data, models):
    truths = [truth for truth in read_index(data / "hands") if truth.hand and truth.style == "chinese"]
    images = [Image.fromarray(decode(truth.photo.read_bytes(), 2000).pixels) for truth in truths]
    for name, change in CHANGES.items():
        print(
            name,
            measure(Outcome(t, read(change(image), models)) for t, image in zip(truths, images, strict=True)),
        )


def rendered_scene(art, seed, size=(1280, 960)):
    rng = np.random.default_rng([seed, 2027])
    hand = random_hand(rng)
    return hand, jpeg(Image.fromarray(hand_scene(hand, art, rng, size)), 80)


def rendered_scenes(data, models, seeds=range(1000, 1500)):
    art = load_art(data / "faces", data / "art")
    scenes = (rendered_scene(art, seed) for seed in seeds)
    print(
        "rendered",
        measure(Outcome(Truth(Path(), hand, True, ""), read(photo, models)) for hand, photo in scenes),
    )


def val_tiles(data, models):
    """A label is found if a detection holds its centre, and read if the nearest such has its face."""
    tally = Counter()
    for photo in read_split(data / "boxes", "val"):
        found = detect(jpeg(Image.fromarray(photo.pixels), 98), load_models(models))[0]
        for label in photo.labels:
            kind, (x, y) = "bonus" if label.kind is Kind.MARK else "playing", label.corners.mean(0)
            round_it = [one for one in found if one.box[0] < x < one.box[2] and one.box[1] < y < one.box[3]]
            nearest = min(round_it, key=lambda one: abs(one.centre - complex(x, y)), default=None)
            tally[kind, "labels"] += 1
            tally[kind, "found"] += nearest is not None
            tally[kind, "read"] += nearest is not None and nearest.tile is label.tile
    print("val", dict(tally))


if __name__ == "__main__":
    for benchmark in (val_tiles, changed_photos, rendered_scenes):
        benchmark(Path(sys.argv[1]), Path(sys.argv[2]) if len(sys.argv) > 2 else SHIPPED)

"""Accuracy beyond `sikwu evaluate`: python tests/benchmarks/accuracy.py ../shared/data [MODELS]"""

import io
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageEnhance, ImageOps
from unseen import shared_art

from sikwu.datasets.evaluate import Outcome, Truth, measure, read_index
from sikwu.datasets.render.hands import one_short, random_hand, spoiled
from sikwu.datasets.render.scenes import hand_scene
from sikwu.vision import read
from sikwu.vision.image.decode import decode
from sikwu.vision.layout.play import ANY_PLAY
from sikwu.vision.runtime import SHIPPED, load_models

CHANGES = {
    "as they are": None,
    "turned 90°": lambda image: jpeg(image.rotate(90, expand=True)),
    "turned 180°": lambda image: jpeg(image.rotate(180)),
    "turned 30°": lambda image: jpeg(image.rotate(30, Image.Resampling.BICUBIC, expand=True)),
    "1280 px, quality 55": lambda image: jpeg(ImageOps.contain(image, (1280, 1280)), 55),
    "half brightness": lambda image: jpeg(ImageEnhance.Brightness(image).enhance(0.5)),
    "as the page uploads them": lambda image: as_uploaded(image),
}
# Seeds below these were looked at in development.
SCENES, SPOILED = range(14_000, 15_000), range(21_200, 21_500)


def jpeg(image, quality=90):
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=quality)
    return buffer.getvalue()


def as_uploaded(image):
    return jpeg(ImageOps.contain(image, (1600, 1600)) if max(image.size) > 1600 else image, 85)


def _changed(models, name, truth):
    data = truth.photo.read_bytes()
    photo = CHANGES[name](Image.fromarray(decode(data, 2000).pixels)) if CHANGES[name] else data
    return Outcome(truth, read(photo, load_models(models, 1)))


def changed_photos(data, models, pool):
    truths = [truth for truth in read_index(data / "hands") if truth.hand]
    for name in CHANGES:
        chosen = [truth for truth in truths if truth.style == "chinese"]
        outcomes = list(pool.map(partial(_changed, models, name), chosen))
        print(name, measure(outcomes), [one.truth.photo.stem for one in outcomes if not one.tiles_exact])
        right = sum((Counter(one.hand.bonus) & Counter(one.truth.hand.bonus)).total() for one in outcomes)
        if not CHANGES[name]:
            print(f"bonus tiles {right}/{sum(len(one.truth.hand.bonus) for one in outcomes)}")


def rendered_scene(data, seed, size=(1600, 1200), change=None):
    rng = np.random.default_rng([seed, 2027])
    hand = random_hand(rng)
    if change := change or (one_short if rng.random() < 0.1 else None):
        hand = change(hand, rng)
    return hand_scene(hand, shared_art(data), rng, size)


def _rendered(data, models, change, seed):
    scene = rendered_scene(data, seed, change=change)
    truth = Truth(Path(f"{scene.layout.name}-{seed}"), scene.layout.hand, scene.layout.clear, "")
    return Outcome(truth, read(scene.jpeg, load_models(models, 1)))


def rendered_scenes(data, models, pool):
    outcomes = list(pool.map(partial(_rendered, data, models, None), SCENES, chunksize=20))
    print("rendered", measure(outcomes), [one.truth.photo.name for one in outcomes if one.silent_error])
    plain = [one for one in outcomes if not one.truth.hand.bonus]
    print("  without bonus tiles", measure(plain))
    print("  with a concealed kong", measure(one for one in outcomes if _has_concealed_kong(one.truth.hand)))
    spoilt = list(pool.map(partial(_rendered, data, models, spoiled), SPOILED, chunksize=20))
    wins = [one.reading.sure for one in spoilt if ANY_PLAY.is_complete(one.hand)]
    print(f"{len(spoilt)} spoiled hands: {len(wins)} read as wins, {sum(wins)} of them sure")


def _has_concealed_kong(hand):
    return hand.hidden_kongs or any(not meld.exposed for meld in hand.melds)


if __name__ == "__main__":
    with ProcessPoolExecutor() as workers:
        for benchmark in (changed_photos, rendered_scenes):
            benchmark(Path(sys.argv[1]), Path(sys.argv[2]) if len(sys.argv) > 2 else SHIPPED, workers)

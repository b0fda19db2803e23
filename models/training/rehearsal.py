"""A sheet of rendered faces that ships with the models, so that fine-tuning need not forget other tiles.

python -m sikwu.models.training.rehearsal DATA   draws it afresh.
"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

from sikwu.datasets.render.art import Art, finished_art, load_art
from sikwu.datasets.render.faces import invent_face
from sikwu.datasets.render.ink import FACE_HEIGHT, FACE_WIDTH
from sikwu.scoring.core.tiles import TILES

_SHEET = Path(__file__).parent.parent / "rehearsal.webp"
_DESIGNS = 40


def rehearsal_art() -> Art:
    with Image.open(_SHEET) as sheet:
        faces = np.asarray(sheet.convert("RGB")).reshape(len(TILES), FACE_HEIGHT, -1, FACE_WIDTH, 3)
    return finished_art({tile: list(np.ascontiguousarray(faces[tile].swapaxes(0, 1))) for tile in TILES})


def write_rehearsal_sheet(art: Art) -> None:
    """A row for each face."""
    rng = np.random.default_rng(0)
    rows = [np.hstack([invent_face(tile, art, rng) for _ in range(_DESIGNS)]) for tile in TILES]
    Image.fromarray(np.vstack(rows)).save(_SHEET, quality=65)


if __name__ == "__main__":
    write_rehearsal_sheet(load_art(Path(sys.argv[1], "faces"), Path(sys.argv[1], "art")))

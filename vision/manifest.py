"""A model folder's `model.json`: its format, and what its files hold."""

import hashlib
import json
from pathlib import Path
from typing import Any

from sikwu.scoring import InputError
from sikwu.scoring.core.tiles import TILES

MANIFEST = "model.json"
SHIPPED = Path(__file__).parents[1] / "models" / "weights"
LAYOUT = "layout.npz"  # optional, as is its hash
FORMAT = 2  # format 1 records nothing but its number, and its `.pt` files are bare weights

FINDER_SIDE, FINDER_STEP = 512, 16  # its input's usual longer side, and what both sides are a multiple of
CROP_SIDE = 64  # about a tile's size in the reduced photo
CROP_MARGIN = 0.1  # of the box, on each side, since a box may cut the face
NOT_A_TILE = len(TILES)
FINDER_CLASSES = ("face_up", "face_down")
READER_CLASSES = (*map(str, TILES), "not_a_tile")


def write_manifest(folder: Path) -> None:
    sides = {"finder": FINDER_SIDE, "reader": CROP_SIDE}
    files = [f"{name}{suffix}" for name in sides for suffix in (".onnx", ".pt")]
    files += [LAYOUT] * (folder / LAYOUT).exists()
    manifest = {
        "format": FORMAT,
        "classes": {"finder": FINDER_CLASSES, "reader": READER_CLASSES},
        "input_sizes": sides,
        "sha256": {name: digest(folder / name) for name in files},
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n")


def verified(folder: Path, name: str) -> Path:
    """The path of one of the folder's files, which must be the one that the manifest records."""
    path = folder / name
    try:
        manifest: Any = json.loads((folder / MANIFEST).read_bytes())
        found = manifest["format"]
        hashes = manifest["sha256"] if found == FORMAT else {name: None}
        wanted = None if name == LAYOUT and name not in hashes else hashes[name]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            "bad_models", f"{folder} is no model folder: it lacks a sound {MANIFEST}."
        ) from error
    if found not in (1, FORMAT):
        raise InputError(
            "bad_models", f"{folder} has model format {found}; this release reads formats 1 and {FORMAT}."
        )
    if not path.is_file() or (wanted and wanted != digest(path)):
        raise InputError(
            "bad_models", f"{path} is missing, damaged, or not the file that {MANIFEST} records."
        )
    return path


def layout_file(folder: Path) -> Path:
    """A model folder that has no layout of its own uses the shipped one."""
    return verified(folder if (folder / LAYOUT).exists() else SHIPPED, LAYOUT)


def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()

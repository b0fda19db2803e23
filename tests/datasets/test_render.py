import numpy as np
import pytest

from sikwu.datasets.labels import Kind
from sikwu.datasets.render.art import load_art
from sikwu.datasets.render.blocks import Camera, turn
from sikwu.datasets.render.practice import practice_scene
from sikwu.datasets.render.table import Table
from sikwu.scoring.core.tiles import Tile


@pytest.fixture(scope="module")
def art(shared):
    return load_art(shared / "data" / "faces", shared / "data" / "art")


def test_a_seed_fixes_the_scene(art):
    first, again, other = (practice_scene(art, np.random.default_rng(seed)).pixels for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_label_outlines_its_tile_and_a_covered_tile_has_none(art):
    table = Table(art, np.random.default_rng(0))
    table.lay(Tile.RED, 0, 0)
    table.lay(Tile.M1, 2, 0)
    table.lay(None, 2, 0, level=1)
    labels = table.photograph(Camera((400, 200), turn(0, 0), 1000, 50)).labels
    assert {(label.kind, label.tile) for label in labels} == {(Kind.FACE, Tile.RED), (Kind.BACK, None)}
    half = 25 * table.length
    assert labels[0].xyxy == pytest.approx([175, 100 - half, 225, 100 + half], abs=0.1)

from pathlib import Path

import pytest

from sikwu.datasets.annotations import Annotated, Box
from sikwu.datasets.batch.compare import compare
from sikwu.scoring.core.tiles import TILES


def showing(path, number):
    """Each photo shows a different tile, so a wrong match is a disagreement."""
    return Annotated(Path(path), (Box((0.1, 0.1, 0.3, 0.4), TILES[number]),))


@pytest.mark.parametrize(
    ("copies", "labels", "compared"),
    [
        pytest.param({"hall/a.jpg": "hall__a"}, {"set/a.jpg": 0}, 1, id="flattened by another tool"),
        pytest.param(
            {"hall/a.heic": "hall__a", "den/a.jpg": "den__a", "a.jpg": "a"},
            {"set/den/a.jpg": 1, "set/a.jpg": 2, "set/hall/a.jpg": 0},
            3,
            id="the same subfolders",
        ),
        pytest.param(
            {"a.jpg": "a", "hall/a.jpg": "hall__a"},
            {"set/hall/a.jpg": 1},
            1,
            id="only one subfolder labelled",
        ),
        pytest.param(
            {"a.heic": "a", "a.jpg": "a-2", "hall/a.jpg": "hall__a"},
            {"set/a-2.jpg": 1, "set/hall__a.jpg": 2, "set/a.jpg": 0},
            3,
            id="an earlier run's copies",
        ),
        pytest.param({"a.heic": "a", "a.jpg": "a-2"}, {"photos/a.jpg": 1}, 1, id="labelled in place"),
        pytest.param(
            {"hall/a.jpg": "hall__a", "den/a.jpg": "den__a"}, {"set/a.jpg": 0}, 0, id="two photos of one name"
        ),
        pytest.param({"a.jpg": "a"}, {"set/x/a.jpg": 0, "set/y/a.jpg": 1}, 0, id="two labels of one name"),
    ],
)
def test_photos_are_matched_with_their_own_labels(copies, labels, compared):
    photos = {
        Path("photos", source): showing(f"out/{copy}.jpg", number)
        for number, (source, copy) in enumerate(copies.items())
    }
    comparison = compare(photos, [showing(*label) for label in labels.items()])
    assert (comparison.photos, comparison.compared, comparison.disagreements) == (len(copies), compared, [])

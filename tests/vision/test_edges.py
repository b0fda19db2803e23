import numpy as np
import pytest

from sikwu.scoring.core.notation import parse_hand
from sikwu.scoring.core.tiles import TILES
from sikwu.vision.detection import Detection
from sikwu.vision.frame import Frame
from sikwu.vision.layout.arrange import arrange
from sikwu.vision.layout.runs import find_runs
from sikwu.vision.perceive.edges import open_ends

READY, UNREADY, WIN = "23m567p345888s55z", "27m567p345888s55z", "234m567p345888s55z"
CLOTH, TILE = (30, 110, 60), (235, 230, 215)


def doubts(hand, margin, beyond):
    """A row of 40 px tiles, with `margin` tile widths of the colour `beyond` between it and the left edge."""
    view, start = np.full((300, 900, 3), CLOTH, np.uint8), round(40 * margin)
    tiles = [
        Detection((x, 100, x + 40, 154), 0.99, tuple(float(tile is face) for tile in TILES))
        for x, face in zip(range(start, 900, 40), parse_hand(hand).concealed, strict=False)
    ]
    view[100:154, :start], view[100:154, start : start + 40 * len(tiles)] = beyond, TILE
    runs, frame = find_runs(tiles), Frame(900, 300)
    reading = arrange(runs, frame, open_ends=set(open_ends(runs, view, frame, 1)))
    return [doubt.kind for doubt in reading.doubts]


@pytest.mark.parametrize("hand", [READY, UNREADY])
@pytest.mark.parametrize("margin", [0, 0.2, 0.4])
def test_a_sliver_of_a_tile_shows_that_a_short_hand_is_cut_off(hand, margin):
    assert doubts(hand, margin, TILE) == ["cut_off"]


def test_a_strip_of_table_ends_the_row_unless_a_winning_tile_may_lie_beyond_it():
    assert doubts(UNREADY, 0.2, CLOTH) == []
    assert doubts(READY, 0.2, CLOTH) == ["cut_off"]
    assert doubts(READY, 0.4, CLOTH) == []


def test_a_win_may_fill_the_frame():
    assert doubts(WIN, 0, TILE) == []

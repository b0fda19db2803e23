"""A whole table: a hand in one of the ways that players lay it, among clutter."""

from numpy.random import Generator

from sikwu.datasets.simulate.chance import between, weighted
from sikwu.datasets.simulate.clusters import lay_block, lay_clusters, lay_spaced_line, lay_two_rows
from sikwu.datasets.simulate.clutter import add_clutter
from sikwu.datasets.simulate.rows import lay_row
from sikwu.datasets.simulate.tabletop import Tabletop
from sikwu.scoring.core.hand import Hand
from sikwu.vision.layout.play import ANY_PLAY


def lay_table(hand: Hand, rng: Generator, steepest: float = 72) -> Tabletop:
    """`steepest` is the most that the camera tilts from overhead, in degrees."""
    tilt = between(0, 55, rng) if rng.random() < 0.8 else between(45, steepest, rng)
    table = Tabletop(rng, tilt, between(1.22, 1.48, rng), between(0.5, 0.85, rng), hand)
    # A hand that is still being played mostly stands in a row.
    rows = 62 if ANY_PLAY.is_complete(hand) else 140
    weighted({lay_row: rows, lay_clusters: 20, lay_two_rows: 11, lay_block: 6, lay_spaced_line: 4}, rng)(
        table
    )
    add_clutter(table)
    return table

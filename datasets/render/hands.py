"""Winning hands laid out as players lay them, for measuring the whole pipeline against an exact truth."""

import numpy as np
from numpy.random import Generator

from sikwu.datasets.render.art import Art
from sikwu.datasets.render.blocks import Camera, turn
from sikwu.datasets.render.ink import pick
from sikwu.datasets.render.table import Table
from sikwu.scoring.hand import Hand, Meld
from sikwu.scoring.tiles import CHOW_STARTS, PLAYING_TILES, TILES, Tile
from sikwu.vision.arrays import Pixels

Group = list[Tile | None]  # in the order laid; None is face down


def random_hand(rng: Generator) -> Hand:
    while True:
        declared = pick((0, 0, 1, 1, 2, 3), rng)
        melds = tuple(_random_set(rng, kong=rng.random() < 0.25) for _ in range(declared))
        held = [tile for _ in range(4 - declared) for tile in _random_set(rng, kong=False).tiles]
        bonus = [TILES[Tile.PLUM + place] for place in rng.permutation(8)[: pick((0, 0, 1, 2, 3), rng)]]
        hand = Hand((*held, *[pick(PLAYING_TILES, rng)] * 2), melds, tuple(bonus))
        if not hand.surplus:
            return hand


def _random_set(rng: Generator, kong: bool) -> Meld:
    tile = pick(PLAYING_TILES, rng)
    if kong:
        return Meld((tile,) * 4, exposed=rng.random() < 0.6)
    return Meld(TILES[tile : tile + 3] if tile in CHOW_STARTS and rng.random() < 0.7 else (tile,) * 3)


def hand_scene(hand: Hand, art: Art, rng: Generator, size: tuple[int, int]) -> Pixels:
    table, tilt = Table(art, rng), rng.uniform(0, 55)
    row: Group = list(hand.concealed)
    apart = row.pop(rng.integers(len(row))) if rng.random() < 0.35 else None
    groups: list[Group] = [
        list(meld.tiles) if meld.exposed else [None, *meld.tiles[:2], None] for meld in hand.melds
    ]
    groups += [list(hand.bonus)] if hand.bonus else []
    in_line = rng.random() < 0.4 or len(row) < 6
    standing = tilt > 40 and in_line and rng.random() < 0.5
    end = _lay_run(table, row, 0, 0, standing)
    if apart is not None:
        table.lay(apart, -rng.uniform(1.3, 2.2), rng.normal(0, 0.3), rng.normal(0, 25))
    x = end + rng.uniform(0.9, 2) if in_line else rng.uniform(0, 3)
    y = rng.normal(0, 0.15) if in_line else pick((1, 1, -1), rng) * rng.uniform(2, 3.2)
    for group in groups:
        x = _lay_run(table, group, x, y) + pick((0.05, 0.4, 0.8), rng)
    centres = np.array([block.centre for block in table.blocks])
    middle = (centres.min(0) + centres.max(0)) / 2 * (1, 1, 0)
    _clutter(table, middle[0], max(y, 0))
    for block in table.blocks:
        block.centre[:] -= middle
    roll = rng.normal(0, 6) if rng.random() < 0.7 else rng.uniform(0, 360)
    rotation = turn(2, roll) @ turn(0, -tilt) @ turn(2, rng.normal(0, 8))
    distance = rng.uniform(16, 35)
    reach = np.abs(Camera((0, 0), rotation, distance, 1).project(centres - middle)).max(0) + 1.8
    zoom = (np.divide(size, 2) / reach).min() * rng.uniform(0.7, 1)
    return table.photograph(Camera(size, rotation, distance, zoom), lettering=pick((0, 0, 2), rng)).pixels


def _lay_run(table: Table, tiles: Group, x: float, y: float, standing: bool = False) -> float:
    """Returns where the next tile would lie."""
    for tile in tiles:
        degrees = pick((0, 0, 180), table.rng) + table.rng.normal(0, 1)
        table.lay(tile, x, y + table.rng.normal(0, 0.02), degrees, facing=0 if standing else None)
        x += 1 + abs(table.rng.normal(0, 0.02))
    return x


def _clutter(table: Table, x: float, y: float) -> None:
    rng = table.rng
    for column, line in np.ndindex(8, pick((0, 2, 3), rng)):
        if rng.random() < 0.7:
            spot = np.array([x + 1.8 * (column - 4), y + 4.5 + 1.8 * line]) + rng.normal(0, 0.12, 2)
            table.lay(pick(PLAYING_TILES, rng), spot[0], spot[1], rng.uniform(0, 360))
    for column, level in np.ndindex(pick((0, 7, 12), rng), 2):
        table.lay(None, x - 6 + column, y + 11, level=level)
    for place in range(pick((0, 3), rng)):
        (table.add_die if place else table.add_disc)(x + 1.5 * place, y + 2.4)

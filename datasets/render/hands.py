"""Random hands, winning and not."""

from dataclasses import replace

from numpy.random import Generator

from sikwu.datasets.render.ink import pick
from sikwu.scoring.core.hand import Hand, Meld
from sikwu.scoring.core.tiles import CHOW_STARTS, PLAYING_TILES, TILES, Tile
from sikwu.vision.layout.play import ANY_PLAY


def random_hand(rng: Generator) -> Hand:
    """A winning one."""
    while True:
        declared = pick((0, 0, 1, 1, 2, 3), rng)
        melds = [_random_set(rng, kong=rng.random() < 0.25) for _ in range(declared)]
        held = [tile for _ in range(4 - declared) for tile in _random_set(rng, kong=False).tiles]
        bonus = [TILES[Tile.PLUM + place] for place in rng.permutation(8)[: pick((0, 0, 1, 2, 3), rng)]]
        hand = Hand((*held, *[pick(PLAYING_TILES, rng)] * 2), melds, bonus)
        if not hand.surplus:
            return hand


def one_short(hand: Hand, rng: Generator) -> Hand:
    place = int(rng.integers(len(hand.concealed)))
    return replace(hand, concealed=hand.concealed[:place] + hand.concealed[place + 1 :])


def spoiled(hand: Hand, rng: Generator) -> Hand:
    """With one tile changed for a near one, which is the likeliest misreading, so that it no longer wins."""
    while True:
        place = int(rng.integers(len(hand.concealed)))
        other = PLAYING_TILES[(hand.concealed[place] + pick((-2, -1, 1, 2), rng)) % len(PLAYING_TILES)]
        changed = replace(hand, concealed=(*hand.concealed[:place], other, *hand.concealed[place + 1 :]))
        if not changed.surplus and not ANY_PLAY.is_complete(changed):
            return changed


def _random_set(rng: Generator, kong: bool) -> Meld:
    tile = pick(PLAYING_TILES, rng)
    if kong:
        return Meld((tile,) * 4, exposed=rng.random() < 0.6)
    return Meld(TILES[tile : tile + 3] if tile in CHOW_STARTS and rng.random() < 0.7 else (tile,) * 3)

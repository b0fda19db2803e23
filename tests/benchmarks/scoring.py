"""Times scoring beside PyPI's `mahjong`, on fresh random winning hands of which none comes twice."""

import gc
import random
import time

from sikwu.scoring import score
from sikwu.scoring.hand import Hand, Meld
from sikwu.scoring.notation import format_hand
from sikwu.scoring.tiles import CHOWS, PLAYING_TILES, TILES

SETS = sorted(CHOWS) * 3 + [(tile,) * 3 for tile in PLAYING_TILES]
WINDS = ("east", "south", "west", "north")


def winning_hands(count, rng, sets=SETS, faces=PLAYING_TILES, most_melds=3):
    hands = {}
    while len(hands) < count:
        chosen, declared = rng.choices(sets, k=4), max(rng.randint(-1, most_melds), 0)
        hand = Hand(sum(chosen[declared:], (rng.choice(faces),) * 2), map(Meld, chosen[:declared]))
        if not hand.surplus:
            hands[hand] = (rng.choice(hand.concealed), rng.randrange(4), rng.randrange(4), rng.random() < 0.5)
    return hands


def peer_call(hand, tile, seat, round_, drawn):
    from mahjong.hand_calculating.hand_config import HandConfig
    from mahjong.meld import Meld as PeerMeld

    spare = {face: iter(range(4 * face, 4 * face + 4)) for face in set(hand.playing_tiles)}
    held = [next(spare[face]) for face in hand.concealed]
    melds = [
        PeerMeld("chi" if meld.is_chow else "pon", [next(spare[face]) for face in meld.tiles])
        for meld in hand.melds
    ]
    config = HandConfig(is_tsumo=drawn, player_wind=27 + seat, round_wind=27 + round_)
    tiles = held + [number for meld in melds for number in meld.tiles]
    return (tiles, held[hand.concealed.index(tile)], melds), {"config": config}


def own_call(hand, tile, seat, round_, drawn):
    facts = {"seat": WINDS[seat], "round": WINDS[round_], "self_draw": drawn, "winning_tile": str(tile)}
    return (format_hand(hand),), facts


def rates(count=30_000):
    """Hands a second. Ours starts from text and ends with payments; the peer gets its arrays ready made."""
    from mahjong.hand_calculating.hand import HandCalculator

    hands = winning_hands(count, random.Random())
    found = {}
    for name, call, work in (
        ("sikwu", own_call, score),
        ("mahjong", peer_call, HandCalculator.estimate_hand_value),
    ):
        calls = [call(hand, *facts) for hand, facts in hands.items()]
        gc.collect()
        started = time.process_time()
        for arguments, keywords in calls:
            work(*arguments, **keywords)
        found[name] = round(count / (time.process_time() - started))
    return found


def slowest_with_four_jokers(count=400, size=14):
    """Milliseconds, with no other fact given. Half the hands are of one suit, which has the most splits."""
    rng, times = random.Random(), []
    for number in range(count):
        faces = TILES[:9] if number % 2 else TILES[:31]
        hand = format_hand(Hand([*rng.sample(faces * 4, size - 4), *[TILES[31]] * 4]))
        started = time.process_time()
        score(hand, "guangdong", joker_indicator="6z")
        times.append(time.process_time() - started)
    return round(1000 * max(times), 1)


def report():
    found = rates()
    print(f"Hong Kong hands a second: {found}, {found['sikwu'] / found['mahjong']:.1f}x")
    print(f"Slowest hand with four jokers: {slowest_with_four_jokers()} ms")
    print(f"Slowest list of waits with four jokers: {slowest_with_four_jokers(40, size=13)} ms")


if __name__ == "__main__":
    report()

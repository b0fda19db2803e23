"""The `melds` fact: which sets were declared, where the table does not show it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations

from sikwu.scoring.core.effort import PER_OUTCOME, Effort
from sikwu.scoring.core.errors import InputError
from sikwu.scoring.core.hand import Hand, Meld
from sikwu.scoring.core.notation import format_meld, format_melds, parse_hand, tidy
from sikwu.scoring.core.tiles import PLAYING_TILES, Tile, Tiles
from sikwu.scoring.systems.system import HouseRules

NO_MELDS = "none"
MAX_HIDDEN_KONGS = 2  # each one multiplies the possible hands by about thirty


def with_melds(hand: Hand, melds: str) -> Hand:
    """Declares the sets that `melds` names in notation."""
    declared = Hand() if tidy(melds) == NO_MELDS else parse_hand(melds)
    if declared.concealed or declared.bonus:
        raise InputError("bad_melds", f"Write melds in brackets, as in [777z] (9999p), or {NO_MELDS!r}.")
    return regrouped(hand, declared.melds)


def regrouped(hand: Hand, melds: tuple[Meld, ...]) -> Hand:
    """The same tiles with exactly these sets declared. A concealed kong may name one that lay face down."""
    left, hidden_kongs = Counter(hand.playing_tiles), hand.hidden_kongs
    for meld in melds:
        if Counter(meld.tiles) <= left:
            left -= Counter(meld.tiles)
        elif hidden_kongs and not meld.exposed:
            hidden_kongs -= 1
        else:
            raise InputError("bad_melds", f"The hand lacks the tiles for {format_melds(Hand(melds=melds))}.")
    return replace(hand, concealed=tuple(left.elements()), melds=melds, hidden_kongs=hidden_kongs)


def hands_to_judge(
    layouts: Sequence[Hand], joker: Tile | None, house: HouseRules, effort: Effort
) -> tuple[list[Hand], dict[str, int]]:
    """Each layout, with its face-down kongs as each possible face. Of those that score alike, one is kept.

    Also returns, for each answer to `melds`, the index of the hand that gives its score.
    """
    if layouts[0].hidden_kongs > MAX_HIDDEN_KONGS:
        message = f"More than {MAX_HIDDEN_KONGS} kongs are face down. Show or name a tile of each."
        raise InputError("bad_melds", message)
    hands: list[Hand] = []
    answers = {}
    for layout in layouts:
        keys = _possible_kong_keys(layout, joker, house) if layout.hidden_kongs else {}
        places: dict[tuple[str, ...], int] = {}
        ways = [*combinations(keys, layout.hidden_kongs)] or [()]
        effort.spend(PER_OUTCOME * len(ways))
        for faces in ways:
            place = places.setdefault(tuple(sorted(map(keys.__getitem__, faces))), len(hands))
            if place == len(hands):
                hands.append(layout.with_kongs_shown(faces) if faces else layout)
            answers[_melds_answer(layout.melds, faces)] = place
    return hands, answers


def _possible_kong_keys(hand: Hand, joker: Tile | None, house: HouseRules) -> dict[Tile, str]:
    held = frozenset(hand.playing_tiles) - {joker}
    unseen = (face for face in PLAYING_TILES if face not in held and face is not joker)
    return {face: house.system.kong_key(face, held) for face in unseen}


@lru_cache(2**14)  # each wait asks again, for every layout and every two faces
def _melds_answer(melds: tuple[Meld, ...], kongs: Tiles) -> str:
    shown = sorted([*melds, *(Meld((face,) * 4, exposed=False) for face in kongs)])
    return " ".join(map(format_meld, shown)) or NO_MELDS

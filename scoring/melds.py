"""The `melds` fact: which sets were declared, where the table does not show it."""

from collections import Counter
from dataclasses import replace
from itertools import combinations

from sikwu.scoring.errors import InputError
from sikwu.scoring.hand import Hand, Meld
from sikwu.scoring.notation import format_melds, parse_hand, tidy
from sikwu.scoring.tiles import PLAYING_TILES

NO_MELDS = "none"
MAX_HIDDEN_KONGS = 2  # each one multiplies the possible hands by about thirty


def describe_melds(hand: Hand) -> str:
    return format_melds(hand) or NO_MELDS


def with_melds(hand: Hand, melds: str) -> Hand:
    """`regrouped`, for melds as a player types them."""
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


def turned_up(hand: Hand) -> list[Hand]:
    """The hand with its face-down kongs shown, in every way that the other tiles leave possible."""
    if hand.hidden_kongs > MAX_HIDDEN_KONGS:
        message = f"More than {MAX_HIDDEN_KONGS} kongs are face down. Show or name a tile of each."
        raise InputError("bad_melds", message)
    held = set(hand.playing_tiles)
    unseen = [tile for tile in PLAYING_TILES if tile not in held]
    return [hand.with_kongs_shown(faces) for faces in combinations(unseen, hand.hidden_kongs)] or [hand]

"""Reads and writes hands such as `234m55p [777z] [123s] (9999p) 15f`."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from operator import attrgetter

from sikwu.scoring.core.errors import InputError
from sikwu.scoring.core.hand import Hand, Meld
from sikwu.scoring.core.spelling import respelled
from sikwu.scoring.core.tiles import TILE_BY_CODE, TILES, Tile, Tiles, by_suit

MAX_LENGTH = 500
HIDDEN_KONG = "(xxxx)"
EXAMPLE = "Write a hand like 234m55p [777z] [123s] (9999p) 15f."

_PARTS = re.compile(r"[0-9]+[mpszf]|\[[^][()]*]|\([^][()]*\)|[^][() ]+|[^ ]")
_SUITED_DIGITS = re.compile(r"([0-9]+)([mpszf])")
_SEPARATORS = re.compile(r"[\s,、\u200b\ufe0e\ufe0f\ufeff]")
_DIGITS, _SUIT = [str(tile.rank) for tile in TILES], attrgetter("suit")
_CACHE_SIZE = 2**14  # whole hands seldom repeat, but the tiles of one suit often do


def tidy(text: str) -> str:
    """Folds away what keyboards add: letter case, full-width forms, spaces, commas and byte order marks."""
    if len(text) > MAX_LENGTH:
        raise InputError("bad_notation", f"The text is longer than {MAX_LENGTH} characters.")
    if text.isascii():
        return "".join(text.lower().replace(",", "").split())
    folded = unicodedata.normalize("NFKC", text).lower().replace("【", "[").replace("】", "]")
    return _SEPARATORS.sub("", folded)


def parse_hand(text: str) -> Hand:
    playing: Tiles = ()
    bonus: Tiles = ()
    melds, hidden_kongs = [], 0
    for part in _PARTS.findall(respelled(tidy(text))):
        if part == HIDDEN_KONG:
            hidden_kongs += 1
        elif part[0] in "[]()":
            melds.append(_parse_meld(part))
        elif part[-1] == "f":
            bonus += _parse_tiles(part)
        else:
            playing += _parse_tiles(part)
    return Hand(playing, melds, bonus, hidden_kongs)


def parse_tiles(text: str) -> Tiles:
    return _parse_tiles(respelled(tidy(text)))


@lru_cache(256)
def parse_tile(text: str) -> Tile:
    if (tile := TILE_BY_CODE.get(respelled(tidy(text)).strip())) is None:
        raise InputError(
            "bad_notation", f"{text!r} is not a tile. Tiles are 1-9 of m, p or s, 1-7z and 1-8f."
        )
    return tile


@lru_cache(_CACHE_SIZE)
def _parse_meld(part: str) -> Meld:
    if len(part) < 3:
        fault = f"The bracket {part!r} has no partner." if len(part) == 1 else f"{part} holds no tiles."
        raise InputError("bad_notation", f"{fault} {EXAMPLE}")
    return Meld(tuple(sorted(_parse_tiles(part[1:-1]))), exposed=part[0] == "[")


@lru_cache(_CACHE_SIZE)
def _parse_tiles(text: str) -> Tiles:
    with suppress(KeyError):  # the usual case, of digits and then one suit
        return tuple([TILE_BY_CODE[digit + text[-1]] for digit in text[:-1] or "0"]) if text else ()
    if unread := _SUITED_DIGITS.sub(" ", text).split():
        fault = f"Cannot read {unread[0]!r}: tiles are digits followed by m, p, s, z or f."
        raise InputError("bad_notation", f"{fault} {EXAMPLE}")
    return tuple(
        parse_tile(digit + suit) for digits, suit in _SUITED_DIGITS.findall(text) for digit in digits
    )


def format_tiles(tiles: Iterable[Tile]) -> str:
    return _format_sorted(tuple(sorted(tiles)))


@lru_cache(_CACHE_SIZE)
def _format_sorted(tiles: Tiles) -> str:
    return "".join(
        ["".join([_DIGITS[tile] for tile in group]) + suit for suit, group in groupby(tiles, _SUIT)]
    )


@lru_cache(_CACHE_SIZE)
def format_meld(meld: Meld) -> str:
    return f"[{format_tiles(meld.tiles)}]" if meld.exposed else f"({format_tiles(meld.tiles)})"


def format_melds(hand: Hand) -> str:
    return (" ".join(map(format_meld, hand.melds)) + f" {HIDDEN_KONG}" * hand.hidden_kongs).lstrip()


def format_hand(hand: Hand) -> str:
    text = "".join(map(_format_sorted, by_suit(hand.concealed)))
    if hand.melds or hand.hidden_kongs:
        text += " " + format_melds(hand)
    return (f"{text} {_format_sorted(hand.bonus)}" if hand.bonus else text).lstrip()

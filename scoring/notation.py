"""Reads and writes hands such as `234m55p [777z] [123s] (9999p) 15f`."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby

from sikwu.scoring.errors import InputError
from sikwu.scoring.hand import Hand, Meld
from sikwu.scoring.tiles import BONUS_TILES, TILE_BY_CODE, Tile

MAX_LENGTH = 500
HIDDEN_KONG = "(xxxx)"

_PARTS = re.compile(r"\[([^][()]*)]|\(([^][()]*)\)|([^][()]+)|(.)")
_SUITED_DIGITS = re.compile(r"([0-9]+)([mpszf])")
_SEPARATORS = re.compile(r"[\s,、\u200b\ufeff]")
EXAMPLE = "Write a hand like 234m55p [777z] [123s] (9999p) 15f."


def tidy(text: str) -> str:
    """Folds away what keyboards add: letter case, full-width forms, spaces, commas and byte order marks."""
    if len(text) > MAX_LENGTH:
        raise InputError("bad_notation", f"The text is longer than {MAX_LENGTH} characters.")
    folded = unicodedata.normalize("NFKC", text).lower().replace("【", "[").replace("】", "]")
    return _SEPARATORS.sub("", folded)


def parse_hand(text: str) -> Hand:
    loose: list[Tile] = []
    melds, hidden_kongs = [], 0
    for part in _PARTS.finditer(tidy(text)):
        exposed, concealed, plain, stray = part.groups()
        if part[0] == HIDDEN_KONG:
            hidden_kongs += 1
        elif plain:
            loose += _parse_tiles(plain)
        elif exposed or concealed:
            melds.append(Meld(tuple(sorted(_parse_tiles(exposed or concealed))), exposed=bool(exposed)))
        else:
            fault = f"The bracket {stray!r} has no partner." if stray else f"{part[0]} holds no tiles."
            raise InputError("bad_notation", f"{fault} {EXAMPLE}")
    playing = tuple(tile for tile in loose if tile not in BONUS_TILES)
    return Hand(playing, tuple(melds), tuple(tile for tile in loose if tile in BONUS_TILES), hidden_kongs)


def parse_tile(text: str) -> Tile:
    if (tile := TILE_BY_CODE.get(tidy(text))) is None:
        raise InputError(
            "bad_notation", f"{text!r} is not a tile. Tiles are 1-9 of m, p or s, 1-7z and 1-8f."
        )
    return tile


def _parse_tiles(text: str) -> list[Tile]:
    if unread := _SUITED_DIGITS.sub(" ", text).split():
        fault = f"Cannot read {unread[0]!r}: tiles are digits followed by m, p, s, z or f."
        raise InputError("bad_notation", f"{fault} {EXAMPLE}")
    return [parse_tile(digit + suit) for digits, suit in _SUITED_DIGITS.findall(text) for digit in digits]


def format_tiles(tiles: Iterable[Tile]) -> str:
    suits = groupby(sorted(tiles), key=lambda tile: tile.suit)
    return "".join("".join(str(tile.rank) for tile in group) + suit for suit, group in suits)


def format_meld(meld: Meld) -> str:
    return f"[{format_tiles(meld.tiles)}]" if meld.exposed else f"({format_tiles(meld.tiles)})"


def format_melds(hand: Hand) -> str:
    return " ".join([*map(format_meld, hand.melds), *[HIDDEN_KONG] * hand.hidden_kongs])


def format_hand(hand: Hand) -> str:
    return " ".join(
        filter(None, [format_tiles(hand.concealed), format_melds(hand), format_tiles(hand.bonus)])
    )

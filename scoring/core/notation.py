"""Reads and writes hands such as `234m55p [777z] [123s] (9999p) 15f`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from sikwu.scoring.core.errors import InputError
from sikwu.scoring.core.hand import Hand, Meld, RedFive
from sikwu.scoring.core.spelling import respelled
from sikwu.scoring.core.tiles import TILE_BY_CODE, TILES, Tile, Tiles

MAX_LENGTH = 500
HIDDEN_KONG = "(xxxx)"
EXAMPLE = "Write a hand like 234m55p [777z] [123s] (9999p) 15f."

_PARTS = re.compile(r"[0-9]+[mpszf]|\[[^][()]*]|\([^][()]*\)|[^][() ]+|[^ ]")
_SUITED_DIGITS = re.compile(r"([0-9]+)([mpszf])")
_RED_FIVES = re.compile(r"0(?=[0-9]*([mps]))")
_FIVES = {five: re.compile(f"5(?=[0-9]*{five.suit})") for five in (Tile.M5, Tile.P5, Tile.S5)}
_SEPARATORS = re.compile(r"[\s,、\u200b\ufe0e\ufe0f\ufeff]")
_CODES = TILE_BY_CODE | {f"0{suit}": TILE_BY_CODE[f"5{suit}"] for suit in "mps"}  # 0 is a red five
_WRITTEN = [(str(tile.rank), tile.suit.value) for tile in TILES]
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
    red: tuple[RedFive, ...] = ()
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
        if "0" in part:
            red += _red_fives(part)
    return Hand(playing, melds, bonus, hidden_kongs, red)


def parse_tiles(text: str) -> Tiles:
    return _parse_tiles(respelled(tidy(text)))


@lru_cache(256)
def parse_tile(text: str) -> Tile:
    if (tile := _CODES.get(respelled(tidy(text)).strip())) is None:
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
def _red_fives(part: str) -> tuple[RedFive, ...]:
    meld = _parse_meld(part) if part[0] in "[(" else None
    return tuple((_CODES[f"0{suit}"], meld) for suit in _RED_FIVES.findall(part))


@lru_cache(_CACHE_SIZE)
def _parse_tiles(text: str) -> Tiles:
    codes = [digit + text[-1] for digit in text[:-1]]
    if codes and _CODES.keys() >= set(codes):  # the usual case, of digits and then one suit
        return tuple([_CODES[code] for code in codes])
    if unread := _SUITED_DIGITS.sub(" ", text).split():
        fault = f"Cannot read {unread[0]!r}: tiles are digits followed by m, p, s, z or f."
        raise InputError("bad_notation", f"{fault} {EXAMPLE}")
    return tuple(
        parse_tile(digit + suit) for digits, suit in _SUITED_DIGITS.findall(text) for digit in digits
    )


def format_tiles(tiles: Iterable[Tile]) -> str:
    return _format_sorted(sorted(tiles))


def _format_sorted(tiles: Sequence[Tile]) -> str:
    text = last = ""
    for tile in tiles:
        digit, suit = _WRITTEN[tile]
        text += digit if suit == last else last + digit
        last = suit
    return text + last


@lru_cache(_CACHE_SIZE)
def format_meld(meld: Meld) -> str:
    return f"[{format_tiles(meld.tiles)}]" if meld.exposed else f"({format_tiles(meld.tiles)})"


def face_counts(text: str) -> Counter[str]:
    """How many of each face a hand has, in a set or not. A face-down tile is `x`."""
    hand = parse_hand(text)
    return Counter([*map(str, hand.playing_tiles + hand.bonus), *"xxxx" * hand.hidden_kongs])


def format_hand(hand: Hand) -> str:
    parts = [_format_sorted(hand.concealed), *map(format_meld, hand.melds)]
    for five, meld in hand.red:
        _mark_red(parts, five, [None, *hand.melds], meld)
    text = " ".join(parts) + f" {HIDDEN_KONG}" * hand.hidden_kongs
    return (f"{text} {_format_sorted(hand.bonus)}" if hand.bonus else text).lstrip()


def _mark_red(parts: list[str], five: Tile, holders: list[Meld | None], holder: Meld | None) -> None:
    """In the part that held it or, if the hand has been regrouped since, in any part that has a five."""
    for place in (holders.index(holder) if holder in holders else 0, *range(len(parts))):
        if found := _FIVES[five].search(parts[place]):
            parts[place] = f"{parts[place][: found.start()]}0{parts[place][found.end() :]}"
            return

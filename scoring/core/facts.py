"""Every fact that can be given with a hand: its type, its description and how its text is read."""

import re
from collections.abc import Callable, Iterator
from typing import Annotated, Any, TypedDict, get_args

from sikwu.scoring.core.context import SEATS, Kong, KongKind, parse_liable, parse_wind
from sikwu.scoring.core.errors import InputError
from sikwu.scoring.core.hand import SETS
from sikwu.scoring.core.notation import parse_tile, parse_tiles, tidy
from sikwu.scoring.core.tiles import BONUS_TILES, Tile, Tiles

MAX_HORSES = 2
MAX_KONGS = len(SEATS) * SETS


class Facts(TypedDict, total=False):
    """The command line's options and the HTTP fields are made from these."""

    seat: Annotated[str | None, "The player's seat wind: east, south, west or north."]
    round: Annotated[str | None, "The round wind."]
    self_draw: Annotated[bool | None, "Whether the winning tile was drawn from the wall."]
    winning_tile: Annotated[str | None, "The tile that completed the hand, such as 5p."]
    flowers: Annotated[bool | None, "Whether the table plays with flowers."]
    melds: Annotated[str | None, "Every declared set, such as '(9999p) [777z]', or 'none'."]
    last_tile: Annotated[bool, "Won on the last tile of the wall, or the last discard."]
    robbing_kong: Annotated[bool, "Won on a tile being added to an exposed pung."]
    kong_replacement: Annotated[bool, "Won on the tile drawn after a kong."]
    double_kong: Annotated[bool, "Won on the tile drawn after a second kong in a row."]
    heavenly: Annotated[bool, "East's dealt hand."]
    earthly: Annotated[bool, "Won on East's first discard, or in Guangdong on South's first draw."]
    human: Annotated[bool, "Hong Kong: won on a discard in the first go-round."]
    joker_indicator: Annotated[str | None, "Guangdong: the revealed tile, whose successor is the joker."]
    joker_discarded: Annotated[bool, "Guangdong: the winner discarded a joker earlier."]
    winner: Annotated[bool | None, "Classical: whether this player went out. The tile count shows it."]
    original_call: Annotated[bool, "Classical: ready from the first discard, with the hand unchanged."]
    manual_limit: Annotated[bool, "Classical: a special hand that the table agrees is worth the limit."]
    discarder: Annotated[str | None, "The seat that discarded the winning tile, or was robbed of it."]
    liable: Annotated[str | None, "The seat that pays for everyone, or 'someone'."]
    horses: Annotated[str | None, "Guangdong: the winner's horse tiles, such as 1m5z."]
    kongs: Annotated[str | None, "Guangdong: the kongs to pay for, as in 'east added, south claimed west'."]
    losers: Annotated[str | None, "Classical: each loser's score or tiles, as in 'south=12; west=147m…'."]


def described_facts() -> Iterator[tuple[str, Any, bool | None, str]]:
    """Each fact's name, type, default and description."""
    for name, annotation in Facts.__annotations__.items():
        kind, description = get_args(annotation)
        yield name, kind, False if kind is bool else None, description


def parse_kongs(text: str) -> tuple[Kong, ...]:
    kongs = []
    for entry in filter(None, tidy(re.sub(r"[,，、；\n]", ";", text)).split(";")):
        parts = re.fullmatch(f"(.+?)({'|'.join(KongKind)})(?:from)?(.*)", entry)
        if not parts or (parts[2] == KongKind.CLAIMED) != bool(parts[3]):
            example = "'east concealed', 'east added' or 'east claimed west'"
            raise InputError("bad_kongs", f"Cannot read {entry!r}. Write each kong like {example}.")
        kongs.append(
            Kong(parse_wind(parts[1]), KongKind(parts[2]), parse_wind(parts[3]) if parts[3] else None)
        )
    if len(kongs) > MAX_KONGS or any(kong.player is kong.discarder for kong in kongs):
        raise InputError("bad_kongs", f"Give at most {MAX_KONGS} kongs, none claimed from its own player.")
    return tuple(kongs)


def _parse_playing_tile(text: str) -> Tile:
    if (tile := parse_tile(text)) in BONUS_TILES:
        raise InputError("bad_notation", f"{tile} is a bonus tile, and Guangdong has none.")
    return tile


def _parse_horses(text: str) -> Tiles:
    horses = parse_tiles(text)
    if len(horses) > MAX_HORSES or not BONUS_TILES.isdisjoint(horses):
        raise InputError("bad_notation", f"The winner has at most {MAX_HORSES} horses, and none is a flower.")
    return horses


SWITCHES = frozenset(name for name, kind, _, _ in described_facts() if kind in (bool, bool | None))
PARSERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("seat", "round", "discarder"), parse_wind),
    "liable": parse_liable,
    "winning_tile": parse_tile,
    "joker_indicator": _parse_playing_tile,
    "horses": _parse_horses,
    "kongs": parse_kongs,
}

"""Reads a game from a file."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config

from sikwu.scoring import InputError, Result, Table, table


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Game:
    """`players` are in turn order, from the first dealer."""

    players: tuple[str, ...]
    results: tuple[Result, ...] = ()


def read_game(path: Path) -> Table:
    try:
        game = TypeAdapter(Game).validate_json(path.read_text("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError("bad_table", f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            "bad_table", f"{' '.join(map(str, (path, *first['loc'])))}: {first['msg']}."
        ) from error
    return table(game.players, game.results)

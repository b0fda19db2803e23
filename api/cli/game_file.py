"""Reads a game from a JSON file, which has the form of the body of POST /v1/table."""

from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from sikwu.api.http.game import Game
from sikwu.scoring import InputError


def read_game(path: Path) -> Game:
    try:
        return TypeAdapter(Game).validate_json(path.read_text("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError("bad_table", f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except ValidationError as error:
        first = error.errors()[0]
        cause = first.get("ctx", {}).get("error") if first["type"] == "value_error" else f"{first['msg']}."
        raise InputError("bad_table", f"{' '.join(map(str, (path, *first['loc'])))}: {cause}") from error

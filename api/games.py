"""A game as JSON, from a request or a file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, FailFast, TypeAdapter, ValidationError, with_config

from sikwu.scoring import InputError, Result, Table, table
from sikwu.scoring.game.ledger import check_size


def _counted(results: Any) -> Any:
    """Counts first, as Pydantic would spend a kilobyte on describing each fault of a huge game."""
    if isinstance(results, list):
        payments = (one.get("payments") if isinstance(one, dict) else None for one in results)
        check_size(len(results), (len(some) if isinstance(some, list) else 0 for some in payments))
    return results


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Game:
    """`players` are in turn order, from the first dealer."""

    players: Annotated[tuple[str, ...], FailFast()]
    results: Annotated[tuple[Result, ...], FailFast(), BeforeValidator(_counted)] = ()


def read_game(path: Path) -> Table:
    try:
        game = TypeAdapter(Game).validate_json(path.read_text("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError("bad_table", f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except ValidationError as error:
        first = error.errors()[0]
        cause = first.get("ctx", {}).get("error") if first["type"] == "value_error" else f"{first['msg']}."
        raise InputError("bad_table", f"{' '.join(map(str, (path, *first['loc'])))}: {cause}") from error
    return table(game.players, game.results)

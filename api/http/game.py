"""A game as JSON. Apart from `schemas`, so that the command line can read one without loading FastAPI."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, FailFast, with_config

from sikwu.scoring import InputError, Result
from sikwu.scoring.game.results import check_size


def _check_size_first(results: Any) -> Any:
    """Refuses a huge game before Pydantic spends a kilobyte on describing each of its faults."""
    if isinstance(results, list):
        payments = (one.get("payments") if isinstance(one, dict) else None for one in results)
        check_size(len(results), (len(some) if isinstance(some, list) else 0 for some in payments))
        seats = (one.get("seats") for one in results if isinstance(one, dict))
        if any(isinstance(some, list) and len(some) > 4 for some in seats):
            raise InputError("bad_table", "`seats` names four players, from East.")
    return results


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Game:
    """`players` are in turn order, from the first dealer."""

    players: Annotated[tuple[str, ...], FailFast()]
    results: Annotated[tuple[Result, ...], FailFast(), BeforeValidator(_check_size_first)] = ()
    rules: str | None = None
    house_rules: dict[str, Any] | None = None

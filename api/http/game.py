"""A game as JSON. Apart from `schemas`, so that the command line can read one without loading FastAPI."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, FailFast, with_config

from sikwu.scoring import Result
from sikwu.scoring.game.ledger import check_size


def _check_size_first(results: Any) -> Any:
    """Refuses a huge game before Pydantic spends a kilobyte on describing each of its faults."""
    if isinstance(results, list):
        payments = (one.get("payments") if isinstance(one, dict) else None for one in results)
        check_size(len(results), (len(some) if isinstance(some, list) else 0 for some in payments))
    return results


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Game:
    """`players` are in turn order, from the first dealer."""

    players: Annotated[tuple[str, ...], FailFast()]
    results: Annotated[tuple[Result, ...], FailFast(), BeforeValidator(_check_size_first)] = ()

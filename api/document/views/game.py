"""The table, the history and the settlement."""

from decimal import Decimal

from sikwu.api.document.correcting import penalty_paid
from sikwu.api.document.format import Entry, Json
from sikwu.api.document.game import Replay, Seats, discarder
from sikwu.api.document.views.rules import names
from sikwu.scoring.core.context import SEATS
from sikwu.scoring.game.transfers import fewest_transfers
from sikwu.scoring.systems.house import SYSTEMS

_SYSTEMS = {system.id: system for system in SYSTEMS}


def game_view(replay: Replay) -> Json:
    game, ledger, balances = replay.game, replay.ledger, replay.balances()
    winds = dict(zip(ledger.seated, SEATS, strict=True))
    return {
        "started": game["started"],
        "system": names(_SYSTEMS[game["rules"]].name),
        "players": [
            {
                "name": name,
                "wind": winds.get(person),
                "balance": balances[person],
            }
            for person, name in enumerate(game["names"])
        ],
        "seated": ledger.seated,
        "round": ledger.round,
        "streak": ledger.streak,
        "hands": ledger.hands,
        "is_over": replay.is_over,
        "transfers": [
            {"payer": payer, "payee": payee, "amount": amount}
            for payer, payee, amount in fewest_transfers(balances)
        ],
        "entries": [
            _row(entry, seats, game["rules"])
            for entry, seats in zip(game["entries"], replay.seats, strict=True)
        ],
    }


def _row(entry: Entry, seats: Seats, system: str) -> Json:
    facts = entry.get("facts", {})
    row: Json = {
        "kind": entry["kind"],
        "number": seats.number,
        "round": seats.round,
        "seated": seats.people,
        "changes": [Decimal(change) if "." in change else int(change) for change in entry["changes"]],
        "who": entry.get("who"),
    }
    if entry["kind"] == "win":
        row |= {
            "source": "wall" if facts.get("source") == "wall" else discarder(entry),
            "liable": facts.get("liable"),
            "total": entry.get("total"),
            "unit": _SYSTEMS[entry.get("rules", system)].unit,
            "hand": entry.get("hand"),
            "joins": entry.get("joins", False),
        }
    elif entry["kind"] == "false_win":
        row["penalty"] = penalty_paid(entry, seats)
    return row

"""A copy of each phone's rules and tile memory, and the past games that phones offer."""

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from sqlite3 import Connection
from typing import Annotated

from sikwu.api.document.actions.memory import MOST_EXAMPLES
from sikwu.api.document.codec import as_json, structured
from sikwu.api.document.format import Example, Names, Settings, State, blob_id
from sikwu.api.document.past import all_past
from sikwu.api.document.refusal import RefusedError
from sikwu.api.document.rules import Rules
from sikwu.api.document.saved import opened_game
from sikwu.api.document.scene import MissingBlobsError, Scene
from sikwu.api.host.games import Games
from sikwu.scoring import HouseRules
from sikwu.scoring.house import system_named

_LONGEST_CROP = 16_000  # in base64: several times a tile's crop, and too little for a photo
_NAMED_CROPS = "SELECT json_extract(value, '$.crop') FROM backups, json_each(backup, '$.memory')"


@dataclass
class Backup:
    settings: Settings = field(default_factory=Settings)
    memory: Annotated[list[Example], range(MOST_EXAMPLES + 1)] = field(default_factory=list)


@dataclass(frozen=True)
class Listed:
    phone: str
    time: str
    system: Names
    examples: int
    names: list[str]  # of the players in the last game that it recorded


def back_up(connection: Connection, phone: str, state: State, time: str | None = None) -> None:
    """Phones with the same rules and examples share one backup. The language is not kept."""
    backup = Backup(replace(state.settings, language=None, table=None), state.memory)
    text = json.dumps(as_json(backup), sort_keys=True)
    twin = connection.execute("SELECT phone FROM backups WHERE backup = ?", [text]).fetchone()
    if twin == (phone,):
        return
    had_one = connection.execute("DELETE FROM backups WHERE phone = ?", [phone]).rowcount
    if not twin and backup != Backup():
        time = time or datetime.now(UTC).isoformat(timespec="seconds")
        connection.execute("INSERT INTO backups VALUES (?, ?, ?)", [phone, time, text])
    if had_one:
        connection.execute(f"DELETE FROM crops WHERE blob NOT IN ({_NAMED_CROPS})")


def delete_backup(connection: Connection, phone: str) -> None:
    """With the crops that no other backup names."""
    back_up(connection, phone, State())


def wanted_blobs(connection: Connection, scene: Scene) -> list[str]:
    """The crops and past games that the host lacks. Lists of past games come first, as they name more."""
    try:
        past = all_past(scene)
    except MissingBlobsError as missing:
        return [*missing.args]
    except RefusedError:  # a damaged list
        past = scene.state.past
    crops, games = [one.crop for one in scene.state.memory], Games(connection)
    kept = crops_of(connection, crops)
    # Of two copies of a game that have diverged, the first to be offered is kept, and that is the later.
    unknown = [one.blob for one in reversed(past) if not games.holding(one.blob)]
    return [*(crop for crop in crops if crop not in kept), *unknown]


def take_blobs(connection: Connection, blobs: dict[str, str]) -> list[str]:
    """Keeps only games, and crops that a backup names. Gives the ids of the rest."""
    games, left = Games(connection), []
    named = {crop for (crop,) in connection.execute(_NAMED_CROPS)}
    for blob, text in blobs.items():
        if blob in named and len(text) <= _LONGEST_CROP and blob == blob_id(text):
            connection.execute("INSERT OR IGNORE INTO crops VALUES (?, ?)", [blob, text])
            continue
        with suppress(RefusedError):
            if games.offer(game := opened_game(text)):
                games.hold(blob, game.id)  # an older format's text has another id
                continue
        left.append(blob)
    return left


def backups(connection: Connection) -> dict[str, tuple[str, Backup]]:
    """With its time, by phone, the latest first."""
    rows = connection.execute("SELECT phone, time, backup FROM backups ORDER BY time DESC, rowid DESC")
    return {phone: (time, structured(json.loads(text), Backup)) for phone, time, text in rows}


def listed(connection: Connection, house: HouseRules | None) -> list[Listed]:
    found = []
    for phone, (time, one) in backups(connection).items():
        system, game = system_named(Rules(one.settings, house).system), Games(connection).last_of(phone)
        names = [player.name for player in game.players] if game else []
        found.append(Listed(phone, time, system.name.translations, len(one.memory), names))
    return found


def crops_of(connection: Connection, crops: list[str]) -> dict[str, str]:
    among = "SELECT blob, text FROM crops WHERE blob IN (SELECT value FROM json_each(?))"
    return dict(connection.execute(among, [json.dumps(crops)]))

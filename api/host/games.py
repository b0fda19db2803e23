"""The games that the host keeps. Its copy of each is the true one."""

import json
import time
from dataclasses import dataclass
from functools import lru_cache
from sqlite3 import Connection

from sikwu.api.document.codec import as_json, structured
from sikwu.api.document.format import Facts, PastGame, blob_id
from sikwu.api.document.past import past_game
from sikwu.api.document.saved import checked_game, game_text, opened_game
from sikwu.api.document.standings import with_aliases
from sikwu.api.host.database import UnsavedError
from sikwu.scoring.game.editing import merged
from sikwu.scoring.game.events import Game

MOST_GAMES, MOST_GAME_BYTES = 10_000, 2 * 10**6
IDLE_SECONDS = 12 * 3600  # after which an unfinished game is no longer listed as a table
AT_A_TABLE = "played > ? AND NOT is_deleted AND next IS NULL"
_NEXT_VERSION = "(SELECT coalesce(max(version), 0) + 1 FROM games)"
_PUT = f"""INSERT INTO games (id, version, played, phone, facts, summary, text)
    VALUES (:id, {_NEXT_VERSION}, :played, :phone, :facts, :summary, :text)
    ON CONFLICT (id) DO UPDATE SET version = excluded.version,
        played = :played, phone = :phone, facts = :facts, summary = :summary, text = :text"""


@dataclass(frozen=True)
class Stored:
    id: str
    version: int
    is_deleted: bool
    next: str | None
    facts: Facts
    summary: PastGame
    text: str


class Games:
    def __init__(self, connection: Connection) -> None:
        self._sql = connection.execute

    def get(self, game: str | None) -> Stored | None:
        columns = "id, version, is_deleted, next, facts, summary, text"
        row = self._sql(f"SELECT {columns} FROM games WHERE id = ?", [game]).fetchone()
        return row and Stored(
            row[0], row[1], bool(row[2]), row[3], json.loads(row[4]), _summary(row[5]), row[6]
        )

    def holding(self, blob: str) -> str | None:
        """The id of the game that has all that this copy has, or once had."""
        row = self._sql("SELECT game FROM copies WHERE blob = ?", [blob]).fetchone()
        return row and str(row[0])

    def count(self) -> int:
        return int(self._sql("SELECT count(*) FROM games WHERE NOT is_deleted").fetchone()[0])

    def summaries(self) -> list[PastGame]:
        return self._summaries("NOT is_deleted")

    def tables(self) -> list[PastGame]:
        """The games that are being played."""
        return self._summaries(AT_A_TABLE, time.time() - IDLE_SECONDS)

    def put(self, game: Game, facts: Facts, played: float, phone: str = "") -> None:
        summary, text = past_game(game)
        row = {
            "id": game.id,
            "played": 0 if summary.is_over else played,
            "phone": phone,
            "facts": json.dumps(facts),
            "summary": json.dumps(as_json(summary)),
            "text": text,
        }
        if len(text) + len(str(row["facts"])) > MOST_GAME_BYTES:
            raise UnsavedError("game_too_large", f"A game takes at most {MOST_GAME_BYTES // 10**6} MB.")
        if self.get(game.id) is None:
            self._make_room()
        self._sql(_PUT, row)
        self.hold(summary.blob, game.id)

    def offer(self, game: Game, facts: Facts | None = None, played: float = 0) -> bool:
        """Takes a copy that is new, or later than the host's. False if the two have diverged."""
        if self.holding(blob := blob_id(game_text(game))):
            return True
        stored = self.get(game.id)
        later = merged(opened_game(stored.text), game) if stored else game
        if later is game:
            self.put(checked_game(game), facts or {}, played)
        elif later:
            self.hold(blob, game.id)
        return later is not None

    def lead(self, game: str, to: str | None) -> None:
        """Has the phones at one game move on to another, or with None stay."""
        self._change(game, "next", to)

    def recorder(self, game: str) -> str:
        return str(self._sql("SELECT recorder FROM games WHERE id = ?", [game]).fetchone()[0])

    def set_recorder(self, game: str, phone: str) -> None:
        self._sql("UPDATE games SET recorder = ? WHERE id = ?", [phone, game])

    def last_of(self, phone: str) -> PastGame | None:
        """The latest game in which that phone had the last word."""
        return next(reversed(self._summaries("? IN (phone, recorder) AND NOT is_deleted", phone)), None)

    def leave(self, game: str, phone: str) -> None:
        """If that phone was keeping the score, the game is listed as a table only once another does."""
        self._sql("UPDATE games SET played = 0 WHERE id = ? AND phone = ?", [game, phone])

    def set_deleted(self, game: str, is_deleted: bool) -> None:
        """It stays in the file, for Undo, until its room is needed."""
        self._change(game, "is_deleted", is_deleted)

    def aliases(self) -> dict[str, str]:
        return dict(json.loads(self._sql("SELECT aliases FROM club").fetchone()[0]))

    def set_aliases(self, aliases: dict[str, str]) -> None:
        if aliases != self.aliases():
            self._sql("UPDATE club SET aliases = ?", [json.dumps(aliases)])

    def add_aliases(self, more: dict[str, str]) -> None:
        self.set_aliases(with_aliases(self.aliases(), more))

    def _summaries(self, condition: str, *values: object) -> list[PastGame]:
        rows = self._sql(f"SELECT rowid, summary FROM games WHERE {condition}", values)
        return [_summary(text) for _, text in sorted(rows)]

    def hold(self, blob: str, game: str) -> None:
        self._sql("INSERT OR IGNORE INTO copies VALUES (?, ?)", [blob, game])

    def _change(self, game: str, column: str, value: object) -> None:
        change = f"UPDATE games SET {column} = ?, version = {_NEXT_VERSION}"
        self._sql(f"{change} WHERE id = ? AND {column} IS NOT ?", [value, game, value])

    def _make_room(self) -> None:
        if self._sql("SELECT count(*) FROM games").fetchone()[0] < MOST_GAMES:
            return
        if not (row := self._sql("SELECT id FROM games WHERE is_deleted ORDER BY version").fetchone()):
            raise UnsavedError("too_many_games", f"The host keeps at most {MOST_GAMES:,} games.")
        self._sql("DELETE FROM games WHERE id = ?", row)
        self._sql("DELETE FROM copies WHERE game = ?", row)


@lru_cache(MOST_GAMES + 1000)
def _summary(text: str) -> PastGame:
    return structured(json.loads(text), PastGame)

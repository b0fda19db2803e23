"""All that the host keeps, as a file such as the page saves. It holds no key."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from sqlite3 import Connection
from tempfile import TemporaryDirectory
from typing import Any, Literal

from sikwu.api.document.codec import as_json, parsed, structured
from sikwu.api.document.format import BlobId, Document, Facts, Json, State, Typed, id_from
from sikwu.api.document.past import all_past, pack, past_game
from sikwu.api.document.refusal import RefusedError
from sikwu.api.document.rules import check_settings
from sikwu.api.document.saved import opened_document, opened_game, opened_scene
from sikwu.api.document.scene import MissingBlobsError, Scene
from sikwu.api.host.answering import phone_of
from sikwu.api.host.backups import Backup, back_up, backups, crops_of, take_blobs
from sikwu.api.host.catching_up import last_played
from sikwu.api.host.database import Database
from sikwu.api.host.games import Games
from sikwu.scoring import InputError

_OPENING = b'{"sikwu": "everything"'
_AT_ONCE = 50  # blobs in a transaction, so that tables can play on meanwhile


@dataclass
class _File:
    sikwu: Literal["everything"]
    document: Any
    blobs: dict[BlobId, str] = field(default_factory=dict)
    # The page passes over these.
    backups: dict[Typed, tuple[Typed, Backup]] = field(default_factory=dict)
    tables: dict[Typed, Facts] = field(default_factory=dict)  # by game, the facts of the deal being played


@dataclass(frozen=True)
class Imported:
    games: int  # that are new to the host
    left_out: list[str]  # when each started that is damaged, or has diverged from the host's copy


def exported(connection: Connection, phone: Scene | None = None) -> Json:
    """With a `phone`, it is that phone's file, with the host's games in place of its own copies."""
    games, scene = Games(connection), phone or Scene(State())
    state, present = scene.state, scene.state.game and scene.state.game.id
    stored = [
        one for summary in games.summaries() if summary.id != present and (one := games.get(summary.id))
    ]
    copies = [one for one in all_past(scene) if not games.holding(one.blob)]
    state.past = sorted([*copies, *(one.summary for one in stored)], key=lambda one: one.started)
    state.older = []
    state.aliases = games.aliases()
    pack(scene)
    blobs = scene.blobs | {one.summary.blob: one.text for one in stored}
    file = _File("everything", Document(3, 0, as_json(state), [], []).as_json(), blobs)
    if phone is None:
        file.backups = backups(connection)
        file.blobs |= crops_of(
            connection, [one.crop for _, kept in file.backups.values() for one in kept.memory]
        )
        playing = {one.id for one in games.tables()}
        file.tables = {one.id: one.facts for one in stored if one.id in playing or one.facts}
    return as_json(file)


def export_to(path: Path, database: Database) -> int:
    """Gives the number of games. An earlier export is replaced only by a whole one, and no other file is."""
    if path.exists() and not (path.is_file() and path.read_bytes()[: len(_OPENING)] in (_OPENING, b"")):
        raise InputError("bad_request", f"{path} is not an earlier export. Name a new file.")
    file, count = database.transact(lambda connection: (exported(connection), Games(connection).count()))
    with TemporaryDirectory(dir=path.parent.resolve(strict=True)) as folder:
        (whole := Path(folder, path.name)).touch(0o600)
        whole.write_text(json.dumps(file))
        whole.replace(path)
    return count


def imported(database: Database, text: bytes) -> Imported:
    """Adds an exported file, or one that a phone saved. Nothing is removed, so it is safe to repeat."""
    try:
        file = structured(parsed(text), _File)
        scene = opened_scene(opened_document(file.document, None).state, None)
        scene.blobs = file.blobs
        past = all_past(scene)
        for _, backup in file.backups.values():
            check_settings(backup.settings)
    except (InputError, RefusedError, MissingBlobsError) as error:
        if getattr(error, "code", None) == "later_format":
            raise
        raise InputError("not_our_file", "That is no file that sikwu saved, or it is damaged.") from error
    if scene.state.game:
        summary, game_text = past_game(scene.state.game)
        file.blobs[summary.blob] = game_text
        past.append(summary)
        file.tables[summary.id] = scene.state.draft.facts
    own = Backup(scene.state.settings, scene.state.memory)
    kept = {phone_of(file.document) or id_from(as_json(own)): ("", own), **file.backups}

    def begin(connection: Connection) -> int:
        games, known = Games(connection), backups(connection)
        count = games.count()
        games.add_aliases(scene.state.aliases)
        for phone, (time, backup) in kept.items():
            if phone not in known:
                back_up(connection, phone, State(backup.settings, memory=backup.memory), time)
        for one in reversed(past):
            if one.id in file.tables and not games.get(one.id) and one.blob in file.blobs:
                with suppress(RefusedError):  # it is reported below
                    game = opened_game(file.blobs[one.blob])
                    games.offer(game, file.tables[one.id], last_played(game))
            games.set_deleted(one.id, False)
        return count

    before, left = database.transact(begin), []
    crops = [one.crop for _, backup in kept.values() for one in backup.memory]
    blobs = ((blob, file.blobs.get(blob, "")) for blob in [*crops, *(one.blob for one in reversed(past))])
    while some := dict(islice(blobs, _AT_ONCE)):
        left += database.transact(partial(take_blobs, blobs=some))
    after = database.transact(lambda connection: Games(connection).count())
    return Imported(after - before, [one.started for one in past if one.blob in left])

"""The page's routes to what the host keeps. Each needs the table's key, or one game's, as a bearer token."""

import json
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from sqlite3 import Connection
from typing import Any
from urllib.parse import urlencode

import anyio
import segno
from fastapi import FastAPI, Request, Response
from sse_starlette import EventSourceResponse
from starlette.exceptions import HTTPException

from sikwu.api.document import new_document, view
from sikwu.api.document.codec import as_json, parsed, structured
from sikwu.api.document.format import BlobId, Notation, Typed
from sikwu.api.document.refusal import RefusedError
from sikwu.api.document.requests import as_text
from sikwu.api.document.saved import opened_document, opened_scene
from sikwu.api.document.scene import MissingBlobsError, Scene
from sikwu.api.host import backups
from sikwu.api.host.answering import answer, phone_of
from sikwu.api.host.changes import LOOK_SECONDS, Changes, watch_key
from sikwu.api.host.database import Database, key_in
from sikwu.api.host.files import exported
from sikwu.api.host.games import Games
from sikwu.api.http.limits import Queue
from sikwu.scoring import HouseRules, InputError

MOST_STREAMS = 400  # in each worker
_PING_SECONDS = 10
_BEARER = {"WWW-Authenticate": "Bearer"}


@dataclass
class _Given:
    """Each route reads those that it needs."""

    game: Typed | None = None
    phone: Typed = ""
    document: Any = None
    blobs: dict[BlobId, str] = field(default_factory=dict)
    address: Notation = ""


def install(app: FastAPI, database: Database | None, house: HouseRules | None) -> None:
    async def keeps_nothing(client: Request) -> Response:
        raise InputError("no_host", "This server keeps no games.")

    if database is None:
        app.add_route("/page/host/{name}", keeps_nothing, ["POST"], include_in_schema=False)
        return
    routes = _Routes(database, house)
    for route in (
        *(routes.answer, routes.events, routes.tables, routes.links, routes.watch, routes.watch_events),
        *(routes.back_up, routes.offer, routes.backups, routes.backup, routes.delete_backup),
        routes.everything,
    ):
        app.add_route(f"/page/host/{route.__name__}", route, ["POST"], include_in_schema=False)


class _Routes:
    def __init__(self, database: Database, house: HouseRules | None) -> None:
        self._database, self._house, self._changes = database, house, Changes(database)
        # Every phone at a table asks at once, and no action waits for a backup or a file.
        self._actions, self._errands = Queue(2, MOST_STREAMS), Queue(1, MOST_STREAMS)
        self._streams = 0

    async def answer(self, client: Request) -> Response:
        self._admit(client)
        request = await client.body()
        return _json(await self._actions.run(client, lambda: answer(request, self._database, self._house)))

    async def events(self, client: Request) -> Response:
        key = self._admit(client)
        return self._stream(key, (await _given(client)).game, None)

    async def watch_events(self, client: Request) -> Response:
        game = (await _given(client)).game or ""
        return self._stream(self._admit(client, game), game, game)

    async def watch(self, client: Request) -> Response:
        game = (await _given(client)).game or ""
        self._admit(client, game)

        def watched(connection: Connection) -> object:
            if not (stored := Games(connection).get(game)) or stored.is_deleted:
                raise InputError("game_deleted", "The game has been deleted.")
            shown = view(new_document() | {"state": {"game": json.loads(stored.text)["game"]}})
            return {"game": shown.game, "units": shown.units, "terms": shown.terms}

        return _json(await self._actions.run(client, lambda: as_text(self._database.transact(watched))))

    async def tables(self, client: Request) -> Response:
        return await self._run(client, lambda connection, _: Games(connection).tables())

    async def links(self, client: Request) -> Response:
        def made(connection: Connection, given: _Given) -> object:
            key, game = key_in(connection), given.game or ""
            watching = urlencode({"game": game, "key": watch_key(key, game)})
            links = {"join": f"{given.address}#key={key}", "watch": f"{given.address}watch#{watching}"}
            return {
                name: {"link": link, "code": segno.make_qr(link).svg_data_uri(light="#fff")}
                for name, link in links.items()
            }

        return await self._run(client, made)

    async def back_up(self, client: Request) -> Response:
        def wanted(connection: Connection, given: _Given) -> object:
            scene = self._scene(given)
            if phone := phone_of(given.document):
                backups.back_up(connection, phone, scene.state)
            return backups.wanted_blobs(connection, scene)

        return await self._run(client, wanted)

    async def offer(self, client: Request) -> Response:
        def games_added(connection: Connection, given: _Given) -> object:
            before = Games(connection).count()
            backups.take_blobs(connection, given.blobs)
            return Games(connection).count() - before

        return await self._run(client, games_added)

    async def backups(self, client: Request) -> Response:
        return await self._run(client, lambda connection, _: backups.listed(connection, self._house))

    async def backup(self, client: Request) -> Response:
        def found(connection: Connection, given: _Given) -> object:
            if not (kept := backups.backups(connection).get(given.phone)):
                raise InputError("gone", "That backup has been replaced.")
            _, one = kept
            blobs = backups.crops_of(connection, [example.crop for example in one.memory])
            memory = [as_json(example) for example in one.memory if example.crop in blobs]
            return {"settings": as_json(one.settings), "memory": memory, "blobs": blobs}

        return await self._run(client, found)

    async def delete_backup(self, client: Request) -> Response:
        return await self._run(client, lambda connection, one: backups.delete_backup(connection, one.phone))

    async def everything(self, client: Request) -> Response:
        def whole(connection: Connection, given: _Given) -> object:
            try:
                return exported(connection, self._scene(given))
            except (MissingBlobsError, RefusedError) as error:
                raise InputError("damaged_game", "A list of past games is damaged.") from error

        return await self._run(client, whole)

    def _scene(self, given: _Given) -> Scene:
        scene = opened_scene(opened_document(given.document, self._house).state, self._house)
        scene.blobs = dict(given.blobs)
        return scene

    async def _run(self, client: Request, work: Callable[[Connection, _Given], object]) -> Response:
        self._admit(client)
        body = await client.body()

        def done() -> str:
            given = structured(parsed(body), _Given)
            return as_text(self._database.transact(lambda connection: work(connection, given)))

        return _json(await self._errands.run(client, done))

    def _admit(self, client: Request, watched: str | None = None) -> str:
        key = client.headers.get("Authorization", "").removeprefix("Bearer ")
        self._changes.look()
        if not self._changes.admits(key, watched):
            raise HTTPException(401, "This needs the table's key, which is in the host's QR code", _BEARER)
        return key

    def _stream(self, key: str, game: str | None, watched: str | None) -> Response:
        """Says only that the game or the list of tables has changed. It takes no thread and no turn."""
        if self._streams >= MOST_STREAMS:
            raise InputError("too_many_streams", f"At most {MOST_STREAMS} phones can follow games at once.")

        async def events() -> AsyncIterator[str]:
            changes, last = self._changes, None
            self._streams += 1
            try:
                while changes.admits(key, watched):
                    now = {"version": changes.version(game), "tables": "" if watched else changes.tables}
                    if now != last:
                        yield json.dumps(last := now)
                    await anyio.sleep(LOOK_SECONDS)
                    changes.look(unless_within=LOOK_SECONDS)
            finally:
                self._streams -= 1

        return EventSourceResponse(events(), ping=_PING_SECONDS, send_timeout=_PING_SECONDS, sep="\n")


async def _given(client: Request) -> _Given:
    return structured(parsed(await client.body()), _Given)


def _json(text: str) -> Response:
    return Response(text, headers={"Cache-Control": "no-store"}, media_type="application/json")

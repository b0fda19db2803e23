"""Bounds what requests can cost in bytes, time and waiting."""

import asyncio
import time
from collections.abc import Callable
from typing import TypeVar

import anyio
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

T = TypeVar("T")

MEGABYTE = 10**6
MAX_PHOTO_BODY, MAX_OTHER_BODY, MAX_BYTES_IN_HAND = 100 * MEGABYTE, MEGABYTE, 1000 * MEGABYTE
MOST_WAITING = 32
STALL_SECONDS, UPLOAD_SECONDS = 20, 600

_LARGER_BODIES = {
    **dict.fromkeys(("/v1/score", "/v1/read", "/page/look"), MAX_PHOTO_BODY),
    # These carry the page's document, or its past games.
    **dict.fromkeys(("/answer", "/host/back_up", "/host/offer", "/host/everything"), 8 * MEGABYTE),
}
# Starlette would write any upload over 1 MB to a temporary file, which is slower and less private.
MultiPartParser.spool_max_size = 8 * MEGABYTE


class BodyLimits:
    """Counts bytes as they arrive, so that an upload that stalls takes no more than it has sent."""

    def __init__(self, app: ASGIApp) -> None:
        self._app, self._in_hand = app, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        most = next((size for end, size in _LARGER_BODIES.items() if path.endswith(end)), MAX_OTHER_BODY)
        stated, received = int(dict(scope.get("headers", ())).get(b"content-length", 0)), 0
        deadline, finished = time.monotonic() + UPLOAD_SECONDS, scope["type"] != "http"

        async def limited() -> Message:
            nonlocal received, finished
            if finished:
                return await receive()
            _check_size(stated, most)
            message = await _in_time(receive, min(STALL_SECONDS, deadline - time.monotonic()))
            size, finished = len(message.get("body", b"")), not message.get("more_body")
            received, self._in_hand = received + size, self._in_hand + size
            _check_size(received, most)
            if self._in_hand > MAX_BYTES_IN_HAND and received > MAX_OTHER_BODY:
                raise _overloaded()
            return message

        try:
            await self._app(scope, limited, send)
        finally:
            self._in_hand -= received


class Queue:
    """Runs work on threads, a few at a time.

    A request joins only once its whole body has come, and leaves as soon as its client does.
    """

    def __init__(self, at_once: int, most_waiting: int | None = None) -> None:
        self._turns, self._joined = anyio.Semaphore(at_once), 0
        self._most = at_once + (most_waiting or MOST_WAITING)

    async def run(self, client: Request, work: Callable[[], T]) -> T:
        if self._joined >= self._most:
            raise _overloaded()
        self._joined += 1
        has_turn = self._turns.value > 0
        try:
            if has_turn:  # with no wait, there is no need to watch the client
                self._turns.acquire_nowait()
            else:
                async with anyio.create_task_group() as waiting:
                    waiting.start_soon(_cancel_once_gone, client, waiting.cancel_scope)
                    await self._turns.acquire()
                    has_turn = True
                    waiting.cancel_scope.cancel()
                if not has_turn or await client.is_disconnected():
                    raise HTTPException(400, "The client has gone")
            return await anyio.to_thread.run_sync(work)
        finally:
            self._joined -= 1
            if has_turn:
                self._turns.release()


async def _cancel_once_gone(client: Request, waiting: anyio.CancelScope) -> None:
    while (await client.receive())["type"] != "http.disconnect":
        pass
    waiting.cancel()


async def _in_time(receive: Receive, seconds: float) -> Message:
    try:
        async with asyncio.timeout(seconds):
            return await receive()
    except TimeoutError as error:
        raise HTTPException(408, "The upload stalled", {"Connection": "close"}) from error


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise HTTPException(413, f"The request is larger than {most // MEGABYTE} MB")


def _overloaded() -> HTTPException:
    return HTTPException(503, "The server is busy. Try again in a moment", {"Retry-After": "2"})

"""The access log: a line of JSON for each request, which holds nothing that the client wrote."""

import json
import time
from collections.abc import Collection
from datetime import UTC, datetime
from http import HTTPMethod

from starlette.types import ASGIApp, Message, Receive, Scope, Send


class AccessLog:
    """A path is logged only if it is one of `paths`, since any other may hold a name."""

    def __init__(self, app: ASGIApp, paths: Collection[str]) -> None:
        self._app, self._paths = app, paths

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, status, path = time.perf_counter(), 500, scope["path"]

        async def watched(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, watched)
        finally:
            line = {
                "time": datetime.now(UTC).isoformat(timespec="seconds"),
                "method": scope["method"] if scope["method"] in HTTPMethod.__members__ else None,
                "path": path if path in self._paths else None,
                "status": status,
                "ms": round(1000 * (time.perf_counter() - started), 1),
            }
            print(f"{json.dumps(line)}\n", end="", flush=True)  # one write, so that workers' lines stay whole

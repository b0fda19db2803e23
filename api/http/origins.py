"""Lets pages on chosen sites call the API. sikwu's own page and its routes stay closed to them."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from sikwu.scoring import InputError

_OPEN_PATHS = ("/v1/", "/healthz", "/openapi.json")
_USUAL_PORTS = {"http": 80, "https": 443}


def origin_of(address: str) -> str:
    """As a browser states it, from an address as a person copies it."""
    if (text := address.strip()) == "*":
        return text
    try:
        parts = urlsplit(text)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
        if not (parts.scheme and host) or set(host) & set("*, ") or "://" in parts.path:
            raise ValueError(text)
    except ValueError as error:
        advice = "Give one site, such as https://example.com or http://localhost:5173, or * for all."
        raise InputError("bad_origin", f"--allow-origin cannot take {address!r:.80}. {advice}") from error
    ending = "" if port in (None, _USUAL_PORTS.get(parts.scheme)) else f":{port}"
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{ending}"


class AllowOrigins:
    def __init__(self, app: ASGIApp, origins: Sequence[str]) -> None:
        self._closed = app
        self._open = CORSMiddleware(app, origins, ["GET", "POST"], ["*"], expose_headers=["Retry-After"])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self._open if scope.get("path", "").startswith(_OPEN_PATHS) else self._closed)(
            scope, receive, send
        )

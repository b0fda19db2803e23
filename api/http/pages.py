"""Serves the phone page and the API's documentation. Neither may load anything from another host."""

from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Response
from starlette.exceptions import HTTPException

_FOLDER = Path(__file__).parents[1] / "page"
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",  # so that an upgrade never mixes old scripts with new
}


def install(app: FastAPI) -> None:
    files = {path.name: path.read_bytes() for path in _FOLDER.iterdir() if path.suffix in _TYPES}

    @app.get("/page/{name}", include_in_schema=False)
    async def asset(name: str) -> Response:
        if name not in files:
            raise HTTPException(404)
        return Response(files[name], headers=_HEADERS, media_type=_TYPES[Path(name).suffix])

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return await asset("index.html")

    @app.get("/docs", include_in_schema=False)
    async def documentation() -> Response:
        return Response("".join(_documentation(app.openapi())), headers=_HEADERS, media_type="text/html")


def _documentation(openapi: dict[str, Any]) -> Iterator[str]:
    yield (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>sikwu API</title>'
        '<meta name="viewport" content="width=device-width"><link rel="icon" href="page/icon.svg">'
        '<link rel="stylesheet" href="page/style.css">'
        '<main class="manual"><h1>sikwu API</h1><p>Made from <a href="openapi.json">openapi.json</a>.</p>'
    )
    for path, operations in openapi["paths"].items():
        for method, operation in operations.items():
            yield f"<h2>{method.upper()} {escape(path)}</h2><p>{escape(operation['description'])}</p>"
            for verb, body in (
                ("Takes", operation.get("requestBody")),
                ("Returns", operation["responses"]["200"]),
            ):
                for kind, content in (body or {}).get("content", {}).items():
                    yield f"<p>{verb} {_type(content['schema'])} as {kind}.</p>"
    for name, schema in openapi["components"]["schemas"].items():
        yield f'<h3 id="{escape(name)}">{escape(name)}</h3><p>{escape(schema.get("description", ""))}</p><dl>'
        for field, one in schema.get("properties", {}).items():
            yield f"<dt>{escape(field)}</dt><dd>{_type(one)}. {escape(one.get('description', ''))}</dd>"
        yield f"</dl><p>{escape(', '.join(schema.get('enum', ())))}</p>"


def _type(schema: dict[str, Any]) -> str:
    if "$ref" in schema:
        name = escape(schema["$ref"].rpartition("/")[2])
        return f'<a href="#{name}">{name}</a>'
    if "anyOf" in schema:
        return " or ".join(map(_type, schema["anyOf"]))
    return f"list of {_type(schema['items'])}" if "items" in schema else str(schema.get("type", "anything"))

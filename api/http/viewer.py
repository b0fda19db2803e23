"""Serves Swagger UI at /docs, from an installed copy. FastAPI's own page loads it from another host."""

from fastapi import FastAPI, Response
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.staticfiles import StaticFiles

_POLICY = (
    "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def install(app: FastAPI) -> None:
    app.mount("/viewer", StaticFiles(packages=[("fastapi_offline", "static")]))

    @app.get("/docs", include_in_schema=False)
    async def documentation() -> Response:
        page = get_swagger_ui_html(
            title="sikwu API",
            openapi_url="openapi.json",
            swagger_js_url="viewer/swagger-ui-bundle.js",
            swagger_css_url="viewer/swagger-ui.css",
            swagger_favicon_url="viewer/favicon.png",
        )
        page.headers["Content-Security-Policy"] = _POLICY
        return page

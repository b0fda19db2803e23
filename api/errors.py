"""Gives every HTTP failure the one error shape."""

from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sikwu.api.schemas import Problem
from sikwu.scoring import InputError

MAX_BODY_MEGABYTES = 100

_CAUSES = {
    "extra_forbidden": "No such field is known",
    "model_attributes_type": "Send a JSON object, with the content type application/json",
    "value_error": "Send the photo as a file in a multipart form",
}
_STATUSES = {"photo_too_large": 413, "not_a_photo": 415}


def install(app: FastAPI) -> None:
    app.add_middleware(_BodyLimit)

    @app.exception_handler(InputError)
    async def _input(request: Request, error: InputError) -> JSONResponse:
        return _problem(_STATUSES.get(error.code, 422), error.code, error.message)

    @app.exception_handler(RequestValidationError)
    async def _validation(request: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        field = next((part for part in first["loc"][1:] if isinstance(part, str)), "request body")
        cause = _CAUSES.get(first["type"], first["msg"])
        return _problem(422, "bad_request", f"{field[:60]!r}: {cause}.")

    @app.exception_handler(HTTPException)
    async def _http(request: Request, error: HTTPException) -> JSONResponse:
        code = "too_large" if error.status_code == 413 else HTTPStatus(error.status_code).name.lower()
        response = _problem(error.status_code, code, f"{error.detail.rstrip('.')}.")
        response.headers.update(error.headers or {})
        return response


def _problem(status: int, code: str, message: str) -> JSONResponse:
    return JSONResponse(Problem(code=code, message=message).model_dump(), status)


class _BodyLimit:
    """Starlette's own limit answers in plain text when the request states its length."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        stated, received = int(dict(scope.get("headers", ())).get(b"content-length", 0)), 0

        async def limited() -> Message:
            nonlocal received
            _check(stated)
            message = await receive()
            _check(received := received + len(message.get("body", b"")))
            return message

        await self._app(scope, limited, send)


def _check(size: int) -> None:
    if size > MAX_BODY_MEGABYTES * 10**6:
        raise HTTPException(413, f"The request is larger than {MAX_BODY_MEGABYTES} MB")

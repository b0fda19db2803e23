"""Gathers a request's fields from its query and its body, so that none is dropped or overwritten."""

from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, TypeVar
from urllib.parse import parse_qsl

import anyio
from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError
from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from sikwu.api.http import uploads
from sikwu.api.http.limits import MAX_OTHER_BODY
from sikwu.api.http.once import MOST_NAMES, once_each, parse_json

Model = TypeVar("Model", bound=BaseModel)


def _json_fields(body: UploadFile) -> dict[str, Any]:
    with body.file:
        uploads.check_size(text := body.file.read())
    try:
        return uploads.with_files(parse_json(text))
    except (ValueError, RecursionError) as error:
        raise HTTPException(422, "The body is not sound JSON") from error


class _Gathering(Request):
    async def json(self) -> Any:
        body = parse_json(await self.body())
        return _with_query(self, body.items()) if isinstance(body, dict) else body


@asynccontextmanager
async def photo_request(client: Request, model: type[Model]) -> AsyncIterator[Model]:
    """FastAPI's own `File()` would inspect each of the model's fields on every request, for over 1 ms."""
    async with AsyncExitStack() as files:
        try:
            request = model.model_validate(_with_query(client, await _photo_fields(client, files)))
        except ValidationError as error:
            faults = [one | {"loc": ("body", *one["loc"])} for one in error.errors()]
            raise RequestValidationError(faults) from error
        except (ValueError, LookupError, ClientDisconnect) as error:
            raise HTTPException(400, "There was an error parsing the body") from error
        yield request


async def _photo_fields(client: Request, files: AsyncExitStack) -> Iterable[tuple[str, Any]]:
    """Of a form, or of the photo itself or JSON in its place."""
    kind = client.headers.get("content-type", "").lower()
    if kind.startswith("multipart/"):
        return (await files.enter_async_context(client.form())).multi_items()
    body = await uploads.spooled(client.stream())
    start = files.enter_context(body.file).read(MAX_OTHER_BODY)
    body.file.seek(0)
    if uploads.is_json(start):
        sent = await anyio.to_thread.run_sync(_json_fields, body)
        files.push_async_callback(FormData(sent).close)
        return sent.items()
    if "urlencoded" in kind and b"\0" not in start:  # curl's default
        if not start.isascii():  # every kind of photo has zero bytes
            raise HTTPException(422, "The body is no photo. With curl, use --data-binary, as -d drops bytes")
        return parse_qsl(start.decode(), max_num_fields=MOST_NAMES)
    return [("photo", body)] if start else []


def _with_query(client: Request, fields: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    return once_each([*fields, *client.query_params.multi_items()])


class GatheringRoute(APIRoute):
    """Shows FastAPI the query as part of a JSON body, which its models then check."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def gathered(request: Request) -> Response:
            return await handle(_Gathering(request.scope, request.receive))

        return gathered

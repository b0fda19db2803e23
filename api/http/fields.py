"""Gathers a request's fields from its query and its body, so that none is dropped or overwritten."""

import json
from collections.abc import Callable, Coroutine, Iterable
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException

MOST_NAMES = 100  # in one object; each unknown one costs a kilobyte to describe


def is_blank(value: object) -> bool:
    """An empty form field, or a null, is a fact that was not given."""
    return value is None or (isinstance(value, str) and not value.strip())


def once_each(fields: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in fields:
        if is_blank(found.get(name)):
            found[name] = value
        elif not is_blank(value):
            raise HTTPException(422, f"{name[:60]!r} is given more than once")
    if len(found) > MOST_NAMES:
        raise HTTPException(422, f"A form or an object has at most {MOST_NAMES} fields")
    return found


def parse_json(text: str | bytes) -> Any:
    return json.loads(text, object_pairs_hook=once_each)


class _Gathering(Request):
    async def json(self) -> Any:
        body = parse_json(await self.body())
        return self._with_query(body.items()) if isinstance(body, dict) else body

    async def form(self, **limits: Any) -> FormData:  # type: ignore[override]
        sent = await super().form(**limits)
        return FormData(self._with_query(sent.multi_items()))

    def _with_query(self, fields: Iterable[tuple[str, Any]]) -> dict[str, Any]:
        return once_each([*fields, *self.query_params.multi_items()])


class GatheringRoute(APIRoute):
    """Shows FastAPI the query as part of the body, which its models then check."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def gathered(request: Request) -> Response:
            request = _Gathering(request.scope, request.receive)
            try:
                return await handle(request)
            finally:
                await request.close()  # FastAPI closes no upload of a form that was refused here

        return gathered

"""The routes that only the page calls. Neither keeps anything."""

import json
from contextlib import suppress
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from starlette.datastructures import UploadFile

from sikwu.api.document import answer
from sikwu.api.http.limits import Queue
from sikwu.api.service.photos import PhotoService
from sikwu.scoring import HouseRules, InputError


def install(
    app: FastAPI, photos: PhotoService, house: HouseRules | None, photo_queue: Queue, hand_queue: Queue
) -> None:
    """`house` is the host's rules, if there are any."""

    async def answer_page(client: Request) -> Response:
        request = await client.body()
        reply = await hand_queue.run(client, lambda: answer(request, house))
        return Response(reply, media_type="application/json")

    async def look(client: Request) -> Response:
        async with client.form(max_files=2, max_fields=1) as form:
            photo, memory, setup = form.get("photo"), form.get("memory"), _setup(form.get("setup"))
            if not isinstance(photo, UploadFile) or isinstance(memory, str):
                raise InputError("bad_request", "Send the `photo` and the `memory` as files.")
            return await photo_queue.run(
                client,
                lambda: JSONResponse(
                    photos.look(photo.file.read(), setup, memory.file.read() if memory else None)
                ),
            )

    app.add_route("/page/answer", answer_page, ["POST"], include_in_schema=False)
    app.add_route("/page/look", look, ["POST"], include_in_schema=False)


def _setup(text: object) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(text, str) and isinstance(setup := json.loads(text), dict):
            return setup
    raise InputError("bad_request", "`setup` must be a JSON object.")

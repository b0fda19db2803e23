"""The HTTP service."""

from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, File, UploadFile
from starlette.formparsers import MultiPartParser

from sikwu.api import errors
from sikwu.api.schemas import HandRequest, Health, PhotoRequest, Problem, ScoredPhoto
from sikwu.models.runtime import SHIPPED, load_models
from sikwu.scoring import Score, score
from sikwu.vision import Reading, read

_PHOTOS_AT_ONCE = 4  # more would add memory, not speed
# Starlette would write any upload over 1 MB to a temporary file, which is slower and less private.
MultiPartParser.spool_max_size = 20 * 10**6

_PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "Input not understood"}
}


def create_app(models: Path | None = None) -> FastAPI:
    load_models(models or SHIPPED)
    app = FastAPI(
        title="sikwu",
        summary="Point a phone at a mahjong hand and get the score.",
        version=version("sikwu"),
        responses=_PROBLEMS,
        # FastAPI's documentation pages load their scripts from another host.
        docs_url=None,
        redoc_url=None,
    )
    errors.install(app)
    turns = CapacityLimiter(_PHOTOS_AT_ONCE)

    @app.post("/v1/score")
    async def score_photo(request: Annotated[PhotoRequest, File()]) -> ScoredPhoto:
        """Reads the hand in a photo and scores it."""

        def work() -> ScoredPhoto:
            reading = read(request.photo.file.read(), models)
            return ScoredPhoto(reading=reading, score=score(reading, **request.as_arguments()))

        return await to_thread.run_sync(work, limiter=turns)

    @app.post("/v1/read")
    async def read_photo(photo: UploadFile) -> Reading:
        """Reads the hand in a JPEG, PNG, WebP, HEIC or AVIF photo."""
        return await to_thread.run_sync(lambda: read(photo.file.read(), models), limiter=turns)

    @app.post("/v1/score-hand")
    def score_hand(request: HandRequest) -> Score:
        """Scores a hand given in notation."""
        return score(request.hand, **request.as_arguments())

    @app.get("/healthz")
    async def health() -> Health:
        """Answers once the models are loaded."""
        return Health()

    return app

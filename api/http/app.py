"""The HTTP routes. Each waits its turn, and hands its request to `service`."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request

from sikwu.api.host.database import Database
from sikwu.api.http import errors, host_routes, openapi, page_routes, pages, viewer
from sikwu.api.http.access import AccessLog
from sikwu.api.http.fields import GatheringRoute, photo_request
from sikwu.api.http.game import Game
from sikwu.api.http.limits import BodyLimits, Queue
from sikwu.api.http.origins import AllowOrigins, origin_of
from sikwu.api.http.schemas import (
    GroupsRequest,
    HandRequest,
    Health,
    NoFields,
    PhotoRequest,
    Problem,
    ReadRequest,
)
from sikwu.api.service.hands import HandService
from sikwu.api.service.photos import PhotoService, ScoredPhoto
from sikwu.scoring import HouseRules, Score, Table
from sikwu.scoring.catalogue import Catalogue
from sikwu.scoring.core.groups import Grouping
from sikwu.vision import Reading
from sikwu.vision.core.cpu import CORES
from sikwu.vision.files import model_hashes

_MOST_PHOTOS_AT_ONCE = 4  # more would add memory, not speed
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "Input not understood"},
    503: {"model": Problem, "description": "Too busy; see Retry-After"},
}


def create_app(
    models: Path | None = None,
    house: HouseRules | None = None,
    cores: int = CORES,
    memory: Path | None = None,
    origins: Sequence[str] = (),
    access_log: bool = False,
    data: Path | None = None,
) -> FastAPI:
    """`house` gives the default system, and that system's default options. `origins` may call the API.

    Games are kept only if there is a `data` folder.
    """
    at_once = min(cores, _MOST_PHOTOS_AT_ONCE)
    photos, hands = PhotoService(models, house, at_once, memory), HandService(house)
    app = FastAPI(
        title="sikwu",
        summary="Point a phone at a mahjong hand and get the score.",
        version=version("sikwu"),
        responses=_PROBLEMS,
        generate_unique_id_function=lambda route: route.name,
        docs_url=None,
        redoc_url=None,
    )
    app.router.route_class = GatheringRoute
    app.add_middleware(BodyLimits)
    errors.install(app)
    # Typed hands have a queue of their own, so that they never wait for photos.
    photo_queue, hand_queue = Queue(at_once), Queue(2)
    hashes = model_hashes(photos.path)

    @app.post("/v1/score", tags=["photos"])
    async def score_photo(client: Request) -> ScoredPhoto:
        """Reads the hand in a photo and scores it. Give each fact once, in the body or in the query."""
        async with photo_request(client, PhotoRequest) as sent:
            return await photo_queue.run(
                client,
                lambda: photos.score(
                    sent.photo.file.read(), sent.given(), sent.memory_bytes(), bool(sent.pictures)
                ),
            )

    @app.post("/v1/read", tags=["photos"])
    async def read_photo(client: Request) -> Reading:
        """Reads the hand in a JPEG, PNG, WebP, HEIC or AVIF photo."""
        async with photo_request(client, ReadRequest) as sent:
            return await photo_queue.run(
                client, lambda: photos.read(sent.photo.file.read(), sent.given(), sent.memory_bytes())
            )

    @app.post("/v1/score-hand", tags=["hands"])
    async def score_hand(request: HandRequest, client: Request) -> Score:
        """Scores a hand given in notation, or a photo's reading with any corrections."""
        return await hand_queue.run(
            client, lambda: hands.score(request.scored(), request.given(), request.layouts)
        )

    @app.post("/v1/groups", tags=["hands"])
    async def group_hand(request: GroupsRequest, client: Request) -> Grouping:
        """Cuts a hand, winning or not, into the groups that a player would see."""
        return await hand_queue.run(client, lambda: hands.groups(request.hand))

    @app.post("/v1/table", tags=["games"])
    async def play_table(game: Game, client: Request) -> Table:
        """Gives the dealer, the winds and the balances after a list of results. Nothing is stored."""
        return await hand_queue.run(client, lambda: hands.table(**vars(game)))

    @app.get("/v1/rules", tags=["hands"])
    async def describe_rules(_: Annotated[NoFields, Query()]) -> Catalogue:
        """Lists each system with its facts, patterns and options."""
        return hands.rules()

    @app.get("/healthz", tags=["server"])
    async def health() -> Health:
        """Answers once the models are loaded."""
        return Health(status="ok", version=app.version, models=hashes)

    page_routes.install(app, photos, house, photo_queue, hand_queue)
    host_routes.install(app, Database(data) if data else None, house)
    pages.install(app)
    viewer.install(app)
    openapi.install(app, hands.rules())
    if origins:
        app.add_middleware(AllowOrigins, origins=[origin_of(address) for address in origins])
    if access_log:
        app.add_middleware(AccessLog, paths={getattr(route, "path", "") for route in app.routes})
    return app

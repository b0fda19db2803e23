"""The HTTP service."""

from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from fastapi import FastAPI, File, Query, Request

from sikwu.api.games import Game
from sikwu.api.http import errors, pages
from sikwu.api.http.fields import GatheringRoute
from sikwu.api.http.limits import BodyLimits, Queue
from sikwu.api.http.schemas import (
    GroupsRequest,
    HandRequest,
    Health,
    NoFields,
    PhotoRequest,
    Problem,
    ReadRequest,
    ScoredPhoto,
)
from sikwu.scoring import HouseRules, Score, Table, house_rules, score, table
from sikwu.scoring.core.groups import Grouping, grouping
from sikwu.scoring.systems.catalogue import Catalogue, catalogue
from sikwu.vision import Reading, read
from sikwu.vision.cores import CORES
from sikwu.vision.runtime import SHIPPED, load_models

_MOST_PHOTOS_AT_ONCE = 4  # more would add memory, not speed
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "Input not understood"},
    503: {"model": Problem, "description": "Too busy; see Retry-After"},
}


class _Seen(NamedTuple):
    layouts: list[str]
    winning_tile: None = None


def create_app(models: Path | None = None, house: HouseRules | None = None, cores: int = CORES) -> FastAPI:
    """`house` gives the default system, and that system's default options."""
    networks, usual = load_models(models or SHIPPED, min(cores, _MOST_PHOTOS_AT_ONCE)), house_rules(house)
    app = FastAPI(
        title="sikwu",
        summary="Point a phone at a mahjong hand and get the score.",
        version=version("sikwu"),
        responses=_PROBLEMS,
        # FastAPI's documentation pages load their scripts from another host.
        docs_url=None,
        redoc_url=None,
    )
    app.router.route_class = GatheringRoute
    app.add_middleware(BodyLimits)
    errors.install(app)
    # Typed hands have a queue of their own, so that they never wait for photos.
    photos, sums = Queue(min(cores, _MOST_PHOTOS_AT_ONCE)), Queue(2)

    @app.post("/v1/score")
    async def score_photo(request: Annotated[PhotoRequest, File()], client: Request) -> ScoredPhoto:
        """Reads the hand in a photo and scores it."""
        played, facts = request.played(usual), request.facts()

        def work() -> ScoredPhoto:
            data = request.photo.file.read()
            reading = read(data, networks, house_rules=played, joker_indicator=facts["joker_indicator"])
            return ScoredPhoto(reading=reading, score=score(reading, house_rules=played, **facts))

        return await photos.run(client, work)

    @app.post("/v1/read")
    async def read_photo(request: Annotated[ReadRequest, File()], client: Request) -> Reading:
        """Reads the hand in a JPEG, PNG, WebP, HEIC or AVIF photo."""
        ruled = request.rules or request.house_rules or house
        played, joker = request.played(usual) if ruled else None, request.joker_indicator
        return await photos.run(
            client,
            lambda: read(request.photo.file.read(), networks, house_rules=played, joker_indicator=joker),
        )

    @app.post("/v1/score-hand")
    async def score_hand(request: HandRequest, client: Request) -> Score:
        """Scores a hand given in notation."""
        played = request.played(usual)
        hand = request.hand if request.layouts is None else _Seen([request.hand, *request.layouts])
        return await sums.run(client, lambda: score(hand, house_rules=played, **request.facts()))

    @app.post("/v1/groups")
    async def group_hand(request: GroupsRequest, client: Request) -> Grouping:
        """Cuts a hand, winning or not, into the groups that a player would see."""
        return await sums.run(client, lambda: grouping(request.hand))

    @app.post("/v1/table")
    async def play_table(game: Game, client: Request) -> Table:
        """Gives the dealer, the winds and the balances after a list of results. Nothing is stored."""
        return await sums.run(client, lambda: table(game.players, game.results))

    @app.get("/v1/rules")
    async def describe_rules(_: Annotated[NoFields, Query()]) -> Catalogue:
        """Lists each system with its facts, patterns and options."""
        return catalogue(usual)

    @app.get("/healthz")
    async def health() -> Health:
        """Answers once the models are loaded."""
        return Health()

    pages.install(app)
    return app

"""The routes that only the page calls."""

from fastapi import FastAPI

from sikwu.api.http.limits import Queue
from sikwu.api.service.photos import PhotoService
from sikwu.scoring import HouseRules


def install(
    app: FastAPI, photos: PhotoService, house: HouseRules | None, photo_queue: Queue, hand_queue: Queue
) -> None:
    """`house` is the host's rules, if there are any."""

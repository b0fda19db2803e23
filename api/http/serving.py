"""`sikwu serve`: opens the port, says how to reach it and runs the service."""

import ctypes
import json
import os
import platform
import shlex
import socket
import sys
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel
from uvicorn.supervisors import Multiprocess

from sikwu.api.host.database import Database
from sikwu.api.http.addresses import address_of, invite
from sikwu.api.http.app import create_app
from sikwu.scoring import load_house_rules
from sikwu.vision.core.cpu import CORES

_SETTINGS = "SIKWU_WORKER_SETTINGS"  # how a worker process learns the command's options
_GRACE_SECONDS = 30
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h


class Settings(BaseModel):
    models: Path | None = None
    house: Path | None = None
    memory: Path | None = None
    origins: list[str] = []
    access_log: bool = False
    workers: int = 1
    data: Path | None = None


def serve(host: str, port: int, settings: Settings) -> None:
    os.environ[_SETTINGS], workers = json.dumps(dict(settings), default=str), settings.workers
    service = worker_app()  # even with workers, so that a bad file is one clear line
    config = uvicorn.Config(
        service if workers == 1 else f"{__name__}:{worker_app.__name__}",
        factory=workers > 1,
        workers=workers,
        log_level="warning",
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    with _listener(host, port) as listener:
        _announce(host, listener.getsockname()[1], settings.data)
        if workers == 1:
            uvicorn.Server(config).run([listener])
        else:
            Multiprocess(config, sockets=[listener]).run()


def worker_app() -> FastAPI:
    _keep_freed_memory()
    given = Settings(**json.loads(os.environ[_SETTINGS]))
    house, cores = load_house_rules(given.house) if given.house else None, max(CORES // given.workers, 1)
    return create_app(given.models, house, cores, given.memory, given.origins, given.access_log, given.data)


def _keep_freed_memory() -> None:
    """Otherwise glibc hands a photo's memory back to the system, and the next one faults it all in again."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 2**25)
        mallopt(_M_TRIM_THRESHOLD, 2**26)


def _listener(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise OSError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another with --port or --host."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _announce(host: str, port: int, data: Path | None) -> None:
    print(f"Serving on {address_of(host, port)}", flush=True)
    if data is None:
        if host == "0.0.0.0":
            invite(host, port)
        return
    database = Database(data)
    database.set_address(host, port)
    print(f"Games, rules and tile memories are kept in {database.path}, and never a photo.")
    if sys.stdout.isatty():
        invite(host, port, database.key())
    else:
        options = shlex.join(["--data", str(database.path.parent)])
        print("The QR code holds the table's key, so it is not written to a log. To show it, run:")
        print(f"sikwu games invite {options}", flush=True)

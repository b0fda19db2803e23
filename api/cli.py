"""The command line. Each command imports what it needs, so that a typed hand loads no vision library."""

import io
import json
import os
import re
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from sikwu.api import wording
from sikwu.scoring import InputError, scorer

app = typer.Typer(
    help="Point a phone at a mahjong hand and get the score.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode="markdown",
    pretty_exceptions_enable=False,
)

ModelsOption = Annotated[
    Path | None, Option(help="A folder from `sikwu train`, in place of the shipped models.")
]
JsonOption = Annotated[bool, Option("--json", help="Print JSON.")]


@app.command()
def score(
    photo_or_hand: Annotated[
        list[str], Argument(help="A photo's path, or a hand such as '234m55p [777z] ...'.")
    ],
    rules: Annotated[str, Option(help=wording.RULES)] = scorer.DEFAULT_RULES,
    seat: Annotated[str | None, Option(help=wording.SEAT)] = None,
    round: Annotated[str | None, Option(help=wording.ROUND)] = None,
    self_draw: Annotated[bool | None, Option(help=wording.SELF_DRAW)] = None,
    winning_tile: Annotated[str | None, Option(help=wording.WINNING_TILE)] = None,
    flowers: Annotated[bool | None, Option(help=wording.FLOWERS)] = None,
    melds: Annotated[str | None, Option(help=wording.MELDS)] = None,
    last_tile: Annotated[bool, Option("--last-tile", help=wording.LAST_TILE)] = False,
    robbing_kong: Annotated[bool, Option("--robbing-kong", help=wording.ROBBING_KONG)] = False,
    kong_replacement: Annotated[bool, Option("--kong-replacement", help=wording.KONG_REPLACEMENT)] = False,
    heavenly: Annotated[bool, Option("--heavenly", help=wording.HEAVENLY)] = False,
    earthly: Annotated[bool, Option("--earthly", help=wording.EARTHLY)] = False,
    as_json: JsonOption = False,
    save: Annotated[Path | None, Option(help="Save the photo here, with its tiles marked.")] = None,
    models: ModelsOption = None,
) -> None:
    """Score a photo, or a typed hand."""
    text = " ".join(photo_or_hand)
    reading = None
    if _names_a_file(text):
        from sikwu.vision import read

        data = Path(text).expanduser().read_bytes()
        reading = read(data, models)
    elif save:
        raise InputError("bad_output", "--save needs a photo to mark, but a hand was typed.")
    result = scorer.score(
        reading or text,
        rules,
        seat=seat,
        round=round,
        self_draw=self_draw,
        winning_tile=winning_tile,
        flowers=flowers,
        melds=melds,
        last_tile=last_tile,
        robbing_kong=robbing_kong,
        kong_replacement=kong_replacement,
        heavenly=heavenly,
        earthly=earthly,
    )
    if reading and save:
        from sikwu.vision.draw import save_marked

        save_marked(data, reading, save)
    if as_json:
        body = {"reading": asdict(reading), "score": asdict(result)} if reading else asdict(result)
        typer.echo(json.dumps(body, indent=2))
    else:
        from sikwu.api.breakdown import print_breakdown

        print_breakdown(result, reading)


def _names_a_file(text: str) -> bool:
    """No hand holds a dot or a slash, so a mistyped path is reported as a missing file."""
    return bool(re.search(r"[./\\]", text)) or os.path.isfile(text)  # noqa: PTH113 - Path raises on long names


@app.command()
def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    lan: Annotated[
        bool, Option("--lan", help="Listen on every address, for phones on this network.")
    ] = False,
    models: ModelsOption = None,
) -> None:
    """Run the HTTP service."""
    import socket

    import uvicorn

    from sikwu.api.app import create_app

    service, host = create_app(models), "0.0.0.0" if lan else host
    # Bound here, so that a busy port is one clear line and the address printed is the real one.
    with socket.create_server(
        (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
    ) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        typer.echo(f"Serving on http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        uvicorn.Server(uvicorn.Config(service, log_level="warning")).run([listener])


@app.command()
def evaluate(
    folder: Annotated[Path, Argument(help="A folder of photos with a hands.jsonl.")],
    failures: Annotated[Path | None, Option(help="Save each misread photo, marked, in this folder.")] = None,
    as_json: JsonOption = False,
    models: ModelsOption = None,
) -> None:
    """Measure how well labelled photos of hands are read."""
    from sikwu.api.evaluation import run_evaluation

    run_evaluation(folder, failures, as_json, models)


@app.command()
def train(
    data: Annotated[Path, Argument(help="A YOLO folder, or a folder that holds boxes/, faces/ and art/.")],
    out: Annotated[Path, Option(help="The model folder to write. The same command resumes a stopped run.")],
    minutes: Annotated[float, Option(min=0.01, help="The time budget, once the photos are loaded.")] = 60,
    steps: Annotated[int | None, Option(min=1, help="Train for this many steps: repeatable exactly.")] = None,
    seed: Annotated[int, Option(min=0, max=2**32)] = 0,
    start: Annotated[Path | None, Option(help="A model folder to start from, or `shipped`.")] = None,
    only: Annotated[Literal["finder", "reader"] | None, Option(help="Give one network every core.")] = None,
) -> None:
    """Train the finder and the reader. Needs the `train` extra."""
    try:
        from sikwu.api.training import run_training
    except ModuleNotFoundError as error:
        message = f"Training needs {error.name}. In sikwu's checkout, run: pip install '.[train]'"
        raise InputError("missing_extra", message) from error
    run_training(data, out, minutes, steps, seed, start, only)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may have no Chinese
        sys.stdout.reconfigure(errors="replace")
    try:
        app()
    except InputError as error:
        cause = error.message
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}." if error.filename else error.strerror or str(error)
    typer.echo(f"sikwu: {cause}", err=True)
    sys.exit(2)


if __name__ == "__main__":
    main()

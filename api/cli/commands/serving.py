"""The commands that put the page on a phone."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sikwu.api.cli.commands.options import HouseOption, MemoryOption, ModelsOption
from sikwu.scoring import InputError


def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    lan: Annotated[
        bool, Option("--lan", help="Let phones on this network in, show a QR code, and keep their games.")
    ] = False,
    data: Annotated[
        Path | None, Option(help="The folder to keep games in. With --lan it is your own data folder.")
    ] = None,
    no_data: Annotated[bool, Option("--no-data", help="Keep nothing, even with --lan.")] = False,
    house_rules: HouseOption = None,
    workers: Annotated[int, Option(min=1, max=256, help="Processes, which share out the cores.")] = 1,
    models: ModelsOption = None,
    memory: MemoryOption = None,
    allow_origin: Annotated[
        list[str] | None, Option(metavar="URL", help="Let pages on this site call the API. May be repeated.")
    ] = None,
    access_log: Annotated[
        bool,
        Option(
            "--access-log", help="Print each request's route, status and time, and nothing of its sender."
        ),
    ] = False,
) -> None:
    """Run the phone page and the HTTP service."""
    from sikwu.api.host.database import usual_folder
    from sikwu.api.http import serving

    if data and no_data:
        raise InputError("bad_request", "Give --data or --no-data, not both.")
    settings = serving.Settings(
        models=models,
        house=house_rules,
        memory=memory,
        origins=allow_origin or [],
        access_log=access_log,
        workers=workers,
        data=data or (usual_folder() if lan and not no_data else None),
    )
    serving.serve("0.0.0.0" if lan else host, port, settings)


def site(
    out: Annotated[Path, Argument(help="The folder to write: a new one, or one from an earlier run.")],
    house_rules: HouseOption = None,
    models: Annotated[Path | None, Option(help="A folder from `sikwu train`.")] = None,
) -> None:
    """Write the page as a static site, which scores on the phone alone, offline. Needs npm."""
    from sikwu.api.cli.site import write_site

    write_site(out, house_rules, models)

"""The commands and their options. Each imports what it needs, so a typed hand loads no vision library."""

import io
import sys
from collections.abc import Callable
from typing import Annotated

import typer
from typer import Option

from sikwu.api.cli.commands import games, hands, labels, serving
from sikwu.api.cli.commands.options import add_commands
from sikwu.api.cli.commands.output import say
from sikwu.scoring import InputError

app = typer.Typer(
    help="Point a phone at a mahjong hand and get the score.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode="markdown",
    pretty_exceptions_enable=False,
)

_COMMANDS: dict[str, Callable[..., None]] = {
    "score": hands.score,
    "sample": hands.sample,
    "rules": hands.list_rules,
    "table": hands.table,
    "serve": serving.serve,
    "site": serving.site,
    "label": labels.label,
    "approve": labels.approve,
    "convert": labels.convert,
    "teach": labels.teach,
    "memory": labels.review_memory,
    "evaluate": labels.evaluate,
    "train": labels.train,
}
add_commands(app, _COMMANDS)
app.add_typer(games.app, name="games")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"sikwu {version('sikwu')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may have no Chinese
        sys.stdout.reconfigure(errors="replace")
    try:
        app()
    except InputError as error:
        cause = error.message
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}." if error.filename else error.strerror or str(error)
    say(f"sikwu: {cause}", stderr=True)
    sys.exit(2)

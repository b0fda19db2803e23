"""Prints without importing Rich until there is text to show, as it would slow `--json` down."""

import typer

from sikwu.scoring import to_json


def say(line: str, *, stderr: bool = False) -> None:
    from sikwu.api.cli import terminal

    terminal.say(line, stderr=stderr)


def print_json(body: object) -> None:
    typer.echo(to_json(body, indent=2))

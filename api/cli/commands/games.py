"""`sikwu games`: looks after what `sikwu serve --lan` keeps. Each command may run beside the server."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from sikwu.api.cli.commands.options import add_commands
from sikwu.api.cli.commands.output import say

if TYPE_CHECKING:
    from sikwu.api.host.database import Database

app = Typer(help="Look after the games that `serve --lan` keeps.", no_args_is_help=True)

DataOption = Annotated[Path | None, Option(help="Their folder, if `serve` was given one.")]


def invite(
    new_key: Annotated[
        bool, Option("--new-key", help="Replace the key. Every phone must scan again, and watch links end.")
    ] = False,
    data: DataOption = None,
) -> None:
    """Show the QR code and the link that hold the table's key."""
    from sikwu.api.http import addresses

    database = _database(data)
    if new_key:
        database.replace_key()
    addresses.invite(*database.address(), database.key())


def export(file: Annotated[Path, Argument(help="The JSON file to write.")], data: DataOption = None) -> None:
    """Write every game and backup to a file, which `games import` and the page both load."""
    from sikwu.api.host.files import export_to

    say(f"Games written to {file}: {export_to(file, _database(data)):,}")


def import_file(
    file: Annotated[Path, Argument(help="From `games export`, or from Save to a file on a phone.")],
    data: DataOption = None,
) -> None:
    """Add a file's games and backups. Nothing is removed, and no game is doubled."""
    from sikwu.api.host.files import imported

    text = file.read_bytes()
    done = imported(database := _database(data, creates=True), text)
    say(f"Games added to {database.path}: {done.games:,}")
    for started in done.left_out:
        say(f"Left out the game of {started or 'no date'}: it is damaged, or differs from the host's copy.")


add_commands(app, {"invite": invite, "export": export, "import": import_file})


def _database(data: Path | None, creates: bool = False) -> "Database":
    from sikwu.api.host.database import Database, usual_folder

    return Database(data or usual_folder(), creates)

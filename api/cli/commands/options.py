"""The options that several commands take, and the checks of options that Typer lacks."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from os.path import expanduser
from pathlib import Path
from typing import Annotated, Any

from typer import BadParameter, Option, Typer
from typer.core import TyperCommand, TyperOption

from sikwu.scoring import HouseRules, InputError, house_rules, load_house_rules
from sikwu.scoring.systems import SYSTEMS

ModelsOption = Annotated[
    Path | None, Option(help="A folder from `sikwu train`, or an Ultralytics detector's ONNX file.")
]
MemoryOption = Annotated[Path | None, Option(help="A tile memory from `sikwu teach`.")]
JsonOption = Annotated[bool, Option("--json", help="Print JSON.")]
_SYSTEM_IDS = ", ".join(system.id for system in SYSTEMS)
RulesOption = Annotated[str | None, Option(help=f"One of {_SYSTEM_IDS}. The first is the default.")]
HouseOption = Annotated[Path | None, Option(help="A TOML file of house rules.")]


def chosen_house(path: Path | None, rules: str | None) -> HouseRules:
    return load_house_rules(path, rules) if path else house_rules(None, rules)


def share(text: str) -> float:
    """A fraction such as 0.2, which may be typed as 20% or 0,2."""
    typed = text.strip().replace(",", ".")
    with suppress(ValueError):
        if 0 <= (value := float(typed[:-1]) / 100 if typed.endswith("%") else float(typed)) < 1:
            return value
    raise BadParameter("Give a fraction from 0 to below 1, such as 0.2 or 20%.")


class OnceOnly(TyperCommand):
    """Refuses an option that is given twice, where Typer would keep only the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        names = [name for one in self.get_params(ctx) for name in (*one.opts, *one.secondary_opts)]
        for typed in (arg.partition("=")[0] for arg in args if arg.startswith("--") and arg != "--"):
            # Typer suggests by likeness alone, and so would answer --dora with --honba.
            if typed not in names and (whole := [name for name in names if name.startswith(typed)]):
                raise InputError(
                    "bad_request", f"There is no option {typed}. Did you mean {' or '.join(whole)}?"
                )
        *_, given = self.make_parser(ctx).parse_args([*args])
        for option, count in Counter(given).items():
            if count > 1 and isinstance(option, TyperOption) and not option.multiple:
                message = (
                    f"{option.opts[0]} is given {count} times. Give it once, with all that it should say."
                )
                raise InputError("bad_request", message)
        return super().parse_args(ctx, args)


def add_commands(app: Typer, commands: dict[str, Callable[..., None]]) -> None:
    for name, command in commands.items():
        app.command(name, cls=OnceOnly)(_with_home_expanded(command))


def _with_home_expanded(command: Callable[..., None]) -> Callable[..., None]:
    """No shell expands `~` after `=`, and Windows never does."""

    def expanded(value: object) -> object:
        if isinstance(value, list):
            return [*map(expanded, value)]
        # Path.expanduser would refuse a file whose name starts with ~.
        return Path(expanduser(value)) if isinstance(value, Path) else value  # noqa: PTH111

    @wraps(command)
    def run(**given: object) -> None:
        command(**{name: expanded(value) for name, value in given.items()})

    return run

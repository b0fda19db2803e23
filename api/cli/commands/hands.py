"""The commands that score a hand or a game, and list the rules."""

import inspect
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from sikwu import scoring
from sikwu.api.cli.commands.options import (
    HouseOption,
    JsonOption,
    MemoryOption,
    ModelsOption,
    RulesOption,
    chosen_house,
)
from sikwu.api.cli.commands.output import print_json, say
from sikwu.api.service.hands import HandService
from sikwu.api.service.request import RulesAndFacts
from sikwu.scoring import HouseRules, InputError
from sikwu.scoring.core.notation import parse_hand
from sikwu.scoring.given import described_facts
from sikwu.scoring.systems import SYSTEMS


def _with_fact_options(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer an option for each fact, in place of `**facts`."""
    parameters = list(inspect.signature(command).parameters.values())[:-1]
    for fact, kind, systems in sorted(described_facts(), key=lambda described: bool(described[2])):
        panel = f"Facts in {systems or 'every system'}"
        flags = [f"--{fact.id.replace('_', '-')}"] if fact.default is False else []
        annotation = Annotated[kind, Option(*flags, help=fact.description, rich_help_panel=panel)]  # type: ignore[valid-type]
        parameters.append(
            inspect.Parameter(fact.id, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        )
    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


@_with_fact_options
def score(
    photo_or_hand: Annotated[
        list[str], Argument(help="A photo's path, or a hand such as '234m55p [777z] ...'.")
    ],
    rules: RulesOption = None,
    house_rules: HouseOption = None,
    as_json: JsonOption = False,
    save: Annotated[Path | None, Option(help="Save the photo here, with its tiles marked.")] = None,
    models: ModelsOption = None,
    memory: MemoryOption = None,
    **facts: Any,
) -> None:
    """Score a photo, or a typed hand."""
    text, house = " ".join(photo_or_hand), chosen_house(house_rules, rules)
    given, reading = RulesAndFacts(facts=facts), None
    if _names_a_file(text):
        from sikwu.api.service.photos import PhotoService
        from sikwu.vision.image.draw import save_marked

        photo = Path(text).expanduser().read_bytes()
        scored = PhotoService(models, house, memory=memory).score(photo, given)
        reading, result = scored.reading, scored.score
        if save:
            save_marked(photo, reading, save)
    elif save:
        raise InputError("bad_output", "--save needs a photo to mark, but a hand was typed.")
    elif memory or models:
        say("sikwu: --memory and --models have no effect on a typed hand.", stderr=True)
    if not reading:
        result = HandService(house).score(text, given)
    if as_json:
        print_json(scored if reading else result)
    else:
        from sikwu.api.cli.breakdown import print_breakdown

        print_breakdown(result, reading)
        if result.reason is scoring.Reason.BAD_TILES and not rules:
            _suggest_system(parse_hand(result.hand).size, house)


def _suggest_system(size: int, house: HouseRules) -> None:
    """Where only one system has hands of this size."""
    houses = (scoring.house_rules(None, system.id) for system in SYSTEMS)
    fitting = [one.system for one in houses if one.winning_size - size in (0, 1)]
    if len(fitting) == 1 and fitting[0] is not house.system:
        say(f"For a hand of {size} tiles, give --rules {fitting[0].id}.")


def _names_a_file(text: str) -> bool:
    """Notation has no dots or slashes, so text with one is a path, even if the file is missing."""
    return bool(re.search(r"[./\\]", text)) or os.path.isfile(text)  # noqa: PTH113 - Path raises on long names


def sample(
    path: Annotated[Path, Argument(help="Where to save it.")] = Path("sample.jpg"),
) -> None:
    """Save a rendered picture of a hand, for a first try."""
    with path.open("xb") as file:
        file.write((Path(__file__).parents[2] / "sample.jpg").read_bytes())
    say(f"Saved {path}. Try: sikwu score {path}")


def list_rules(
    rules: RulesOption = None, house_rules: HouseOption = None, as_json: JsonOption = False
) -> None:
    """List a system's patterns and options, with any house rules applied."""
    from sikwu.api.cli.breakdown import print_system

    listed = HandService(chosen_house(house_rules, rules)).rules()
    if as_json:
        print_json(listed)
    else:
        print_system(next(system for system in listed.systems if system.id == listed.default))


def table(
    game: Annotated[Path, Argument(help="A JSON file of `players` and `results`, as POST /v1/table takes.")],
    as_json: JsonOption = False,
) -> None:
    """Show the dealer, the winds and the balances of a game."""
    from sikwu.api.cli.breakdown import print_table
    from sikwu.api.cli.game_file import read_game

    played = HandService().table(**vars(read_game(game)))
    print_json(played) if as_json else print_table(played)

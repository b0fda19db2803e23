"""Prints results for people."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from rich.table import Table as Grid

from sikwu.api.cli.terminal import Console
from sikwu.scoring import Answer, Discard, Question, Score, ScoredPattern, Table, Unit, UsefulTile, Wait
from sikwu.scoring.core.result import in_english
from sikwu.scoring.game.table import Player

if TYPE_CHECKING:
    from sikwu.scoring.catalogue import PatternEntry, SystemEntry
    from sikwu.vision import Reading

_MOST_ANSWERS_SHOWN = 8
_SOURCE = "--self-draw, or --discarder and a wind"

_console = Console()


def print_breakdown(score: Score, reading: "Reading | None") -> None:
    # The layout that scores least would look like a misread of a plain row.
    is_open_row = reading and reading.one_row and any(one.id == "melds" for one in score.questions)
    _console.print(f"Hand: {reading.hand if reading and is_open_row else score.hand or 'none'}", style="bold")
    if reading and reading.hand and not any(doubt.kind == "uncalibrated" for doubt in reading.doubts):
        _console.print(
            f"Confidence: {min(math.floor(100 * reading.confidence), 99)}% that the tiles and melds are right"
        )
    if reading and reading.winning_tile:
        _console.print(f"Set apart: {reading.winning_tile}")
    if score.patterns or score.valid:
        _print_rows(((one.name, one.name_zh, _value(one, score.unit)) for one in score.patterns), right=2)
        if score.breakdown:
            _console.line()
        _print_rows(((one.name, one.name_zh, _value(one, score.unit)) for one in score.breakdown), right=2)
        for note in score.notes:
            _console.print(note.text)
        _console.print(
            f"Total: {'at least ' if score.questions else ''}{score.total} {score.unit}", style="bold"
        )
    if not score.valid:
        verdict = "Not a win so far" if score.may_win else "Not a win"
        _console.print(f"{verdict}. {score.message}", style="bold red")
    if score.allowed_by:
        _print_heading("Other house rules would allow it:")
        _print_rows((one.name, _as_toml(one.house_rules)) for one in score.allowed_by)
    if reading and reading.doubts:
        _print_heading("Not sure of this reading. Check it against the tiles:", "bold yellow")
        for doubt in reading.doubts:
            _console.print(f"  {doubt.message}")
    _print_advice(score)
    if score.payments and not score.questions:
        _print_heading("Payments:")
        _print_rows(
            ((f"{one.payer} pays {one.payee}", str(one.amount), one.cause) for one in score.payments), right=1
        )
    elif score.needs and not score.questions:
        flags = (_SOURCE if fact == "self_draw" else f"--{fact.replace('_', '-')}" for fact in score.needs)
        _print_heading(f"For the payments, give {' and '.join(flags)}.")
    for question in (one.yes_no or one for one in score.questions if score.may_win):
        _print_heading(question.text)
        for line in _answer_lines(question, score.unit):
            _console.print(f"  {line}")


def print_system(system: "SystemEntry") -> None:
    _console.print(f"{system.name} patterns", style="bold")
    _print_rows(
        (one.id, one.name_zh, _value(one, system.unit), "" if one.played else "off")
        for one in system.patterns
    )
    _print_heading("Facts")
    _print_rows((one.id, one.description) for one in system.fact_details)
    _print_heading("Options")
    _print_rows(
        (one.id, "" if one.default in (None, {}) else str(one.default).lower(), one.name)
        for one in system.options
    )


def print_table(table: Table) -> None:
    streak = f" (連莊 {table.streak})" if table.streak else ""
    _console.print(f"{table.round.title()} round; {table.dealer} deals{streak}.", style="bold")
    _print_rows(map(_standing, table.players), right=2)
    carried = {"pot": table.pot, **table.facts}
    if listed := ", ".join(
        f"{name} {value}" for name, value in carried.items() if value and name != "streak"
    ):
        _console.print(f"  On the table: {listed}")
    if table.transfers:
        _print_heading("The game has run its length. To settle" if table.finished else "To settle")
        _print_rows(((f"{one.payer} pays {one.payee}", str(one.amount)) for one in table.transfers), right=1)


def _value(pattern: "ScoredPattern | PatternEntry", unit: Unit) -> str:
    """The system's own unit goes without saying, but for points, which stand beside doubles."""
    is_bare = pattern.unit is unit and unit is not Unit.POINTS
    return str(pattern.value) if is_bare else in_english(pattern.value, pattern.unit)


def _print_advice(score: Score) -> None:
    if score.waits:
        _print_heading("Waiting for:")
        _print_rows(_wait_rows(score.waits, score.useful, score.unit))
    elif score.useful:
        away = "" if score.message else f"{score.distance} from ready. "  # a loser's hand has no message
        _print_heading(f"{away}Useful tiles, {sum(one.left for one in score.useful)} left:")
        _console.print(f"  {_counted(score.useful)}")
    if score.discards:
        _print_heading("Best discards, and the tiles that would then help:")
        _print_rows(row for one in score.discards for row in _discard_rows(one, score.unit))


def _discard_rows(discard: Discard, unit: Unit) -> Iterator[tuple[str, ...]]:
    yield discard.tile, f"{discard.left} left", _counted(discard.useful)
    for wait in discard.waits:
        prospect = "wins" if wait.valid else "may win" if wait.may_win else "too few"
        yield "", "", f"{wait.tile} {prospect}: {_worth(wait, unit)}"


def _as_toml(settings: Mapping[str, Any], table: str = "") -> str:
    return " and ".join(
        _as_toml(value, f"{name}.") if isinstance(value, dict) else f"{table}{name} = {json.dumps(value)}"
        for name, value in settings.items()
    )


def _counted(useful: Iterable[UsefulTile]) -> str:
    return " ".join(f"{one.tile}×{one.left}" for one in useful)


def _wait_rows(waits: Iterable[Wait], useful: Iterable[UsefulTile], unit: Unit) -> Iterator[tuple[str, ...]]:
    left = {one.tile: one.left for one in useful}
    for one in waits:
        yield one.tile, _worth(one, unit), f"{left[one.tile]} left", _prospect(one)


def _worth(wait: Wait, unit: Unit) -> str:
    return f"{'at least ' * bool(wait.questions)}{wait.total} {unit}"


def _prospect(wait: Wait) -> str:
    if wait.valid:
        return ""
    facts = ", ".join(f"--{question.id.replace('_', '-')}" for question in wait.questions)
    return f"may win, depending on {facts}" if wait.may_win else "too few"


def _standing(player: Player) -> tuple[str, ...]:
    row = player.name, player.seat or "away", f"{player.balance:+}"
    return row if player.points is None else (*row, f"{player.points} points", f"result {player.result:+}")


def _print_heading(text: str, style: str = "bold") -> None:
    _console.line()
    _console.print(text, style=style)


def _print_rows(rows: Iterable[tuple[str, ...]], right: int | None = None) -> None:
    grid = Grid(box=None, show_header=False, padding=(0, 0, 0, 2))
    for row in rows:
        grid.add_row(*row)
    if grid.rows:
        if right:
            grid.columns[right].justify = "right"
        _console.print(grid)


def _answer_lines(question: Question, unit: Unit) -> list[str]:
    by_total = defaultdict(list)
    for answer in question.answers:
        by_total[answer.total].append(answer)
    if len(by_total) == 1:  # it changes the payments, or the total only together with another answer
        return [_options(question.id, list(question.answers))]
    return [f"{total:>2} {unit}  {_options(question.id, by_total[total])}" for total in sorted(by_total)]


def _options(fact: str, answers: list[Answer]) -> str:
    """The command-line options that give these answers."""
    flag = fact.replace("_", "-")
    if isinstance(answers[0].value, bool):
        return " | ".join(f"--{flag}" if answer.value else f"--no-{flag}" for answer in answers)
    values = [f'"{answer.value}"' if fact == "melds" else str(answer.value) for answer in answers]
    more = f" | {len(values) - _MOST_ANSWERS_SHOWN} more" if len(values) > _MOST_ANSWERS_SHOWN else ""
    return f"--{flag} {' | '.join(values[:_MOST_ANSWERS_SHOWN])}{more}"

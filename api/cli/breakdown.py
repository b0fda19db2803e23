"""Prints results for people."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich.table import Table as Grid

from sikwu.api.cli.terminal import Console
from sikwu.scoring import Answer, Question, Score, ScoredPattern, Table, Unit

if TYPE_CHECKING:
    from sikwu.scoring.systems.catalogue import PatternEntry, SystemEntry
    from sikwu.vision import Reading

_MOST_ANSWERS_SHOWN = 9
_VALUES = {Unit.FAN: "{}", Unit.POINTS: "{} points", Unit.DOUBLES: "doubles: {}", Unit.TIMES: "x{}"}

_console = Console()


def print_breakdown(score: Score, reading: "Reading | None") -> None:
    _console.print(f"Hand: {score.hand or 'none'}", style="bold")
    if reading and reading.hand and not any(doubt.kind == "uncalibrated" for doubt in reading.doubts):
        _console.print(
            f"Confidence: {min(math.floor(100 * reading.confidence), 99)}% that the tiles and melds are right"
        )
    if reading and reading.winning_tile:
        _console.print(f"Set apart: {reading.winning_tile}")
    if score.jokers:
        _console.print(f"The joker is {score.joker}, standing for {' '.join(score.jokers)}")
    if score.patterns or score.valid:
        _print_rows(((one.name, one.name_zh, _value(one)) for one in score.patterns), right=2)
        _console.print(
            f"Total: {'at least ' if score.questions else ''}{score.total} {score.unit}", style="bold"
        )
    if not score.valid:
        verdict = "Not a win so far" if score.questions else "Not a win"
        _console.print(f"{verdict}. {score.message}", style="bold red")
    if reading and reading.doubts:
        _print_heading("Not sure of this reading. Check it against the tiles:", "bold yellow")
        for doubt in reading.doubts:
            _console.print(f"  {doubt.message}")
    if score.waits:
        _print_heading("Waiting for:")
        _print_rows(
            (
                one.tile,
                f"{'at least ' * bool(one.questions)}{one.total} {score.unit}",
                "" if one.valid else "too few",
            )
            for one in score.waits
        )
    if score.payments and not score.questions:
        _print_heading("Payments:")
        _print_rows(
            ((f"{one.payer} pays {one.payee}", str(one.amount), one.cause) for one in score.payments), right=1
        )
    elif score.valid and not score.questions:
        _print_heading("For the payments, give --self-draw, or --discarder and a wind.")
    for question in score.questions:
        _print_heading(question.text)
        for line in _answer_lines(question, score.unit):
            _console.print(f"  {line}")


def print_system(system: "SystemEntry") -> None:
    _console.print(f"{system.name} patterns", style="bold")
    _print_rows((one.id, one.name_zh, _value(one), "" if one.played else "off") for one in system.patterns)
    _print_heading("Options")
    _print_rows(
        (one.id, "" if one.default is None else str(one.default).lower(), one.name) for one in system.options
    )


def print_table(table: Table) -> None:
    streak = f" (連莊 {table.streak})" if table.streak else ""
    _console.print(f"{table.round.title()} round; {table.dealer} deals{streak}.", style="bold")
    _print_rows(((one.name, one.seat or "away", f"{one.balance:+}") for one in table.players), right=2)
    if table.transfers:
        _print_heading("The game has run its length. To settle" if table.finished else "To settle")
        _print_rows(((f"{one.payer} pays {one.payee}", str(one.amount)) for one in table.transfers), right=1)


def _value(pattern: "ScoredPattern | PatternEntry") -> str:
    return _VALUES[pattern.unit].format(pattern.value)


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
    return [f"{total:>2} {unit}  {_options(question.id, by_total[total])}" for total in sorted(by_total)]


def _options(fact: str, answers: list[Answer]) -> str:
    """The command-line options that give these answers."""
    flag = fact.replace("_", "-")
    if isinstance(answers[0].value, bool):
        return " | ".join(f"--{flag}" if answer.value else f"--no-{flag}" for answer in answers)
    values = [f'"{answer.value}"' if fact == "melds" else str(answer.value) for answer in answers]
    more = f" | {len(values) - _MOST_ANSWERS_SHOWN} more" if len(values) > _MOST_ANSWERS_SHOWN else ""
    return f"--{flag} {' | '.join(values[:_MOST_ANSWERS_SHOWN])}{more}"

"""Prints a score for people."""

from collections import defaultdict
from typing import TYPE_CHECKING

from rich.console import Console
from rich.table import Table

from sikwu.scoring import Answer, Question, Score

if TYPE_CHECKING:
    from sikwu.vision import Reading

_MOST_ANSWERS_SHOWN = 9


def print_breakdown(score: Score, reading: "Reading | None") -> None:
    console = Console(markup=False, highlight=False, emoji=False)  # melds look like Rich's markup
    console.print(f"Hand: {score.hand or 'none'}", style="bold")
    if reading and reading.winning_tile:
        console.print(f"Set apart: {reading.winning_tile}")
    if score.patterns:
        table = Table("", "", "", box=None, show_header=False, padding=(0, 0, 0, 2))
        table.columns[2].justify = "right"
        for pattern in score.patterns:
            table.add_row(pattern.name, pattern.name_zh, str(pattern.value))
        console.print(table)
        console.print(f"Total: {'at least ' if score.questions else ''}{score.total} fan", style="bold")
    if not score.valid:
        console.print(
            f"{'Not a win so far' if score.questions else 'Not a win'}. {score.message}", style="bold red"
        )
    if reading and reading.doubts:
        console.print("\nNot sure of this reading. Check it against the tiles:", style="bold yellow")
        for doubt in reading.doubts:
            console.print(f"  {doubt.message}")
    for question in score.questions:
        console.print(f"\n{question.text}", style="bold")
        for line in _answer_lines(question):
            console.print(f"  {line}")


def _answer_lines(question: Question) -> list[str]:
    by_total = defaultdict(list)
    for answer in question.answers:
        by_total[answer.total].append(answer)
    return [f"{total:>2} fan  {_options(question.id, by_total[total])}" for total in sorted(by_total)]


def _options(fact: str, answers: list[Answer]) -> str:
    """The command-line options that give these answers."""
    flag = fact.replace("_", "-")
    if isinstance(answers[0].value, bool):
        return " | ".join(f"--{flag}" if answer.value else f"--no-{flag}" for answer in answers)
    values = [f'"{answer.value}"' if fact == "melds" else str(answer.value) for answer in answers]
    more = f" | {len(values) - _MOST_ANSWERS_SHOWN} more" if len(values) > _MOST_ANSWERS_SHOWN else ""
    return f"--{flag} {' | '.join(values[:_MOST_ANSWERS_SHOWN])}{more}"

"""`sikwu evaluate`: reads the photos and prints the measures."""

import json
from dataclasses import asdict
from pathlib import Path

from rich import box
from rich.progress import track
from rich.table import Column, Table

from sikwu.api.cli.terminal import Console
from sikwu.datasets.evaluate import Measures, Outcome, Truth, by_series, read_index, totals
from sikwu.scoring import InputError
from sikwu.scoring.core.notation import format_hand
from sikwu.vision import read
from sikwu.vision.image.draw import save_marked


def run_evaluation(
    folder: Path, pictures: Path | None, as_json: bool, models: Path | None, memory: Path | None
) -> None:
    errors = Console(stderr=True)
    truths = track(
        read_index(folder), "Reading", console=errors, transient=True, disable=not errors.is_terminal
    )
    outcomes = [_outcome(truth, models, memory) for truth in truths]
    failures = [outcome for outcome in outcomes if outcome.wrong or outcome.silent_error]
    if pictures:
        pictures.mkdir(parents=True, exist_ok=True)
        for failure in failures:
            photo = failure.truth.photo
            save_marked(photo.read_bytes(), failure.reading, pictures / f"{photo.name}.marked.jpg")
    sections = {"series": by_series(outcomes), "totals": totals(outcomes)}
    described = [_described(failure) for failure in failures]
    if as_json:
        print(json.dumps({**sections, "failures": described}, indent=2, default=asdict))
        return
    console = Console()
    console.print(_table(list(sections.values())))
    for row in described:
        verdict = "SILENT ERROR" if row["silent_error"] else "doubted"
        for line in (f"{row['file']} ({verdict})", f"  is   {row['hand']}", f"  read {row['read']}"):
            console.print(line)


def _outcome(truth: Truth, models: Path | None, memory: Path | None) -> Outcome:
    try:
        return Outcome(truth, read(truth.photo, models, memory=memory))
    except InputError as error:
        raise InputError(error.code, f"{truth.photo}: {error}") from error


def _described(failure: Outcome) -> dict[str, object]:
    return {
        "file": failure.truth.photo.name,
        "hand": format_hand(failure.truth.hand) if failure.truth.hand else None,
        "read": failure.reading.hand,
        "silent_error": failure.silent_error,
    }


def _table(sections: list[dict[str, Measures]]) -> Table:
    headings = ("Photos", "Tiles exact", "Hand exact", "Sure", "Silent errors")
    columns = (Column(heading, justify="right") for heading in headings)
    table = Table("Series", *columns, box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1), pad_edge=False)
    for section in sections:
        for name, one in section.items():
            shares = ((one.tiles_exact, one.hands), (one.hand_exact, one.clear), (one.sure, one.hand_exact))
            cells = (f"{part}/{whole} {part / whole:4.0%}" if whole else "-" for part, whole in shares)
            table.add_row(name, str(one.photos), *cells, str(one.silent_errors))
        table.add_section()
    return table

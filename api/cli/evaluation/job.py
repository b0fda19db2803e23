"""What the measures of hands and of boxes have in common."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from rich import box
from rich.progress import track
from rich.table import Column, Table

from sikwu.api.cli.terminal import Console
from sikwu.datasets.batch.workers import ModelPaths, outcomes
from sikwu.scoring import InputError

T = TypeVar("T")

UNREVIEWED = "unreviewed"


@dataclass(frozen=True)
class Evaluation:
    labels: Path
    models: ModelPaths
    workers: int
    split: str | None = None
    reviewed: bool = False  # someone has checked the labels, even if they changed none
    confusions: Path | None = None
    failures: Path | None = None
    pictures: Counter[str] = field(default_factory=Counter)  # saved there so far, by the photo's name


@dataclass(frozen=True)
class Result:
    facts: dict[str, Any]
    shown: list[Table | str]


def check_reviewed(own: int, photos: int, labels: Path, job: Evaluation, what: str = "photos") -> list[str]:
    if not own or job.reviewed:
        return []
    if own == photos:
        graded = f"The {job.split} split of {labels}" if job.split else labels
        fault = (
            f"{graded} holds only the model's own output, unchanged, so it would be graded against itself."
        )
        advice = (
            "Correct it first, or pass --reviewed if you have checked it all and found nothing to change."
        )
        raise InputError(UNREVIEWED, f"{fault} {advice}")
    return [f"{own} of {photos} {what} are just as the model labelled them. If unchecked, they flatter it."]


def each_photo(work: Callable[[Path], T], photos: list[Path], workers: int) -> dict[Path, T]:
    errors, results = Console(stderr=True), {}
    done = outcomes(work, distinct := dict.fromkeys(photos), workers)
    for photo, result in track(
        done, "Reading", len(distinct), console=errors, transient=True, disable=not errors.is_terminal
    ):
        if isinstance(result, str):
            raise InputError("bad_dataset", f"{photo}: {result}")
        results[photo] = result
    return results


def picture_path(job: Evaluation, photo: Path) -> Path:
    """Two splits may each have a photo of one name, and a photo may fail by its hand and by its boxes."""
    assert job.failures
    job.failures.mkdir(parents=True, exist_ok=True)
    job.pictures[key := photo.name.casefold()] += 1
    number = f".{job.pictures[key]}" if job.pictures[key] > 1 else ""
    return job.failures / f"{photo.name}{number}.marked.jpg"


def table_of(headings: Sequence[str], sections: list[dict[str, list[str]]]) -> Table:
    columns = (Column(heading, justify="right") for heading in headings[1:])
    table = Table(headings[0], *columns, box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1), pad_edge=False)
    for section in sections:
        for name, cells in section.items():
            table.add_row(name, *cells)
        table.add_section()
    return table

"""Measures readings against the hands that an index lists."""

from pathlib import Path

from sikwu.api.cli.evaluation.job import (
    Evaluation,
    Result,
    check_reviewed,
    each_photo,
    picture_path,
    table_of,
)
from sikwu.datasets import evaluate
from sikwu.datasets.evaluate import Outcome
from sikwu.scoring.core.notation import format_hand
from sikwu.vision.image.draw import save_marked


def grade_hands(index: Path, job: Evaluation) -> Result:
    truths = evaluate.read_index(index)
    readings = each_photo(job.models.read, [truth.photo for truth in truths], job.workers)
    results = [Outcome(truth, readings[truth.photo]) for truth in truths]
    notes = check_reviewed(sum(result.is_own_output for result in results), len(results), index, job, "hands")
    failures = [result for result in results if result.wrong or result.silent_error]
    for failure in failures if job.failures else ():
        photo = failure.truth.photo
        save_marked(photo.read_bytes(), failure.reading, picture_path(job, photo))
    sections = {"series": evaluate.by_series(results), "totals": evaluate.totals(results)}
    described = [
        {
            "file": failure.truth.photo.name,
            "hand": format_hand(failure.truth.hand) if failure.truth.hand else None,
            "read": failure.reading.hand,
            "confidence": failure.reading.confidence,
            "silent_error": failure.silent_error,
        }
        for failure in failures
    ]
    lines = [
        line
        for row in described
        for line in (
            f"{row['file']} ({'SILENT ERROR' if row['silent_error'] else 'doubted'})",
            f"  is   {row['hand']}",
            f"  read {row['read']}",
        )
    ]
    headings = ("Series", "Photos", "Tiles exact", "Hand exact", "Sure", "Silent errors")
    table = table_of(
        headings, [{name: _hand_cells(one) for name, one in some.items()} for some in sections.values()]
    )
    facts = {**sections, "failures": described, "unchanged_hands": sum(one.is_own_output for one in results)}
    return Result(facts, [table, *lines, *notes])


def _hand_cells(one: evaluate.Measures) -> list[str]:
    shares = ((one.tiles_exact, one.hands), (one.hand_exact, one.clear), (one.sure, one.hand_exact))
    cells = (f"{part}/{whole} {part / whole:4.0%}" if whole else "-" for part, whole in shares)
    return [str(one.photos), *cells, str(one.silent_errors)]

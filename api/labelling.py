"""`sikwu label`: runs the batch, shows its progress and sums it up."""

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from sikwu.datasets.batch.report import REPORT
from sikwu.datasets.batch.run import Batch, label_folder
from sikwu.scoring import InputError


def run_labelling(batch: Batch) -> bool:
    """Returns whether every photo was labelled."""
    errors = Console(stderr=True)
    columns = (
        BarColumn(),
        MofNCompleteColumn(),
        TextColumn("{task.fields[rate]:.1f} a second"),
        TimeRemainingColumn(),
    )
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as progress:
        bar = progress.add_task("", total=None, rate=0)

        def show(done: int, total: int) -> None:
            progress.update(bar, completed=done, total=total, rate=progress.tasks[0].speed or 0)

        summary = label_folder(batch, show)
    if not (summary.labelled or summary.earlier or summary.failed):
        raise InputError("bad_dataset", f"{batch.photos} holds no JPEG, PNG, WebP, HEIC or AVIF photo.")
    print(f"{summary.labelled} labelled, {summary.earlier} done before, {len(summary.failed)} failed.")
    for path, cause in sorted(summary.failed):
        print(f"  {str(path)!r}: {cause}")
    if summary.skipped:
        kinds = ", ".join(f"{count} {kind!r}" for kind, count in summary.skipped.most_common(8))
        print(f"Skipped as not photos: {kinds}.")
    if summary.disagreements is not None:
        print(f"{summary.disagreements} boxes disagree with the labels in {batch.compare}.")
    print(f"Review them in {batch.out / REPORT}")
    return not summary.failed

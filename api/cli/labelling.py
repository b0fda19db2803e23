"""`sikwu label`: runs the batch, shows its progress and sums it up."""

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from sikwu.api.cli.terminal import Console, say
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
    say(f"{summary.labelled} labelled, {summary.earlier} done before, {len(summary.failed)} failed.")
    for path, cause in sorted(summary.failed):
        say(f"  {str(path)!r}: {cause}")
    if summary.skipped:
        kinds = ", ".join(f"{count} {kind!r}" for kind, count in summary.skipped.most_common(8))
        say(f"Skipped as not photos: {kinds}.")
    if comparison := summary.comparison:
        say(f"Compared {comparison.compared} of {comparison.photos} photos.")
        if not comparison.compared:
            raise InputError(
                "bad_dataset", f"No labels in {batch.compare} match a photo by its path or name."
            )
        say(f"{len(comparison.disagreements)} boxes disagree with the labels in {batch.compare}.")
    say(f"Review them in {batch.out / REPORT}")
    return not summary.failed

"""`sikwu convert`: says what was written, and all that was not."""

from collections import Counter
from pathlib import Path

from sikwu.api.cli.progress import counted, progress_bar
from sikwu.api.cli.signals import exit_cleanly_on_signals
from sikwu.api.cli.terminal import say
from sikwu.datasets.annotations import TRAIN, VAL, Origin
from sikwu.datasets.batch.convert import convert


def run_conversion(labels: Path, out: Path, label_format: str, val: float | None) -> bool:
    """Returns whether every photo was converted."""
    exit_cleanly_on_signals()
    with progress_bar() as show:
        done = convert(labels, out, label_format, val, show)
    boxes = counted(sum(len(photo.boxes) for photo in done.photos), "upright box")
    say(f"Wrote {boxes} on {counted(len(done.photos), 'photo')} to {out}, as {label_format}.")
    splits = Counter(photo.split for photo in done.photos)
    if any(splits):
        sides = (f"{splits[name]} in {name or 'no split'}" for name in sorted(splits))
        say(f"The split: {', '.join(sides)}.")
    if label_format == "yolo" and splits[TRAIN] and not splits[VAL]:
        say(
            "No photo is in val, so val is the same as train." + " To split them, give --val." * (val is None)
        )
    if own := sum(photo.origin is Origin.PREDICTED for photo in done.photos):
        say(f"Still just as a model labelled them: {counted(own, 'photo')}.")
    if done.without_photo:
        say(f"Not found, so only their labels were written: {counted(done.without_photo, 'photo')}.")
    if done.unlabelled:
        say(f"Left out: {counted(done.unlabelled, 'photo')} that no label file names.")
    for reason, count in (+done.left_out).items():
        say(f"Left out: {counted(count, 'shape')} {reason}.")
    if done.dropped:
        names = ", ".join(f"{name!r} ({count})" for name, count in done.dropped.most_common())
        say(f"Left out, as sikwu does not write them in {label_format}: {names}.")
    for listing in sorted(labels.glob("hands.*")):
        say(f"Left out: {listing}, which lists hands and no boxes.")
    if done.failed:
        say(f"Failed: {counted(len(done.failed), 'photo')}.")
    for path, cause in done.failed:
        say(f"  {str(path)!r}: {cause}")
    return not done.failed

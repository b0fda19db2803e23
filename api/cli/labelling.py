"""`sikwu label`: runs the batch, shows its progress and sums it up."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from sikwu.api.cli.progress import counted, progress_bar
from sikwu.api.cli.signals import exit_cleanly_on_signals
from sikwu.api.cli.terminal import say
from sikwu.datasets.annotations import TRAIN, VAL
from sikwu.datasets.batch.corrections import Changes
from sikwu.datasets.batch.report import REPORT
from sikwu.datasets.batch.run import Batch, Summary, label_batch
from sikwu.scoring import InputError
from sikwu.vision.networks.manifest import SHIPPED

_MOST_LISTED = 8


def run_labelling(batch: Batch) -> bool:
    """Returns whether every photo was labelled."""
    exit_cleanly_on_signals()
    with progress_bar() as show:
        summary = label_batch(batch, show)
    if not (summary.labelled or summary.earlier or summary.failed):
        kinds = "JPEG, PNG, WebP, HEIC or AVIF photo, and no video"
        raise InputError(
            "bad_dataset", f"{', '.join(map(str, batch.inputs or [batch.out]))} holds no {kinds}."
        )
    counts = f"{summary.labelled} labelled, {summary.earlier} done before, {len(summary.failed)} failed."
    say(f"{counts} {_sides(summary.sides, summary.options.val)}".rstrip())
    for path, cause in sorted(summary.failed):
        say(f"  {str(path)!r}: {cause}")
    for video, count in summary.stills.items():
        say(f"Took {count} distinct frames from {str(video)!r}.")
    for line in _changes(summary.changes) if batch.again or summary.changes.photos else ():
        say(line)
    for listed in summary.listings:
        if listed.added:
            say(f"Listed the hands of {counted(listed.added, 'photo')} in {listed.path}.")
        if listed.redone:
            say(
                f"Read {counted(listed.redone, 'hand')} in {listed.path} again, and {listed.changed} changed."
            )
        if listed.edited:
            say(f"Left {counted(listed.edited, 'row')} of {listed.path} that a person has changed.")
    if summary.unsure:
        say(f"Left out {counted(summary.unsure, 'tile')} less sure than {summary.options.min_confidence:g}.")
    for line in _cautions(batch, summary):
        say(f"sikwu: {line}", stderr=True)
    if summary.skipped:
        kinds = ", ".join(f"{count} {kind!r}" for kind, count in summary.skipped.most_common(_MOST_LISTED))
        say(f"Skipped as not photos: {kinds}.")
    if comparison := summary.comparison:
        say(f"Compared {comparison.compared} of {comparison.photos} photos.")
        if not comparison.compared:
            raise InputError(
                "bad_dataset", f"No labels in {batch.compare} match a photo by its path or name."
            )
        say(f"{len(comparison.disagreements)} boxes disagree with the labels in {batch.compare}.")
        if comparison.unsure:
            say(f"{comparison.unsure} labels have no class, or are no box round one tile, and were left out.")
    say(f"Review them in {batch.out / REPORT}")
    return not summary.failed


def _sides(sides: Counter[str], share: float) -> str:
    if sides[VAL]:
        return f"{sides[TRAIN]} photos are in train, and {sides[VAL]} in val."
    if not share and sides[TRAIN]:
        return "All are in train, so val is the same as train."
    return "No photo is unlike the rest, so val is the same as train for now." if sides[TRAIN] else ""


def _changes(changes: Changes) -> Iterator[str]:
    kinds, renamed = Counter[str](), Counter[str]()
    for (old, new), count in Counter(chain(*changes.by_photo.values())).items():
        kinds["added" if not old else "removed" if not new else "moved" if old == new else "renamed"] += count
        if old and new and old != new:
            renamed[f"{old} to {new}"] = count
    boxes = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
    yield f"Labelled {counted(changes.photos, 'photo')} again, and {changes.changed} changed."
    if boxes:
        yield f"Boxes: {boxes}."
    if renamed:
        commonest = (f"{one} ({count})" for one, count in renamed.most_common(_MOST_LISTED))
        yield f"Most often: {', '.join(commonest)}."
    if changes.changed:
        yield "If you had already found one of those right, `sikwu approve --back 1 PHOTO` restores it."
    if changes.touched:
        yield f"Left {counted(changes.touched, 'photo')} that a person has touched."
    if changes.current:
        yield f"Left {counted(changes.current, 'photo')} that the same models, memory and options labelled."


def _cautions(batch: Batch, summary: Summary) -> Iterator[str]:
    """What was given, or is in the folder, and had less effect than a person would think."""
    given = {name for name, value in batch.options.items() if value is not None}
    if summary.unreadable:
        yield f"The report shows the model's labels, not yours: {summary.unreadable}"
    if summary.otherwise and (batch.memory or batch.models != SHIPPED or given - {"val"}):
        earlier = counted(summary.otherwise, "earlier photo")
        yield f"Other models or options labelled {earlier}. Add --again to redo any that nobody has touched."
    if batch.again and summary.changes.touched and any(map(batch.options.get, ("backs", "red_fives"))):
        yield "Photos that a person has touched get no new backs or red fives."
    if "val" in given and (summary.format != "yolo" or summary.earlier):
        yield "--val splits only new photos, in yolo. `sikwu convert --val` splits any labels afresh."
    if batch.house and not summary.listings:
        yield "The rules have no effect without --hands."
    for listed in summary.listings:
        if listed.fault:
            yield f"The hands were not brought up to date: {listed.fault}"
        if listed.other_rules:
            rows = counted(listed.other_rules, "row")
            yield f"{listed.path} has {rows} under other rules. Add --again to score them under these."
        if listed.unknown and (summary.changes.changed or batch.house):
            rows, advice = counted(listed.unknown, "row"), "Move it away, and --hands lists them afresh."
            yield f"{listed.path} keeps {rows} that this release did not write, and cannot update. {advice}"
    if len(summary.listings) > 1 and any(listed.added for listed in summary.listings):
        both = " and ".join(listed.path.name for listed in summary.listings)
        yield f"{both} are separate lists. A row that you correct in one is not corrected in the other."
    if summary.elsewhere:
        count, first = counted(len(summary.elsewhere), "photo"), summary.elsewhere[0]
        advice = "sikwu reads them. For other programs, `sikwu convert` gathers them in one format."
        yield f"The corrections to {count} are in other files than sikwu wrote, such as {first}. {advice}"
    for path in summary.unused:
        advice = "To keep those, use `sikwu convert`. To check them, add --compare."
        yield f"{path} has labels of its own, which were not used. {advice}"

"""`sikwu approve`: says which photos are now a person's."""

from pathlib import Path

from sikwu.api.cli.progress import counted
from sikwu.api.cli.terminal import say
from sikwu.datasets.batch.approval import approve, withdraw


def run_approval(paths: list[Path], back: int) -> None:
    done = approve(paths, back)
    say(f"Approved {counted(done.photos, 'photo')}, which --again will leave alone.")
    if back:
        say(f"Put back the earlier labels of {counted(done.restored, 'photo')}.")
    if done.left:
        say(f"Left {counted(done.left, 'photo')} that a person has already touched.")
    if done.restored:
        say(f"To bring the report and any hands up to date, run: sikwu label --out {done.folder}")


def run_withdrawal(paths: list[Path]) -> None:
    done = withdraw(paths)
    say(f"Withdrew the approval of {counted(done.photos, 'photo')}.")
    if done.left:
        say(f"Left {counted(done.left, 'photo')} that nobody approved, or that a person has changed.")

"""`sikwu train`: runs the training and shows its progress."""

from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from sikwu.models.runtime import SHIPPED
from sikwu.models.training.loop import Budget, Status
from sikwu.models.training.run import Recipe, train

_STEPS_A_LINE = 200


def run_training(
    data: Path, out: Path, minutes: float, steps: int | None, seed: int, start: Path | None, only: str | None
) -> None:
    recipe = Recipe(data, Budget(minutes, steps), seed, SHIPPED if start == Path("shipped") else start, only)
    console = Console(markup=False, highlight=False)
    console.print("Loading the photos")
    with Progress(console=console, refresh_per_second=1, disable=not console.is_terminal) as progress:
        bars = {kind.name: progress.add_task(kind.name, total=1) for kind in recipe.networks}

        def show(status: Status) -> None:
            line = f"{status.network}: step {status.step}, loss {status.loss:.3f}"
            progress.update(bars[status.network], completed=status.spent, description=line)
            if not console.is_terminal and (status.step % _STEPS_A_LINE == 0 or status.spent == 1):
                console.print(f"{line}, {status.spent:.0%} done")

        train(recipe, out, show)
    console.print(f"Done. Use the result with --models {out}", soft_wrap=True)

"""The commands that make labels, learn from them and measure against them."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from sikwu.api.cli.commands.options import (
    HouseOption,
    JsonOption,
    MemoryOption,
    ModelsOption,
    RulesOption,
    chosen_house,
    share,
)
from sikwu.scoring import InputError

WorkersOption = Annotated[
    int | None, Option(min=1, max=256, help="Processes. The default is one for each core.")
]
ReviewedOption = Annotated[
    bool, Option("--reviewed", help="You have checked the labels that are still the model's own.")
]
LabelFormat = Literal["yolo", "coco", "labelme", "label-studio"]


def label(
    out: Annotated[Path, Option(help="The folder to write. The same command labels only what is new.")],
    inputs: Annotated[
        list[Path] | None,
        Argument(help="Photos, videos and folders. With none, the photos already in --out."),
    ] = None,
    format: Annotated[
        LabelFormat | None, Option(case_sensitive=False, help="A folder keeps its own. A new one is yolo.")
    ] = None,
    again: Annotated[bool, Option("--again", help="Label afresh what no person has touched.")] = False,
    backs: Annotated[bool | None, Option(help="Also label face-down tiles, as `back`.")] = None,
    red_fives: Annotated[bool | None, Option(help="Label red fives as 0m, 0p and 0s.")] = None,
    min_confidence: Annotated[
        float | None,
        Option(parser=share, metavar="0-1", help="Leave out boxes that are less sure than this."),
    ] = None,
    val: Annotated[
        float | None, Option(parser=share, metavar="0-1", help="The share of new photos for val: 0.2.")
    ] = None,
    compare: Annotated[
        Path | None, Option(help="Labels in any format, to list where the model disagrees.")
    ] = None,
    hands: Annotated[
        Literal["csv", "jsonl"] | None, Option(help="Also list each hand and its total.")
    ] = None,
    rules: RulesOption = None,
    house_rules: HouseOption = None,
    workers: WorkersOption = None,
    models: ModelsOption = None,
    memory: MemoryOption = None,
) -> None:
    """Label every tile in photos and videos. The exit status is 1 if any photo failed."""
    from sikwu.api.cli.labelling import run_labelling
    from sikwu.datasets.batch.run import Batch
    from sikwu.vision.core.cpu import CORES
    from sikwu.vision.networks.manifest import SHIPPED

    house = chosen_house(house_rules, rules) if rules or house_rules else None
    options = {"backs": backs, "red_fives": red_fives, "min_confidence": min_confidence, "val": val}
    batch = Batch(
        inputs or [],
        out,
        format,
        models=models or SHIPPED,
        memory=memory,
        compare=compare,
        hands=hands,
        house=house,
        workers=workers or CORES,
        again=again,
        options=options,
    )
    if not run_labelling(batch):
        raise typer.Exit(1)


def approve(
    photos: Annotated[
        list[Path],
        Argument(help="Copies in a folder from `sikwu label`, their label files, or folders of them."),
    ],
    back: Annotated[int, Option(min=0, help="First undo this many of --again's changes to each.")] = 0,
    withdraw: Annotated[bool, Option("--withdraw", help="Let --again label them once more.")] = False,
) -> None:
    """Say that you have checked photos and found their labels right, so that --again leaves them."""
    from sikwu.api.cli.approving import run_approval, run_withdrawal

    if back and withdraw:
        raise InputError("bad_request", "Give --back or --withdraw, not both.")
    if withdraw:
        run_withdrawal(photos)
    else:
        run_approval(photos, back)


def convert(
    labels: Annotated[Path, Argument(help="A folder, a zip file or a label file, in any format.")],
    out: Annotated[Path, Option(help="A new folder to write.")],
    format: Annotated[LabelFormat, Option(case_sensitive=False)] = "yolo",
    val: Annotated[
        float | None,
        Option(parser=share, metavar="0-1", help="Split train and val afresh, with this share for val."),
    ] = None,
) -> None:
    """Write labels and their photos in another format. The exit status is 1 if any photo failed."""
    from sikwu.api.cli.converting import run_conversion

    if not run_conversion(labels, out, format, val):
        raise typer.Exit(1)


def teach(
    photo_or_labels: Annotated[
        Path, Argument(help="A photo of your own tiles, face up, and no others. Or corrected labels.")
    ],
    memory: Annotated[Path, Option(help="The tile memory to make or add to.")],
    tiles: Annotated[
        list[str] | None, Argument(help="A photo's tiles from left to right, and rows from the top: 123m55z.")
    ] = None,
    split: Annotated[str | None, Option(help="Learn only from the labels of train, val or test.")] = None,
    reviewed: ReviewedOption = False,
    workers: WorkersOption = None,
    models: ModelsOption = None,
) -> None:
    """Learn your own set's faces from a photo or from corrected labels, for use with --memory."""
    from sikwu.api.cli import teaching

    if not tiles:
        teaching.teach_labels(photo_or_labels, memory, models, split, reviewed, workers)
    elif split or reviewed or workers or photo_or_labels.is_dir():
        raise InputError("bad_request", "Give either a photo and its tiles, or labels and their options.")
    else:
        teaching.teach(photo_or_labels, " ".join(tiles), memory, models)


def review_memory(
    file: Annotated[Path, Argument(help="A tile memory from `sikwu teach`.")],
    forget: Annotated[str | None, Option(help="Delete every example of these tiles, such as 5p12f.")] = None,
    save: Annotated[Path | None, Option(help="Save a picture of the examples here.")] = None,
) -> None:
    """Show what a tile memory holds, or delete some of it."""
    from sikwu.api.cli import teaching

    teaching.review(file, forget, save)


def evaluate(
    labels: Annotated[Path, Argument(help="Boxes in any label format, or a folder with a hands.jsonl.")],
    split: Annotated[str | None, Option(help="Measure only the boxes of train, val or test.")] = None,
    reviewed: ReviewedOption = False,
    confusions: Annotated[
        Path | None, Option(help="Where to save the picture of the boxes' confusions: confusions.png.")
    ] = None,
    failures: Annotated[Path | None, Option(help="Save each misread photo, marked, in this folder.")] = None,
    as_json: JsonOption = False,
    workers: WorkersOption = None,
    models: ModelsOption = None,
    memory: MemoryOption = None,
) -> None:
    """Measure how well labelled photos are read: their boxes, or their whole hands."""
    from sikwu.api.cli.evaluation.job import Evaluation
    from sikwu.api.cli.evaluation.run import run_evaluation
    from sikwu.datasets.batch.workers import ModelPaths
    from sikwu.vision.core.cpu import CORES
    from sikwu.vision.networks.manifest import SHIPPED

    paths = ModelPaths(models or SHIPPED, memory)
    run_evaluation(
        Evaluation(labels, paths, workers or CORES, split, reviewed, confusions, failures), as_json
    )


def train(
    data: Annotated[
        Path, Argument(help="Labels in any format, or a folder that holds boxes/, faces/ and art/.")
    ],
    out: Annotated[Path, Option(help="The model folder to write. The same command resumes a stopped run.")],
    minutes: Annotated[
        float | None, Option(min=0.01, help="The time budget: 3 to fine-tune, else 60.")
    ] = None,
    steps: Annotated[int | None, Option(min=1, help="Train for this many steps: repeatable exactly.")] = None,
    seed: Annotated[int, Option(min=0, max=2**32)] = 0,
    start: Annotated[
        Path | None, Option(help="A model folder to start from, `shipped` or `scratch`.")
    ] = None,
    only: Annotated[
        Literal["finder", "reader", "layout"] | None,
        Option(help="Train one network. The layout is trained only when it is named."),
    ] = None,
) -> None:
    """Teach the models your own tiles, or train them afresh. Needs the `train` extra."""
    try:
        from sikwu.api.cli.training import run_training
    except ModuleNotFoundError as error:
        message = f"Training needs {error.name}. In sikwu's checkout, run: pip install '.[train]'"
        raise InputError("missing_extra", message) from error
    run_training(data, out, minutes, steps, seed, start, only)

"""A network's `.pt` file: an ordinary Ultralytics checkpoint, which opens there without sikwu."""

import re
from pathlib import Path

import torch
from torchvision import transforms
from ultralytics.nn.tasks import torch_safe_load

from sikwu.models.training.networks import Net, Reader, Weights
from sikwu.scoring import InputError


def save_checkpoint(net: Net, folder: Path) -> None:
    model = type(net)(net.yolo.state_dict()).yolo.half().eval()
    model.args = settings = {
        "task": net.task,
        "imgsz": net.side,
        "fliplr": 0.0,
    }  # characters have a handedness
    if isinstance(net, Reader):  # Ultralytics would otherwise cut a square from the middle of the tile
        model.transforms = transforms.Compose([transforms.Resize((net.side,) * 2), transforms.ToTensor()])
    torch.save({"model": model, "train_args": settings, "epoch": -1}, folder / f"{net.name}.pt")


def load_checkpoint(kind: type[Net], folder: Path) -> Net:
    """Takes only the numbers. Any code in the file's pickle or its YAML is never run."""
    path = (folder / f"{kind.name}.pt").resolve()
    try:
        path.stat()  # Ultralytics would look online for a missing file
        saved, _ = torch_safe_load(path, safe_only=True)
        if "model" not in saved:
            return kind(_from_format_1(kind, saved))
        weights, names = saved["model"].state_dict(), tuple(saved["model"].names.values())
        net = kind(weights)
    except Exception as error:  # each layer of torch's file format has its own exception types
        raise InputError("bad_models", f"The weights in {path} are missing or damaged.") from error
    if names != kind.classes:
        raise InputError(
            "bad_models", f"{path} has other classes than sikwu's {kind.name}, or another order."
        )
    return net


def _from_format_1(kind: type[Net], saved: Weights) -> Weights:
    """Those files held bare weights, and their reader was given crops that were already standardised."""
    weights = {key.removeprefix("yolo."): value for key, value in saved.items()}
    if kind is not Reader:
        return weights
    moved = {
        re.sub(r"\d+", lambda layer: str(int(layer[0]) + 1), key, count=1): one
        for key, one in weights.items()
    }
    return moved | {"model.0.weight": torch.full((3,), 0.94), "model.0.bias": torch.zeros(3)}

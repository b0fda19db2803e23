"""The Ultralytics networks behind the input that serving gives them, with their losses and export."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar

import torch
import yaml
from torch import Tensor, nn
from ultralytics.cfg import get_cfg
from ultralytics.nn.tasks import ClassificationModel, DetectionModel

from sikwu.models.runtime import CROP_SIDE
from sikwu.models.training.quantise import quantise
from sikwu.scoring import InputError

_DEFINITIONS = Path(__file__).parent.parent


class Net(nn.Module, ABC):
    name: ClassVar[str]
    free_axes: ClassVar[dict[str, dict[int, str]]]
    yolo: Any

    def definition(self) -> Any:
        return yaml.safe_load((_DEFINITIONS / f"{self.name}.yaml").read_bytes())

    @abstractmethod
    def loss(self, batch: dict[str, Tensor]) -> Tensor: ...

    def load(self, folder: Path) -> None:
        path = folder / f"{self.name}.pt"
        try:
            self.load_state_dict(torch.load(path))
        except Exception as error:  # each layer of torch's file format has its own exception types
            raise InputError("bad_models", f"The weights in {path} are missing or damaged.") from error

    def export(self, folder: Path, examples: Iterable[Tensor]) -> None:
        """Writes the ONNX file that serves, and the weights that a later run can start from."""
        halved = {
            key: value.half() if value.is_floating_point() else value
            for key, value in self.state_dict().items()
        }
        torch.save(halved, folder / f"{self.name}.pt")
        served = type(self)().eval()
        served.load(folder)
        head = served.yolo.model[-1]
        head.export, head.dynamic, head.format = True, True, "onnx"
        with warnings.catch_warnings(action="ignore"):  # tracing warns of each Python branch in Ultralytics
            torch.onnx.export(
                served,
                (torch.zeros(2, CROP_SIDE, CROP_SIDE, 3, dtype=torch.uint8),),
                folder / f"{self.name}.onnx",
                input_names=["images"],
                output_names=["output"],
                dynamic_axes=self.free_axes,
                opset_version=17,
                dynamo=False,
            )
        quantise(folder / f"{self.name}.onnx", f"model.{head.i}/", examples)


class Finder(Net):
    name = "finder"
    free_axes: ClassVar = {
        "images": {0: "batch", 1: "height", 2: "width"},
        "output": {0: "batch", 2: "places"},
    }

    def __init__(self) -> None:
        super().__init__()
        self.yolo = DetectionModel(self.definition(), verbose=False)
        self.yolo.args = get_cfg(overrides={"cls": 1.0})

    def forward(self, images: Tensor) -> Any:
        return self.yolo(images.permute(0, 3, 1, 2).float() * (1 / 255))

    def loss(self, batch: dict[str, Tensor]) -> Tensor:
        predictions = self(batch["images"])
        # Real photos leave face-down tiles unboxed, so they must not teach that those are background.
        silenced = torch.stack([torch.zeros_like(batch["real"]), batch["real"]], 1)[..., None]
        predictions["scores"] = predictions["scores"].masked_fill(silenced, -20)
        total: Tensor = self.yolo.loss(batch, predictions)[0].sum() / len(silenced)
        return total


class Reader(Net):
    name = "reader"
    free_axes: ClassVar = {"images": {0: "batch"}, "output": {0: "batch"}}

    def __init__(self) -> None:
        super().__init__()
        self.yolo = ClassificationModel(self.definition(), verbose=False)

    def forward(self, images: Tensor) -> Any:
        # Each crop is standardised, so dim light reads like bright light.
        crops = images.permute(0, 3, 1, 2).float()
        centred = crops - crops.mean((1, 2, 3), keepdim=True)
        return self.yolo(centred / ((centred * centred).mean((1, 2, 3), keepdim=True).sqrt() + 4))

    def loss(self, batch: dict[str, Tensor]) -> Tensor:
        return nn.functional.cross_entropy(self(batch["images"]), batch["cls"], label_smoothing=0.02)


NETWORKS: tuple[type[Net], ...] = (Finder, Reader)

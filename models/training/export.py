"""Writes the ONNX file that serves, with 8-bit convolutions, which are about three times as fast."""

import logging
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_static
from torch import Tensor, nn

from sikwu.models.training.networks import Finder, Net
from sikwu.vision.networks.manifest import CROP_SIDE

_OUTPUTS = ("dfl", "cv2.0.2", "cv3.0.2")  # the finder's last layers, whose scores 8 bits would coarsen
_LAYERS = ("Conv", "Relu", "Add", "MaxPool", "Concat", "Resize")


class _Examples:
    def __init__(self, batches: Iterable[Tensor]) -> None:
        self._feeds = ({"images": images.numpy()} for images in batches)

    def get_next(self) -> dict[str, Any] | None:
        return next(self._feeds, None)


class _Distances(nn.Module):
    """Ultralytics' DFL layer without its softmax, which onnxruntime runs slowly over so few bins."""

    def __init__(self, bins: int) -> None:
        super().__init__()
        self._bins = torch.arange(bins, dtype=torch.float32)[:, None]

    def forward(self, logits: Tensor) -> Tensor:
        odds = logits.view(logits.shape[0], 4, len(self._bins), -1).exp()
        return (odds * self._bins).sum(2) / odds.sum(2)


def export(net: Net, folder: Path, examples: Iterable[Tensor]) -> None:
    """`examples` are batches of images, on which the 8-bit ranges are set."""
    served, path = type(net)(net.yolo.state_dict()).eval(), folder / f"{net.name}.onnx"
    head = served.yolo.model[-1]
    head.export, head.dynamic, head.format = True, True, "onnx"
    if isinstance(net, Finder):
        head.dfl = _Distances(head.reg_max)
    with warnings.catch_warnings(action="ignore"):  # tracing warns of each Python branch in Ultralytics
        torch.onnx.export(
            served,
            (torch.zeros(2, CROP_SIDE, CROP_SIDE, 3, dtype=torch.uint8),),
            path,
            input_names=[*net.free_axes][:1],
            output_names=[*net.free_axes][1:],
            dynamic_axes=net.free_axes,
            opset_version=17,
            dynamo=False,
        )
    _quantise(path, f"model.{head.i}/", examples)
    if isinstance(net, Finder):
        _take_pixels_as_quantised(path)


def _take_pixels_as_quantised(path: Path) -> None:
    """Pixels already have 8 bits, so making them floats and rounding them again only takes time."""
    model = onnx.load(path)
    nodes = {node.name: node for node in model.graph.node}
    cast, scaled, rounded = (nodes[name] for name in ("/Cast", "/Mul", "/Mul_output_0_QuantizeLinear"))
    restored = nodes["/Mul_output_0_DequantizeLinear"]
    model.graph.initializer.remove(
        next(one for one in model.graph.initializer if one.name == restored.input[1])
    )
    restored.input[0], restored.input[1] = cast.input[0], scaled.input[1]
    for node in (cast, scaled, rounded):
        model.graph.node.remove(node)
    onnx.save(model, path)


def _quantise(path: Path, head: str, examples: Iterable[Tensor]) -> None:
    """Rewrites `path`. The input's scaling, and the arithmetic in the layer named `head`, stay exact."""
    exact = [
        node.name
        for node in onnx.load(path).graph.node
        if "yolo" not in node.name
        or ("model.0/" in node.name and node.op_type == "Add")  # the end of the reader's standardising
        or any(output in node.name for output in _OUTPUTS)
        or (head in node.name and node.op_type not in ("Conv", "Relu"))
    ]
    logging.disable(logging.WARNING)  # its advice to preprocess does not apply to a graph this plain
    try:
        quantize_static(
            path,
            path,
            _Examples(examples),
            op_types_to_quantize=_LAYERS,
            nodes_to_exclude=exact,
            per_channel=True,
            reduce_range=True,  # full 8-bit weights overflow on x86 processors without VNNI
            activation_type=QuantType.QUInt8,  # with signed ones, x86 leaves half the layers in float
            weight_type=QuantType.QInt8,
            extra_options={"CalibMovingAverage": True},
        )
    finally:
        logging.disable(logging.NOTSET)

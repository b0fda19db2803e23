"""Turns an exported network's convolutions to 8 bits, which serves about three times as fast."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import onnx
from onnxruntime.quantization import QuantType, quantize_static
from torch import Tensor

_OUTPUTS = ("dfl", "cv2.0.2", "cv3.0.2")  # the finder's last layers, whose scores 8 bits would coarsen
_LAYERS = ("Conv", "Relu", "Add", "MaxPool", "Concat", "Resize")


class _Examples:
    def __init__(self, batches: Iterable[Tensor]) -> None:
        self._feeds = ({"images": images.numpy()} for images in batches)

    def get_next(self) -> dict[str, Any] | None:
        return next(self._feeds, None)


def quantise(path: Path, head: str, examples: Iterable[Tensor]) -> None:
    """Rewrites `path`. The input's scaling, and the arithmetic in the layer named `head`, stay exact."""
    model = onnx.load(path)
    exact = [
        node.name
        for node in model.graph.node
        if "yolo" not in node.name
        or any(output in node.name for output in _OUTPUTS)
        or (head in node.name and node.op_type not in ("Conv", "Relu"))
    ]
    logging.disable(logging.WARNING)  # its advice to preprocess does not apply to a graph this plain
    try:
        quantize_static(
            model,
            path,
            _Examples(examples),
            op_types_to_quantize=_LAYERS,
            nodes_to_exclude=exact,
            per_channel=True,
            reduce_range=True,  # full 8-bit weights overflow on x86 processors without VNNI
            activation_type=QuantType.QInt8,
            weight_type=QuantType.QInt8,
            extra_options={"CalibMovingAverage": True},
        )
    finally:
        logging.disable(logging.NOTSET)

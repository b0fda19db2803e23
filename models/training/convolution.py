"""Convolutions that learn several times as fast on Arm processors with bfloat16.

There torch has a tuned forward convolution but no tuned backward one, so the gradients are written in terms
of what is tuned.
"""

import platform
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

_ROWS_AT_ONCE = 4096  # a product over more rows than this falls out of the cache


def accelerate(net: nn.Module) -> None:
    """Changes how `net` computes, but not its weights. Export a fresh copy of it."""
    if platform.machine() != "aarch64":
        return
    if not torch.ops.mkldnn._is_mkldnn_bf16_supported():
        # oneDNN's untuned backward pass is twice as slow as torch's own.
        torch.backends.mkldnn.enabled = False  # type: ignore[assignment]
        return
    for layer in net.modules():
        if isinstance(layer, nn.Conv2d) and layer.weight.requires_grad:
            layer.forward = partial(_forward, layer)  # type: ignore[method-assign]


def _forward(layer: nn.Conv2d, features: Tensor) -> Tensor:
    convolve: Callable[..., Tensor] = _Convolution.apply  # untyped in older releases of torch
    output = convolve(_packed(features), _packed(layer.weight), layer.stride[0]).float()
    return output if layer.bias is None else output + layer.bias[:, None, None]


def _packed(tensor: Tensor) -> Tensor:
    return tensor.to(torch.bfloat16, memory_format=torch.channels_last)


class _Convolution(torch.autograd.Function):
    """Padded to keep the size: 1 x 1 or 3 x 3, and with stride 2 only as 3 x 3 on even sizes."""

    @staticmethod
    def forward(context: Any, features: Tensor, weight: Tensor, stride: int) -> Tensor:
        context.save_for_backward(features, weight)
        context.stride = stride
        return functional.conv2d(features, weight, None, stride, weight.shape[-1] // 2)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor, None]:
        features, weight = context.saved_tensors
        gradient = gradient.contiguous(memory_format=torch.channels_last)
        passed = _features_gradient(gradient, weight, context.stride) if context.needs_input_grad[0] else None
        return passed, _weight_gradient(gradient, features, weight.shape[-1], context.stride), None


def _features_gradient(gradient: Tensor, weight: Tensor, stride: int) -> Tensor:
    flipped = weight.flip(2, 3).transpose(0, 1)
    if stride == 1:
        return functional.conv2d(gradient, _packed(flipped), None, 1, weight.shape[-1] // 2)
    # Each of the four pixels under a step of the stride meets its own 2 x 2 share of the filter.
    padded = functional.pad(flipped, (0, 1, 0, 1))
    taps = ([1, 3], [0, 2])
    phases = torch.cat([padded[:, :, rows][..., columns] for rows in taps for columns in taps])
    output = functional.conv2d(gradient, _packed(phases), None, 1, 1).permute(0, 2, 3, 1)[:, 1:, 1:]
    count, height, width, _ = output.shape
    woven = (
        output.reshape(count, height, width, 2, -1).transpose(2, 3).reshape(count, 2 * height, 2 * width, -1)
    )
    return woven.permute(0, 3, 1, 2)


def _weight_gradient(gradient: Tensor, features: Tensor, side: int, stride: int) -> Tensor:
    count, outputs, height, width = gradient.shape
    padded = functional.pad(features.permute(0, 2, 3, 1), (0, 0, *[side // 2] * 4))
    image, row, pixel, _ = padded.stride()
    patches = padded.as_strided(
        (count, height, width, side, side * pixel), (image, row * stride, pixel * stride, row, 1)
    )
    images = max(_ROWS_AT_ONCE // (height * width), 1)
    total = torch.zeros(outputs, side * side * pixel)
    for some, slopes in zip(
        torch.split(patches, images), torch.split(gradient.permute(0, 2, 3, 1), images), strict=True
    ):
        total += slopes.reshape(-1, outputs).T @ some.reshape(-1, total.shape[1])
    return total.view(outputs, side, side, pixel).permute(0, 3, 1, 2)

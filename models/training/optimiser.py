"""Muon for the convolutions and AdamW for the rest."""

from typing import Any

import torch
from torch import Tensor, nn

_MOMENTUM = 0.9
_DECAY = 0.14


class Optimiser:
    """torch's own Muon takes no convolutions, and works in bfloat16, which is slow on most CPUs."""

    def __init__(self, net: nn.Module, decays: bool = True) -> None:
        self._decay = _DECAY * decays
        trained = [weight for weight in net.parameters() if weight.requires_grad]
        # The stem and the output layers are too narrow to gain from orthogonal steps.
        self._filters = [weight for weight in trained if weight.ndim == 4 and min(weight.shape[:2]) >= 8]
        self._momenta = [torch.zeros_like(weight) for weight in self._filters]
        others = [weight for weight in trained if all(weight is not other for other in self._filters)]
        self._adam = torch.optim.AdamW(others, weight_decay=0)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()
        for weight, momentum in zip(self._filters, self._momenta, strict=True):
            assert weight.grad is not None
            momentum.lerp_(weight.grad, 1 - _MOMENTUM)
            update = _orthogonalised(weight.grad.lerp(momentum, _MOMENTUM).flatten(1))
            # The filters feed batch norms, and bear steps of two or three times AdamW's.
            weight.mul_(1 - rate * self._decay).sub_(
                update.view(weight.shape), alpha=rate * 0.5 * max(update.shape) ** 0.5
            )

    def state_dict(self) -> dict[str, Any]:
        return {"adam": self._adam.state_dict(), "momenta": self._momenta}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._adam.load_state_dict(state["adam"])
        self._momenta = state["momenta"]


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Newton-Schulz iteration, with the coefficients of Jordan et al., "Muon" (2024)."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonalised(matrix.T).T.contiguous()
    matrix = matrix / (matrix.square().sum().sqrt() + 1e-7)
    # Iterating on the small Gram matrix touches the wide one only twice.
    gram, identity = matrix @ matrix.T, torch.eye(len(matrix), device=matrix.device)
    product = identity
    for _ in range(4):
        factor = 3.4445 * identity - 4.7750 * gram + 2.0315 * gram @ gram
        product, gram = factor @ product, factor @ gram @ factor
    return product @ matrix

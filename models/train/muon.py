"""Muon in single precision: PyTorch's own works in bfloat16, which most CPUs only emulate."""

from typing import Any

import torch
from torch import Tensor


def orthogonal(matrices: Tensor) -> Tensor:
    """Push the singular values towards one, by Newton-Schulz steps with the coefficients of Jordan et al."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonal(matrices.mT).mT
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-9)
    for _ in range(5):
        gram = matrices @ matrices.mT
        matrices = matrices.baddbmm(gram.baddbmm(gram, gram, beta=-4.7750, alpha=2.0315), matrices, beta=3.4445)
    return matrices


class Muon(torch.optim.Optimizer):
    """Its steps are scaled to the size of Adam's, so that one rate serves both."""

    def __init__(self, matrices: list[Any], rate: float, decay: float) -> None:
        super().__init__(matrices, {"lr": rate, "decay": decay})

    def step(self, closure: Any = None) -> Any:
        group = self.param_groups[0]
        for shape in dict.fromkeys(weights.shape for weights in group["params"]):  # those of one shape at once
            alike = [weights for weights in group["params"] if weights.shape == shape]
            gradients = torch.stack([weights.grad for weights in alike])
            momenta = self.state[alike[0]].setdefault("momenta", torch.zeros_like(gradients)).lerp_(gradients, 0.05)
            updates = orthogonal(gradients.lerp(momenta, 0.95)) * (0.2 * max(shape) ** 0.5 * group["lr"])
            for weights, update in zip(alike, updates, strict=True):
                weights.data.mul_(1 - group["lr"] * group["decay"]).sub_(update)

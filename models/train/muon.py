"""Muon in single precision: PyTorch's own works in bfloat16, which most CPUs only emulate."""

from typing import Any

import torch
from torch import Tensor


def orthogonal(matrix: Tensor) -> Tensor:
    """Push the singular values towards one, by Newton-Schulz steps with the coefficients of Jordan et al."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonal(matrix.T).T
    matrix = matrix / (matrix.square().sum().sqrt() + 1e-9)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.7750 * gram) @ matrix
    return matrix


class Muon(torch.optim.Optimizer):
    """Its steps are scaled to the size of Adam's, so that one rate serves both."""

    def __init__(self, matrices: list[Any], rate: float, decay: float) -> None:
        super().__init__(matrices, {"lr": rate, "decay": decay})

    def step(self, closure: Any = None) -> Any:
        group = self.param_groups[0]
        for weights in group["params"]:
            momentum = self.state[weights].setdefault("momentum", torch.zeros_like(weights)).lerp_(weights.grad, 0.05)
            update = orthogonal(weights.grad.lerp(momentum, 0.95)) * 0.2 * max(weights.shape) ** 0.5
            weights.data.mul_(1 - group["lr"] * group["decay"]).sub_(update, alpha=group["lr"])

"""What the networks have in common."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .samples import Layout


class Network(nn.Module):
    """Maps rows of bytes to chances. A record is a row and its labels."""

    name: str
    label_width: int
    batch: int
    epochs: float
    rate: float
    decay: float

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.layout = layout
        self.width = layout[self.name]

    def loss(self, records: Tensor) -> Tensor:
        raise NotImplementedError

    def report(self, records: Tensor, tuning: Tensor) -> dict[str, object]:
        """Measure on records. Any threshold is chosen on tuning."""
        raise NotImplementedError

    @torch.no_grad()
    def predict(self, records: Tensor) -> Tensor:
        self.eval()
        return torch.cat([self(part[:, : self.width]) for part in records.split(self.batch)])


def measures(raw: Tensor) -> Tensor:
    return raw.float() / 32


def mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


class Tokens(nn.Module):
    """Sums the vectors of the token ids along the last axis, two bytes each."""

    def __init__(self, layout: Layout, size: int) -> None:
        super().__init__()
        self.vectors = nn.Parameter(torch.randn(layout["vocabulary"], size) * 0.02)

    def forward(self, raw: Tensor) -> Tensor:
        ids = raw[..., 0::2].long() + 256 * raw[..., 1::2].long()
        if not self.training:  # a bag would be exported as a loop
            return (F.embedding(ids, self.vectors) * (ids > 0).unsqueeze(-1)).sum(-2)
        present = ids.flatten(0, -2) > 0
        counts = present.sum(1)
        sums = F.embedding_bag(ids.flatten(0, -2)[present], self.vectors, counts.cumsum(0) - counts, mode="sum")
        return sums.view(*ids.shape[:-1], -1)


def scores(predicted: Tensor, actual: Tensor) -> dict[str, float]:
    """Return precision, recall and F1 in percent."""
    both, said, true = (float(x.sum()) for x in (predicted & actual, predicted, actual))
    return {
        "precision": 100 * both / max(said, 1),
        "recall": 100 * both / max(true, 1),
        "f1": 200 * both / max(said + true, 1),
    }


def with_macro(by_class: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
    rows = list(by_class.values())
    return by_class | {"macro": {key: sum(row[key] for row in rows) / len(rows) for key in rows[0]}}

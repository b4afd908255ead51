"""The ranker gives each candidate the chances that it is right, is a whole hunk, and is at the place of one."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .network import Network, measures
from .samples import Layout

OUTPUTS = 3
MEMBERS = 4
HIDDEN = 96
# So often a candidate is shown without its source's name and clues, as a third party's would be.
ANONYMOUS = 0.15
BINS = 10


class Ranker(Network):
    """Several small networks, averaged. Each learns how far the source's own confidence is off."""

    name = "ranker"
    label_width = 8  # the outputs, a byte of flags, and the number of the state
    batch = 1024
    epochs = 4
    rate = 2e-3
    decay = 0.1
    preparing = 50_000
    centre: Tensor

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.register_buffer("centre", torch.zeros(self.width))
        self.first = nn.Linear(self.width, MEMBERS * HIDDEN)
        self.dropout = nn.Dropout(0.1)
        self.members = nn.ModuleList(
            nn.Sequential(nn.Linear(HIDDEN, 48), nn.ReLU(), nn.Linear(48, OUTPUTS)) for _ in range(MEMBERS)
        )

    def prepare(self, records: Tensor) -> None:
        if not self.centre.any():  # weights that were started from belong to their own centre
            self.centre.copy_(measures(records[:, : self.width]).mean(0))

    def logits(self, rows: Tensor) -> Tensor:
        values = measures(rows)
        source = self.layout["source_measures"]
        if self.training:
            values[:, :source] *= torch.rand(len(rows), 1, device=rows.device) > ANONYMOUS
        claimed = (2 * values[:, source] - 11).view(-1, 1, 1)
        hidden = self.dropout(F.relu(self.first(values - self.centre))).split(HIDDEN, 1)
        return claimed + torch.stack([member(part) for member, part in zip(self.members, hidden, strict=True)], 1).float()

    def forward(self, rows: Tensor) -> Tensor:
        return self.logits(rows).mean(1).sigmoid()

    def loss(self, records: Tensor) -> Tensor:
        logits = self.logits(records[:, : self.width])
        true = records[:, self.width : self.width + OUTPUTS].float().unsqueeze(1).expand_as(logits)
        return F.binary_cross_entropy_with_logits(logits, true)

    def report(self, records: Tensor, tuning: Tensor) -> dict[str, object]:
        """Hold the chance of being right against how often candidates are, in ten bins."""
        chance, right = self.predict(records)[:, 0], records[:, self.width].float()
        bins = (chance * BINS).long().clamp(max=BINS - 1)
        table = [
            {"count": int(held.sum()), "stated": float(chance[held].mean()), "right": float(right[held].mean())}
            for held in (bins == i for i in range(BINS))
            if held.any()
        ]
        error = sum(row["count"] * abs(row["stated"] - row["right"]) for row in table) / len(records)
        return {"calibration": table, "expected_error": error}

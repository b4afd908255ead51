"""The invoker's first network says whether the edit in progress is finished."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .network import Network, Tokens, measures
from .samples import Layout

OUTPUTS = 2  # the change at the cursor is finished; the whole hunk is
TOKEN_SIZE = 24
HIDDEN = 128
THRESHOLDS = (0.1, 0.2, 0.3, 0.5, 0.7)


class Finish(Network):
    name = "finish"
    label_width = 3  # the two outputs, and in quarters how many pauses the sample stands for
    batch = 256
    epochs = 7
    rate = 2e-3
    decay = 0.1

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.measured = layout["typing_measures"]
        self.tokens = Tokens(layout, TOKEN_SIZE)
        self.dropout = nn.Dropout(0.2)
        self.layers = nn.Sequential(
            nn.Linear(self.measured + TOKEN_SIZE, HIDDEN),
            nn.ReLU(),
            nn.Dropout(0.1),
            nn.Linear(HIDDEN, HIDDEN // 2),
            nn.ReLU(),
            nn.Linear(HIDDEN // 2, OUTPUTS),
        )

    def logits(self, rows: Tensor) -> Tensor:
        tokens = self.dropout(self.tokens(rows[:, self.measured :]))
        logits: Tensor = self.layers(torch.cat([measures(rows[:, : self.measured]), tokens], 1))
        return logits.float()

    def forward(self, rows: Tensor) -> Tensor:
        return self.logits(rows).sigmoid()

    def labels(self, records: Tensor) -> tuple[Tensor, Tensor]:
        return records[:, self.width : self.width + OUTPUTS].float(), records[:, self.width + OUTPUTS].float() / 4

    def loss(self, records: Tensor) -> Tensor:
        true, weight = self.labels(records)
        losses = F.binary_cross_entropy_with_logits(self.logits(records[:, : self.width]), true, reduction="none")
        return (losses.mean(1) * weight).sum() / weight.sum()

    def report(self, records: Tensor, tuning: Tensor) -> dict[str, object]:
        """Give, for some thresholds, the percent of finished and of unfinished pauses that are taken for finished."""
        true, weight = self.labels(records)
        finished = true[:, 0]
        chance = self.predict(records)[:, 0]

        def passing(among: Tensor, threshold: float) -> float:
            return round(100 * float((among * weight * (chance >= threshold)).sum() / (among * weight).sum().clamp(min=1)), 1)

        return {str(t): {"finished": passing(finished, t), "unfinished": passing(1 - finished, t)} for t in THRESHOLDS}

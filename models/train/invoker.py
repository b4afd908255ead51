"""The invoker says which compositions will find something after the recent edits."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .network import Network, Tokens, measures, mlp, scores, with_macro
from .samples import Layout

CLASSES = ("variable rename", "function rename", "def-use", "clone")


class Invoker(Network):
    name = "invoker"
    label_width = 2 * len(CLASSES)  # whether each tool found a hunk, and whether the rules call for it
    batch = 128
    epochs = 8
    rate = 2e-3
    decay = 0.1

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.measured = layout["cue_measures"] + layout["edit_measures"]
        self.tokens = Tokens(layout, 8)
        self.dropout = nn.Dropout(0.5)
        self.edit = nn.Sequential(mlp(self.measured + 8, 96, 64), nn.ReLU())
        self.head = mlp(3 * 64, 64, len(CLASSES))

    def logits(self, rows: Tensor) -> Tensor:
        raw = rows.reshape(-1, self.layout["invoker_edits"], self.width // self.layout["invoker_edits"])
        values = measures(raw[..., : self.measured])
        present = values[..., self.layout["cue_measures"]].unsqueeze(-1)
        edits = present * self.edit(torch.cat([values, self.dropout(self.tokens(raw[..., self.measured :]))], -1))
        logits: Tensor = self.head(torch.cat([edits[:, 0], edits.amax(1), edits.sum(1) / present.sum(1).clamp(min=1)], 1))
        return logits.float() - 2

    def forward(self, rows: Tensor) -> Tensor:
        return self.logits(rows).sigmoid()

    def found(self, records: Tensor) -> Tensor:
        return records[:, self.width : self.width + len(CLASSES)] > 0

    def loss(self, records: Tensor) -> Tensor:
        return F.binary_cross_entropy_with_logits(self.logits(records[:, : self.width]), self.found(records).float())

    def report(self, records: Tensor, tuning: Tensor) -> dict[str, object]:
        """Score each class at its best threshold, beside the rules and beside always invoking."""
        chances, found = self.predict(tuning), self.found(tuning)

        def threshold(i: int) -> float:
            return max((t / 20 for t in range(1, 15)), key=lambda t: scores(chances[:, i] >= t, found[:, i])["f1"])

        thresholds = [threshold(i) for i in range(len(CLASSES))]
        true = self.found(records)
        deciders = {
            "invoker": self.predict(records) >= chances.new_tensor(thresholds),
            "rules": records[:, -len(CLASSES) :] > 0,
            "always": torch.ones_like(true),
        }
        return {"thresholds": thresholds, "positives": true.sum(0).tolist()} | {
            decider: with_macro({name: scores(said[:, i], true[:, i]) for i, name in enumerate(CLASSES)})
            for decider, said in deciders.items()
        }

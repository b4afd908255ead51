"""The locator labels the lines of a window, and the gaps between them."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .network import Network, Tokens, measures, mlp, scores, with_macro
from .samples import Layout

LABELS = ("keep", "replace", "delete", "null", "insert", "split")
SPANS = 6
LINE_LABEL_BYTES = 4
SIZE = 64
TOKEN_SIZE = 32


class Block(nn.Module):
    """Mixes each line with the two at some distance, and with the whole window."""

    def __init__(self, distance: int) -> None:
        super().__init__()
        self.distance = distance
        self.near = nn.Linear(3 * SIZE, 96)
        self.whole = nn.Linear(SIZE, 96, bias=False)
        self.back = nn.Linear(96, SIZE)

    def forward(self, lines: Tensor) -> Tensor:
        padded = F.pad(lines, (0, 0, self.distance, self.distance))
        around = torch.cat([padded[:, : -2 * self.distance], lines, padded[:, 2 * self.distance :]], -1)
        mixed: Tensor = self.back(F.relu(self.near(around) + self.whole(lines.mean(1, keepdim=True))))
        return lines + mixed


class Locator(Network):
    name = "locator"
    batch = 128
    epochs = 2.5
    rate = 3e-3
    decay = 0.05

    def __init__(self, layout: Layout, three_labels: bool = False) -> None:
        super().__init__(layout)
        self.three_labels = three_labels
        self.stride = layout["window_lines"] - 2 * layout["margin"]
        self.label_width = self.stride * LINE_LABEL_BYTES + 4
        self.edit_measures = layout["tie_measures"] + layout["edit_measures"]
        self.tokens = Tokens(layout, TOKEN_SIZE)
        self.edit = mlp(self.edit_measures + TOKEN_SIZE, SIZE, 32)
        self.scene = mlp(layout["file_measures"] + 32 * layout["window_edits"] + TOKEN_SIZE, 128, 128 + SIZE)
        self.line = nn.Linear(layout["line_measures"] + TOKEN_SIZE, 128)
        self.narrow = nn.Linear(128, SIZE)
        self.blocks = nn.Sequential(*(Block(distance) for distance in (1, 2, 4, 1)))
        self.head = nn.Linear(SIZE, len(LABELS) + SPANS)
        with torch.no_grad():  # nearly every line stays as it is
            self.head.bias.fill_(-6)[[0, 3]] = 0

    def logits(self, rows: Tensor) -> Tensor:
        layout = self.layout
        line_width = layout["line_measures"] + 2 * layout["line_tokens"]
        edit_width = self.edit_measures + 2 * layout["edit_tokens"]
        widths = [layout["window_lines"] * line_width, layout["file_measures"], layout["window_edits"] * edit_width]
        lines, file, edits, intent = rows.split([*widths, 2 * layout["intent_tokens"]], 1)
        lines = lines.reshape(-1, layout["window_lines"], line_width)
        edits = edits.reshape(-1, layout["window_edits"], edit_width)

        edits = self.edit(self.read(edits, self.edit_measures)).flatten(1)
        scene = self.scene(torch.cat([measures(file), edits, self.tokens(intent)], 1)).unsqueeze(1)
        lines = F.relu(self.line(self.read(lines, layout["line_measures"])) + scene[..., :128])
        lines = self.blocks(self.narrow(lines) + scene[..., 128:])
        logits: Tensor = self.head(lines[:, layout["margin"] : -layout["margin"]])
        return logits.float()

    def read(self, raw: Tensor, count: int) -> Tensor:
        return torch.cat([measures(raw[..., :count]), self.tokens(raw[..., count:])], -1)

    def forward(self, rows: Tensor) -> Tensor:
        logits = self.logits(rows)
        chances = [logits[..., :3].softmax(-1), logits[..., 3:6].softmax(-1), logits[..., 6:].sigmoid()]
        return torch.cat(chances, -1).flatten(1)

    def labels(self, records: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Return for each line whether the file has it, its label, that of its gap, and the bits of its spans."""
        raw = records[:, self.width : -4].reshape(-1, self.stride, LINE_LABEL_BYTES).long()
        line, gap, spans, coarse = raw.unbind(-1)
        if self.three_labels:
            return line > 0, coarse & 1, coarse >> 1, spans
        return line > 0, (line - 1).clamp(min=0), gap, spans

    def loss(self, records: Tensor) -> Tensor:
        logits = self.logits(records[:, : self.width])
        present, line, gap, spans = self.labels(records)
        weight = present * records[:, -4:].contiguous().view(torch.float32)
        places = (spans.unsqueeze(-1) >> torch.arange(SPANS, device=spans.device) & 1).float()
        each = (
            F.cross_entropy(logits[..., :3].transpose(1, 2), line, reduction="none")
            + F.cross_entropy(logits[..., 3:6].transpose(1, 2), gap, reduction="none")
            + F.binary_cross_entropy_with_logits(logits[..., 6:], places, reduction="none").sum(-1) / 2
        )
        return (each * weight).mean()

    def report(self, records: Tensor, tuning: Tensor) -> dict[str, object]:
        """Score the six labels on the windows that hold a hunk."""

        def outcome(some: Tensor) -> tuple[Tensor, Tensor, Tensor]:
            some = some[(some[:, self.width + 3 : -4 : LINE_LABEL_BYTES] > 0).any(1)]
            present, line, gap, _ = self.labels(some)
            return self.predict(some).view(len(some), self.stride, -1)[present], line[present], gap[present]

        def table(chances: Tensor, line: Tensor, gap: Tensor, boost: float) -> dict[str, dict[str, float]]:
            lift = chances.new_tensor([1, boost, boost])
            said = [(chances[:, at : at + 3] * lift).argmax(1) for at in (0, 3)]
            true = [line, gap]
            return with_macro({name: scores(said[i // 3] == i % 3, true[i // 3] == i % 3) for i, name in enumerate(LABELS)})

        tuned = outcome(tuning)
        boost = max((2**i for i in range(7)), key=lambda b: table(*tuned, b)["macro"]["f1"])
        return {"boost": boost, "labels": table(*outcome(records), boost)}

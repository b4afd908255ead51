"""The layers of the generator's decoder, by which a step of the new text looks at the source."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .network import mlp
from .samples import Layout
from .source_reader import SIZE

HEADS = 3
# A relation of a source token to a step is one number, with a digit for each of these.
RELATION_DIGITS = ("agreements", "facings", "bearings", "uses")
RELATION_FLAGS = 16
# No token has this relation, so it can stand for an absent one.
ABSENT = 255


class Relations(NamedTuple):
    numbers: Tensor  # for each step and source token
    flags: Tensor  # a row for each number
    barred: Tensor  # for each number, what keeps attention from an absent token


def relation_flags(layout: Layout) -> Tensor:
    """Return for each relation a flag for each value of each of its digits, but for their zeros."""
    relations = torch.arange(256)
    flags = []
    for digit in RELATION_DIGITS:
        flags.append(F.one_hot(relations % layout[digit], layout[digit])[:, 1:])
        relations = relations // layout[digit]
    joined = torch.cat(flags, -1).float()
    return F.pad(joined, (0, RELATION_FLAGS - joined.shape[-1]))


class Looking(nn.Module):
    """Scores the source tokens for each step and head, by their content and by how each relates to the step."""

    def __init__(self, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.ask = nn.Linear(SIZE, heads * (SIZE + RELATION_FLAGS))

    def forward(self, steps: Tensor, memory: Tensor, relations: Relations) -> Tensor:
        count, length = steps.shape[:2]
        query, wishes = self.ask(steps).view(count, length * self.heads, -1).split([SIZE, RELATION_FLAGS], -1)
        worth = F.linear(wishes, relations.flags, relations.barred).view(count, length, self.heads, -1)
        related = worth.gather(3, relations.numbers.expand(-1, -1, self.heads, -1))
        scores: Tensor = torch.baddbmm(related.flatten(1, 2), query, memory.transpose(1, 2), alpha=SIZE**-0.5)
        return scores


class Writing(nn.Module):
    """Adds to each step what it finds in the source."""

    def __init__(self) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(SIZE) for _ in range(2))
        self.looking = Looking(HEADS)
        self.merge = nn.Linear(HEADS * SIZE, SIZE)
        self.think = mlp(SIZE, 4 * SIZE, SIZE)

    def forward(self, steps: Tensor, memory: Tensor, relations: Relations) -> Tensor:
        shares = self.looking(self.norms[0](steps), memory, relations).softmax(-1)
        steps = steps + self.merge((shares @ memory).view(steps.shape[0], -1, HEADS * SIZE))
        thought: Tensor = steps + self.think(self.norms[1](steps))
        return thought

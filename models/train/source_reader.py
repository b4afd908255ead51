"""The generator's encoder. It has no self-attention, which would take most of a CPU's time for 352 tokens."""

import functools

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .samples import Layout

SIZE = 96
# How far away a token's neighbours are in each layer.
DISTANCES = (1, 2, 1)
HIDDEN = 128
# What a token tells its neighbours and its namesakes has this size.
MESSAGE_SIZE = 32
# Each token starts with the word ids of its piece and its stem, and the indexes at which those and its word first occur.
TOKEN_NUMBERS = 5
# The words from this id on are mostly names. Some are hidden in training, since most names of a new project are unknown.
COMMON_WORDS = 200
HIDDEN_WORDS = 0.1


def numbers(raw: Tensor) -> Tensor:
    """Read a number from each two bytes along the last axis."""
    return raw[..., 0::2].long() + 256 * raw[..., 1::2].long()


def in_training_precision(values: Tensor) -> Tensor:
    """Halve the precision where autocast is on. It leaves sums alone, and those take most of a CPU's time."""
    return values.bfloat16() if torch.is_autocast_enabled(values.device.type) else values


def sum_of_rows(ids: Tensor, table: Tensor) -> Tensor:
    """Sum the rows of a table for the ids along the last axis."""
    if not torch.is_grad_enabled():  # a bag would be exported as a loop, and all rows at once would not fit a cache
        return functools.reduce(torch.add, (F.embedding(one, table) for one in ids.unbind(-1)))
    return F.embedding_bag(ids.flatten(0, -2), table, mode="sum").view(*ids.shape[:-1], SIZE)


class Traits(nn.Module):
    """Sums one vector for each byte along the last axis."""

    def __init__(self, count: int) -> None:
        super().__init__()
        self.tokens = nn.Parameter(torch.randn(256 * count, SIZE) * 0.1)

    def forward(self, raw: Tensor) -> Tensor:
        return sum_of_rows(raw.long() + 256 * torch.arange(len(self.tokens) // 256, device=raw.device), self.tokens)


class Namesakes:
    """Groups the tokens of each source by a key, which is the index of the group's first token."""

    def __init__(self, keys: Tensor, is_present: Tensor) -> None:
        count, length = keys.shape
        self.groups = (keys + length * torch.arange(count, device=keys.device).unsqueeze(1)).flatten()
        weights = is_present.flatten().float()
        sizes = torch.zeros_like(weights).scatter_add(0, self.groups, weights)
        self.shares = (weights / sizes[self.groups].clamp(min=1)).unsqueeze(-1)

    def means(self, messages: Tensor) -> Tensor:
        """Give each token the mean of its group's messages."""
        flat = messages.flatten(0, 1) * self.shares
        sums = torch.zeros_like(flat).scatter_add(0, self.groups.unsqueeze(-1).expand_as(flat), flat)
        return sums.to(messages.dtype).index_select(0, self.groups).view_as(messages)


class Reading(nn.Module):
    """Mixes each token with two neighbours, with the other occurrences of its word, and with a summary of all."""

    def __init__(self, distance: int) -> None:
        super().__init__()
        self.distance = distance
        self.norm = nn.LayerNorm(SIZE)
        self.tell = nn.Linear(SIZE, 3 * MESSAGE_SIZE + 1, bias=False)
        self.wide = nn.Linear(SIZE + 3 * MESSAGE_SIZE, HIDDEN, bias=False)
        self.whole = nn.Linear(SIZE, HIDDEN)
        self.back = nn.Linear(HIDDEN, SIZE, bias=False)

    def forward(self, tokens: Tensor, namesakes: Namesakes, absent: Tensor) -> Tensor:
        own = self.norm(tokens)
        left, right, shared, salience = self.tell(own).split([MESSAGE_SIZE] * 3 + [1], -1)
        left = F.pad(left[:, : -self.distance], (0, 0, self.distance, 0))
        right = F.pad(right[:, self.distance :], (0, 0, 0, self.distance))
        summary = (salience.transpose(1, 2) + absent).softmax(-1) @ own
        around = torch.cat([own, left, right, namesakes.means(shared)], -1)
        mixed: Tensor = self.back(F.relu(self.wide(around) + self.whole(summary)))
        return tokens + mixed


class SourceReader(nn.Module):
    def __init__(self, layout: Layout) -> None:
        super().__init__()
        # Tokens with one stem share such a vector, by which the decoder can match words that have no id.
        self.stem_tokens = nn.Parameter(torch.randn(layout["source_tokens"], SIZE) * 0.1)
        self.traits = Traits(layout["token_width"] - 2 * TOKEN_NUMBERS)
        self.layers = nn.ModuleList(Reading(distance) for distance in DISTANCES)
        self.norm = nn.LayerNorm(SIZE)

    def forward(self, raw: Tensor, absent: Tensor, word_tokens: Tensor) -> Tensor:
        ids, _, stems, wholes = numbers(raw[..., : 2 * TOKEN_NUMBERS]).split([2, 1, 1, 1], -1)
        if self.training:
            hidden = (torch.rand(stems.shape, device=raw.device) < HIDDEN_WORDS).gather(1, stems)
            ids = ids.masked_fill(hidden & (ids >= COMMON_WORDS), 0)
        tokens = sum_of_rows(ids, word_tokens) + F.embedding(stems.squeeze(-1), self.stem_tokens)
        tokens = in_training_precision(tokens + self.traits(raw[..., 2 * TOKEN_NUMBERS :]))
        # The layers take turns in sharing among the tokens of one stem, and among those of one whole word.
        namesakes = [Namesakes(firsts.squeeze(-1), absent == 0) for firsts in (stems, wholes)]
        for index, layer in enumerate(self.layers):
            tokens = layer(tokens, namesakes[index % 2], absent)
        read: Tensor = self.norm(tokens)
        return read

"""The generator writes the new text of some lines, token by token, mostly by pointing at tokens of its input."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .network import Network, mlp
from .samples import Layout

SIZE = 96
HEADS = 3
START = 1  # the word id that labels a step with no token to learn
STEP_LABEL_BYTES = 5
NEVER = -1e4


def word_ids(raw: Tensor) -> Tensor:
    return raw[..., 0::2].long() + 256 * raw[..., 1::2].long()


class Traits(nn.Module):
    """Sums one vector for each byte along the last axis."""

    def __init__(self, count: int) -> None:
        super().__init__()
        self.tokens = nn.Parameter(torch.randn(256 * count, SIZE) * 0.1)

    def forward(self, raw: Tensor) -> Tensor:
        ids = raw.long() + 256 * torch.arange(len(self.tokens) // 256, device=raw.device)
        if not self.training:  # a bag would be exported as a loop
            return F.embedding(ids, self.tokens).sum(-2)
        return F.embedding_bag(ids.flatten(0, -2), self.tokens, mode="sum").view(*ids.shape[:-1], SIZE)


class Reading(nn.Module):
    """Mixes each token with two neighbours, with the other occurrences of its word, and with a summary of all."""

    def __init__(self, distance: int) -> None:
        super().__init__()
        self.distance = distance
        self.norm = nn.LayerNorm(SIZE)
        self.narrow = nn.Linear(SIZE, 3 * 32 + 1)
        self.wide = nn.Linear(SIZE + 3 * 32, 128)
        self.whole = nn.Linear(SIZE, 128, bias=False)
        self.back = nn.Linear(128, SIZE)

    def forward(self, tokens: Tensor, namesakes: Tensor, mask: Tensor) -> Tensor:
        own = self.norm(tokens)
        left, right, shared, salience = self.narrow(own).split([32, 32, 32, 1], -1)
        left, right = F.pad(left, (0, 0, self.distance, 0))[:, : -self.distance], F.pad(right, (0, 0, 0, self.distance))
        summary = (salience.transpose(1, 2) + mask).softmax(-1) @ own
        around = torch.cat([own, left, right[:, self.distance :], namesakes @ shared], -1)
        mixed: Tensor = self.back(F.relu(self.wide(around) + self.whole(summary)))
        return tokens + mixed


class Looking(nn.Module):
    """Attends to the source, by its content and by how each token relates to the step."""

    def __init__(self, relations: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(SIZE, heads * SIZE)
        self.moods = nn.Linear(SIZE, heads * 8)
        self.relation_tokens = nn.Parameter(torch.randn(8, relations) * 0.3)

    def forward(self, steps: Tensor, memory: Tensor, relations: Tensor, mask: Tensor) -> Tensor:
        """Return a score for each step, head and source token."""
        count, length = steps.shape[:2]
        content = self.query(steps).view(count, length * self.heads, SIZE) @ memory.transpose(1, 2) / SIZE**0.5 + mask
        worth = self.moods(steps).view(count, length, self.heads, 8) @ self.relation_tokens
        related = worth.gather(3, relations.unsqueeze(2).expand(-1, -1, self.heads, -1))
        scores: Tensor = content.view(count, length, self.heads, -1) + related
        return scores


class Writing(nn.Module):
    def __init__(self, relations: int) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(SIZE) for _ in range(2))
        self.looking = Looking(relations, HEADS)
        self.merge = nn.Linear(HEADS * SIZE, SIZE)
        self.think = mlp(SIZE, 4 * SIZE, SIZE)

    def forward(self, steps: Tensor, memory: Tensor, relations: Tensor, mask: Tensor) -> Tensor:
        shares = self.looking(self.norms[0](steps), memory, relations, mask).softmax(-1)
        steps = steps + self.merge((shares.flatten(1, 2) @ memory).view(steps.shape[0], -1, HEADS * SIZE))
        thought: Tensor = steps + self.think(self.norms[1](steps))
        return thought


class Generator(Network):
    """A record is a source and then its steps, each with its labels. Steps of zeros fill a batch."""

    name = "generator"
    label_width = 2  # the number of steps
    batch = 64
    epochs = 1.2
    rate = 2e-3
    decay = 0.05

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.step_parts = [2 * layout["step_words"], layout["step_places"], layout["step_traits"], layout["source_tokens"]]
        self.step_width = sum(self.step_parts) + STEP_LABEL_BYTES
        self.word_tokens = nn.Parameter(torch.randn(layout["words"], SIZE) * 0.1)
        self.token_traits = Traits(layout["token_width"] - 3)
        self.reading = nn.ModuleList(Reading(distance) for distance in (1, 2, 1))
        self.read_norm = nn.LayerNorm(SIZE)
        self.step_traits = Traits(layout["step_traits"])
        self.step = nn.Linear((layout["step_words"] + layout["step_places"]) * SIZE, SIZE)
        self.writing = nn.ModuleList(Writing(layout["relations"]) for _ in range(2))
        self.write_norm = nn.LayerNorm(SIZE)
        self.pointing = Looking(layout["relations"], 1)
        self.to_word = nn.Linear(SIZE, SIZE + 1 + layout["gaps"])
        self.word_bias = nn.Parameter(-torch.arange(4.0, layout["words"] + 4).log())

    def tokens(self, rows: Tensor) -> Tensor:
        return rows.reshape(-1, self.layout["source_tokens"], self.layout["token_width"])

    def encode(self, rows: Tensor) -> Tensor:
        """Return a vector for each source token, and after it a number that keeps attention from an absent one."""
        raw = self.tokens(rows)
        words, absent = raw[..., 2].long(), NEVER * (raw[..., 3].long() == 0).float()
        namesakes = (words.unsqueeze(1) == words.unsqueeze(2)).float()
        namesakes = namesakes / namesakes.sum(-1, keepdim=True)
        tokens = F.embedding(word_ids(raw[..., :2]), self.word_tokens).squeeze(-2) + self.token_traits(raw[..., 3:])
        for layer in self.reading:
            tokens = layer(tokens, namesakes, absent.unsqueeze(1))
        return torch.cat([self.read_norm(tokens), absent.unsqueeze(-1)], -1)

    def decode(self, encoded: Tensor, raw: Tensor) -> tuple[Tensor, Tensor]:
        """Return the scores of the next token, to copy and then to write, and those of the gap before the last."""
        memory, mask = encoded[..., :SIZE], encoded[..., SIZE].unsqueeze(1)
        words, places, traits, relations = raw.split(self.step_parts, -1)
        relations = relations.long()
        pointed = memory.gather(1, places.long().flatten(1).unsqueeze(-1).expand(-1, -1, SIZE))
        recent = F.embedding(word_ids(words), self.word_tokens).flatten(2)
        steps = self.step(torch.cat([recent, pointed.view(raw.shape[0], raw.shape[1], -1)], -1))
        steps = steps + self.step_traits(traits) + memory[:, :1]
        for layer in self.writing:
            steps = layer(steps, memory, relations, mask)
        steps = self.write_norm(steps)
        word, readiness, gap = self.to_word(steps).split([SIZE, 1, self.layout["gaps"]], -1)
        written = word @ self.word_tokens.T + self.word_bias + readiness
        return torch.cat([self.pointing(steps, memory, relations, mask).squeeze(2), written], -1).float(), gap.float()

    def forward(self, encoded: Tensor, steps: Tensor) -> Tensor:
        token, gap = self.decode(encoded, steps.unsqueeze(0))
        return torch.cat([token.softmax(-1), gap.softmax(-1)], -1).squeeze(0)

    def surprises(self, records: Tensor) -> tuple[Tensor, Tensor]:
        """Return the negative logarithm of the chance of each step's token, and of its gap or, at first, the verdict."""
        rows, steps = records[:, : self.width], records[:, self.width :].view(len(records), -1, self.step_width)
        token, gap = self.decode(self.encode(rows), steps[..., :-STEP_LABEL_BYTES])
        labels = steps[..., -STEP_LABEL_BYTES:]
        word, first, fitting = word_ids(labels[..., :2]), labels[..., 2:3], word_ids(labels[..., 3:])
        sources = self.layout["source_tokens"]
        copies = token[..., :sources].masked_fill((self.tokens(rows)[..., 2].unsqueeze(1) != first) | (first == 0), NEVER)
        writes = token.gather(2, sources + word).masked_fill((word == 0) & (first > 0), NEVER)
        real = (steps[..., 2 * self.layout["step_words"] + 1] > 0) & (word[..., 0] != START)  # filling has no cursor
        fits = (fitting >> torch.arange(gap.shape[-1], device=gap.device) & 1) > 0
        return (
            real * (token.logsumexp(-1) - torch.cat([copies, writes], -1).logsumexp(-1)),
            fits.any(-1) * (gap.logsumexp(-1) - gap.masked_fill(~fits, NEVER).logsumexp(-1)),
        )

    def loss(self, records: Tensor) -> Tensor:
        """Weigh down the texts that are far from foreseeable: only a whole right one is of use."""
        token, gap = self.surprises(records)
        return (12 * torch.log1p((token.sum(1) + 0.5 * gap[:, 1:].sum(1)) / 12) + 3 * gap[:, 0]).mean()

    def report(self, records: Tensor, tuning: Tensor) -> dict[str, object]:
        """Count the hunks whose text gets half of the chance, and a tenth: it is then surely first, or among ten."""
        self.eval()
        with torch.no_grad():
            token, gap = map(torch.cat, zip(*(self.surprises(part) for part in records.split(self.batch)), strict=True))
        doubted = gap[:, 0] > 0
        chance = (-token.sum(1)[~doubted]).exp()
        return {
            "half": float((chance > 0.5).float().mean()),
            "tenth": float((chance > 0.1).float().mean()),
            "verdict_loss": float(gap[:, 0].sum() / doubted.sum().clamp(min=1)),
        }

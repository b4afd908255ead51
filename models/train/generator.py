"""The generator writes the new text of some lines, token by token, mostly by pointing at tokens of its input."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .network import Network
from .samples import Layout
from .source_reader import DISTANCES, SIZE, TOKEN_NUMBERS, SourceReader, Traits, in_training_precision, numbers
from .writing import ABSENT, Looking, Relations, Writing, relation_flags

LAYERS = 2
START = 1  # the word id that labels a step with no token to learn
STEP_LABEL_BYTES = 10
# Added to a score, this leaves a token no share of a softmax.
NEVER = -60.0
# A step that keeps the old token is drawn for training this much less often than another.
KEEPING_WORTH = 0.12


def bits(sets: Tensor, count: int) -> Tensor:
    return (sets >> torch.arange(count, device=sets.device) & 1) > 0


def absence(tokens: Tensor) -> Tensor:
    """Return for each source a row that is far below zero at its absent tokens."""
    return NEVER * (tokens[..., 2 * TOKEN_NUMBERS].long() == 0).float().unsqueeze(1)


def surprise(chance: Tensor) -> Tensor:
    return -(chance + 1e-20).log()


class Generator(Network):
    """A record is a source and then its steps, each with its labels. Steps of zeros fill a batch."""

    name = "generator"
    label_width = 2  # the number of steps
    batch = 64
    epochs = 1.2
    rate = 2e-3
    decay = 0.05
    trained_steps = 24  # of one text
    relation_flags: Tensor
    barred: Tensor

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.sources = layout["source_tokens"]
        self.step_parts = [2 * layout["step_words"], 2 * layout["step_places"], layout["step_traits"], self.sources]
        self.step_width = sum(self.step_parts) + STEP_LABEL_BYTES
        self.register_buffer("relation_flags", relation_flags(layout), persistent=False)
        self.register_buffer("barred", NEVER * (torch.arange(256) == ABSENT), persistent=False)
        self.word_tokens = nn.Parameter(torch.randn(layout["words"], SIZE) * 0.1)
        self.reader = SourceReader(layout)
        self.step_traits = Traits(layout["step_traits"])
        self.step = nn.Linear((layout["step_words"] + layout["step_places"]) * SIZE, SIZE)
        self.writing = nn.ModuleList(Writing() for _ in range(LAYERS))
        self.write_norm = nn.LayerNorm(SIZE)
        self.pointing = Looking(2)  # to copy and to restyle
        # The word to write, the readiness to restyle and to write, a style and a gap.
        self.answers = [SIZE, 2, layout["styles"], layout["gaps"]]
        self.answer = nn.Linear(SIZE, sum(self.answers))
        self.word_bias = nn.Parameter(-torch.arange(4.0, layout["words"] + 4).log())

    def tokens(self, rows: Tensor) -> Tensor:
        return rows.reshape(-1, self.sources, self.layout["token_width"])

    def encode(self, rows: Tensor) -> Tensor:
        """Return a vector for each source token, and after it a number that is not zero for an absent one."""
        tokens = self.tokens(rows)
        absent = absence(tokens)
        return torch.cat([self.reader(tokens, absent, self.word_tokens), absent.transpose(1, 2)], -1)

    def decode(self, memory: Tensor, absent: Tensor, raw: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return the scores of the next token (to copy, restyle or write), its style, and the gap before the last."""
        count, length = raw.shape[:2]
        words, places, traits, related = raw.split(self.step_parts, -1)
        pointed = memory.gather(1, numbers(places).flatten(1).unsqueeze(-1).expand(-1, -1, SIZE))
        recent = F.embedding(numbers(words), self.word_tokens).flatten(2)
        steps = self.step(torch.cat([recent, pointed.view(count, length, -1)], -1))
        steps = in_training_precision(steps + self.step_traits(traits) + memory[:, :1])
        related = related[..., : memory.shape[1]].long().masked_fill(absent != 0, ABSENT)
        relations = Relations(related.unsqueeze(2), self.relation_flags, self.barred)
        for layer in self.writing:
            steps = layer(steps, memory, relations)

        steps = self.write_norm(steps)
        copy, restyle = self.pointing(steps, memory, relations).view(count, length, 2, -1).unbind(2)
        word, readiness, style, gap = self.answer(steps).split(self.answers, -1)
        write = F.linear(word, self.word_tokens, self.word_bias)
        # Scores count only in relation to each other, so the readiness to write is taken from those of the pointers.
        to_restyle, to_write = readiness.split(1, -1)
        token = torch.cat([copy - to_write, restyle + (to_restyle - to_write - 3), write], -1)
        return token, style.float(), gap.float()

    def forward(self, encoded: Tensor, steps: Tensor) -> Tensor:
        memory, absent = encoded.split([SIZE, 1], -1)
        scores = self.decode(memory, absent.transpose(1, 2), steps.unsqueeze(0))
        return torch.cat([part.softmax(-1) for part in scores], -1).squeeze(0)

    def surprises(self, records: Tensor) -> tuple[Tensor, Tensor]:
        """Return the surprise at each step's token, and at its gap or, in the first step, the verdict."""
        tokens = self.tokens(records[:, : self.width])
        # Absent tokens count for nothing, but the last real one must still have them as its neighbours.
        tokens = tokens[:, : int((absence(tokens) == 0).sum(-1).max()) + sum(DISTANCES)]
        absent = absence(tokens)
        firsts, firsts_of_stem = numbers(tokens[..., 4:8]).unsqueeze(1).unbind(-1)
        steps = records[:, self.width :].view(len(records), -1, self.step_width)
        weights = (steps.amax(-1) > 0).float()
        if self.training and steps.shape[1] > self.trained_steps:
            steps, weights = self.some_steps(steps, weights, firsts.squeeze(1))
        memory = self.reader(tokens, absent, self.word_tokens)
        token, style, gap = self.decode(memory, absent, steps[..., :-STEP_LABEL_BYTES])
        word, first, first_of_stem, styles, gaps = numbers(steps[..., -STEP_LABEL_BYTES:]).split(1, -1)

        # Several ways can lead to the right token, so their chances add up.
        copy, restyle, write = token.softmax(-1, torch.float32).split([tokens.shape[1]] * 2 + [self.layout["words"]], -1)
        in_style = (style.softmax(-1) * bits(styles, style.shape[-1])).sum(-1)
        copied = (copy * ((firsts == first) & (first > 0))).sum(-1)
        restyled = (restyle * (firsts_of_stem == first_of_stem)).sum(-1) * in_style
        written = (write.gather(2, word) * ((word > 0) | (first + styles == 0))).squeeze(-1)
        fits = bits(gaps, gap.shape[-1])
        return (
            weights * (word[..., 0] != START) * surprise(copied + restyled + written),
            weights * fits.any(-1) * surprise((gap.softmax(-1) * fits).sum(-1)),
        )

    def some_steps(self, steps: Tensor, is_real: Tensor, firsts: Tensor) -> tuple[Tensor, Tensor]:
        """Draw steps by priority sampling, with weights that keep the sum of a text's surprises unbiased.

        No step reads another, and most of them only keep an old token, which teaches little.
        """
        due = numbers(steps.split([*self.step_parts, STEP_LABEL_BYTES], -1)[1])[..., 1]
        keeps_old = firsts.gather(1, due) == numbers(steps[..., -STEP_LABEL_BYTES:])[..., 1]
        worth = torch.where(keeps_old, KEEPING_WORTH, 1.0)
        priorities = is_real * worth / (1 - torch.rand_like(worth))
        priorities[:, 0] = torch.inf  # it has the verdict
        best, chosen = priorities.topk(self.trained_steps + 1)
        chosen = chosen[:, :-1]
        weights = (best[:, -1:] / worth.gather(1, chosen)).clamp(min=1) * is_real.gather(1, chosen)
        weights[:, 0] = 1
        return steps.gather(1, chosen.unsqueeze(-1).expand(-1, -1, self.step_width)), weights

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

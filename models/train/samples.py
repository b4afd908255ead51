"""Reads the miner's files: records of bytes, each a model's input and then its labels."""

import copy
import json
from pathlib import Path

import torch
from torch import Tensor

Layout = dict[str, int]


class Ragged:
    """Records with a head of one width and any number of steps. Those of a batch are filled with zeros to one length."""

    def __init__(self, heads: Tensor, steps: Tensor) -> None:
        self.heads, self.steps = heads[:, :-2], steps
        self.lengths = (heads[:, -2].long() + 256 * heads[:, -1].long()).cpu()
        self.starts = self.lengths.cumsum(0) - self.lengths
        if self.lengths.sum() != len(steps):
            raise ValueError("the steps are not those of the samples: mine them again")

    def __len__(self) -> int:
        return len(self.heads)

    def to(self, device: torch.device) -> "Ragged":
        """Return the same with its bulk on a device."""
        moved = copy.copy(self)
        moved.heads, moved.steps = self.heads.to(device), self.steps.to(device)
        return moved

    def __getitem__(self, chosen: Tensor) -> Tensor:
        at = torch.arange(int(self.lengths[chosen].max()), device=self.steps.device)
        wanted = torch.stack([chosen, self.starts[chosen], self.lengths[chosen]]).to(at.device, non_blocking=True)
        chosen, starts, lengths = wanted.unbind()
        steps = self.steps[(starts[:, None] + at).clamp(max=len(self.steps) - 1)] * (at < lengths[:, None]).unsqueeze(-1)
        return torch.cat([self.heads[chosen], steps.flatten(1)], 1)


Records = Tensor | Ragged


def batches(records: Records, size: int, seed: int = 0, share: float = 1) -> list[Tensor]:
    """Deal out a share of the records' indices at random. A batch of ragged ones has like lengths, to spare filling."""
    random = torch.Generator().manual_seed(seed)
    order = torch.randperm(len(records), generator=random)
    if share < 1:
        order = order[order % round(1 / share) == 0]
    if isinstance(records, Tensor):
        return list(order.split(size))
    lengths = records.lengths[order]
    lengths = torch.where(lengths > 1, lengths, lengths.max() * torch.rand(len(order), generator=random))  # verdicts go anywhere
    blurred = lengths * (1 + 0.6 * torch.rand(len(order), generator=random))
    dealt = order[blurred.argsort()].split(size)
    return [dealt[i] for i in torch.randperm(len(dealt), generator=random).tolist()]


def read_layout(folder: Path) -> Layout:
    layout: Layout = json.loads((folder / "layout.json").read_text())
    return layout


def read_layout_hash(folder: Path, model: str) -> str:
    hashes: dict[str, str] = json.loads((folder / "layout-hashes.json").read_text())
    return hashes[model]


def read_records(folders: list[Path], model: str, width: int, device: torch.device | None = None) -> Tensor:
    files = [file for folder in folders for file in sorted(folder.glob(f"*.{model}"))]
    if not files:
        raise ValueError(f"{folders[0]} has no samples for the {model}")
    records = torch.empty(sum(file.stat().st_size for file in files), dtype=torch.uint8, device=device)
    at = 0
    for file in files:
        size = file.stat().st_size
        if size % width:
            raise ValueError(f"{file} is cut short or has another layout: mine it again")
        records[at : at + size] = torch.from_file(str(file), size=size, dtype=torch.uint8)
        at += size
    return records.view(-1, width)

"""Reads the miner's files: records of bytes, each a model's input and then its labels."""

import json
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

Layout = dict[str, int]


def read_layout(folder: Path) -> Layout:
    layout: Layout = json.loads((folder / "layout.json").read_text())
    return layout


def read_records(folders: list[Path], model: str, width: int) -> Tensor:
    files = [file for folder in folders for file in sorted(folder.glob(f"*.{model}"))]
    if not files:
        raise ValueError(f"{folders[0]} has no samples for the {model}")
    records = np.empty(sum(file.stat().st_size for file in files), np.uint8)
    at = 0
    for file in files:
        size = file.stat().st_size
        if size % width:
            raise ValueError(f"{file} is cut short or has another layout: mine it again")
        records[at : at + size] = np.fromfile(file, np.uint8)
        at += size
    return torch.from_numpy(records).view(-1, width)

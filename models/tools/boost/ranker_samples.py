"""Reads the records that `mine runs` writes for the ranker: a row of bytes, and then its labels."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.uint8]

# The outputs, in the order of models/feature. Later bytes have the score of the ranker that did the mining, and the
# number of the commit.
OUTPUTS = ("right", "exact", "found")
EARLIER_SCORE = 4
COMMIT = 5
LABEL_WIDTH = 10

# Nine rows in ten are plainly wrong. Of those that score below this, one in THINNING stands for the others.
PLAINLY_WRONG = 0.01
THINNING = 8
# A commit with more right rows than this counts for less than its rows, or a few mass edits would teach everything.
USUAL_RIGHT_ROWS = 30


@dataclass
class Layout:
    width: int
    source_measures: int  # the first of a row, which name the source and give its clues
    hash: str

    @staticmethod
    def read(folder: Path) -> "Layout":
        sizes = json.loads((folder / "layout.json").read_text())
        hashes = json.loads((folder / "layout-hashes.json").read_text())
        return Layout(sizes["ranker"], sizes["source_measures"], hashes["ranker"])


@dataclass
class Samples:
    rows: Rows
    labels: Rows  # a column for each output
    weights: NDArray[np.float32]


def files_in(folders: list[Path]) -> list[Path]:
    """Return the file of each repository."""
    files = [file for folder in folders for file in sorted(folder.glob("*.ranker"))]
    if not files:
        raise ValueError(f"{folders[0]} has no samples for the ranker")
    return files


def read(files: list[Path], layout: Layout, random: np.random.Generator) -> Samples:
    parts = [thinned(read_records(file, layout), layout, random) for file in files]
    return Samples(
        rows=np.concatenate([part.rows for part in parts]),
        labels=np.concatenate([part.labels for part in parts]),
        weights=np.concatenate([part.weights for part in parts]),
    )


def read_records(file: Path, layout: Layout) -> Rows:
    width = layout.width + LABEL_WIDTH
    if file.stat().st_size % width:
        raise ValueError(f"{file} is cut short or has another layout: mine it again")
    return np.fromfile(file, np.uint8).reshape(-1, width)


def thinned(records: Rows, layout: Layout, random: np.random.Generator) -> Samples:
    labels = records[:, layout.width : layout.width + len(OUTPUTS)]
    earlier = (records[:, layout.width + EARLIER_SCORE] / 255) ** 2
    plainly_wrong = (earlier < PLAINLY_WRONG) & ~labels.any(axis=1)
    kept = ~plainly_wrong | (random.integers(THINNING, size=len(records)) == 0)
    commits = records[:, layout.width + COMMIT]
    excess = np.bincount(commits, weights=labels[:, 0]) / USUAL_RIGHT_ROWS
    weights = (np.where(plainly_wrong, THINNING, 1) / np.sqrt(np.maximum(excess, 1))[commits]).astype(np.float32)
    return Samples(records[kept, : layout.width], labels[kept], weights[kept])

"""Train the ranker with LightGBM, export it, and print its calibration on repositories that it has not seen."""

import argparse
import json
import sys
import time
import zlib
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
from ranker_onnx import Forest, average, export, forest_of, predict, read_forest
from ranker_samples import OUTPUTS, Layout, Samples, files_in, read

from trees import COMMON

SETTINGS: dict[str, Any] = COMMON | {
    "objective": "binary",
    "num_leaves": 40,
    "learning_rate": 0.07,
    "max_bin": 63,
    "feature_fraction": 0.25,
    "extra_trees": True,  # thresholds that are drawn at random fit single commits less
    # The rows of one commit are much alike, so a leaf needs many.
    "min_data_in_leaf": 150,
    "min_sum_hessian_in_leaf": 5,
    "lambda_l2": 50,
    "num_threads": 0,  # as many as there are cores
}
# Only the first output decides what is shown. The others give the order, and need fewer trees.
TREE_SHARES = {"right": 1.0, "exact": 0.4, "found": 0.4}
# So often a candidate comes without its source's name and clues, as a third party's would.
ANONYMOUS = 0.08
# One repository in this many is held out.
HELD_OUT = 10
BINS = 10


def is_held_out(file: Path) -> bool:
    return zlib.crc32(file.name.encode()) % HELD_OUT == 0


def train(samples: Samples, layout: Layout, trees: int) -> list[lightgbm.Booster]:
    # The two measures after the source's are the confidence that it states. A higher one must never lower the score.
    rising = [int(0 <= column - layout.source_measures < 2) for column in range(layout.width)]
    settings = SETTINGS | {"monotone_constraints": rising}
    data = lightgbm.Dataset(samples.rows, samples.labels[:, 0], weight=samples.weights, params=settings).construct()
    boosters = []
    for column, output in enumerate(OUTPUTS):
        data.set_label(samples.labels[:, column])
        boosters.append(lightgbm.train(settings, data, round(trees * TREE_SHARES[output])))
    return boosters


def calibration(forest: Forest, samples: Samples) -> dict[str, object]:
    """Hold the chance of being right against how often candidates are, in ten bins."""
    stated = predict(forest, samples.rows)[:, 0]
    bins = np.minimum(stated * BINS, BINS - 1).astype(int)
    table = []
    for number in np.unique(bins):
        weights = samples.weights * (bins == number)
        means = np.average([stated, samples.labels[:, 0]], axis=1, weights=weights)
        table.append({"count": int(weights.sum()), "stated": round(means[0], 3), "right": round(means[1], 3)})
    # The first bin has nearly all rows, and none that is shown. It would hide any error.
    likely = [row for row in table if row["stated"] >= 1 / BINS]
    error = sum(row["count"] * abs(row["stated"] - row["right"]) for row in likely)
    return {"calibration": table, "expected_error": round(error / max(1, sum(row["count"] for row in likely)), 3)}


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="ranker", description=__doc__)
    parser.add_argument("--train", type=Path, nargs="+", required=True, help="the folders with the samples")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the ONNX file")
    parser.add_argument("--trees", type=int, default=600, help="how many to grow for the chance of being right")
    parser.add_argument("--average-with", type=Path, help="a ranker.onnx that was trained on other commits")
    options = parser.parse_args(arguments)

    layout = Layout.read(options.train[0])
    files = files_in(options.train)
    held_out = [file for file in files if is_held_out(file) and len(files) > HELD_OUT]
    random = np.random.default_rng(1)
    samples = read([file for file in files if file not in held_out], layout, random)
    samples.rows[random.random(len(samples.rows)) < ANONYMOUS, : layout.source_measures] = 0

    began = time.monotonic()
    forest = forest_of(train(samples, layout, options.trees))
    if options.average_with:
        forest = average(read_forest(options.average_with, layout), forest)
    export(forest, layout, options.out)
    figures: dict[str, object] = {"rows": len(samples.rows), "seconds": round(time.monotonic() - began)}
    if held_out:
        figures["held_out"] = sorted({file.stem for file in held_out})
        figures |= calibration(forest, read(held_out, layout, random))
    print(json.dumps(figures))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except (OSError, ValueError) as error:
        sys.exit(f"ranker: {error}")

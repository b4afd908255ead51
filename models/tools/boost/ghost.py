"""Train one of the two ghost text models with LightGBM, and write its trees as models/ghost reads them."""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray

import trees

# The token model runs for about ten candidates at each token of a draft, which bounds its size.
SETTINGS: dict[str, dict[str, Any]] = {
    "tokens": {"num_iterations": 300, "num_leaves": 64, "learning_rate": 0.1, "min_data_in_leaf": 200, "max_bin": 63},
    "filter": {"num_iterations": 200, "num_leaves": 12, "learning_rate": 0.04, "min_data_in_leaf": 300, "max_bin": 127},
}
REGULARISATION = {"feature_fraction": 0.5, "lambda_l2": 20}


@dataclass
class Samples:
    """What `ghost tokens` or `ghost filter` wrote."""

    layout: str
    names: list[str]
    rows: NDArray[np.float32]  # the label, the weight, and then the features

    @staticmethod
    def read(path: Path) -> "Samples":
        described = json.loads(Path(f"{path}.json").read_text())
        rows = np.fromfile(path, dtype="<f4").reshape(-1, 2 + len(described["features"]))
        return Samples(described["hash"], described["features"], rows)

    def dataset(self, reference: lightgbm.Dataset | None = None) -> lightgbm.Dataset:
        label, weight = self.rows[:, 0].copy(), self.rows[:, 1].copy()
        return lightgbm.Dataset(self.rows[:, 2:], label, weight=weight, feature_name=self.names, reference=reference)


def export(booster: lightgbm.Booster, samples: Samples) -> str:
    """Return the model's file."""
    rows = samples.rows[:: max(1, len(samples.rows) // 8), 2:]
    probes = [
        {"features": row.tolist(), "probability": float(probability)}
        for row, probability in zip(rows, np.asarray(booster.predict(rows)), strict=True)
    ]
    return trees.encode(booster, samples.layout, probes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=SETTINGS)
    parser.add_argument("--train", type=Path, required=True, help="the samples to learn from")
    parser.add_argument("--dev", type=Path, required=True, help="the samples that say when to stop")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the weights")
    args = parser.parse_args()

    train, dev = Samples.read(args.train), Samples.read(args.dev)
    if train.layout != dev.layout:
        parser.error(f"{args.train} and {args.dev} have different features: mine both again")
    train_set = train.dataset()
    booster = lightgbm.train(
        trees.COMMON | {"objective": "binary"} | REGULARISATION | SETTINGS[args.model],
        train_set,
        valid_sets=[dev.dataset(train_set)],
        callbacks=[lightgbm.early_stopping(20), lightgbm.log_evaluation(40)],
    )
    args.out.mkdir(parents=True, exist_ok=True)
    (args.out / f"{args.model}.json").write_text(export(booster, dev))
    trees.print_gains(booster)


if __name__ == "__main__":
    main()

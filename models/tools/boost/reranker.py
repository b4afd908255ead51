"""Train the generator's reranker with LightGBM, and write its trees as models/rerank reads them.

The trees give each text of a beam the logarithm of a factor for its chance. The loss is the cross-entropy over the
beam's texts and one more outcome, that none of them is right. So the result is a calibrated chance, and not only an order.
"""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path

import lightgbm
import numpy as np
from numpy.typing import NDArray

import trees

Floats = NDArray[np.float64]

SETTINGS = {
    "num_iterations": 500,
    "num_leaves": 12,
    "learning_rate": 0.05,
    "min_sum_hessian_in_leaf": 3,
    "feature_fraction": 0.2,
    "lambda_l2": 20,
    "max_bin": 63,
}
MIN_REST = 1e-4  # as in models/rerank
HEAD = 4  # the columns before the features


@dataclass
class Beams:
    """What `mine beams` wrote. Each array has an item for each text."""

    layout: str
    names: list[str]
    beam: NDArray[np.int64]  # the number of its beam
    right: Floats
    weight: Floats
    chance: Floats  # the network's
    features: NDArray[np.float32]

    @staticmethod
    def read(folder: Path) -> "Beams":
        described = json.loads((folder / "reranker-layout.json").read_text())
        values = np.concatenate([np.fromfile(path, dtype="<f4") for path in sorted(folder.glob("*.beams"))])
        rows = values.reshape(-1, HEAD + len(described["features"]))
        first, right, weight, chance = rows[:, :HEAD].astype(np.float64).T
        beam = np.cumsum(first).astype(np.int64) - 1
        return Beams(described["hash"], described["features"], beam, right, weight, chance, rows[:, HEAD:])

    def total(self, values: Floats) -> Floats:
        """Return the sum over each beam."""
        return np.bincount(self.beam, values).astype(np.float64)

    def corrected(self, scores: Floats) -> Floats:
        """Return the chances of the texts, given the trees' sums."""
        mass = self.chance * np.exp(scores)
        rest = np.maximum(1 - self.total(self.chance), MIN_REST)
        return np.asarray(mass / (self.total(mass) + rest)[self.beam])

    def gradients(self, scores: Floats, _: lightgbm.Dataset) -> tuple[Floats, Floats]:
        chance = self.corrected(scores)
        # Texts that differ only in their blank lines are right together.
        target = chance * self.right / np.maximum(self.total(chance * self.right), 1e-300)[self.beam]
        return self.weight * (chance - target), self.weight * chance * (1 - chance)

    def mean(self, of_beams: Floats) -> float:
        return float(np.average(of_beams, weights=self.total(self.weight) / np.bincount(self.beam)))

    def loss(self, scores: Floats) -> float:
        chance = self.corrected(scores)
        of_truth = np.where(self.total(self.right) > 0, self.total(chance * self.right), 1 - self.total(chance))
        return self.mean(-np.log(np.maximum(of_truth, 1e-12)))

    def report(self, name: str, scores: Floats) -> None:
        """Print how often the first text is right, and how true its chance is."""
        chance = self.corrected(scores)
        order = np.lexsort((-chance, self.beam))
        first = order[np.unique(self.beam[order], return_index=True)[1]]
        said, right, weight = chance[first], self.right[first], self.weight[first]
        tenth = np.minimum(said * 10, 9).astype(np.int64)
        error = np.abs(np.bincount(tenth, weight * (said - right))).sum() / weight.sum()
        among = self.mean(np.minimum(self.total(self.right), 1))
        print(
            f"{name}: of {len(first)} beams, right first {100 * self.mean(right):.1f}%, at all {100 * among:.1f}%;",
            f"loss {self.loss(scores):.3f}, calibration error {100 * error:.1f} points",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", type=Path, required=True, help="the folder with the beams to learn from")
    parser.add_argument("--dev", type=Path, required=True, help="the folder with those that say when to stop")
    parser.add_argument("--out", type=Path, required=True, help="the folder of the generator that wrote them")
    args = parser.parse_args()

    train, dev = Beams.read(args.train), Beams.read(args.dev)
    if train.layout != dev.layout:
        parser.error(f"{args.train} and {args.dev} have different features: mine both again")
    train_set = lightgbm.Dataset(train.features, train.right, feature_name=train.names)
    booster = lightgbm.train(
        trees.COMMON | SETTINGS | {"objective": train.gradients, "metric": "None"},
        train_set,
        valid_sets=[lightgbm.Dataset(dev.features, dev.right, reference=train_set)],
        feval=lambda scores, _: ("loss", dev.loss(scores), False),
        callbacks=[lightgbm.early_stopping(60), lightgbm.log_evaluation(100)],
    )
    scores = np.asarray(booster.predict(dev.features), dtype=np.float64)
    probes = [{"features": dev.features[i].tolist(), "score": scores[i]} for i in range(0, len(scores), len(scores) // 4 + 1)]
    args.out.mkdir(parents=True, exist_ok=True)
    (args.out / "reranker.json").write_text(trees.encode(booster, train.layout, probes))

    trees.print_gains(booster)
    dev.report("network", np.zeros_like(scores))
    dev.report("reranked", scores)


if __name__ == "__main__":
    main()

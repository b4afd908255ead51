"""What the trainers of boosted trees share: their seeded settings, and the file that models/trees reads."""

import json
from typing import Any

import lightgbm

COMMON = {"num_threads": 1, "deterministic": True, "force_col_wise": True, "seed": 1, "verbose": -1}


def flatten(tree: dict[str, Any]) -> dict[str, list[float]]:
    """Turn a nested tree into lists. A child is the index of a node, or the complement of the index of a leaf."""
    flat: dict[str, list[float]] = {"feature": [], "threshold": [], "left": [], "right": [], "leaf": []}

    def add(node: dict[str, Any]) -> int:
        if "leaf_value" in node:
            flat["leaf"].append(round(node["leaf_value"], 4))
            return ~(len(flat["leaf"]) - 1)
        index = len(flat["feature"])
        flat["feature"].append(node["split_feature"])
        # LightGBM writes "just above zero" as 1e-35. Go goes left on equality, so zero says the same.
        flat["threshold"].append(float(f"{node['threshold']:.6g}") if not 0 < node["threshold"] < 1e-30 else 0)
        flat["left"].append(0)
        flat["right"].append(0)
        flat["left"][index] = add(node["left_child"])
        flat["right"][index] = add(node["right_child"])
        return index

    add(tree)
    return flat


def encode(booster: lightgbm.Booster, layout: str, probes: list[dict[str, Any]]) -> str:
    """Return a model's file. The probes are a few rows with LightGBM's own results, by which a test checks the reader."""
    trees = [flatten(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
    return json.dumps({"layout": layout, "probes": probes, "trees": trees}, separators=(",", ":")) + "\n"


def print_gains(booster: lightgbm.Booster) -> None:
    """Print each feature's share of what the trees gain, the greatest first."""
    gains = booster.feature_importance("gain")
    for gain, name in sorted(zip(gains / gains.sum(), booster.feature_name(), strict=True), reverse=True):
        print(f"{100 * gain:5.2f}% {name}")

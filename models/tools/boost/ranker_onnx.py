"""Writes LightGBM's trees as one ONNX file, and the outputs that its Go side must reproduce."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from ranker_samples import Layout, Rows

from trees import flatten

PROBE_ROWS = 2
BRANCH_LEQ = 0


@dataclass
class Forest:
    """Trees in one set of lists. A child is the index of a node, or the complement of the index of a leaf."""

    roots: list[int] = field(default_factory=list)
    features: list[int] = field(default_factory=list)
    thresholds: list[float] = field(default_factory=list)
    children: dict[str, list[int]] = field(default_factory=lambda: {"left": [], "right": []})
    leaf_outputs: list[int] = field(default_factory=list)
    leaf_values: list[float] = field(default_factory=list)

    def add(self, tree: dict[str, Any], output: int) -> None:
        if "leaf_value" in tree:  # a root must be a node
            tree = {"split_feature": 0, "threshold": 0, "left_child": tree, "right_child": tree}
        flat = flatten(tree)
        first_node, first_leaf = len(self.features), len(self.leaf_values)
        self.roots.append(first_node)
        self.features += map(int, flat["feature"])
        self.thresholds += flat["threshold"]
        for side, children in self.children.items():
            children += (int(child + first_node if child >= 0 else child - first_leaf) for child in flat[side])
        self.leaf_outputs += [output] * len(flat["leaf"])
        self.leaf_values += flat["leaf"]

    def are_leaves(self, side: str) -> list[int]:
        return [int(child < 0) for child in self.children[side]]

    def numbers(self, side: str) -> list[int]:
        return [max(child, ~child) for child in self.children[side]]


def model_of(boosters: list[lightgbm.Booster], layout: Layout) -> onnx.ModelProto:
    forest = Forest()
    for output, booster in enumerate(boosters):
        for tree in booster.dump_model()["tree_info"]:
            forest.add(tree["tree_structure"], output)
    trees = helper.make_node(
        "TreeEnsemble",
        ["measures"],
        ["logits"],
        domain="ai.onnx.ml",
        n_targets=len(boosters),
        tree_roots=forest.roots,
        nodes_featureids=forest.features,
        nodes_modes=numpy_helper.from_array(np.full(len(forest.features), BRANCH_LEQ, np.uint8)),
        nodes_splits=numpy_helper.from_array(np.array(forest.thresholds, np.float32)),
        nodes_trueleafs=forest.are_leaves("left"),
        nodes_truenodeids=forest.numbers("left"),
        nodes_falseleafs=forest.are_leaves("right"),
        nodes_falsenodeids=forest.numbers("right"),
        leaf_targetids=forest.leaf_outputs,
        leaf_weights=numpy_helper.from_array(np.array(forest.leaf_values, np.float32)),
    )
    graph = helper.make_graph(
        [
            helper.make_node("Cast", ["rows"], ["measures"], to=TensorProto.FLOAT),
            trees,
            helper.make_node("Sigmoid", ["logits"], ["chances"]),
        ],
        "ranker",
        [helper.make_tensor_value_info("rows", TensorProto.UINT8, ["n", layout.width])],
        [helper.make_tensor_value_info("chances", TensorProto.FLOAT, ["n", len(boosters)])],
    )
    operators = [helper.make_opsetid("", 18), helper.make_opsetid("ai.onnx.ml", 5)]
    model = helper.make_model_gen_version(graph, opset_imports=operators)
    helper.set_model_props(model, {"layout": layout.hash})
    return model


def probe(width: int) -> Rows:
    """Return the rows that models/models_test.go makes too. They hold nobody's code."""
    at = np.arange(PROBE_ROWS * width)
    return (at * at // 7 % 32 * (at % 5 < 2)).astype(np.uint8).reshape(PROBE_ROWS, width)


def predict(boosters: list[lightgbm.Booster], rows: Rows) -> np.ndarray:
    return np.stack([np.asarray(booster.predict(rows)) for booster in boosters], axis=1)


def export(boosters: list[lightgbm.Booster], layout: Layout, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    onnx.save(model_of(boosters, layout), folder / "ranker.onnx")
    chances = [float(f"{chance:.6g}") for chance in predict(boosters, probe(layout.width)).flatten()]
    (folder / "ranker.probe.json").write_text(json.dumps(chances) + "\n")

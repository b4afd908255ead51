"""Writes LightGBM's trees as one ONNX file, and the outputs that its Go side must reproduce."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from ranker_samples import OUTPUTS, Layout, Rows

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


def forest_of(boosters: list[lightgbm.Booster]) -> Forest:
    forest = Forest()
    for output, booster in enumerate(boosters):
        for tree in booster.dump_model()["tree_info"]:
            forest.add(tree["tree_structure"], output)
    return forest


def read_forest(path: Path, layout: Layout) -> Forest:
    """Return the trees of a file that `export` has written."""
    model = onnx.load(path)
    if [entry.value for entry in model.metadata_props] != [layout.hash]:
        raise ValueError(f"{path} was trained on other features than these samples have")
    trees = next(node for node in model.graph.node if node.op_type == "TreeEnsemble")
    values = {attribute.name: helper.get_attribute_value(attribute) for attribute in trees.attribute}

    def children(branch: str) -> list[int]:
        pairs = zip(values[f"nodes_{branch}nodeids"], values[f"nodes_{branch}leafs"], strict=True)
        return [~number if is_leaf else number for number, is_leaf in pairs]

    return Forest(
        roots=values["tree_roots"],
        features=values["nodes_featureids"],
        thresholds=numpy_helper.to_array(values["nodes_splits"]).tolist(),
        children={"left": children("true"), "right": children("false")},
        leaf_outputs=values["leaf_targetids"],
        leaf_values=numpy_helper.to_array(values["leaf_weights"]).tolist(),
    )


def average(first: Forest, second: Forest) -> Forest:
    """Return the forest whose log odds are the mean of two others'."""
    nodes, leaves = len(first.features), len(first.leaf_values)
    return Forest(
        roots=first.roots + [root + nodes for root in second.roots],
        features=first.features + second.features,
        thresholds=first.thresholds + second.thresholds,
        children={
            side: own + [child + nodes if child >= 0 else child - leaves for child in second.children[side]]
            for side, own in first.children.items()
        },
        leaf_outputs=first.leaf_outputs + second.leaf_outputs,
        leaf_values=[value / 2 for value in first.leaf_values + second.leaf_values],
    )


def model_of(forest: Forest, layout: Layout) -> onnx.ModelProto:
    trees = helper.make_node(
        "TreeEnsemble",
        ["measures"],
        ["logits"],
        domain="ai.onnx.ml",
        n_targets=len(OUTPUTS),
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
        [helper.make_tensor_value_info("chances", TensorProto.FLOAT, ["n", len(OUTPUTS)])],
    )
    operators = [helper.make_opsetid("", 18), helper.make_opsetid("ai.onnx.ml", 5)]
    model = helper.make_model_gen_version(graph, opset_imports=operators)
    helper.set_model_props(model, {"layout": layout.hash})
    return model


def probe(width: int) -> Rows:
    """Return the rows that models/models_test.go makes too. They hold nobody's code."""
    at = np.arange(PROBE_ROWS * width)
    return (at * at // 7 % 32 * (at % 5 < 2)).astype(np.uint8).reshape(PROBE_ROWS, width)


def predict(forest: Forest, rows: Rows) -> np.ndarray:
    """Return the chances for some rows, a column for each output."""
    features, thresholds = np.array(forest.features), np.array(forest.thresholds, np.float32)
    left, right = np.array(forest.children["left"]), np.array(forest.children["right"])
    values = np.array(forest.leaf_values)
    logits = np.zeros((len(rows), len(OUTPUTS)))
    for root in forest.roots:
        at = np.full(len(rows), root)
        inner = np.arange(len(rows))
        while len(inner):
            node = at[inner]
            at[inner] = np.where(rows[inner, features[node]] <= thresholds[node], left[node], right[node])
            inner = inner[at[inner] >= 0]
        logits[:, forest.leaf_outputs[~at[0]]] += values[~at]
    chances: np.ndarray = 1 / (1 + np.exp(-logits))
    return chances


def export(forest: Forest, layout: Layout, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    onnx.save(model_of(forest, layout), folder / "ranker.onnx")
    chances = [float(f"{chance:.6g}") for chance in predict(forest, probe(layout.width)).flatten()]
    (folder / "ranker.probe.json").write_text(json.dumps(chances) + "\n")

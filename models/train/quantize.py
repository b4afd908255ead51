"""Turns the large matrices of an ONNX file into bytes, which makes it a quarter of the size and about twice as fast."""

from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, numpy_helper
from onnx.helper import make_node

# A smaller matrix is not worth the loss.
LEAST_WEIGHTS = 8192
# Processors without VNNI add two products in 16 bits, which a weight of eight bits could overflow.
PRODUCT_LEVELS = 63
TABLE_LEVELS = 127


def in_bytes(name: str, matrix: NDArray[np.float32], levels: int) -> list[TensorProto]:
    """Return a matrix as bytes, and the scale of each of its columns."""
    scales = np.maximum(np.abs(matrix).max(axis=0), 1e-8) / levels
    return [
        numpy_helper.from_array(np.round(matrix / scales).astype(np.int8), f"{name}.bytes"),
        numpy_helper.from_array(scales.astype(np.float32), f"{name}.scales"),
    ]


def product(node: NodeProto, name: str) -> list[NodeProto]:
    """Return the nodes for a product with a matrix in bytes. ONNX Runtime fuses them into one."""
    out = node.output[0]
    return [
        make_node("DynamicQuantizeLinear", [node.input[0]], [f"{out}.input", f"{out}.scale", f"{out}.zero"]),
        make_node("MatMulInteger", [f"{out}.input", f"{name}.bytes", f"{out}.zero"], [f"{out}.whole"]),
        make_node("Cast", [f"{out}.whole"], [f"{out}.unscaled"], to=TensorProto.FLOAT),
        make_node("Mul", [f"{out}.scale", f"{name}.scales"], [f"{out}.scales"]),
        make_node("Mul", [f"{out}.unscaled", f"{out}.scales"], [out]),
    ]


def lookup(node: NodeProto, name: str) -> list[NodeProto]:
    """Return the nodes for taking rows of a table in bytes."""
    out = node.output[0]
    return [
        make_node("Gather", [f"{name}.bytes", node.input[1]], [f"{out}.whole"]),
        make_node("Cast", [f"{out}.whole"], [f"{out}.unscaled"], to=TensorProto.FLOAT),
        make_node("Mul", [f"{out}.unscaled", f"{name}.scales"], [out]),
    ]


# For each operator: which of its inputs is the matrix, how many levels that gets, and what stands in for the node.
REWRITES = {"MatMul": (1, PRODUCT_LEVELS, product), "Gather": (0, TABLE_LEVELS, lookup)}


def quantize(file: Path) -> None:
    model = onnx.load(file)
    graph = model.graph
    arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    matrices = {name: array for name, array in arrays.items() if array.ndim == 2 and array.size >= LEAST_WEIGHTS}
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    nodes = []
    for node in graph.node:
        if node.op_type not in REWRITES or node.input[REWRITES[node.op_type][0]] not in matrices:
            nodes.append(node)
            continue
        position, levels, rewrite = REWRITES[node.op_type]
        name = f"{node.input[position]}.{node.op_type}"
        tensors |= {tensor.name: tensor for tensor in in_bytes(name, matrices[node.input[position]], levels)}
        nodes += rewrite(node, name)

    used = {name for node in nodes for name in node.input}
    kept = [tensor for name, tensor in tensors.items() if name in used]
    graph.CopyFrom(onnx.helper.make_graph(nodes, graph.name, graph.input, graph.output, kept))
    onnx.save(model, file)

"""Gives a network the weights of an earlier one, to go on from."""

from pathlib import Path

import onnx
import torch
from onnx import numpy_helper

from .network import Network


def start_from(network: Network, file: Path) -> None:
    """Load a checkpoint, or the ONNX file of a ranker, which keeps the names of its weights.

    Features are only ever appended to the ranker's row. Those that the file lacks begin with no effect.
    """
    if file.suffix != ".onnx":
        network.load_state_dict(torch.load(file, map_location="cpu")["network"])
        return
    stored = {weights.name: torch.tensor(numpy_helper.to_array(weights)) for weights in onnx.load(file).graph.initializer}
    state = {}
    for name, own in network.state_dict().items():
        if name not in stored:
            raise ValueError(f"{file} has no weights named {name}")
        state[name] = torch.nn.functional.pad(stored[name], (0, own.shape[-1] - stored[name].shape[-1]))
    network.load_state_dict(state)

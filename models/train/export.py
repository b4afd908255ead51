"""Writes a network as an ONNX file, and the outputs that its Go side must reproduce."""

import json
import warnings
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from .generator import Generator
from .network import Network
from .quantize import quantize

PROBE_ROWS = 2


def probe(width: int) -> Tensor:
    """Return rows that hold nobody's code. Bytes below 32 are valid as measures and as halves of token ids."""
    at = torch.arange(PROBE_ROWS * width)
    return (at * at // 7 % 32 * (at % 5 < 2)).to(torch.uint8).view(PROBE_ROWS, width)


def small_probe(width: int) -> Tensor:
    """Return rows in which each two bytes are a valid index of the generator's."""
    rows = probe(width) % 5
    rows[:, 1::2] = 0
    return rows


class Encoder(nn.Module):
    """The half of the generator that runs once for a place."""

    def __init__(self, generator: Generator) -> None:
        super().__init__()
        self.generator = generator

    def forward(self, rows: Tensor) -> Tensor:
        return self.generator.encode(rows)


def write(module: nn.Module, inputs: dict[str, Tensor], output: str, file: Path, layout_hash: str) -> None:
    with warnings.catch_warnings(action="ignore"):  # the newer exporter needs another package, and stores source paths
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            file,
            input_names=list(inputs),
            output_names=[output],
            dynamic_axes={"rows": {0: "n"}, output: {0: "n"}},
            opset_version=18,
            dynamo=False,
        )
    if isinstance(module, Generator | Encoder):  # the other networks take little time and room
        quantize(file)
    stamp(file, layout_hash)


def stamp(file: Path, layout_hash: str) -> None:
    """Write into a model the hash of the feature layout that it was trained on, which ensue checks when it loads."""
    model = onnx.load(file)
    onnx.helper.set_model_props(model, {"layout": layout_hash})
    onnx.save(model, file)


@torch.no_grad()
def export(network: Network, folder: Path, layout_hash: str) -> None:
    inputs = {"rows": probe(network.width)}
    if isinstance(network, Generator):
        source = small_probe(network.width)[:1]
        write(Encoder(network), {"rows": source}, "memory", folder / "generator-encoder.onnx", layout_hash)
        inputs = {"memory": network.encode(source), "rows": small_probe(sum(network.step_parts))}
    write(network, inputs, "chances", folder / f"{network.name}.onnx", layout_hash)
    chances = [float(f"{chance:.6g}") for chance in network(*inputs.values()).flatten().tolist()]
    (folder / f"{network.name}.probe.json").write_text(json.dumps(chances) + "\n")

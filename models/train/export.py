"""Writes a network as an ONNX file, and the outputs that its Go side must reproduce."""

import json
import warnings
from pathlib import Path

import torch

from .network import Network

PROBE_ROWS = 2


def probe(width: int) -> torch.Tensor:
    """Return rows that hold nobody's code. Bytes below 32 are valid as measures and as halves of token ids."""
    at = torch.arange(PROBE_ROWS * width)
    return (at * at // 7 % 32 * (at % 5 < 2)).to(torch.uint8).view(PROBE_ROWS, width)


def export(network: Network, folder: Path) -> None:
    rows = probe(network.width)
    network.eval()
    with warnings.catch_warnings(action="ignore"):  # the newer exporter needs another package, and stores source paths
        torch.onnx.export(
            network,
            (rows,),
            folder / f"{network.name}.onnx",
            input_names=["rows"],
            output_names=["chances"],
            dynamic_axes={"rows": {0: "n"}, "chances": {0: "n"}},
            opset_version=18,
            dynamo=False,
        )
    chances = [float(f"{chance:.6g}") for chance in network.predict(rows).flatten().tolist()]
    (folder / f"{network.name}.probe.json").write_text(json.dumps(chances) + "\n")

"""python -m train NETWORK --train DIR --dev DIR --out DIR"""

import argparse
import json
import sys
from pathlib import Path

import torch

from .export import export
from .fit import fit, mean_loss
from .invoker import Invoker
from .locator import Locator
from .ranker import Ranker
from .samples import read_layout, read_records

NETWORKS = {network.name: network for network in (Invoker, Locator, Ranker)}
TUNING_RECORDS = 30_000


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="train", description="Train a network, export it, and print its figures.")
    parser.add_argument("network", choices=NETWORKS)
    parser.add_argument("--train", type=Path, nargs="+", required=True, help="the folders with the samples to learn from")
    parser.add_argument("--dev", type=Path, nargs="+", required=True, help="the folders with the samples to measure on")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the checkpoint and the ONNX file")
    parser.add_argument("--epochs", type=float)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--three-labels", action="store_true", help="teach the locator keep, replace and insert alone")
    options = parser.parse_args(arguments)

    torch.manual_seed(options.seed)
    layout = read_layout(options.train[0])
    network = Locator(layout, True) if options.three_labels else NETWORKS[options.network](layout)
    train, dev = (read_records(f, options.network, network.width + network.label_width) for f in (options.train, options.dev))
    options.out.mkdir(parents=True, exist_ok=True)
    seconds = fit(network, train, options.epochs or network.epochs, options.out / f"{network.name}.pt", options.seed)
    export(network, options.out)
    figures = {
        "weights": sum(weights.numel() for weights in network.parameters()),
        "seconds": round(seconds),
        "train_samples": len(train),
        "dev_samples": len(dev),
        "dev_loss": mean_loss(network, dev),
    }
    print(json.dumps(figures | network.report(dev, train[:: len(train) // TUNING_RECORDS + 1])))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except (OSError, ValueError) as error:
        sys.exit(f"train: {error}")

"""python -m train NETWORK --train DIR --dev DIR --out DIR"""

import argparse
import json
import math
import sys
from pathlib import Path

import torch

from .export import export
from .finish import Finish
from .fit import best_device, fit, mean_loss
from .generator import Generator
from .invoker import Invoker
from .locator import Locator
from .network import Network
from .samples import Ragged, Records, read_layout, read_layout_hash, read_records

NETWORKS = {network.name: network for network in (Finish, Invoker, Locator, Generator)}
TUNING_RECORDS = 30_000


def read(network: Network, folders: list[Path]) -> Records:
    records = read_records(folders, network.name, network.width + network.label_width, best_device())
    if isinstance(network, Generator):
        return Ragged(records, read_records(folders, "steps", network.step_width, best_device()))
    return records


def some(records: Records) -> torch.Tensor:
    """Return all records of one width, or a few thousand ragged ones, which take far more room once they are filled."""
    return records if isinstance(records, torch.Tensor) else records[torch.arange(0, len(records), len(records) // 3000 + 1)]


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="train", description="Train a network, export it, and print its figures.")
    parser.add_argument("network", choices=NETWORKS)
    parser.add_argument("--train", type=Path, nargs="+", required=True, help="the folders with the samples to learn from")
    parser.add_argument("--dev", type=Path, nargs="+", required=True, help="the folders with the samples to measure on")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the checkpoint and the ONNX file")
    parser.add_argument("--epochs", type=float)
    parser.add_argument("--minutes", type=float, default=math.inf, help="end by then, if the epochs take longer")
    parser.add_argument("--batch", type=int, help="the number of samples in a step")
    parser.add_argument("--rate", type=float, help="the learning rate")
    parser.add_argument("--steps", type=int, help="the generator learns from so many tokens of a text at most")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--three-labels", action="store_true", help="teach the locator keep, replace and insert alone")
    parser.add_argument("--start", type=Path, help="a checkpoint whose weights to begin with")
    parser.add_argument("--share", type=float, default=1, help="learn from this share of the samples")
    options = parser.parse_args(arguments)

    torch.manual_seed(options.seed)
    layout = read_layout(options.train[0])
    network = Locator(layout, True) if options.three_labels else NETWORKS[options.network](layout)
    if options.start:
        network.load_state_dict(torch.load(options.start, map_location="cpu")["network"])
    if options.rate:
        network.rate = options.rate
    if options.batch:
        network.batch = options.batch
    if options.steps and isinstance(network, Generator):
        network.trained_steps = options.steps
    train, dev = (read(network, folders) for folders in (options.train, options.dev))
    options.out.mkdir(parents=True, exist_ok=True)
    checkpoint = options.out / f"{network.name}.pt"
    epochs = options.epochs or network.epochs
    seconds = fit(network, train, epochs, checkpoint, options.seed, options.share, 60 * options.minutes)
    export(network.cpu(), options.out, read_layout_hash(options.train[0], network.name))
    network.to(best_device())
    figures = {
        "weights": sum(weights.numel() for weights in network.parameters()),
        "seconds": round(seconds),
        "train_samples": len(train),
        "dev_samples": len(dev),
        "dev_loss": mean_loss(network, dev),
    }
    print(json.dumps(figures | network.report(some(dev), some(train)[:: len(train) // TUNING_RECORDS + 1])))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except (OSError, ValueError) as error:
        sys.exit(f"train: {error}")

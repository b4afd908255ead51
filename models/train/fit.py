"""Trains a network, with checkpoints from which an interrupted run goes on as if it had not stopped."""

import math
import time
from pathlib import Path

import torch
from tqdm import tqdm

from .muon import Muon
from .network import Network
from .samples import Records, batches

CHECKPOINT_STEPS = 500


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def optimizers_of(network: Network) -> list[torch.optim.Optimizer]:
    """Muon takes the hidden matrices, and Adam the rest."""
    hidden: list[torch.nn.Parameter] = []
    rest: list[torch.nn.Parameter] = []
    for name, weights in network.named_parameters():
        (hidden if weights.dim() == 2 and min(weights.shape) >= 32 and "tokens" not in name else rest).append(weights)
    return [
        Muon(hidden, network.rate, network.decay),
        torch.optim.AdamW(rest, network.rate, weight_decay=network.decay, fused=True),
    ]


def fit(
    network: Network, records: Records, epochs: float, checkpoint: Path, seed: int, share: float = 1, limit: float = math.inf
) -> float:
    """Train on a GPU if there is one. Return the seconds taken, over all the runs that it took.

    If a limit in seconds comes before the last epoch, the learning rate runs down by then.
    """
    device = best_device()
    halved = device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
    network.to(device).train()
    records = records.to(device)
    torch.backends.cuda.matmul.allow_tf32 = True
    torch.set_flush_denormal(True)  # a softmax is full of them, and they are slow
    optimizers = optimizers_of(network)
    per_epoch = len(batches(records, network.batch, seed, share))
    steps = math.ceil(epochs * per_epoch)
    plan = [len(records), steps, seed]
    first, spent = 0, 0.0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device)
        if saved["plan"] != plan:
            raise ValueError(f"{checkpoint} is of a run with other samples or settings: delete it to start anew")
        first, spent = saved["step"], saved["seconds"]
        network.load_state_dict(saved["network"])
        for optimizer, state in zip(optimizers, saved["optimizers"], strict=True):
            optimizer.load_state_dict(state)

    began = time.monotonic() - spent
    progress = tqdm(range(first, steps), network.name, initial=first, total=steps, mininterval=5)
    smooth = torch.zeros(())
    for step in progress:
        epoch, at = divmod(step, per_epoch)
        if step == first or at == 0:
            order = batches(records, network.batch, seed + epoch, share)
        torch.manual_seed(seed + step)
        with torch.autocast(device.type, torch.bfloat16, halved):
            loss = network.loss(records[order[at]])
        network.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        done = min(1, max(step / steps, (time.monotonic() - began) / limit))
        is_last = step + 1 == steps or done == 1
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = network.rate * min(1, 50 * (done + 1 / steps), 1.5 * (1 - done))
            optimizer.step()
        smooth = loss.detach() if step == first else smooth.lerp(loss.detach(), 0.01)
        if step % 20 == 0:  # reading it makes a GPU wait
            progress.set_postfix(loss=f"{float(smooth):.4f}", refresh=False)
        if (step + 1) % CHECKPOINT_STEPS == 0 or is_last:
            spent = time.monotonic() - began
            state = {"network": network.state_dict(), "optimizers": [o.state_dict() for o in optimizers]}
            torch.save(
                state | {"plan": plan, "step": steps if is_last else step + 1, "seconds": spent}, checkpoint.with_suffix(".new")
            )
            checkpoint.with_suffix(".new").replace(checkpoint)
        if is_last:
            break
    progress.close()
    network.eval()
    return spent


@torch.no_grad()
def mean_loss(network: Network, records: Records) -> float:
    network.eval()
    return sum(float(network.loss(records[part])) * len(part) for part in batches(records, network.batch)) / len(records)

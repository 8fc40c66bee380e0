"""Pretrains the network on simulated classes."""

from collections.abc import Callable
from itertools import islice

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.optim import AdamW, Muon, Optimizer
from torch.optim.lr_scheduler import LambdaLR
from tqdm import tqdm

from livekt_core.models.builtin.network import Batch, Network, Output
from livekt_core.models.device import choose_device
from livekt_core.pretraining.batches import batches

STEPS = 6_000
WARM_UP_STEPS = 100
LEARNING_RATE = 4e-3
WEIGHT_DECAY = 0.02
FAITHFULNESS = 0.015  # weight of the loss that ties attention to influence


def pretrain(seed: int = 0, steps: int = STEPS, build: Callable[[], Network] = Network) -> Network:
    torch.manual_seed(seed)
    device = choose_device()
    network = build().to(device)
    schedules = [
        LambdaLR(optimiser, lambda step: min((step + 1) / WARM_UP_STEPS, 1 - step / steps))
        for optimiser in _optimisers(network)
    ]
    stream = islice(batches(np.random.default_rng(seed)), steps)
    for cells, chances in tqdm(stream, f"Pretraining on {device}", steps, unit=" batches"):
        output = network(Batch.of(cells, device))
        # The true chance has the same mean as the outcome, and none of its noise.
        error = binary_cross_entropy_with_logits(
            output.log_odds, torch.from_numpy(chances).to(device)
        )
        network.zero_grad()
        (error + FAITHFULNESS * _unfaithfulness(output)).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        for schedule in schedules:
            schedule.optimizer.step()
            schedule.step()
    return network.cpu().eval()


def _optimisers(network: Network) -> list[Optimizer]:
    """Muon for the large matrices, and AdamW for the rest."""
    large: list[Tensor] = []
    rest: list[Tensor] = []
    for weights in network.parameters():
        (large if weights.ndim == 2 and min(weights.shape) > 8 else rest).append(weights)
    return [
        Muon(large, LEARNING_RATE, WEIGHT_DECAY, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        AdamW(rest, LEARNING_RATE, betas=(0.9, 0.99), weight_decay=WEIGHT_DECAY, fused=True),
    ]


def _unfaithfulness(output: Output) -> Tensor:
    """The KL divergence of row attention from each classmate's share of the influence through it.

    Left alone, the network may weigh classmates evenly and hide who matters in their values.
    """
    (slope,) = torch.autograd.grad(output.log_odds.sum(), output.verdict, retain_graph=True)
    with torch.no_grad():
        # To first order, what leaving each classmate's row out would do to the log-odds.
        pull = ((output.values - output.verdict[:, :, None]) * slope[:, :, None]).sum(dim=-1)
        influence = _shares((output.row_attention * pull).sum(dim=1).abs())
    attention = _shares(output.row_attention.mean(dim=1))
    return (influence * ((influence + 1e-6).log() - (attention + 1e-6).log())).sum(dim=1).mean()


def _shares(weights: Tensor) -> Tensor:
    return weights / (weights.sum(dim=1, keepdim=True) + 1e-9)

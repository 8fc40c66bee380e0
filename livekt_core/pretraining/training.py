"""Pretrains the network on simulated classes."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.optim import AdamW, Muon, Optimizer
from torch.optim.lr_scheduler import LambdaLR
from tqdm import trange

from livekt_core.models.builtin.engine import sizes_for
from livekt_core.models.builtin.grid import mistake_in, score_in
from livekt_core.models.builtin.memory import Memory
from livekt_core.models.builtin.network import Network, Output
from livekt_core.models.device import Processor
from livekt_core.pretraining.batches import TrainingBatch, draw_batch

STEPS = 15_000
WARM_UP_STEPS = 100
LEARNING_RATE = 2.4e-3
WEIGHT_DECAY = 0.02
VOTE_WEIGHT, MISTAKE_WEIGHT = 0.25, 0.15  # of the two losses that teach likeness


def pretrain(seed: int = 0, steps: int = STEPS, build: Callable[[], Network] = Network) -> Network:
    torch.manual_seed(seed)
    rng, device = np.random.default_rng(seed), torch.device(Processor.best().device)
    network = build().to(device)
    schedules = [
        LambdaLR(
            optimiser, lambda step: min((step + 1) / WARM_UP_STEPS, 1.3 * (1 - step / steps), 1)
        )
        for optimiser in _optimisers(network)
    ]
    for _ in trange(steps, desc=f"Pretraining on {device}", unit=" batches"):
        batch, memory = draw_batch(rng), Memory(device, keep_past=True)
        network.read(memory, batch.answers)
        network.zero_grad()
        _loss(network, memory, batch).backward()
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
        (large if weights.ndim == 2 and min(weights.shape) > 24 else rest).append(weights)
    return [
        Muon(large, LEARNING_RATE, WEIGHT_DECAY, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        AdamW(rest, LEARNING_RATE, betas=(0.9, 0.98), weight_decay=0.0, fused=True),
    ]


def _loss(network: Network, memory: Memory, batch: TrainingBatch) -> Tensor:
    size = sizes_for(memory.device.type).queries
    chances, mistakes = (
        torch.from_numpy(part).to(memory.device).split(size) for part in batch[-2:]
    )
    outputs = (
        network(memory, asked) for asked in memory.asked(batch.queries, batch.now).split(size)
    )
    return torch.cat(list(map(_errors, outputs, chances, mistakes))).mean()


def _errors(output: Output, chance: Tensor, mistake: Tensor) -> Tensor:
    # The true chance has the same mean as the outcome, and none of its noise.
    error = binary_cross_entropy_with_logits(output.log_odds, chance, reduction="none")

    # The neighbours' plain vote must predict the answer by itself, which only like pupils can.
    cells = output.classmates.first_try
    weights = output.row_attention * (cells > 0)
    vote = (weights * score_in(cells)).sum(dim=1) + 0.6 * (1 - weights.sum(dim=1))
    vote_error = binary_cross_entropy_with_logits(vote.logit(1e-4), chance, reduction="none")

    # And where the student went wrong, those who did too should have gone wrong in the same way.
    same = (weights * (mistake_in(cells) == mistake[:, None])).sum(dim=1)
    any_mistake = (weights * (mistake_in(cells) > 0)).sum(dim=1)
    mistake_error = -((same + 0.02) / (any_mistake + 0.08)).log() * (mistake > 0)
    return error + VOTE_WEIGHT * vote_error + MISTAKE_WEIGHT * mistake_error

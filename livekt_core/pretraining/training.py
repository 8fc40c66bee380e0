"""Pretrains the network on a stream of simulated classes, none of them seen twice."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from tqdm import tqdm

from livekt_core.models.builtin.cells import Cells, blank_cells
from livekt_core.models.builtin.describe import describe_in_turn
from livekt_core.models.builtin.network import Batch, Network, Output
from livekt_core.models.builtin.tables import empty_memory, with_room_for
from livekt_core.models.device import choose_device
from livekt_core.pretraining.prior import Dice, draw_classroom
from livekt_core.pretraining.simulator import simulate

STEPS = 24_000
BATCH_SIZE = 256
LEARNING_RATE = 4e-3
FAITHFULNESS = 0.01  # weight of the loss that ties attention to influence

CLASSES_PER_POOL = 64  # a batch mixes this many classes of one size
TARGETS_PER_CLASS = 128


def pretrain(seed: int = 0, steps: int = STEPS) -> Network:
    torch.manual_seed(seed)
    device = choose_device()
    network = Network().to(device)
    optimiser = torch.optim.AdamW(
        network.parameters(), LEARNING_RATE, betas=(0.9, 0.99), weight_decay=0.02, fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 100, 1 - step / steps)
    )
    stream = islice(batches(np.random.default_rng(seed)), steps)
    for cells, chance in tqdm(stream, f"Pretraining on {device}", steps, unit=" batches"):
        output = network(Batch.of(cells, device))
        # The true chance has the same mean as the outcome and none of its noise.
        loss = binary_cross_entropy_with_logits(
            output.log_odds, torch.from_numpy(chance).to(device)
        )
        loss = loss + FAITHFULNESS * unfaithfulness(output)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimiser.step()
        schedule.step()
    return network.cpu().eval()


def unfaithfulness(output: Output) -> Tensor:
    """How far row attention is from each classmate's share of the influence on the prediction.

    Left alone, the network may weigh classmates evenly and hide who matters in their values.
    """
    (slope,) = torch.autograd.grad(output.log_odds.sum(), output.verdict, retain_graph=True)
    attention = output.row_attention
    with torch.no_grad():
        # To first order, what leaving each classmate out would do to the log-odds.
        pull = ((output.values - output.verdict[:, None]) * slope[:, None]).sum(dim=-1)
        influence = attention * pull.abs()
        influence /= influence.sum(dim=1, keepdim=True) + 1e-9
    share = attention / (attention.sum(dim=1, keepdim=True) + 1e-9)
    return (influence * ((influence + 1e-6).log() - (share + 1e-6).log())).sum(dim=1).mean()


def batches(rng: np.random.Generator) -> Iterator[tuple[Cells, np.ndarray]]:
    """Endless batches of answers, each described from earlier ones, with their true chances."""
    while True:
        pooled = [batch for size in _class_sizes(Dice(rng)) for batch in _pool(rng, size)]
        for index in rng.permutation(len(pooled)):
            yield pooled[index]


def _class_sizes(dice: Dice) -> list[int]:
    """Mostly ordinary classes, with some tutor groups and some whole years."""
    usual = [dice.count(18, 36) for _ in range(5)]
    return [dice.count(1, 17), *usual, dice.count(37, 400)]


def _pool(rng: np.random.Generator, students: int) -> Iterator[tuple[Cells, np.ndarray]]:
    size = CLASSES_PER_POOL * TARGETS_PER_CLASS
    cells, chance = blank_cells(size, students), np.empty(size, np.float32)
    filled = 0
    while filled < size:
        steps, correct, chances = simulate(rng, draw_classroom(rng), students)
        count = min(TARGETS_PER_CLASS * max(1, students // 64), len(correct), size - filled)
        targets = np.sort(rng.choice(len(correct), count, replace=False))
        rows = slice(filled, filled + count)
        memory = with_room_for(empty_memory(), steps)
        describe_in_turn(memory, steps, correct, targets, Cells(*(part[rows] for part in cells)))
        chance[rows] = chances[targets]
        filled += count
    for chosen in rng.permutation(size).reshape(-1, BATCH_SIZE):
        yield Cells(*(part.take(chosen, axis=0) for part in cells)), chance[chosen]

"""Checkpoints of a few hundred kilobytes that the real TabICL and TabPFN libraries load."""

import torch
from tabicl._model.tabicl import TabICL
from tabpfn.architectures import ARCHITECTURES
from tabpfn.checkpoint import save_as_safetensors

TABICL = {
    "embed_dim": 16,
    "col_num_blocks": 1,
    "col_nhead": 2,
    "col_num_inds": 8,
    "row_num_blocks": 1,
    "row_nhead": 2,
    "row_num_cls": 2,
    "icl_num_blocks": 2,
    "icl_nhead": 2,
    "zero_init": False,  # or every row gets the same chance
}
TABPFN = {"max_num_classes": 10, "num_buckets": 8, "nlayers": 2}
TABPFN_2 = {"emsize": 32, "nhead": 2}
TABPFN_3 = {
    "embed_dim": 16,
    "dist_embed_num_blocks": 1,
    "dist_embed_num_heads": 2,
    "dist_embed_num_inducing_points": 8,
    "feat_agg_num_blocks": 1,
    "feat_agg_num_heads": 2,
    "feat_agg_num_cls_tokens": 2,
    "icl_num_heads": 2,
    "decoder_num_heads": 2,
}


def tiny_tabicl(folder, training_steps=0, seed=0, **changes):
    torch.manual_seed(seed)
    config = TABICL | changes
    network = TabICL(**config)
    if training_steps:
        _train_on_linear_tasks(network, training_steps)
    path = folder / "tiny-tabicl.ckpt"
    torch.save({"config": config, "state_dict": network.state_dict()}, path)
    return path


def tiny_tabpfn(folder, architecture="tabpfn_v2"):
    torch.manual_seed(0)
    config = TABPFN | (TABPFN_2 if "v2" in architecture else TABPFN_3)
    module = ARCHITECTURES[architecture]
    network = module.get_architecture(module.parse_config(config)[0])
    for weights in network.parameters():
        if weights.dim() > 1:  # the library zeroes some, and every row would get the same chance
            torch.nn.init.normal_(weights, std=weights.shape[-1] ** -0.5)
    checkpoint = {
        "architecture_name": architecture,
        "config": config,
        "state_dict": network.state_dict(),
    }
    if architecture == "tabpfn_v3_5":  # as it is published
        save_as_safetensors(checkpoint, path := folder / "tiny.safetensors")
    else:
        torch.save(checkpoint, path := folder / f"tiny-{architecture}.ckpt")
    return path


def _train_on_linear_tasks(network, steps, tasks=8, rows=48, context=32, columns=6):
    """Each task draws its own weights and sign, so the network has to read its context."""
    optimiser = torch.optim.Adam(network.parameters(), lr=3e-3)
    for _ in range(steps):
        hidden = torch.randn(tasks, rows, 1)
        features = hidden * torch.rand(tasks, 1, columns) + 0.5 * torch.randn(tasks, rows, columns)
        features = (features - features.mean(1, keepdim=True)) / features.std(1, keepdim=True)
        labels = (hidden[..., 0] * torch.randn(tasks, 1) > 0).long()
        logits = network(features, labels[:, :context].float())[..., :2]
        loss = torch.nn.functional.cross_entropy(logits.mT, labels[:, context:])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()

"""TabPFN (Hollmann and others, Prior Labs), through the `tabpfn` library.

The library is handed a built network, so its downloads and its login prompt are never reached.
"""

from pathlib import Path
from typing import Any

import torch
from tabpfn import TabPFNClassifier
from tabpfn.base import ModelSpecs
from tabpfn.model_loading import load_model
from torch import Tensor, nn

from livekt_core.models.tabular.foundation import FoundationModel, read_checkpoint
from livekt_core.models.tabular.model import Classifier
from livekt_core.models.tabular.timeline import Numbers

_VERSIONS = {
    "tabpfn_v2": "v2",
    "tabpfn_v2_5": "2.5",
    "tabpfn_v2_6": "2.6",
    "tabpfn_v3": "3",
    "tabpfn_v3_5": "3.5",
}
_COLUMN_SEED = 42  # the library's own, in 2.5 and 2.6


class TabPFN(FoundationModel):
    title = "TabPFN"

    def load(self, weights: Path) -> None:
        if weights.suffix != ".safetensors":
            read_checkpoint(weights)  # the library's own loading can be set to run pickled code
        self.network, _, architecture, inference = load_model(
            path=weights, estimator_type="classifier"
        )
        self._specs = ModelSpecs(self.network, architecture, inference)
        self.title = f"TabPFN {_VERSIONS[type(self.network).__module__.rpartition('.')[2]]}"
        if self.title in ("TabPFN v2", "TabPFN 2.5", "TabPFN 2.6"):
            _draw_columns_on_the_cpu(self.network)

    def fit(self, features: Numbers, correct: Numbers) -> Classifier:
        for_classes = {
            "n_estimators": 1,
            "inference_precision": torch.float32,  # bfloat16's noise would drown small effects
            "inference_config": {"FINGERPRINT_FEATURE": False},  # like rows get like attention
        }
        return TabPFNClassifier(
            model_path=self._specs,
            device=self.device,
            fit_mode="fit_with_cache",
            kv_cache_precision="auto",
            ignore_pretraining_limits=True,
            **({} if self.follows_paper else for_classes),
        ).fit(features, correct.astype(int))

    def look(self, classifier: Classifier, features: Numbers) -> Numbers:
        """From version 3, the decoder's vote. Before, the last block's attention for the target.

        Either is averaged over heads and ensemble members.
        """
        if "decoder" in self.network.supported_attention_readouts:
            return classifier.get_attention_readout(features, layer="decoder").astype(float)

        seen: list[Tensor] = []

        def capture(layer: nn.Module, inputs: tuple, options: dict[str, Any], _output: Any) -> None:
            # Version 2 runs one member at a time, and the target is its last group of columns.
            weights = attention_weights(layer, inputs[0][-1], options["cached_kv"].key[-1])
            seen.append(weights.mean(dim=0))

        with self.last_attention.register_forward_hook(capture, with_kwargs=True):
            classifier.predict_proba(features)
        # 2.5 and 2.6 put learnt "thinking" rows before the context, which are nobody's answers.
        weights = torch.stack(seen).cpu().double().mean(dim=0)[:, -classifier.n_train_samples_ :]
        return (weights / weights.sum(dim=1, keepdim=True)).numpy()

    @property
    def last_attention(self) -> nn.Module:
        return self.network.blocks[-1].per_column_attention_between_cells


def _draw_columns_on_the_cpu(network: Any) -> None:
    """Version 2 tells columns apart by seeded random numbers, which differ from device to device.

    2.5 and 2.6 ship those numbers, but only for their released width.
    """
    layer = network.feature_positional_embedding_embeddings
    shipped = getattr(network, "pre_generated_column_embeddings", None)
    if shipped is not None and shipped.shape[1] == layer.in_features:
        return
    seed = network.seed if shipped is None else _COLUMN_SEED

    def redraw(_layer: nn.Module, inputs: tuple[Tensor]) -> Tensor:
        (drawn,) = inputs
        generator = torch.Generator().manual_seed(seed)
        return torch.randn(drawn.shape, dtype=drawn.dtype, generator=generator).to(drawn.device)

    layer.register_forward_pre_hook(redraw)


def attention_weights(layer: Any, cells: Tensor, keys: Tensor) -> Tensor:
    """The softmax that a version 2 layer's fused kernel computes and throws away.

    With H heads, Q queries and N context rows: `cells` is (Q, width), the cached `keys`, which
    all heads share, are (N, 1, head width), and the result is (H, Q, N).
    """
    queries = layer.q_projection(cells).unflatten(-1, (-1, layer.head_dim)).transpose(0, 1)
    return (queries.float() @ keys[:, 0].float().T / layer.head_dim**0.5).softmax(dim=-1)

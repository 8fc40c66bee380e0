"""TabICL (Qu, Holzmüller, Varoquaux and Le Morvan), through the `tabicl` library."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from tabicl import TabICLClassifier
from tabicl._model.tabicl import TabICL as Network
from torch import Tensor, nn

from livekt_core.models.tabular.foundation import FoundationModel, read_checkpoint
from livekt_core.models.tabular.model import Classifier
from livekt_core.models.tabular.timeline import Numbers


class TabICL(FoundationModel):
    title = "TabICL"

    def load(self, weights: Path) -> None:
        checkpoint = read_checkpoint(weights)
        self.network = Network(**checkpoint["config"]).eval()
        self.network.load_state_dict(checkpoint["state_dict"])
        if self.network.max_classes < 2:
            raise ValueError("These are a regressor's weights.")

    @property
    def last_attention(self) -> nn.Module:
        return self.network.icl_predictor.tf_icl.blocks[-1].attn

    def fit(self, features: Numbers, correct: Numbers) -> Classifier:
        options = {} if self.follows_paper else {"n_estimators": 1, "use_amp": False}
        classifier = _Preloaded(device=self.device, kv_cache=True, **options)
        classifier.model_ = self.network
        return classifier.fit(features, correct.astype(int))

    def look(self, classifier: Classifier, features: Numbers) -> Numbers:
        """The last block's attention, averaged over heads and ensemble members."""
        seen: list[Tensor] = []

        def capture(layer: nn.Module, inputs: tuple, options: dict[str, Any], _output: Any) -> None:
            seen.append(attention_weights(layer, inputs[0], options["cached_kv"].key).mean(dim=1))

        with self.last_attention.register_forward_hook(capture, with_kwargs=True):
            classifier.predict_proba(features)
        return torch.cat(seen).mean(dim=0).cpu().double().numpy()

    @contextmanager
    def running(self) -> Iterator[None]:
        with super().running():
            try:
                yield
            finally:
                self.network.clear_cache()  # the library leaves the last context on the network


def attention_weights(layer: Any, rows: Tensor, keys: Tensor) -> Tensor:
    """The softmax that the layer's fused kernel computes and throws away.

    With M members, H heads, Q queries and N context rows: `rows` is (M, Q, width), the cached
    `keys` are (M, H, N, head width), and the result is (M, H, Q, N).
    """
    width = layer.embed_dim
    queries = nn.functional.linear(rows, layer.in_proj_weight[:width], layer.in_proj_bias[:width])
    queries = queries.unflatten(-1, (layer.num_heads, -1)).transpose(1, 2)
    if layer.ssmax_layer is not None:  # sharpens attention as the context grows
        queries = layer.ssmax_layer(queries, keys.shape[-2])
    return (queries.float() @ keys.float().mT / keys.shape[-1] ** 0.5).softmax(dim=-1)


class _Preloaded(TabICLClassifier):
    def _load_model(self) -> None:
        """Keep `model_`. The library would rebuild it on every fit, or download it."""

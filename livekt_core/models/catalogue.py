"""What there is to know about each model before loading it. Nothing here imports torch."""

import os
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import Literal

from livekt_core.errors import ModelError
from livekt_core.models.base import Model
from livekt_core.models.weights import Weights
from livekt_core.progress import Progress

Role = Literal["foundation", "baseline", "benchmark"]


@dataclass(frozen=True)
class Entry:
    """One model in the catalogue.

    A "foundation" model has attention and may drive the dashboard. A "baseline" is quick enough
    to be compared with it on a teacher's class. A "benchmark" model is for researchers.
    """

    name: str
    title: str
    summary: str
    role: Role
    factory: str  # "module:callable", given the path of `weights` if there are any
    licence: str = "MIT"
    attribution: str = ""  # the licence asks for this to be shown wherever the model is used
    restriction: str = ""  # what the licence rules out; show it before the model is fetched
    weights: Weights | None = None  # None where LiveKT ships them or the model has none
    package: str = ""  # an optional one that it imports

    @property
    def for_teachers(self) -> bool:
        return self.role == "foundation"

    @property
    def is_ready(self) -> bool:
        """Whether the model loads without a download or an install."""
        if self.package and not find_spec(self.package):
            return False
        return self.weights is None or self.weights.path.is_file()

    def fetch(self, progress: Progress | None = None) -> None:
        """Download the weights unless they are here. A `ModelError` says what to do instead."""
        if self.weights and not self.is_ready:
            self.weights.download(self.name, check=self._build, progress=progress)

    def use_file(self, path: str | Path) -> None:
        """Keep a copy of these weights, once they have proved to load as this model."""
        if self.weights is None:
            raise ModelError(f"{self.title} takes no weights file.")
        # Unlike `Path.expanduser`, this leaves an unknown "~name" to be reported as no such file.
        file = Path(os.path.expanduser(path))  # noqa: PTH111
        self.weights.copy_from(file, check=self._build)

    def load(self) -> Model:
        """The shared instance, fetching its weights first if need be."""
        self.fetch()
        return _shared(self, self.weights.version() if self.weights else None)

    def _build(self, weights: Path) -> Model:
        model = resolve_name(self.factory)(weights)
        if model.title != self.title:  # versions differ in licence, so one never stands in
            raise ModelError(f"That file holds {model.title}, not {self.title}.")
        return model


@lru_cache(maxsize=16)
def _shared(entry: Entry, _weights_version: object) -> Model:
    return entry._build(entry.weights.path) if entry.weights else resolve_name(entry.factory)()


def _later_tabpfn(version: str, repository: str, file_name: str) -> Entry:
    return Entry(
        f"tabpfn-{version}",
        f"TabPFN {version}",
        "A later TabPFN. Downloading it needs an account with Prior Labs.",
        "foundation",
        "livekt_core.models.tabular.tabpfn:TabPFN",
        licence="Prior Labs non-commercial licence",
        restriction="Its licence excludes commercial and production use. "
        "Ask Prior Labs before you use it with a real class.",
        weights=Weights(f"Prior-Labs/{repository}", file_name, needs_login=True),
    )


_ENTRIES = [
    Entry(
        "livekt",
        "LiveKT",
        "Made for classes. It comes with LiveKT and answers at once.",
        "foundation",
        "livekt_core.models.builtin:BuiltinModel",
    ),
    Entry(
        "tabicl",
        "TabICL",
        "A general model from Inria. It needs a download, and is slow on most laptops.",
        "foundation",
        "livekt_core.models.tabular.tabicl:TabICL",
        licence="BSD-3-Clause",
        weights=Weights("jingang/TabICL", "tabicl-classifier-v2-20260212.ckpt"),
    ),
    Entry(
        "tabpfn",
        "TabPFN v2",
        "A general model from Prior Labs. It needs a download, and is slow on most laptops.",
        "foundation",
        "livekt_core.models.tabular.tabpfn:TabPFN",
        licence="Prior Labs License",
        attribution="Built with PriorLabs-TabPFN",
        weights=Weights("Prior-Labs/TabPFN-v2-clf", "tabpfn-v2-classifier-finetuned-zk73skhh.ckpt"),
    ),
    _later_tabpfn("2.5", "tabpfn_2_5", "tabpfn-v2.5-classifier-v2.5_default.ckpt"),
    _later_tabpfn("2.6", "tabpfn_2_6", "tabpfn-v2.6-classifier-v2.6_default.ckpt"),
    _later_tabpfn("3", "tabpfn_3", "tabpfn-v3-classifier-v3_default.ckpt"),
    _later_tabpfn("3.5", "tabpfn_3_5", "tabpfn-v3.5-20260909.safetensors"),
    Entry(
        "percent-correct",
        "Percent correct",
        "Each pupil's share of right answers so far.",
        "baseline",
        "livekt_core.models.percent_correct:PercentCorrect",
    ),
    Entry(
        "best-lr",
        "Best-LR",
        "A standard statistical model, fitted to the class's own answers.",
        "baseline",
        "livekt_core.models.tabular.baselines:BestLR",
    ),
    Entry(
        "log-odds-lr",
        "Log-odds LR",
        "A regression on running shares right: the strongest simple model that we know.",
        "benchmark",
        "livekt_core.models.tabular.baselines:LogOddsLR",
    ),
    Entry(
        "lr", "LR", "Logistic regression.", "benchmark", "livekt_core.models.tabular.baselines:LR"
    ),
    Entry(
        "gbm", "GBM", "Gradient boosting.", "benchmark", "livekt_core.models.tabular.baselines:GBM"
    ),
    Entry(
        "dkt",
        "DKT",
        "A recurrent network, trained on the log.",
        "benchmark",
        "livekt_core.models.pykt:DKT",
        package="pykt",
    ),
    Entry(
        "akt",
        "AKT",
        "A transformer, trained on the log.",
        "benchmark",
        "livekt_core.models.pykt:AKT",
        package="pykt",
    ),
]
MODELS = {entry.name: entry for entry in _ENTRIES}

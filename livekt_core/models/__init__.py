"""The models by name. Each is imported only when first used, since most need torch."""

from functools import cache
from pkgutil import resolve_name

from livekt_core.errors import ModelError
from livekt_core.models.base import Attention, Model, Reading

__all__ = ["DEFAULT_MODEL", "MODELS", "Attention", "Model", "Reading", "load_model"]

DEFAULT_MODEL = "livekt"
MODELS = {
    "livekt": "livekt_core.models.builtin:BuiltinModel",
    "percent-correct": "livekt_core.models.percent_correct:PercentCorrect",
}


def load_model(model: str | Model = DEFAULT_MODEL) -> Model:
    """The shared instance of the model with this name. A `Model` is returned as it is."""
    return model if isinstance(model, Model) else _load(model)


@cache
def _load(name: str) -> Model:
    if name not in MODELS:
        raise ModelError(f"There is no model called {name!r}. Choose one of: {', '.join(MODELS)}.")
    return resolve_name(MODELS[name])()

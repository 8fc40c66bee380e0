"""The models by name. Each is imported only when first used, since most need torch."""

from livekt_core.errors import ModelError
from livekt_core.models.base import Attention, Model, Reading
from livekt_core.models.catalogue import MODELS, Entry

__all__ = [
    "DEFAULT_MODEL",
    "MODELS",
    "Attention",
    "Entry",
    "Model",
    "Reading",
    "comparable_models",
    "load_model",
]

DEFAULT_MODEL = "livekt"


def load_model(model: str | Model = DEFAULT_MODEL) -> Model:
    """The shared instance of the model with this name. A `Model` is returned as it is.

    Weights that are not on this computer yet are downloaded.
    """
    if isinstance(model, Model):
        return model
    if model not in MODELS:
        raise ModelError(f"There is no model called {model!r}. Choose one of: {', '.join(MODELS)}.")
    return MODELS[model].load()


def comparable_models() -> list[Entry]:
    """The models that can be tried on a teacher's class now, with no download or long training."""
    return [entry for entry in MODELS.values() if entry.role != "benchmark" and entry.is_ready]

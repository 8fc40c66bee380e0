"""What the TabICL and TabPFN back ends share: safe loading, a device, and a lock."""

import threading
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from livekt_core.errors import ModelError
from livekt_core.models.device import Processor, lacked_memory
from livekt_core.models.tabular.encodings import AnswerRows, StudentRows
from livekt_core.models.tabular.model import TableModel

MOST_CONTEXT_ROWS = 1000  # TabPFN's own limit on a CPU


class FoundationModel(TableModel):
    """One network serves every reading. Each reading keeps its own cached context."""

    has_attention = True
    encoding = AnswerRows(MOST_CONTEXT_ROWS)
    queries_at_once = 256

    def __init__(self, weights: str | Path) -> None:
        self.processor = Processor.best()
        self._lock = threading.Lock()
        if not Path(weights).is_file():
            raise ModelError(f"There is no file at {weights}. Check the path.")
        try:
            self.load(Path(weights))
        except Exception as error:  # a foreign file can fail anywhere inside the library
            raise ModelError(
                f"That file does not hold the weights of a {self.title} classifier, or holds more "
                "than weights. Nothing in it was run. Download it again from the model's own page."
            ) from error

    @abstractmethod
    def load(self, weights: Path) -> None:
        """Build the network."""

    @property
    def follows_paper(self) -> bool:
        """The paper keeps the libraries' ensembles. For a class, one member is slow enough."""
        return isinstance(self.encoding, StudentRows)

    @contextmanager
    def running(self) -> Iterator[None]:
        # The network holds the context while it runs, so two classes at once would be mixed.
        with self._lock:
            try:
                yield
            except Exception as error:
                if lacked_memory(error):
                    raise ModelError(
                        f"{self.title} ran out of memory. Close other programs, "
                        "or choose another model."
                    ) from error
                raise ModelError(
                    f"{self.title} failed on this class ({type(error).__name__}). "
                    "Choose another model."
                ) from error


def read_checkpoint(weights: Path) -> dict[str, Any]:
    """Tensors and plain values only: a file that asks for code to be run is refused."""
    return torch.load(weights, map_location="cpu", weights_only=True)

"""Which processor a model runs on."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self, TypeVar

from livekt_core.errors import ModelError

DEVICE_VARIABLE = "LIVEKT_DEVICE"
_OUT_OF_MEMORY = "The GPU ran out of memory, so the model is running on the CPU."
_UNUSABLE = (
    "PyTorch cannot use this computer's GPU, so the model is running on the CPU. "
    "The card or its driver may be too old."
)

T = TypeVar("T")


@dataclass
class Processor:
    """A `device`, and a `notice` for the user if that is the CPU because the GPU failed."""

    device: str = "cpu"
    notice: str = ""

    @classmethod
    def best(cls) -> Self:
        """The device named in `LIVEKT_DEVICE`, else CUDA, else Apple's MPS, else the CPU."""
        import torch

        cards = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
        present = ["cuda", *cards] if torch.cuda.is_available() else []
        present += ["mps", "cpu"] if torch.backends.mps.is_available() else ["cpu"]
        wanted = os.environ.get(DEVICE_VARIABLE, "").strip().lower()
        if not wanted:
            return cls(present[0], _UNUSABLE if cards and present[0] == "cpu" else "")
        if wanted not in present:
            raise ModelError(
                f"{DEVICE_VARIABLE} asks for {wanted!r}, which this computer does not offer. "
                f"Choose one of: {', '.join(present)}."
            )
        return cls(wanted)

    def run(self, work: Callable[[str], T]) -> T:
        """`work(device)`. If torch fails on a GPU, this and all later work goes to the CPU."""
        if (device := self.device) != "cpu":
            try:
                return work(device)
            except Exception as error:
                if not _runtime_errors(error):
                    raise
                self.device = "cpu"
                self.notice = _OUT_OF_MEMORY if lacked_memory(error) else _UNUSABLE
        return work("cpu")


def lacked_memory(error: BaseException) -> bool:
    """MPS has no exception for this, but says so in the same words as CUDA."""
    return any("out of memory" in str(cause) for cause in _runtime_errors(error))


def _runtime_errors(error: BaseException | None) -> list[RuntimeError]:
    """Among an error and those behind it, since TabPFN wraps torch's in its own."""
    if error is None:
        return []
    behind = _runtime_errors(error.__cause__ or error.__context__)
    return [error, *behind] if isinstance(error, RuntimeError) else behind

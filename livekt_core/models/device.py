"""Which processor the models run on."""

import os

import torch

from livekt_core.errors import ModelError

DEVICE_VARIABLE = "LIVEKT_DEVICE"


def choose_device() -> torch.device:
    """The device named in `LIVEKT_DEVICE`, else CUDA, else Apple's MPS, else the CPU."""
    present = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    present = ["cuda", *present] if torch.cuda.is_available() else []
    present += ["mps", "cpu"] if torch.backends.mps.is_available() else ["cpu"]
    wanted = os.environ.get(DEVICE_VARIABLE, "").strip().lower() or present[0]
    if wanted not in present:
        raise ModelError(
            f"{DEVICE_VARIABLE} asks for {wanted!r}, which this computer does not offer. "
            f"Choose one of: {', '.join(present)}."
        )
    return torch.device(wanted)


def is_out_of_memory(error: RuntimeError) -> bool:
    """CUDA has an exception for this; MPS only says so in its message."""
    return isinstance(error, torch.OutOfMemoryError) or "out of memory" in str(error)

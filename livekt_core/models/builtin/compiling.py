"""How the per-answer loops are compiled."""

from pathlib import Path
from typing import Any

from numba import njit

Record = Any  # one row of a structured array, whose fields are attributes in compiled code
Table = Any  # an array, usually structured

# For functions that allocate nothing. Without `_nrt=False`, numba counts references to every
# table at every call, which takes longer than the work itself.
kernel = njit(cache=True, error_model="numpy", _nrt=False)  # type: ignore[call-overload]


def drop_stale_kernels(folder: Path) -> None:
    """Numba recompiles a kernel when its own file changes, but not when one that it calls does."""
    last_edit = max(source.stat().st_mtime for source in folder.glob("*.py"))
    for index in folder.glob("__pycache__/*.nbi"):
        if index.stat().st_mtime < last_edit:
            index.unlink(missing_ok=True)


drop_stale_kernels(Path(__file__).parent)

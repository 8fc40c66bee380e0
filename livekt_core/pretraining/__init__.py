"""Simulated classes, and the training that turns them into the built-in model's weights."""

from pathlib import Path


def _drop_stale_kernels(folder: Path) -> None:
    """Numba recompiles a kernel when its own file changes, but not when one that it calls does."""
    last_edit = max(source.stat().st_mtime for source in folder.glob("*.py"))
    for index in folder.glob("__pycache__/*.nbi"):
        if index.stat().st_mtime < last_edit:
            index.unlink(missing_ok=True)


_drop_stale_kernels(Path(__file__).parent)

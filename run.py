"""Set up .venv, then open the dashboard (`python3 run.py`) or test (`python3 run.py test`)."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(target: str, stamp: Path) -> None:
    """Install `target`, unless the stamp shows that it was installed from these very files."""
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    recipe += bytes(ROOT)  # an editable install does not survive a move
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == recipe:
        return
    print("Setting up LiveKT. The first time takes a few minutes.", file=sys.stderr)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = ["-m", "pip", "install", "--constraint", "constraints.txt", "--editable", target]
    if subprocess.call([str(PYTHON), *pip], cwd=ROOT, stdout=sys.stderr):
        sys.exit("Setting up failed; the lines above say why. Put that right and run this again.")
    stamp.write_bytes(recipe)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("LiveKT needs Python 3.11 or newer: see https://www.python.org/downloads/")
    if arguments[:1] == ["test"]:
        install(".[dev]", VENV / "installed-dev")
        return subprocess.call([str(PYTHON), "-m", "pytest", *arguments[1:]], cwd=ROOT)
    install(".", VENV / "installed")
    return subprocess.call([str(PYTHON), "-m", "livekt_core", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)

"""Set up .venv, then open the dashboard (`python3 run.py`) or test (`python3 run.py test`)."""

import os
import platform
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST, NEWEST = (3, 11), (3, 14)  # that the versions in constraints.txt are built for


def obstacle(version: "tuple[int, int]", system: str) -> str:
    """Why torch cannot be installed, if it cannot. `system` is as `sysconfig` names it."""
    if not OLDEST <= version <= NEWEST:
        return (
            "LiveKT needs Python 3.11 to 3.14, and this is {}.{}. ".format(*version)
            + "Install 3.14 from https://www.python.org/downloads/ and run this with that one."
        )
    if system == "win-arm64":
        return (
            "torch has no build for Windows on Arm. Install the x64 build of Python, and use that."
        )
    if system.startswith("macosx") and platform.machine() == "x86_64":
        return (
            "torch has no build for Intel Macs. On an Apple chip, install a Python that is made "
            "for it. Otherwise your school can run LiveKT on a server: docs/school-server.md."
        )
    return ""


def is_this_pythons() -> bool:
    """Whether .venv was made by this version of Python, and still has its interpreter."""
    settings = VENV / "pyvenv.cfg"
    version = "version = {}.{}.".format(*sys.version_info)
    return PYTHON.exists() and settings.exists() and version in settings.read_text("utf-8")


def install(target: str, stamp: Path) -> None:
    """Install `target`, unless the stamp shows that it was installed from these very files."""
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    recipe += bytes(ROOT)  # an editable install does not survive a move
    if is_this_pythons() and stamp.exists() and stamp.read_bytes() == recipe:
        return
    print("Setting up LiveKT. The first time takes a few minutes.", file=sys.stderr)
    if sys.platform == "linux" and not Path("/proc/driver/nvidia").exists():
        print("With no NVIDIA card, you can skip several GB: see docs/install.md.", file=sys.stderr)
    venv.create(VENV, clear=not is_this_pythons(), with_pip=True, symlinks=os.name != "nt")
    pip = ["-m", "pip", "install", "--constraint", "constraints.txt", "--editable", target]
    if subprocess.call([str(PYTHON), *pip], cwd=ROOT, stdout=sys.stderr):
        sys.exit("Setting up failed; the lines above say why. Put that right and run this again.")
    stamp.write_bytes(recipe)


def main(arguments: "list[str]") -> int:
    problem = obstacle(sys.version_info[:2], sysconfig.get_platform())
    if problem:
        sys.exit(problem)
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

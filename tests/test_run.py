import sys

import pytest

import run


@pytest.mark.parametrize(
    ("version", "system", "machine", "said"),
    [
        ((3, 10), "linux-x86_64", "x86_64", "3.11 to 3.14"),
        ((3, 15), "win-amd64", "AMD64", "this is 3.15"),
        ((3, 12), "win-arm64", "ARM64", "x64 build"),
        ((3, 12), "macosx-10.13-universal2", "x86_64", "Intel Macs"),
    ],
)
def test_a_computer_without_a_build_of_torch_is_told_at_once(
    monkeypatch, version, system, machine, said
):
    monkeypatch.setattr("platform.machine", lambda: machine)
    assert said in run.obstacle(version, system)
    assert run.obstacle((3, 14), "linux-x86_64") == ""


def test_an_environment_from_another_python_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setattr(run, "VENV", tmp_path)
    monkeypatch.setattr(run, "PYTHON", tmp_path / "python")
    monkeypatch.setattr("subprocess.call", lambda *_, **__: 0)
    made = []
    monkeypatch.setattr("venv.create", lambda _, clear, **__: made.append(clear))
    run.PYTHON.touch()
    for version in ("{}.{}".format(*sys.version_info),) * 2 + ("3.99",):
        (tmp_path / "pyvenv.cfg").write_text(f"version = {version}.1")
        run.install(".", tmp_path / "installed")
    assert made == [False, True]

import sys

import pytest

from livekt_core.ui.drawing import widgets


@pytest.fixture(autouse=True)
def no_click_is_double(monkeypatch):
    monkeypatch.setattr(widgets, "DOUBLE_CLICK_SECONDS", 0)


@pytest.fixture(autouse=True)
def main_module_is_put_back(monkeypatch):
    """Streamlit takes its place, and a later test's child processes would import that."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])

import pytest

from livekt_core.ui import widgets


@pytest.fixture(autouse=True)
def no_click_is_double(monkeypatch):
    monkeypatch.setattr(widgets, "DOUBLE_CLICK_SECONDS", 0)

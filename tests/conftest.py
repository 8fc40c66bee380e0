import os

import pytest
from hypothesis import HealthCheck, settings

from tests.connections.stand_in import StandIn

os.environ["HF_HUB_OFFLINE"] = "1"  # no test may reach the model hub
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"  # or the real keyring

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def scratch_home(tmp_path_factory, monkeypatch):
    """No test may touch the real data folder."""
    home = tmp_path_factory.mktemp("home") / "livekt"
    monkeypatch.setenv("LIVEKT_HOME", str(home))
    return home


@pytest.fixture
def moodle():
    """A stand-in on loopback, with six pupils and no attempts."""
    with StandIn() as site:
        yield site

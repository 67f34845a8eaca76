import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of public corpora and cases, which is no part of the repository."""
    folder = os.environ.get("LEAKGAUGE_SHARED")
    if not folder:
        pytest.skip("LEAKGAUGE_SHARED is not set")
    return Path(folder).absolute()


@pytest.fixture(scope="session", autouse=True)
def _session_home(tmp_path_factory):
    """Keeps the tests away from the user's own cache, history and key."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEAKGAUGE_HOME", str(tmp_path_factory.mktemp("home")))
        yield

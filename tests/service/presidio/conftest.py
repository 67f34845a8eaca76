import pytest

from support.presidio import PLUGINS
from support.service import running_service


@pytest.fixture(scope="module")
def client():
    with running_service({"patterns": {"ticket": [r"TCK#\d+"]}}, PLUGINS) as client:
        yield client

import atexit
import gc
import os
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import leakgauge.cli
from support.jobs import write_records, write_settings
from support.llm_server import llm_server

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
gc.set_threshold(100_000)  # as the command does; the default spends much of the time collecting

# Prefect reads its settings on import. The tests must reach neither the user's server nor the user's keys.
for name in [name for name in os.environ if name.startswith(("PREFECT_", "OPENAI_")) or name.endswith("GAUGE_KEY")]:
    del os.environ[name]
os.environ["PREFECT_HOME"] = tempfile.mkdtemp(prefix="leakgauge-tests-")
atexit.register(shutil.rmtree, os.environ["PREFECT_HOME"], ignore_errors=True)


def pytest_ignore_collect(collection_path, config):
    """Deselecting the live tests would still import them, and their packages are not in the `test` extra."""
    if config.getoption("markexpr") == "not live" and collection_path == Path(__file__).with_name("live"):
        return True
    return None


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


@pytest.fixture(scope="session", autouse=True)
def _ocr_only_for_live_tests(request):
    """The others expect what the `test` extra installs, wherever they run."""
    with pytest.MonkeyPatch.context() as patch:
        if request.config.getoption("markexpr") == "not live":
            patch.setitem(sys.modules, "rapidocr", None)
        yield


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    """An empty cache and history."""
    monkeypatch.setenv("LEAKGAUGE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def llm(own_home):
    with llm_server() as server:
        yield server


@pytest.fixture(scope="session")
def _prefect_api():
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    from leakgauge.flows.server import running_server

    with running_server(temporary=True) as server:
        yield server
        EventsWorker.drain_all()
        APILogWorker.drain_all()


@pytest.fixture
def prefect_server(_prefect_api, monkeypatch):
    """The one real server that all tests share, configured for this process and its children."""
    from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL, temporary_settings

    settings = {PREFECT_API_URL: _prefect_api.api_url, PREFECT_API_AUTH_STRING: _prefect_api.password}
    for setting, value in settings.items():
        monkeypatch.setenv(setting.name, value)
    with temporary_settings(settings):
        yield _prefect_api.api_url


@dataclass
class Ended:
    status: int
    stdout: str
    stderr: str


@pytest.fixture
def command(monkeypatch, capfd):
    """Runs `leakgauge` in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["leakgauge", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            leakgauge.cli.main()
        return Ended(int(ended.value.code), *capfd.readouterr())

    return run


@pytest.fixture
def run_job(command, prefect_server, llm, tmp_path):
    """Runs the main job on some texts, with the rules as detector and `llm` as judge. Results go to tmp_path/out."""

    def run(texts, *flags, verb="run", **settings):
        data = write_records(tmp_path / "data.jsonl", texts)
        config = write_settings(tmp_path / "settings.yaml", **llm.settings() | settings)
        return command(verb, data, "--out", tmp_path / "out", "--config", config, *flags)

    return run


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"

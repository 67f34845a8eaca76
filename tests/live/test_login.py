"""`leakgauge serve` with the password that it generates."""

import base64
import os
import subprocess
import sys

import httpx2
import psutil
import pytest
import yaml

from support.browser import browser_page
from support.jobs import metrics_of, write_records, write_settings
from support.serving import Api, log_in, serving
from support.waiting import PATIENCE

pytestmark = pytest.mark.live

SCORE = {"flow": "score", "parameters": {"gold": "sample", "predicted": "sample-predictions"}}
OWN_FLOW = """
from prefect import flow
from leakgauge.flows.score import score

flow(lambda: score("sample", "sample-predictions"), name="mine")()
"""


@pytest.fixture(scope="module")
def prefect_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefect")
    folder.chmod(0o755)
    return folder


@pytest.fixture(scope="module")
def served(tmp_path_factory, prefect_home):
    (folder := tmp_path_factory.mktemp("serve") / "definitions").mkdir()
    (folder / "score.yaml").write_text(yaml.safe_dump(SCORE))
    with serving(folder, "--port", 0, PREFECT_HOME=str(prefect_home)) as served:
        yield served
        assert served.stop(served.process.terminate) == (0, [])
        assert not served.password_file.parent.exists()


@pytest.fixture
def api(served):
    return Api(served.url, served.password)


@pytest.fixture
def python(served, prefect_home):
    """Runs Python as the user who serves, with nothing but the server's address."""

    def run(*arguments, **environment):
        environment = os.environ | {"PREFECT_API_URL": f"{served.url}/api", "PREFECT_HOME": prefect_home} | environment
        return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True)

    return run


@pytest.fixture
def run(python, llm, tmp_path, out):
    data = write_records(tmp_path / "data.jsonl", ["Write to nora@example.org."])
    config = write_settings(tmp_path / "settings.yaml", **llm.settings())
    return lambda **environment: python("-m", "leakgauge", "run", data, "-o", out, "--config", config, **environment)


def test_the_server_refuses_a_client_without_the_password(served):
    assert httpx2.post(f"{served.url}/api/deployments/filter", trust_env=False).status_code == 401


def test_a_served_run_completes_and_other_users_can_read_the_password_nowhere(served, api, prefect_home):
    run_id = api.start("score")
    assert api.ended(run_id)["state_name"] == "Completed"
    forms = (served.password.partition(":")[2], base64.b64encode(served.password.encode()).decode())
    server = psutil.Process(served.process.pid)
    shown = [served.said, httpx2.get(f"{served.url}/leakgauge-login", trust_env=False).text]
    shown += [" ".join(process.cmdline()) for process in (server, *server.children(recursive=True))]
    assert not [text for text in shown if any(form in text for form in forms)]
    files = [path for path in prefect_home.rglob("*") if path.is_file()]
    holding = [path for path in files if any(form.encode() in path.read_bytes() for form in forms)]
    assert {path.name: path.stat().st_mode & 0o777 for path in holding} == {"password": 0o600, "login.html": 0o600}


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_the_users_own_command_needs_only_the_address(served, api, run, out, host):
    ended = run(PREFECT_API_URL=f"{served.url}/api".replace("127.0.0.1", host))
    assert ended.returncode == 0, ended.stderr
    assert api.get(f"/flow_runs/{metrics_of(out)['run']['id']}")["state_name"] == "Completed"


def test_the_users_own_flow_needs_only_the_address(python):
    ended = python("-c", OWN_FLOW)
    assert ended.returncode == 0, ended.stderr


def test_another_users_command_is_told_what_it_lacks(run, tmp_path):
    ended = run(PREFECT_HOME=tmp_path / "theirs")
    assert ended.returncode == 2
    assert "set PREFECT_API_AUTH_STRING" in ended.stderr


def test_the_page_that_serve_names_logs_the_browser_in(served):
    with browser_page(base_url=served.url) as page:
        page.set_default_timeout(PATIENCE * 1000)
        page.goto("/")
        page.locator("input[type=password]").wait_for()
        log_in(page, served)
        assert "#" not in page.url
        for path in ("/v2/deployments", "/deployments"):
            page.goto(path)
            page.get_by_role("link", name="score", exact=True).first.wait_for()

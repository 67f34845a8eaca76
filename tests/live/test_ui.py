"""`leakgauge serve` as a user meets it. The tests share one, which asks for a login."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest
import yaml
from playwright.sync_api import expect

import leakgauge.deployments
from support.browser import browser_page
from support.jobs import metrics_of, records_of, write_records, write_settings
from support.serving import PATIENCE, Api, eventually, serving

pytestmark = pytest.mark.live

SHIPPED = Path(leakgauge.deployments.__file__).parent
LOGIN = ("tester", "made-up-for-this-test")
SCORE = {"flow": "score", "parameters": {"gold": "sample", "predicted": "sample-predictions"}}


def define(folder, name, definition):
    folder.mkdir(exist_ok=True)
    (folder / f"{name}.yaml").write_text(yaml.safe_dump(definition))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("serve") / "definitions"
    define(folder, "minutely", SCORE | {"cron": "* * * * *"})
    define(folder, "inbox", {"flow": "evaluate", "parameters": {"input": "inbox/*.jsonl", "config": "settings.yaml"}})
    write_settings(folder / "settings.yaml")
    for name in ("nightly", "weekly-gold", "audit", "score"):  # renamed, so that the work pool's stand beside them
        shutil.copy(SHIPPED / f"{name}.yaml", folder / f"shipped-{name}.yaml")
    return folder


@pytest.fixture(scope="module")
def served(folder):
    environment = {"PREFECT_HOME": "prefect", "PREFECT_SERVER_API_AUTH_STRING": ":".join(LOGIN)}
    with serving(folder, "--port", 0, "--out", "results", **environment) as served:
        assert "Started a Prefect server" in served.said
        yield served
        assert served.stop(served.process.terminate) == (0, [])


@pytest.fixture(scope="module")
def api(served):
    return Api(served.url, LOGIN)


@pytest.fixture
def joining(served):
    return {"PREFECT_API_URL": f"{served.url}/api", "PREFECT_API_AUTH_STRING": ":".join(LOGIN)}


@pytest.fixture(scope="module")
def page(served):
    """Logged in. The UI may ask nothing of any other address."""
    asked = []
    with browser_page(base_url=served.url) as page:
        page.set_default_timeout(PATIENCE * 1000)
        expect.set_options(timeout=PATIENCE * 1000)
        page.context.on("request", lambda request: asked.append(request.url))
        page.goto("/")
        page.locator("input[type=password]").fill(":".join(LOGIN))
        page.keyboard.press("Enter")
        page.get_by_role("link", name="Deployments", exact=True).wait_for()
        yield page
    assert [url for url in asked if not url.startswith((f"{served.url}/", "data:", "blob:"))] == []


def results_of(run):
    (found,) = Path(run["parameters"]["out"]).glob(f"*-{run['id'][-8:]}")
    return found


def open_artifact(page, run, key):
    page.goto(f"/v2/runs/flow-run/{run['id']}?tab=Artifacts")
    page.get_by_role("heading", name=key, exact=True).click()
    page.wait_for_url("**/artifacts/artifact/*")


def test_each_shipped_deployment_completes_on_the_sample(served, api, folder):
    started = {name: api.start(f"shipped-{name}") for name in ("nightly", "weekly-gold", "audit", "score")}
    for name, run_id in started.items():
        run = api.ended(run_id)
        assert run["state_name"] == "Completed", run["state"]["message"]
        assert results_of(run).parent == folder.parent / "results" / f"shipped-{name}"
        assert str(results_of(run).parent) in served.said
        metrics = metrics_of(results_of(run))
        assert metrics.get("scores", metrics)["micro"]["f1"] > 0.3


def test_a_schedule_fires(api):
    run = eventually(lambda: next((run for run in api.runs("minutely") if run["end_time"]), None))
    assert (run["state_name"], run["auto_scheduled"]) == ("Completed", True)
    assert metrics_of(results_of(run))["records"] == 40


def test_a_run_from_the_form_takes_the_changed_field_and_shows_its_artifacts(page, api):
    deployment = api.deployment("shipped-nightly")
    page.goto(f"/v2/deployments/deployment/{deployment['id']}/run")
    expect(page.get_by_role("textbox", name="Input", exact=True)).to_have_value("sample")
    expect(page.get_by_text("How entities are hidden.")).to_be_visible()
    page.get_by_label("Select Strategy").click()
    page.get_by_role("option", name="placeholder").click()
    with page.expect_response("**/create_flow_run") as created:
        page.get_by_role("button", name="Submit").click()
    run = api.ended(created.value.json()["id"])

    assert run["state_name"] == "Completed", run["state"]["message"]
    assert run["parameters"].items() >= deployment["parameters"].items()
    assert "[EMAIL_1]" in records_of(results_of(run))[0]["anonymized_text"]

    coverage = metrics_of(results_of(run))["verified_coverage"]
    open_artifact(page, run, "leakgauge-nightly-summary")
    expect(page.get_by_role("row", name="Verified coverage").first).to_contain_text(f"{coverage:.3f}")
    expect(page.get_by_role("row", name="max_unjudged")).to_contain_text("passed")
    open_artifact(page, run, "leakgauge-nightly-scores")
    expect(page.get_by_role("cell", name="account_number")).to_be_visible()
    open_artifact(page, run, "leakgauge-nightly-trend")
    page.wait_for_function("[...document.images].some(image => image.src.startsWith('data:') && image.naturalWidth)")
    open_artifact(page, run, "leakgauge-nightly-progress")
    expect(page.get_by_text("100%")).to_be_visible()


def test_retry_in_the_ui_brings_a_failed_run_to_success(page, api, folder):
    run = api.ended(api.start("inbox"))
    assert run["state_name"] == "Failed"
    assert "no files to read" in run["state"]["message"]

    (folder / "inbox").mkdir()
    write_records(folder / "inbox" / "monday.jsonl", ["Write to nora@example.com."])
    page.goto(f"/v2/runs/flow-run/{run['id']}")
    page.get_by_role("button", name="Open menu").click()
    page.get_by_role("menuitem", name="Retry").click()
    page.get_by_role("alertdialog").or_(page.get_by_role("dialog")).get_by_role("button", name="Retry").click()

    run = api.ended(run["id"], attempt=2)
    assert run["state_name"] == "Completed", run["state"]["message"]
    assert records_of(results_of(run))[0]["anonymized_text"] == "Write to [REDACTED_EMAIL]."


def test_the_server_refuses_a_client_without_the_login(served, tmp_path):
    assert httpx2.post(f"{served.url}/api/deployments/filter", trust_env=False).status_code == 401
    define(tmp_path / "definitions", "stranger", SCORE)
    with serving(tmp_path / "definitions", PREFECT_API_URL=f"{served.url}/api") as refused:
        assert refused.process.wait(PATIENCE) == 2
        assert "set PREFECT_API_AUTH_STRING" in refused.said


def test_ctrl_c_cancels_the_run_and_leaves_a_joined_server_up(served, api, joining, tmp_path):
    write_records(tmp_path / "long.jsonl", [f"Nora Quist called about order {number}." for number in range(50_000)])
    define(tmp_path / "definitions", "long", {"flow": "evaluate", "parameters": {"input": "../long.jsonl"}})
    with serving(tmp_path / "definitions", **joining) as joined:
        assert f"Joined a Prefect server. Its UI is at {served.url}" in joined.said
        run_id = api.start("long")
        eventually(lambda: api.get(f"/flow_runs/{run_id}")["state_type"] == "RUNNING")
        assert joined.stop(lambda: os.killpg(joined.process.pid, signal.SIGINT)) == (0, [])
    assert api.ended(run_id)["state_type"] in ("CANCELLED", "CRASHED")
    assert (tmp_path / "definitions.log").read_text() == f"{joined.said}Stopped.\n"


def test_the_work_pool_file_deploys_and_a_worker_runs_it(api, joining, tmp_path):
    def prefect(*arguments):
        environment = os.environ | joining | {"HOME": str(tmp_path)}
        command = [sys.executable, "-m", "prefect", *arguments]
        subprocess.run(command, cwd=tmp_path, env=environment, stdin=subprocess.DEVNULL, timeout=PATIENCE, check=True)

    prefect("work-pool", "create", "leakgauge", "--type", "process")
    prefect("deploy", "--all", "--prefect-file", SHIPPED / "prefect.yaml")
    nightly = api.deployment("nightly")
    assert nightly["work_pool_name"] == "leakgauge"
    assert nightly["parameter_openapi_schema"] == api.deployment("shipped-nightly")["parameter_openapi_schema"]

    run_id = api.start("score")
    prefect("worker", "start", "--pool", "leakgauge", "--run-once")
    assert api.ended(run_id)["state_name"] == "Completed"
    assert len(list(tmp_path.glob(".leakgauge/results/score/*/metrics.json"))) == 1

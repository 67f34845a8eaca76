"""`leakgauge serve` as a user meets it. The tests share one, which has a password of the user's choice."""

import json
import os
import shutil
import signal
import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path

import httpx2
import pytest
import yaml
from playwright.sync_api import expect
from prefect.blocks.notifications import CustomWebhookNotificationBlock
from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL, temporary_settings

import leakgauge.deployments
from leakgauge.tasks.artifacts import escape, escape_cell, markdown_table
from support.browser import browser_page
from support.jobs import metrics_of, records_of, write_records, write_settings
from support.llm_server import Http, knowing
from support.serving import Api, serving
from support.waiting import PATIENCE, eventually

pytestmark = pytest.mark.live

SHIPPED = Path(leakgauge.deployments.__file__).parent
LOGIN = ("tester", "made-up-for-this-test")
UIS = {"v2": "/v2", "v1": ""}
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
    # Renamed, so that the work pool's stand beside them.
    for name in ("nightly", "weekly-gold", "audit", "score", "your-data"):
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
    return Api(served.url, ":".join(LOGIN))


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
    api.post(f"/deployments/{run['deployment_id']}/pause_deployment")  # or it would slow every later test
    assert (run["state_name"], run["auto_scheduled"]) == ("Completed", True)
    assert metrics_of(results_of(run))["records"] == 40


def test_a_run_from_the_form_takes_the_changed_field_and_shows_its_artifacts(page, api):
    deployment = api.deployment("shipped-nightly")
    page.goto(f"/v2/deployments/deployment/{deployment['id']}/run")
    expect(page.get_by_role("textbox", name="Input", exact=True)).to_have_value("sample")
    expect(page.get_by_text("How to hide values.")).to_be_visible()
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
    for label in ("person", "micro avg", "macro avg", "weighted avg"):
        expect(page.get_by_role("cell", name=label, exact=True)).to_be_visible()
    open_artifact(page, run, "leakgauge-nightly-trend")
    page.wait_for_function("[...document.images].some(image => image.src.startsWith('data:') && image.naturalWidth)")
    open_artifact(page, run, "leakgauge-nightly-progress")
    expect(page.get_by_text("100%")).to_be_visible()


def test_a_custom_run_on_ones_own_typed_csv_passes_and_its_summary_comes_first(page, api, tmp_path):
    (tmp_path / "mine.csv").write_text("customer,notes\nNora Vance,Nora Vance wrote from nora@example.org.\n")
    page.goto(f"/v2/deployments/deployment/{api.deployment('shipped-your-data')['id']}/run")
    page.get_by_role("textbox", name="Input", exact=True).fill(str(tmp_path / "mine.csv"))
    expect(page.get_by_text("such as name=person")).to_be_visible()
    page.get_by_role("button", name="Add item").nth(1).click()
    page.get_by_role("tabpanel", name="List").get_by_role("textbox").fill("customer: person, notes: text")
    with page.expect_response("**/create_flow_run") as created:
        page.get_by_role("button", name="Submit").click()
    run = api.ended(created.value.json()["id"])
    assert run["state_name"] == "Completed", run["state"]["message"]
    assert "Nora" not in (results_of(run) / "anonymized.csv").read_text()

    page.goto(f"/v2/runs/flow-run/{run['id']}?tab=Artifacts")
    cards = page.get_by_role("heading", name="leakgauge-mine-csv-")
    expect(cards.first).to_contain_text("summary")
    expect(cards.nth(1)).to_contain_text("trend")
    expect(cards.last).to_contain_text("progress")
    page.goto(f"/v2/runs/flow-run/{run['id']}?tab=Logs")
    expect(page.get_by_text("Too little evidence to say.")).to_be_visible()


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


def test_a_schedule_edited_in_the_ui_survives_a_restart_and_reports_a_regression(page, api, joining, llm, tmp_path):
    folder = tmp_path / "definitions"
    more = {"notification_block": "custom-webhook/privacy"}
    parameters = {"input": "export.jsonl", "config": "settings.yaml", "baseline": "last", "more_settings": more}
    define(folder, "tickets", {"flow": "evaluate", "cron": "0 2 29 2 *", "parameters": parameters})
    addresses = [f"user{number}@example.org" for number in range(20)]
    write_records(folder / "export.jsonl", [f"Write to {address}." for address in addresses])
    write_settings(folder / "settings.yaml", **llm.settings())
    judge = knowing(dict.fromkeys(addresses, "email"))
    llm.respond = lambda request: judge(request) if "messages" in request.body else Http()
    with temporary_settings({PREFECT_API_URL: joining["PREFECT_API_URL"], PREFECT_API_AUTH_STRING: ":".join(LOGIN)}):
        block = CustomWebhookNotificationBlock(name="privacy", url=llm.url, json_data={"told": "{{body}}"})
        block.save("privacy", _sync=True)  # Playwright's event loop would make it a coroutine

    with serving(folder, **joining):
        deployment = api.deployment("tickets")
        page.goto(f"/v2/deployments/deployment/{deployment['id']}")
        page.get_by_role("button", name="Run", exact=True).click()
        page.get_by_role("menuitem", name="Quick run").click()
        with page.expect_response("**/create_flow_run") as created:
            page.get_by_role("dialog").get_by_role("button", name="Run", exact=True).click()
        baseline = api.ended(created.value.json()["id"])
        assert (baseline["state_name"], baseline["parameters"]) == ("Completed", deployment["parameters"])

        write_settings(folder / "settings.yaml", **llm.settings(), thresholds={"email": 1})
        page.get_by_role("complementary").get_by_role("button", name="Open menu").click()
        page.get_by_role("menuitem", name="Edit").click()
        page.get_by_role("textbox", name="Value").fill("* * * * *")
        with page.expect_response("**/schedules/*"):
            page.get_by_role("button", name="Save").click()

    earlier = {run["id"] for run in api.runs("tickets") if run["start_time"]}
    with serving(folder, **joining) as restarted:
        assert "at * * * * *" in restarted.said
        assert "from the UI: the schedule (0 2 29 2 *" in restarted.said
        started = eventually(
            lambda: [run for run in api.runs("tickets") if run["start_time"] and run["id"] not in earlier]
        )
        run = api.ended(started[0]["id"])

    assert (run["state_name"], run["auto_scheduled"], run["parameters"]) == ("Failed", True, deployment["parameters"])
    told = [request.body["told"] for request in llm.requests if "told" in request.body][-1]
    assert told.startswith(f"The gate regression failed: Worse than run {baseline['id']}")
    page.goto(f"/v2/runs/flow-run/{run['id']}?tab=Logs")
    expect(page.get_by_text(told, exact=True)).to_be_visible()
    expect(page.get_by_text("Traceback")).to_have_count(0)


@pytest.mark.parametrize("ui", UIS)
def test_edit_and_duplicate_keep_every_parameter_and_the_copy_is_served(page, api, ui):
    original = api.deployment("shipped-weekly-gold")
    for form, saved in (("edit", f"**/deployments/{original['id']}"), ("duplicate", "**/deployments/")):
        page.goto(f"{UIS[ui]}/deployments/deployment/{original['id']}/{form}")
        page.get_by_text("Minimum F1").wait_for()
        if form == "duplicate":
            page.get_by_role("textbox").first.fill(f"copy-{ui}")
        with page.expect_request(
            lambda request, saved=saved: request.post_data and fnmatch(request.url, saved)
        ) as sent:
            page.get_by_role("button", name="Save").click()
        assert sent.value.response().ok
    assert "no files to read" in api.ended(api.start(f"copy-{ui}", input="absent/*.csv"))["state"]["message"]
    copy = api.deployment(f"copy-{ui}")
    assert copy["parameters"] == api.deployment("shipped-weekly-gold")["parameters"] == original["parameters"]


@pytest.mark.parametrize("ui", UIS)
def test_markup_in_an_artifact_is_shown_as_text(page, api, ui):
    value = "HTTP 429: <PERSON> a_b *c* & ![d](/e.png) | `f`"
    artifacts = {
        "markdown": f"# {escape(value)}\n\n{escape(value)}\n\n{markdown_table([{'reason': value}])}",
        "table": json.dumps([{"reason": escape_cell(value)}]),
    }
    for (kind, data), times in zip(artifacts.items(), (3, 1), strict=True):
        page.goto(f"{UIS[ui]}/artifacts/artifact/{api.post('/artifacts/', type=kind, data=data)['id']}")
        expect(page.get_by_text(value).filter(visible=True)).to_have_count(times)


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
    served_fields = api.deployment("shipped-nightly")["parameter_openapi_schema"]["properties"]
    assert nightly["parameter_openapi_schema"]["properties"].keys() == served_fields.keys()
    assert nightly["schedules"][0]["schedule"]["timezone"] == "UTC"

    run_id = api.start("score")
    prefect("worker", "start", "--pool", "leakgauge", "--run-once")
    assert api.ended(run_id)["state_name"] == "Completed"
    assert len(list(tmp_path.glob(".leakgauge/results/score/*/metrics.json"))) == 1

"""Retry in the UI, on a night that goes from PostgreSQL to a table and a bucket."""

import json
import re

import pytest
import yaml

from support.browser import browser_page
from support.jobs import write_settings
from support.llm_server import Http, knowing
from support.servers import Postgres, Seaweed, running
from support.serving import Api, log_in, serving
from support.waiting import PATIENCE

pytestmark = pytest.mark.live


@pytest.fixture
def sql():
    with running(Postgres) as sql:
        sql("""CREATE TABLE tickets (id int PRIMARY KEY, text text);
            INSERT INTO tickets SELECT n, 'Mail user' || n || '@example.org.' FROM generate_series(1, 3) AS n""")
        yield sql


@pytest.fixture
def s3(sql):
    with running(Seaweed) as server:
        yield server.fs


@pytest.fixture
def served(s3, llm, tmp_path):
    (folder := tmp_path / "definitions").mkdir()
    parameters = {"input": "sql:tickets", "database_env": "DB", "out": "s3://data/clean", "config": "settings.yaml"}
    parameters |= {"out_table": "clean", "series": "tickets", "incremental": True}
    (folder / "tickets.yaml").write_text(yaml.safe_dump({"flow": "evaluate", "parameters": parameters}))
    write_settings(folder / "settings.yaml", **llm.settings() | {"retries": 0})
    with serving(folder, "--port", 0, PREFECT_HOME="prefect", PREFECT_RUNNER_POLL_FREQUENCY="1") as served:
        yield served


def test_after_retry_the_output_that_the_ui_names_holds_the_whole_night(sql, s3, served, llm):
    api = Api(served.url, served.password)
    llm.respond = lambda request: Http(503) if "user2" in request.data else knowing({})(request)
    run = api.ended(api.start("tickets"))
    assert run["state_name"] == "Incomplete", run["state"]["message"]

    llm.respond = knowing({})
    with browser_page(base_url=served.url) as page:
        page.set_default_timeout(PATIENCE * 1000)
        log_in(page, served)
        page.goto(f"/v2/runs/flow-run/{run['id']}")
        page.get_by_role("button", name="Open menu").click()
        page.get_by_role("menuitem", name="Retry").click()
        page.get_by_role("alertdialog").or_(page.get_by_role("dialog")).get_by_role("button", name="Retry").click()
        assert api.ended(run["id"], attempt=2)["state_name"] == "Completed"
        page.goto(f"/v2/runs/flow-run/{run['id']}?tab=Artifacts")
        page.get_by_role("heading", name="leakgauge-tickets-summary", exact=True).click()
        named = re.search(r"s3://\S+(?=\. )", page.get_by_text("The results are in").first.inner_text())[0]

    assert [json.loads(line)["id"] for line in s3.cat_file(f"{named}/anonymized.jsonl").splitlines()] == [1, 2, 3]
    assert len([name for name in s3.find("data/clean") if "anonymized" in name]) == 1
    assert sql("SELECT id FROM clean ORDER BY id") == [(1,), (2,), (3,)]

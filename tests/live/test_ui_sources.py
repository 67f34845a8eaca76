"""A served deployment's nights, started in the UI, with the database's address in a Prefect secret."""

import os
import signal
from pathlib import Path

import psutil
import pytest
import yaml
from playwright.sync_api import expect
from prefect.blocks.system import Secret
from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL, temporary_settings

from support.browser import browser_page
from support.jobs import metrics_of, write_settings
from support.nights import kinds, published_ids
from support.servers import PASSWORD, Postgres, running
from support.serving import Api, log_in, serving
from support.waiting import PATIENCE, eventually

pytestmark = pytest.mark.live


@pytest.fixture
def sql():
    with running(Postgres) as sql:
        del os.environ["DB"]  # the run must need only the secret
        sql("""CREATE TABLE tickets (id int PRIMARY KEY, text text);
            INSERT INTO tickets SELECT n, 'Mail user' || n || '@example.org.' FROM generate_series(1, 3) AS n""")
        yield sql


@pytest.fixture
def served(sql, llm, tmp_path):
    (folder := tmp_path / "definitions").mkdir()
    parameters = {"input": "sql:tickets", "out": f"file://{tmp_path}/bucket", "config": "settings.yaml"}
    parameters |= {"out_table": "clean", "series": "tickets", "incremental": True}
    (folder / "tickets.yaml").write_text(yaml.safe_dump({"flow": "evaluate", "parameters": parameters}))
    write_settings(folder / "settings.yaml", **llm.settings() | {"retries": 0})
    with serving(folder, "--port", 0, PREFECT_HOME="prefect", PREFECT_RUNNER_POLL_FREQUENCY="1") as served:
        with temporary_settings({PREFECT_API_URL: f"{served.url}/api", PREFECT_API_AUTH_STRING: served.password}):
            Secret(value=sql.address).save("support-db")
        yield served


def test_a_first_a_killed_a_broken_a_changed_and_an_empty_night(sql, served, tmp_path):
    api = Api(served.url, served.password)

    def start(page):
        page.goto(f"/v2/deployments/deployment/{api.deployment('tickets')['id']}/run")
        page.get_by_role("textbox", name="Database secret").fill("support-db")
        with page.expect_response("**/create_flow_run") as created:
            page.get_by_role("button", name="Submit").click()
        return created.value.json()["id"]

    def results(run_id, state="Completed"):
        run = api.ended(run_id)
        assert run["state_name"] == state, run["state"]["message"]
        (folder,) = (tmp_path / "bucket").glob(f"*-{run_id[-8:]}")
        return folder

    def start_and_stall(page):
        """Its write to the table waits for the connection that is returned."""
        holder = sql.connect()
        holder.execute("LOCK TABLE clean IN EXCLUSIVE MODE")
        run_id = start(page)
        eventually(lambda: sql("SELECT 1 FROM pg_locks WHERE NOT granted"))
        return run_id, holder

    with browser_page(base_url=served.url) as page:
        page.set_default_timeout(PATIENCE * 1000)
        expect.set_options(timeout=PATIENCE * 1000)
        log_in(page, served)
        assert published_ids(results(start(page))) == [1, 2, 3]
        sql("""INSERT INTO tickets VALUES (4, 'New.'); DELETE FROM tickets WHERE id = 1;
            UPDATE tickets SET text = 'Changed.' WHERE id = 2""")

        killed, holder = start_and_stall(page)
        children = psutil.Process(served.process.pid).children(recursive=True)
        (process,) = (
            one for one in children if "prefect.flow_engine" in one.cmdline() or "prefect.engine" in one.cmdline()
        )
        process.send_signal(signal.SIGKILL)
        holder.close()
        assert api.ended(killed)["state_name"] == "Crashed"

        broken, holder = start_and_stall(page)
        sql.stop()
        holder.close()
        assert "the connection was lost" in api.ended(broken)["state"]["message"]
        sql.start()

        changed = results(start(page))
        assert kinds(metrics_of(changed)) == {"new": 1, "changed": 1, "unchanged": 1, "deleted": 1}
        assert sql("SELECT * FROM clean ORDER BY id") == [(2, "Changed."), (3, "Mail [REDACTED_EMAIL]."), (4, "New.")]

        empty = start(page)
        assert published_ids(results(empty, "NothingNew")) == []
        page.goto(f"/v2/runs/flow-run/{empty}?tab=Artifacts")
        page.get_by_role("heading", name="leakgauge-tickets-summary", exact=True).click()
        expect(page.get_by_text("Nothing new.").first).to_be_visible()
        page.goto("/v2/runs")
        for outcome in ("3 new", "1 new, 1 changed, 1 deleted", "nothing new"):
            expect(page.get_by_role("link", name=f" · {outcome}")).to_be_visible()

    assert len(list((tmp_path / "bucket").glob("*/metrics.json"))) == 3
    assert not list((tmp_path / "bucket").rglob("private"))
    stored = [*tmp_path.glob("prefect/prefect.db*"), *tmp_path.glob("*.log"), *tmp_path.glob("bucket/*/*")]
    contents = b"".join(map(Path.read_bytes, stored))
    assert b"support-db" in contents
    private = (PASSWORD, served.password, f"127.0.0.1:{sql.port}", "user3@")
    assert not [one for one in private if one.encode() in contents]

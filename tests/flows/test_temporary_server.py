"""The server that a command starts for itself. Only a command in a process of its own preloads it."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import httpx2
import pytest
from prefect import get_client

from leakgauge.errors import StepError
from leakgauge.flows.server_process import LOOPBACK, ServerProcess
from support.jobs import metrics_of, write_records, write_settings


@pytest.fixture
def prefect_home(tmp_path):
    (tmp_path / "prefect").mkdir()
    return tmp_path / "prefect"


@pytest.fixture
def run_command(llm, tmp_path, out, prefect_home):
    """Gives the flow run's id."""

    def run():
        data = write_records(tmp_path / "data.jsonl", ["Write to nora@example.org."])
        config = write_settings(tmp_path / "settings.yaml", **llm.settings(), series="own")
        environment = {name: value for name, value in os.environ.items() if name != "PREFECT_API_URL"}
        command = [sys.executable, "-m", "leakgauge", "run", data, "--out", out, "--config", config]
        subprocess.run(command, env=environment | {"PREFECT_HOME": str(prefect_home)}, check=True)
        return metrics_of(out)["run"]["id"]

    return run


def test_the_run_with_its_tasks_and_artifacts_stays_in_prefects_database(run_command, prefect_home):
    run_id = run_command()
    with closing(sqlite3.connect(prefect_home / "prefect.db")) as database:
        assert database.execute("select id, state_name from flow_run").fetchall() == [(run_id, "Completed")]
        assert (run_id, "leakgauge-own-summary") in database.execute("select flow_run_id, key from artifact")
        assert (run_id, "detect") in database.execute("select flow_run_id, substr(name, 1, 6) from task_run")


def test_a_server_that_a_profile_names_gets_the_run(run_command, prefect_home, prefect_server):
    (prefect_home / "profiles.toml").write_text(f'active = "a"\n[profiles.a]\nPREFECT_API_URL = "{prefect_server}"\n')
    with get_client(sync_client=True) as client:
        assert client.read_flow_run(run_command()).state.is_completed()
    assert not (prefect_home / "prefect.db").exists()


def test_the_temporary_server_refuses_a_client_without_its_password(prefect_server):
    assert httpx2.post(f"{prefect_server}/flow_runs/filter", trust_env=False).status_code == 401


def test_a_server_that_cannot_start_is_one_sentence():
    process = ServerProcess(LOOPBACK, 0, {"PREFECT_SERVER_API_PORT": "no number"}, temporary=True, verbose=False)
    with pytest.raises(StepError, match="did not start"):
        process.start()
    process.kill()

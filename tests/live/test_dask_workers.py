"""Dask workers report to the Prefect server, so they must be able to reach it."""

import socket

import pytest
from distributed import Client, LocalCluster

from support.jobs import records_of
from support.stored import wait_until_prefect_has_stored

pytestmark = pytest.mark.live

TEXTS = ["Write to nora@example.org."]


@pytest.fixture
def dask():
    """Its worker starts before the server's password is in the environment."""
    options = {"n_workers": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


def test_a_worker_on_this_machine_logs_in_and_reports_its_tasks(dask, run_job, out):
    assert run_job(TEXTS, "--dask-scheduler", dask.scheduler.address).status == 0
    assert records_of(out)[0]["anonymized_text"] == "Write to [REDACTED_EMAIL]."
    wait_until_prefect_has_stored("detect")


def test_a_worker_on_another_machine_is_not_given_a_loopback_address(dask, run_job, llm, out):
    dask.run(lambda: setattr(socket, "gethostname", lambda: "another-machine"))
    ended = run_job(TEXTS, "--dask-scheduler", dask.scheduler.address)
    assert ended.status == 2
    assert "PREFECT_API_URL" in ended.stderr
    assert (llm.requests, list(out.glob("*.json*"))) == ([], [])

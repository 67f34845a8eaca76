"""Dask workers report to the Prefect server, so they must be able to reach it."""

import socket

import pytest
from distributed import Client, LocalCluster

pytestmark = [pytest.mark.live, pytest.mark.slow]


def test_a_worker_on_another_machine_is_not_given_a_loopback_address(run_job, llm, out):
    options = {"n_workers": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        client.run(lambda: setattr(socket, "gethostname", lambda: "another-machine"))
        ended = run_job(["Write to nora@example.org."], "--dask-scheduler", cluster.scheduler_address)
    assert ended.status == 2
    assert "PREFECT_API_URL" in ended.stderr
    assert (llm.requests, list(out.glob("*.json*"))) == ([], [])

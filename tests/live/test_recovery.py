"""Real processes, really killed."""

import itertools
import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import psutil
import pytest

from leakgauge.storage.cache import Cache
from support.jobs import metrics_of, records_of, write_records, write_settings
from support.llm_server import knowing
from support.waiting import PATIENCE, eventually

pytestmark = pytest.mark.live

TEXTS = [f"Nora wrote from user{number}@example.org" for number in range(120)]
CONCURRENCY = 2


@contextmanager
def stalled_after(answers, llm):
    """The run can get no further, however slow the test is: the judge holds back all later answers."""
    respond, asked, released = llm.respond, itertools.count(1), threading.Event()

    def hold(request):
        if next(asked) > answers:
            released.wait()
        return respond(request)

    llm.respond = hold
    try:
        yield lambda: eventually(lambda: len(llm.requests) >= answers + CONCURRENCY)
    finally:
        released.set()


def stored_replies():
    return [path for path in Cache.at().subfolder("replies").rglob("[!.]*") if path.is_file()]


def heed_ctrl_c():
    """A child of a background job would ignore it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.fixture
def start(llm, tmp_path, monkeypatch):
    monkeypatch.setenv("LEAKGAUGE_KEY", "one key for every test here")
    llm.respond, llm.latency = knowing({"Nora": "first_name"}), 0.08
    data = write_records(tmp_path / "data.jsonl", TEXTS)
    config = write_settings(
        tmp_path / "settings.yaml", batch_size=10, strategy="substitute", **llm.settings(concurrency=CONCURRENCY)
    )
    started = []

    def start(out, *flags):
        arguments = [sys.executable, "-m", "leakgauge", "run", data, "--out", out, "--config", config, *flags]
        started.append(subprocess.Popen(arguments, preexec_fn=heed_ctrl_c))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture(scope="module")
def reference():
    return []


@pytest.fixture
def undisturbed(start, reference, tmp_path, llm):
    """The records of a run that nothing disturbed, with a cache of its own. Call it last."""

    def run():
        if not reference:
            llm.latency = 0
            assert start(tmp_path / "undisturbed", "--cache-dir", tmp_path / "other").wait() == 0
            reference.extend(records_of(tmp_path / "undisturbed"))
        return reference

    return run


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT])
def test_a_run_stopped_midway_resumes_to_the_same_records(prefect_server, start, undisturbed, llm, out, blow):
    with stalled_after(70, llm) as wait_until_stalled:
        process = start(out)
        wait_until_stalled()
        eventually(lambda: len(stored_replies()) >= 70)
        process.send_signal(blow)
    assert process.wait(PATIENCE) not in (0, 1, 3)
    assert not (out / "metrics.json").exists()

    assert start(out).wait() == 0
    assert metrics_of(out)["batches"]["detect"]["cached"] >= 4
    assert len(llm.requests) <= len(TEXTS) + CONCURRENCY
    assert records_of(out) == undisturbed()


def test_the_temporary_server_ends_with_a_killed_run(start, llm, out):
    with stalled_after(0, llm) as wait_until_stalled:
        process = start(out)
        wait_until_stalled()
        (server,) = psutil.Process(process.pid).children()
        process.kill()
    eventually(lambda: not server.is_running() or server.status() == psutil.STATUS_ZOMBIE)


def test_two_runs_at_once_corrupt_nothing(prefect_server, start, undisturbed, llm, out):
    assert [process.wait() for process in (start(out), start(out))] == [0, 0]
    assert llm.most_in_flight == CONCURRENCY
    assert records_of(out) == undisturbed()


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_records(
    prefect_server, start, undisturbed, llm, out, tmp_path
):
    from distributed import Client, LocalCluster

    options = {"n_workers": 2, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        workers = list(client.run(os.getpid).values())
        with stalled_after(40, llm) as wait_until_stalled:
            process = start(out, "--dask-scheduler", cluster.scheduler_address, "--cache-dir", tmp_path / "shared")
            wait_until_stalled()
            assert llm.most_in_flight == CONCURRENCY
            os.kill(workers[0], signal.SIGKILL)
        assert process.wait(2 * PATIENCE) == 0
        assert any(client.run(lambda: "leakgauge.pipeline.step" in sys.modules).values())
    assert records_of(out) == undisturbed()

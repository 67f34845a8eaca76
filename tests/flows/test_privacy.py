"""A planted value must reach no place that is shared: not after a success, and not after a failure in any task."""

import base64
import binascii
import os
import re
import time
from contextlib import suppress
from pathlib import Path

import pytest
from prefect import get_client
from prefect.client.schemas.sorting import FlowRunSort
from prefect.events.worker import EventsWorker
from prefect.logging.handlers import APILogWorker

from leakgauge.runtime.step import Step
from leakgauge.tasks import load, publish, score
from support.jobs import records_of
from support.llm_server import Http, completion, entities_of

PLANTED = "Zyxwplant"
RECORDS = [
    {"id": f"{PLANTED}-1", "text": f"{PLANTED} wrote from {PLANTED}@example.org", "note": PLANTED},
    {"id": f"{PLANTED}-2", "text": f"An unlucky {PLANTED}", "spans": [{"start": 11, "end": 20, "label": "person"}]},
]


def respond(request):
    if "unlucky" in request.data:
        return Http(503, {"error": request.data})
    answer = entities_of({PLANTED: f"friend of {PLANTED}"})
    answer["entities"][0]["reasoning"] = PLANTED
    return completion(answer)


def with_decoded(content):
    """Prefect stores results as base64, in lines."""
    yield content
    for block in re.findall(rb"[A-Za-z0-9+/]{16,}", content.replace(b"\\n", b"")):
        for shift in range(4):
            with suppress(binascii.Error):
                yield base64.b64decode(block[shift:][: (len(block) - shift) // 4 * 4])


def wait_until_prefect_has_stored(last_task):
    EventsWorker.drain_all()
    APILogWorker.drain_all()
    with get_client(sync_client=True) as client:
        (run,) = client.read_flow_runs(sort=FlowRunSort.START_TIME_DESC, limit=1)
        query = {"flow_runs": {"id": {"any_": [str(run.id)]}}}
        for _ in range(300):
            tasks = client.request("POST", "/task_runs/filter", json=query).json()
            if any(task["name"].startswith(last_task) and task["end_time"] for task in tasks):
                return
            time.sleep(0.1)
    pytest.fail("The server recorded no task.")


def places_that_hold_it(ended, out, home, last_task):
    wait_until_prefect_has_stored(last_task)
    shareable = [path for path in out.glob("*") if not path.name.startswith("anonymized")]
    files = [
        *Path(os.environ["PREFECT_HOME"]).rglob("*"),
        *home.glob("cache/tasks/*"),
        *home.glob("history/*"),
        *shareable,
    ]
    contents = {str(path): path.read_bytes() for path in files if path.is_file()}
    assert any(b"Finished in state" in content for name, content in contents.items() if "prefect.db" in name)
    contents["terminal"] = (ended.stdout + ended.stderr).encode()
    needle = PLANTED.lower().encode()
    return [name for name, content in contents.items() if any(needle in form.lower() for form in with_decoded(content))]


def test_the_search_sees_through_base64():
    assert any(
        PLANTED.encode() in form for form in with_decoded(b"x" + base64.b64encode(f"a {PLANTED} b c d".encode()))
    )


def test_a_finished_run_shares_nothing(run_job, llm, out, own_home, caplog):
    llm.respond = respond
    ended = run_job(RECORDS, "--verbose", "--min-coverage", "1", deny=[f"{PLANTED} Junior"])
    assert ended.status == 1
    assert records_of(out)[0]["leaked_entities"][0]["value"] == PLANTED
    assert places_that_hold_it(ended, out, own_home, "alert") == []
    assert PLANTED not in caplog.text


def explode(*args, **kwargs):
    try:
        raise KeyError(PLANTED)
    except KeyError as error:
        raise ValueError(f"cannot handle {PLANTED}") from error


@pytest.mark.parametrize("task", ["load", "detect", "anonymize", "extract", "filter", "score", "publish"])
def test_a_failure_in_a_task_shares_nothing(run_job, llm, out, own_home, monkeypatch, caplog, task):
    llm.respond = respond
    calls = {"load": (load, "store_batch"), "score": (score, "score_batch"), "publish": (publish, "publish_run")}
    if task in calls:
        monkeypatch.setattr(*calls[task], explode)
    else:
        run = Step.run
        monkeypatch.setattr(Step, "run", lambda step, *args: explode() if step.name == task else run(step, *args))
    ended = run_job(RECORDS, "--verbose", retries=0)
    assert ended.status == 4
    assert task in ended.stderr.splitlines()[-1]
    assert not (out / "metrics.json").exists()
    assert places_that_hold_it(ended, out, own_home, task) == []
    assert PLANTED not in caplog.text

"""A planted value must reach no place that is shared: not after a success, and not after a failure in any task."""

import base64

import pytest

from leakgauge.pipeline.step import Step
from leakgauge.tasks import load, publish, score
from support.jobs import records_of
from support.llm_server import Http, completion, entities_of
from support.stored import shared_contents, wait_until_prefect_has_stored, with_decoded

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


def places_that_hold_it(ended, out, home, last_task):
    wait_until_prefect_has_stored(last_task)
    contents = shared_contents(out, home)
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
    calls = {"load": (load, "store_documents"), "score": (score, "count_outcomes"), "publish": (publish, "publish_run")}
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

"""Everything that a run leaves where others may read it."""

import base64
import binascii
import os
import re
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from prefect import get_client
from prefect.client.schemas.sorting import FlowRunSort
from prefect.events.worker import EventsWorker
from prefect.logging.handlers import APILogWorker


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


def shared_contents(out, home):
    """By name: Prefect's files, the history, and the output but for private/ and the anonymized text."""
    files = [
        *Path(os.environ["PREFECT_HOME"]).rglob("*"),
        *home.glob("cache/tasks/*"),
        *(path for path in out.rglob("*") if not re.search(r"(^|/)(private|anonymized)", str(path.relative_to(out)))),
    ]
    contents = {str(path): path.read_bytes() for path in files if path.is_file()}
    for path in home.glob("history/*.zip"):
        with zipfile.ZipFile(path) as archive:
            contents |= {f"{path}/{name}": archive.read(name) for name in archive.namelist()}
    assert any(b"Finished in state" in content for name, content in contents.items() if "prefect.db" in name)
    return contents

"""An export that overwrites the input while it is read."""

import json
import os

import pytest

from leakgauge.errors import InputChangedError
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.source import open_source
from leakgauge.tasks import load
from support.jobs import metrics_of

ROWS = [{"id": number, "text": f"Note {number}. {'Nothing to report. ' * 20}"} for number in range(1500)]
CONTENTS = {
    "data.jsonl": "".join(f"{json.dumps(row)}\n" for row in ROWS),
    "data.json": json.dumps(ROWS),
    "data.csv": "id,text\n" + "".join(f"{row['id']},{row['text']}\n" for row in ROWS),
}


def truncate(path):
    path.write_text("")


def write_the_same_again(path):
    before = path.stat()
    while path.stat().st_ctime_ns == before.st_ctime_ns:  # the file system's clock is coarse
        path.write_bytes(path.read_bytes())
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize("keep_open", [False, True])
@pytest.mark.parametrize("change", [truncate, write_the_same_again])
@pytest.mark.parametrize("name", CONTENTS)
def test_a_file_that_changes_is_never_read_as_a_shorter_one(tmp_path, name, change, keep_open):
    (tmp_path / name).write_text(CONTENTS[name])
    records = open_source(tmp_path / name, InputSettings(), keep_open=keep_open).records()
    next(records)
    change(tmp_path / name)
    with pytest.raises(InputChangedError, match="changed while it was being read"):
        list(records)


def test_a_document_that_changes_fails_alone(tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text("A whole letter.")
    source = open_source(tmp_path, InputSettings())
    (tmp_path / "b.txt").write_text("A who")
    assert [bool(record.error) for record in source.records()] == [False, True, False]


def test_a_run_publishes_nothing_of_it_and_caches_nothing_of_it(run_job, out, tmp_path, monkeypatch):
    store_documents = load.store_documents

    def store_while_the_export_begins(*arguments, **options):
        truncate(tmp_path / "data.jsonl")
        return store_documents(*arguments, **options)

    settings = {"judge_sample": 0.001, "batch_size": 500}
    with monkeypatch.context() as patch:
        patch.setattr(load, "store_documents", store_while_the_export_begins)
        ended = run_job(ROWS, **settings)
    assert ended.status == 4
    assert "changed while it was being read" in ended.stderr
    assert not (out / "metrics.json").exists()

    assert run_job(ROWS, **settings).status == 0
    assert metrics_of(out)["records"]["total"] == len(ROWS)

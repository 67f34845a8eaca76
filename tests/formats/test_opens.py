"""A run opens its input only a few times, and leaves it closed."""

import csv
import io
import json
import sys

import psutil
import pytest

from leakgauge.formats.settings import InputSettings
from leakgauge.formats.source import open_source
from leakgauge.storage.hashing import digest_files
from support.jobs import metrics_of, write_settings
from support.tables import parquet, workbook

COLUMNS = {
    "id": ["1", "2"],
    "name": ["Nora Vance", "Ivo Berg"],
    "born": ["03/04/1980", "25/04/1975"],
    "text": ["Mail nora@example.org", "Ivo Berg called"],
    "spans": ['[[5, 21, "email"]]', '[[0, 8, "person"]]'],
    "tier": ["gold", "plain"],
}
GRID = [list(COLUMNS), *map(list, zip(*COLUMNS.values(), strict=True))]


def as_csv(grid):
    text = io.StringIO()
    csv.writer(text).writerows(grid)
    return text.getvalue()


FILES = {
    "a.csv": as_csv(GRID),
    "a.jsonl": "".join(json.dumps(dict(zip(COLUMNS, row, strict=True))) + "\n" for row in GRID[1:]),
    "a.parquet": parquet(COLUMNS),
    "a.xlsx": workbook(GRID),
}


@pytest.fixture(scope="module")
def opens():
    """Counts the opens of each path that is put into it. An audit hook cannot be removed."""
    counts = {}

    def count(event, arguments):
        if counts and event == "open" and str(arguments[0]) in counts:
            counts[str(arguments[0])] += 1

    sys.addaudithook(count)
    yield counts
    counts.clear()


@pytest.mark.parametrize("name", FILES)
def test_a_run_opens_its_input_at_most_three_times(command, prefect_server, llm, save, opens, tmp_path, out, name):
    path = save(name, FILES[name])
    config = write_settings(
        tmp_path / "settings.yaml", **llm.settings(), columns={"born": "date"}, subject_column="name"
    )
    opens[str(path)] = 0
    assert command("run", path, "--out", out, "--config", config).status == 0
    assert 1 <= opens[str(path)] <= 3
    assert metrics_of(out)["records"]["total"] == 2
    assert str(path) not in {file.path for file in psutil.Process().open_files()}


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_a_large_file_is_read_through_at_most_three_times(save, name):
    rows = [dict(zip(COLUMNS, GRID[1], strict=True)) | {"tier": "x" * 4000}] * 2000
    lines = "".join(json.dumps(row) + "\n" for row in rows)
    path = save(name, as_csv([GRID[0], *(row.values() for row in rows)]) if name == "a.csv" else lines)
    settings = InputSettings(columns={"born": "date"}, subject_column="name")
    before = psutil.Process().io_counters().read_chars
    open_source(path, settings, keep_open=True).close()  # as the command does, to check the request
    source = open_source(path, settings, keep_open=True)
    source.warnings(), source.left_out()
    digest, records = source.digest(), list(source.records())
    assert psutil.Process().io_counters().read_chars - before < 3.9 * path.stat().st_size  # and some first rows
    assert (digest, len(records)) == (digest_files([path]), 2000)
    source.close()


@pytest.mark.parametrize("name", FILES)
def test_passes_over_one_open_file_do_not_disturb_each_other(save, name):
    path = save(name, FILES[name])
    source = open_source(path, InputSettings(), keep_open=True)
    records = source.records()
    first = next(records)
    assert source.digest() == digest_files([path])
    assert [first, *records] == list(source.records()) == list(open_source(path, InputSettings()).records())
    source.close()


def test_few_files_of_a_large_folder_are_open_at_a_time(save, tmp_path):
    for number in range(100):
        save(f"{number}.txt", "A note.")
    source = open_source(tmp_path, InputSettings(), keep_open=True)
    assert len(list(source.records())) == 100
    assert sum(file.path.startswith(str(tmp_path)) for file in psutil.Process().open_files()) < 50
    source.close()

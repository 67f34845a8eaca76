"""Which rows a night takes."""

import shutil
import sqlite3
from contextlib import closing

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leakgauge.errors import InputError, SettingsError
from leakgauge.formats.series.increment import Increment
from leakgauge.formats.series.state import open_state
from leakgauge.model.document import Document
from leakgauge.report.verdict import assess
from support.jobs import write_records
from support.nights import KilledError, due, kinds, night, planned, published_ids
from support.reviews import FALSE_ALARM, FLAGGED, NAME, review

ROWS = [{"id": f"ann{number}", "text": f"Mail user{number}@example.org.", "tier": 1} for number in range(3)]


@pytest.fixture
def data(tmp_path):
    return write_records(tmp_path / "data.jsonl", ROWS)


def test_new_changed_and_failed_rows_come_and_the_earlier_night_is_set_aside(data, out, own_home):
    broken = {"id": "broken", "text": ["a list"]}
    night(write_records(data, [*ROWS, broken]), out, keep="tier")
    write_records(data, [{"id": "new", "text": "Hello."}, broken, ROWS[2], ROWS[1] | {"tier": 2}])
    metrics = night(data, out, keep="tier")

    assert kinds(metrics) == {"new": 1, "changed": 1, "retried": 1, "unchanged": 1, "deleted": 1}
    assert (published_ids(out), metrics.records.total, metrics.failures[0].rows) == (["new", "broken", "ann1"], 3, [2])
    (earlier,) = (out / "earlier").iterdir()
    assert sorted(path.name for path in earlier.iterdir()) == ["anonymized.jsonl", "metrics.json", "report.html"]
    assert published_ids(earlier) == ["ann0", "ann1", "ann2", "broken"]
    (state,) = own_home.glob("series/*.sqlite")
    assert not [word for word in (b"ann1", b"example", str(out).encode()) if word in state.read_bytes()]
    assert state.stat().st_mode & 0o077 == 0


def test_a_night_counts_exactly_when_its_metrics_have_appeared(data, out, tmp_path):
    with pytest.raises(KilledError):
        night(data, out, killed_after="table")
    assert len(due(data, out)) == 3
    with pytest.raises(KilledError):
        night(data, out, killed_after="files")
    assert due(data, tmp_path / "another") == []


def test_the_rows_of_a_night_that_failed_a_gate_meet_it_again(data, out):
    assert night(data, out, min_f1=1).gates.failed
    assert night(data, out, min_f1=1).gates.failed
    assert not (out / "earlier").exists()


def test_only_the_key_and_what_shapes_the_output_bring_every_row_again(data, out, monkeypatch):
    night(data, out)
    assert due(data, out, min_hidden=0.5, batch_size=7, judge_sample=0.5) == []
    for change in ({"strategy": "hash"}, {"deny": ["Nora"]}, {"keep": "tier"}, {"series": "another"}):
        assert len(due(data, out, **change)) == 3
    assert due(data, out) == []  # none of those finished
    monkeypatch.setenv("LEAKGAUGE_KEY", "another key altogether")
    assert "Every row was processed again, because the key has changed." in night(data, out).warnings
    assert due(data, out) == []


def test_a_folder_of_texts_goes_by_file_name_and_may_be_emptied(tmp_path, out):
    (inbox := tmp_path / "inbox").mkdir()
    (inbox / "b.txt").write_text("Hello.")
    night(inbox, out)
    shutil.rmtree(out / "anonymized")  # collected
    (inbox / "a.txt").write_text("Hello.")
    assert due(inbox, out) == ["a.txt"]
    for file in inbox.iterdir():
        file.unlink()
    assert kinds(night(inbox, out)) == {"deleted": 1}
    assert not (out / "earlier").exists()


def test_an_empty_night_writes_a_table_without_rows(tmp_path, out):
    pd.DataFrame(ROWS).to_parquet(data := tmp_path / "data.parquet")
    night(data, out)
    assert night(data, out).has_nothing_new
    assert pd.read_parquet(out / "anonymized.parquet").to_dict("list") == {"id": [], "text": []}


def test_output_in_private_is_not_replaced_before_it_is_collected(data, out):
    night(data, out, strategy="annotate")
    with pytest.raises(InputError, match="holds the last run's output"):
        due(data, out, strategy="annotate")


def test_a_second_run_of_the_series_is_refused_while_one_is_under_way(data, out):
    with planned(data, out, incremental=True), pytest.raises(SettingsError, match="under way"):
        due(data, out)
    assert len(due(data, out)) == 3


def test_a_newer_or_damaged_state_is_never_taken_for_an_empty_one(data, out, own_home):
    due(data, out)
    (state,) = own_home.glob("series/*.sqlite")
    with closing(sqlite3.connect(state)) as connection:
        connection.execute("PRAGMA user_version = 3")
    with pytest.raises(SettingsError, match="newer leakgauge"):
        due(data, out)
    state.write_text("not a database" * 100)
    with pytest.raises(SettingsError, match="is damaged"):
        due(data, out)


def test_a_cursor_column_that_a_file_lacks_is_an_error(data, out):
    assert len(due(data, out, cursor_column="tier")) == 3
    with pytest.raises(InputError, match=r"no column 'updated'.*--cursor-column"):
        due(data, out, cursor_column="updated")


def test_a_table_write_that_broke_off_does_not_block_the_commit():
    with open_state("series", b"key") as state:
        increment = Increment(state, "setup")
        increment.compare([Document(row, row, "", "Hello.") for row in range(1, 602)], has_ids=False)
        next(broken_off := increment.due_versions())
        assert len({*increment.due_versions()}) == 601
        increment.commit()
        assert state.count_published() == 601
        broken_off.close()


_ROWS = st.lists(st.tuples(st.sampled_from(["", "a", "b"]), st.sampled_from("xy")), max_size=5)


@settings(max_examples=25)
@given(nights=st.lists(_ROWS, max_size=3), has_ids=st.booleans())
def test_a_night_takes_what_the_last_one_lacked_however_rows_move_or_repeat(nights, has_ids, own_home):
    shutil.rmtree(own_home, ignore_errors=True)
    before = []
    for rows in nights:
        records = [Document(number, number, *row) for number, row in enumerate(rows, 1)]
        with open_state("series", b"key") as state:
            increment = Increment(state, "setup")
            increment.compare(records, has_ids=has_ids)
            taken = [(one.id * has_ids, one.text) for one in records if increment.is_due(one.row)]
            increment.commit()
        now = [(name * has_ids, text) for name, text in rows]
        assert all(taken.count(row) == max(now.count(row) - before.count(row), 0) for row in now)
        before = now


@pytest.mark.parametrize("given", ["*.jsnol", "exprots/*.jsonl", "empty", "header.csv"])
def test_a_new_series_that_finds_nothing_is_an_error_every_night(data, out, tmp_path, given):
    (tmp_path / "empty").mkdir()
    (tmp_path / "header.csv").write_text("id,text\n")
    for _ in range(2):
        with pytest.raises(InputError, match=r"no files to read|holds no records"):
            night(tmp_path / given, out, series="s")
    assert not (out / "metrics.json").exists()


def test_a_night_that_only_deletes_does_not_say_that_nothing_is_new(data, out):
    night(data, out)
    said = [assess(night(write_records(data, rows), out)) for rows in (ROWS, ROWS[:2], [], [])]
    assert [(one.tone, one.status) for one in said] == [
        ("neutral", "Nothing new"),
        ("neutral", "1 row is gone from the input"),
        ("caution", "The input is empty: 2 rows are gone"),
        ("caution", "The input is empty"),
    ]


def test_rows_come_again_when_a_correction_would_change_them_and_never_to_unmask_a_leak(data, out, tmp_path, command):
    rows = [f"{NAME} called.", f"{NAME} wrote to {FALSE_ALARM}.", f"The {FLAGGED} is broken.", "Nothing personal."]
    night(write_records(data, rows), reviewed := tmp_path / "reviewed")
    review(command, reviewed)
    assert kinds(night(data, out, corrections=reviewed)) == {"changed": 3, "unchanged": 1}
    assert NAME not in (out / "anonymized.jsonl").read_text()
    assert night(data, out, corrections=reviewed).has_nothing_new
    assert due(data, out) == ["r1", "r2"]  # what is no longer called harmless


def test_a_pattern_that_is_mistyped_later_is_an_error_and_the_series_forgets_nothing(data, out, tmp_path):
    night(tmp_path / "*.jsonl", out, series="s")
    for _ in range(2):
        with pytest.raises(InputError, match="no files to read"):
            night(tmp_path / "*.jsnol", out, series="s")
    assert kinds(night(tmp_path / "*.jsonl", out, series="s")) == {"unchanged": 3}
    data.unlink()
    assert kinds(night(tmp_path / "*.jsonl", out, series="s")) == {"deleted": 3}


def test_a_series_goes_on_hiding_a_marked_leak_without_the_corrections(data, out, tmp_path, command, own_home):
    night(write_records(data, [f"{NAME} called."]), reviewed := tmp_path / "reviewed")
    review(command, reviewed)
    night(data, out, corrections=reviewed)
    later = night(write_records(data, [f"{NAME} called twice.", f"Ask {NAME}."]), out)
    assert kinds(later) == {"new": 1, "changed": 1}
    assert NAME not in (out / "anonymized.jsonl").read_text()
    assert not any(NAME.encode() in file.read_bytes() for file in own_home.glob("series/*"))

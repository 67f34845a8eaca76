import json
import stat
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from leakgauge.errors import InputError
from leakgauge.measure.history import list_runs, load_run, save_run, store, trend
from support.runs import corpus, run_of


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("LEAKGAUGE_HOME", str(tmp_path / "home"))
    return tmp_path / "home/history"


def saved(run_id, series="nightly"):
    run = run_of(corpus(3), run_id, series)
    save_run(run.metrics, run.counts)
    return run


def ids(series=None):
    return [metrics.run.id for metrics in list_runs(series)]


def test_a_run_comes_back_as_it_was_saved_and_only_its_owner_can_read_it(folder):
    run = saved("abc")
    loaded = load_run("abc")
    assert loaded.metrics == run.metrics
    for name, frame in run.counts.items():
        pd.testing.assert_frame_equal(loaded.counts[name], frame)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())] == [0o700, 0o600]


def test_an_entry_from_before_a_frame_was_added_still_loads(monkeypatch):
    run = saved("abc")
    monkeypatch.setitem(store.COLUMNS, "added", {"key": "int64"})
    loaded = load_run("abc")
    assert (loaded.metrics, loaded.counts["added"].empty) == (run.metrics, True)


def test_runs_are_listed_by_series_oldest_first_and_a_retry_replaces_its_attempt():
    assert ids() == []
    for run_id, series in (("z", "nightly"), ("b", "weekly"), ("a/../a", "nightly"), ("b", "weekly")):
        run = saved(run_id, series)
    assert (ids(), ids("nightly")) == (["z", "a/../a", "b"], ["z", "a/../a"])
    assert [row.f1 for row in trend("weekly")] == [run.metrics.scores.micro.f1]


def test_a_prefix_finds_a_run_only_when_it_is_unambiguous():
    for run_id in ("ab", "abc1", "abd2"):
        saved(run_id)
    assert (load_run("abc").id, load_run("ab").id) == ("abc1", "ab")
    for reference, message in (("a", "3 runs"), ("x", "neither"), ("", "neither")):
        with pytest.raises(InputError, match=message):
            load_run(reference)


def test_a_run_folder_is_found_through_the_history_or_by_its_own_copy(tmp_path, folder):
    run = saved("abc")
    (tmp_path / "metrics.json").write_text(json.dumps(run.metrics.to_dict()))
    assert load_run(tmp_path).id == "abc"
    (folder / "abc.zip").unlink()
    with pytest.raises(InputError, match="not in the history"):
        load_run(tmp_path)
    save_run(run.metrics, run.counts, folder=tmp_path)
    assert load_run(tmp_path).metrics == run.metrics


@pytest.mark.parametrize("damage", [lambda whole: b"", lambda whole: whole[:200], lambda whole: bytes(99) + whole[99:]])
def test_a_damaged_entry_never_hides_the_others(folder, caplog, damage):
    saved("bad"), saved("good")
    (folder / "bad.zip").write_bytes(damage((folder / "bad.zip").read_bytes()))
    assert ids() == ["good"]
    assert "bad.zip" in caplog.text
    with pytest.raises(InputError, match="cannot be read"):
        load_run("bad")


def edit_metrics(entry, edit):
    with zipfile.ZipFile(entry) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    stored = json.loads(members["run.json"])
    edit(stored["metrics"])
    with zipfile.ZipFile(entry, "w") as archive:
        for name, content in (members | {"run.json": json.dumps(stored)}).items():
            archive.writestr(name, content)


@pytest.mark.parametrize(
    "edit",
    [
        lambda metrics: metrics.pop("gates"),
        lambda metrics: metrics["records"].update(judged="Nora"),
        lambda metrics: metrics["run"].update(started_at="Nora"),
    ],
)
def test_an_entry_with_wrong_metrics_is_skipped_and_not_quoted(folder, caplog, edit):
    saved("bad"), saved("good")
    edit_metrics(folder / "bad.zip", edit)
    assert ids() == ["good"]
    assert "bad.zip" in caplog.text
    assert "Nora" not in caplog.text


def test_unknown_keys_leave_an_entry_readable(folder):
    run = saved("abc")
    edit_metrics(folder / "abc.zip", lambda metrics: metrics.update(later=1))
    edit_metrics(folder / "abc.zip", lambda metrics: metrics["scores"]["micro"].update(later=[]))
    assert load_run("abc").metrics == run.metrics


def test_an_entry_of_another_version_is_not_misread(monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(store, "FORMAT_VERSION", 99)
        saved("new")
    with pytest.raises(InputError, match="another version"):
        load_run("new")


def test_runs_that_save_at_once_all_arrive():
    runs = [run_of(corpus(3), f"run{number % 4}") for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda run: save_run(run.metrics, run.counts), runs))
    assert [len(load_run(run_id).counts["records"]) for run_id in ids()] == [3] * 4

"""What users stored with the second release still opens whole."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from leakgauge import Anonymizer, AnonymizerConfig, AnonymizerResult, restore
from support.jobs import metrics_of, read_lines
from support.release import differences
from support.reviews import Judge, decided, imported, publish

RELEASE = Path(__file__).with_name("6211414")
PSEUDONYMS = json.loads((RELEASE / "pseudonyms.json").read_bytes())
VISITS = {
    "columns": {"patient": "customer_id", "name": "person", "born": "date_of_birth", "seen": "date"}
    | {"ward": "keep", "text": "text"},
    "subject_column": "patient",
    "strategy": "substitute",
}


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    """Works in a copy of the files, with their history and key as the user's own."""
    folder = shutil.copytree(RELEASE, tmp_path / "stored")
    monkeypatch.chdir(folder)
    monkeypatch.setenv("LEAKGAUGE_HOME", str(folder / "home"))
    monkeypatch.setenv("LEAKGAUGE_KEY", "a passphrase that protects nothing")
    return folder


def contents(folder):
    """A Word file by its parts, as its packed bytes depend on zlib. A mail's boundary is any that fits."""

    def read(file):
        if not zipfile.is_zipfile(file):
            return re.sub(rb"[0-9a-f]{24}", b"boundary", file.read_bytes())
        with zipfile.ZipFile(file) as package:
            return {name: package.read(name) for name in package.namelist()}

    return {file.name: read(file) for file in folder.iterdir()}


def chats_that_did_not_fail():
    return [row for row in read_lines(RELEASE / "chats.jsonl") if row["id"] != "c2"]


def test_a_review_in_progress_is_applied_as_it_was(command, stored):
    ended = command("review", "table", "--apply")
    assert ended.status == 0, ended.stderr
    assert (stored / "table/anonymized.csv").read_bytes() == (stored / "table.applied.csv").read_bytes()


def test_a_review_in_progress_goes_on_with_the_sample_that_it_exported(command, stored):
    ended = imported(command, stored / "table", decided(read_lines(stored / "table.sample.jsonl")))
    assert "Measured on 4 of 4 passages: 4 leaks" in ended.stdout
    (listed,) = json.loads(command("history", "--json").stdout)
    assert listed["estimate"]["leaks"] == metrics_of(stored / "table")["estimate"]["leaks"] == 4


def test_a_reviews_corrections_serve_a_new_run(stored):
    out = publish(stored / "visits.csv", stored / "again", corrections=["table"], **VISITS)
    assert (out / "anonymized.csv").read_bytes() == (stored / "table.applied.csv").read_bytes()


def test_a_history_entry_is_a_baseline(command, stored):
    released = metrics_of(stored / "table")
    shutil.rmtree("table")
    out = publish(Path("visits.csv"), stored / "again", series="visits", baseline="last", **VISITS)
    assert metrics_of(out)["gates"]["passed"] is True

    comparison = json.loads(command("compare", released["run"]["id"], "again", "--json").stdout)
    (recall,) = [one for one in comparison["changes"] if (one["figure"], one["label"]) == ("unaided_recall", None)]
    assert (comparison["paired"], recall["before"]) == (True, released["known_values"]["recall"])


def test_the_review_of_nested_records_is_applied_without_the_failed_one(command, stored):
    for _ in range(2):
        ended = command("review", "nested", "--apply")
        assert ended.status == 0, ended.stderr
    released = read_lines(stored / "nested.applied.jsonl")
    assert read_lines(stored / "nested/anonymized.jsonl") == [row for row in released if row]


def test_documents_are_written_again_from_their_templates(command, stored):
    ended = command("review", "documents", "--apply")
    assert ended.status == 0, ended.stderr
    released = contents(stored / "documents.applied")
    released["000004.vtt"] = released["000004.vtt"].replace(b"\n now", b"\n[SFRK+2] now")  # it lost a line break
    assert contents(stored / "documents/anonymized") == released


def test_documents_are_restored_with_the_text_that_is_now_taken_as_hidden(command, stored):
    ended = command("restore", "documents/anonymized", "--out", "restored")
    assert ended.status == 0, ended.stderr
    assert contents(stored / "restored") == contents(stored / "documents.restored")


def test_tokens_give_back_numbers_and_escaped_strings(command, stored):
    assert (stored / "nested/anonymized.jsonl").read_text().count(":enc2:") == 3
    assert command("restore", "nested/anonymized.jsonl", "--out", "restored.jsonl").status == 0
    assert list(filter(None, read_lines(stored / "restored.jsonl"))) == chats_that_did_not_fail()


def test_a_saved_result_keeps_its_typed_cells_and_figures(stored):
    result, released = AnonymizerResult.load("result.json"), json.loads((stored / "result.read.json").read_bytes())
    assert result.rows == released["rows"]
    figures = json.loads(json.dumps(result.metrics))
    changed = differences(released["metrics"], figures)
    # These are worked out anew: the intervals were too narrow, and the estimate follows today's calibration.
    assert [one for one in changed if "interval" not in one and not one.startswith("/estimate/")] == []
    assert figures["estimate"]["hidden"] == pytest.approx(released["metrics"]["estimate"]["hidden"], abs=0.05)


def test_a_saved_result_is_judged_and_saved_again():
    Anonymizer(judge=Judge()).evaluate(AnonymizerResult.load("nested_result.json")).save("again.json")
    assert restore(list(filter(None, AnonymizerResult.load("again.json").rows))) == chats_that_did_not_fail()


@pytest.mark.parametrize("strategy", ["hash", "placeholder", "substitute"])
def test_a_key_gives_typed_cells_and_their_mentions_the_same_pseudonyms(strategy):
    config = AnonymizerConfig(strategy=strategy, **PSEUDONYMS["settings"])
    assert Anonymizer(config).run(PSEUDONYMS["rows"]).rows == PSEUDONYMS[strategy]

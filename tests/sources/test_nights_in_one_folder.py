"""What becomes of a night that nobody has collected yet."""

import json
import shutil

import pytest

from leakgauge import score_files
from leakgauge.errors import InputError
from support.jobs import metrics_of, read_lines, write_records
from support.nights import KilledError, due, kinds, night, published_ids, run
from support.reviews import NAME, review

ROWS = [{"id": number, "text": f"Mail user{number}@example.org."} for number in (1, 2)]
BROKEN = {"id": 3, "text": ["a list"]}


@pytest.fixture
def data(tmp_path):
    return write_records(tmp_path / "data.jsonl", ROWS)


def set_aside(out):
    return [published_ids(folder) for folder in sorted(out.glob("earlier/*"))]


@pytest.mark.parametrize("other", ["run", "series", "table", "score"])
def test_no_other_run_deletes_an_uncollected_night(data, out, sql, tmp_path, other):
    night(data, out)
    gold = write_records(tmp_path / "gold.jsonl", [{"id": 7, "text": "Nora", "spans": [[0, 4, "person"]]}])
    {
        "run": lambda: run(gold, out),
        "series": lambda: night(gold, out),
        "table": lambda: night("sql:tickets", out, database_env="DB", out_table="clean"),
        "score": lambda: score_files(gold, gold, out=out),
    }[other]()
    assert set_aside(out) == [[1, 2]]


def test_no_other_run_deletes_a_night_whose_output_is_private(data, out):
    night(data, out, strategy="annotate")
    with pytest.raises(InputError, match="holds the last run's output"):
        run(data, out)


def test_a_night_that_counted_is_kept_though_a_review_has_failed_it_since(data, out, command):
    write_records(data, [{"id": 1, "text": f"{NAME} wrote to a@example.org."}])
    night(data, out)
    passed = {"gate": "min_hidden", "passed": True, "figure": 0.95, "limit": 0.9, "detail": ""}
    (out / "metrics.json").write_text(json.dumps(metrics_of(out) | {"gates": {"passed": True, "verdicts": [passed]}}))
    assert review(command, out).status == 1
    night(data, out)
    assert set_aside(out) == [[1]]


def test_a_retry_publishes_all_of_its_night_and_only_once(data, out):
    night(write_records(data, [{"id": 0, "text": "An earlier night."}]), out)
    write_records(data, [{"id": 0, "text": "An earlier night."}, *ROWS, BROKEN])
    for _ in range(3):
        metrics = night(data, out, run_id="tuesday")
        assert (published_ids(out), set_aside(out)) == ([1, 2, 3], [[0]])
    assert kinds(metrics) == {"retried": 3, "unchanged": 1}
    assert due(data, out) == ["3"]


@pytest.mark.parametrize("mishap", ["a row is gone", "a gate fails"])
def test_a_retry_that_cannot_stand_for_the_first_attempt_sets_it_aside(data, out, mishap):
    night(data, out, run_id="monday")
    if mishap == "a row is gone":
        night(write_records(data, ROWS[:1]), out, run_id="monday")
    else:
        night(data, out, run_id="monday", min_f1=1)
    assert set_aside(out) == [[1, 2]]


def test_the_rows_of_a_retry_that_is_killed_while_it_publishes_come_again(data, out):
    night(data, out, run_id="monday")
    with pytest.raises(KilledError):
        night(data, out, run_id="monday", killed_after="table")
    assert due(data, out) == ["1", "2"]


@pytest.mark.parametrize(("suffix", "listing"), [(".html", "files.csv"), (".txt", "ids.jsonl")])
def test_documents_are_numbered_on_and_each_night_keeps_its_list_in_private(tmp_path, out, suffix, listing):
    for names in (["Nora", "Omar"], ["Pia"], [], ["Ada"]):
        shutil.rmtree(inbox := tmp_path / "inbox", ignore_errors=True)
        inbox.mkdir()
        for name in names:
            (inbox / f"{name}{suffix}").write_text("<p>Hello.</p>")
        for _ in range(2):
            night(inbox, out, run_id=f"night-{len(names)}-{names[:1] == ['Ada']}")
    first, second = nights = sorted(out.glob("earlier/*"), key=lambda one: metrics_of(one)["run"]["started_at"])
    numbers = [sorted(file.stem for file in (folder / "anonymized").iterdir()) for folder in (*nights, out)]
    assert numbers == [["000001", "000002"], ["000003"], ["000004"]]
    assert [(line["row"], line["id"]) for line in read_lines(out / "private/records.jsonl")] == [(4, f"Ada{suffix}")]
    kept = out / "private/earlier" / second.name / listing
    assert ("3" in kept.read_text(), "Pia" in kept.read_text(), kept.stat().st_mode & 0o077) == (True, True, 0)
    assert not [file for file in out.glob("earlier/**/*.*") if b"Pia" in file.read_bytes()]

    shutil.rmtree(first)  # collected
    (inbox / f"Ada{suffix}").unlink()
    night(inbox, out)
    assert {one.name for one in out.glob("private/earlier/*")} == {one.name for one in out.glob("earlier/*")}


def test_a_failed_document_of_a_later_night_comes_again_and_a_review_keeps_the_numbers(tmp_path, out, command):
    (inbox := tmp_path / "inbox").mkdir()
    (inbox / "m.html").write_text("<p>Hello.</p>")
    night(inbox, out)
    (inbox / "a.docx").write_text("No Word file.")
    (inbox / "b.html").write_text(f"<p>{NAME} called.</p>")
    assert night(inbox, out).failures[0].rows == [2]
    review(command, out, "--apply")
    assert NAME not in (out / "anonymized/000003.html").read_text()
    assert due(inbox, out) == ["a.docx"]

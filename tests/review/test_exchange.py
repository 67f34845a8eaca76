import json
import shutil

import pytest

from leakgauge.measure.history import list_runs, load_run
from support.jobs import metrics_of, read_lines, records_of, write_records
from support.release import RELEASE
from support.reviews import FLAGGED, NAME, TEXTS, decided, exported, imported, marks, publish, review


def estimate_of(run):
    return metrics_of(run)["estimate"]


def test_a_seed_repeats_the_sample_which_shows_no_flag_and_is_private(command, large, small):
    first, other, again = (exported(command, large, "-n", 20, "--seed", seed) for seed in (1, 2, 1))
    assert first == again != other
    texts = {record["id"]: record["text"] for record in records_of(large)}
    assert all(texts[line["id"]][line["start"] : line["end"]] == line["text"] for line in first)
    assert len({(line["id"], line["start"]) for line in first}) == 20
    assert json.dumps(exported(command, small)).count(FLAGGED) == 1
    private = [small.with_name("sample.jsonl"), *(small / "private" / "review").iterdir()]
    assert {path.stat().st_mode & 0o777 for path in private} == {0o600}


def test_the_measurement_becomes_the_estimate_everywhere_and_settles_the_gate(command, large):
    assert imported(command, large, decided(exported(command, large, "--seed", 1))).status == 0
    estimate = estimate_of(large)
    assert (estimate["basis"], estimate["sample_size"]) == ("review", 150)
    assert estimate["known_leaks"] <= estimate["leaks_interval"][0] <= 60 <= estimate["leaks_interval"][1]
    assert estimate["interval"][0] < estimate["hidden"] < estimate["interval"][1]
    assert metrics_of(large)["gates"]["verdicts"][0]["figure"] == estimate["interval"][0]
    assert list_runs()[0].to_dict() == load_run(large).metrics.to_dict() == metrics_of(large)
    report = (large / "report.html").read_text()
    assert f"About {estimate['leaks']} identifiers" in report
    assert f"150 of {estimate['passages']} passages (method: {estimate['method']})" in report
    assert NAME not in report + json.dumps(metrics_of(large))


def test_an_unread_or_missing_line_is_never_clean(command, large, tmp_path):
    lines, before = exported(command, large, "--seed", 1), metrics_of(large)
    imported(command, large, lines)
    assert metrics_of(large) == before
    copy = shutil.copytree(large, tmp_path / "copy")
    clean = [line | {"leaks": []} for line in lines if NAME not in line["text"]]
    imported(command, large, clean + [line for line in lines if NAME in line["text"]])
    imported(command, copy, clean[::-1])
    assert estimate_of(large) == estimate_of(copy)
    assert estimate_of(large)["sample_size"] == len(clean)
    assert estimate_of(large)["leaks_interval"][1] >= 60


def test_samples_add_up_and_a_second_import_adds_nothing(command, large):
    first = decided(exported(command, large, "-n", 30, "--seed", 1))
    exported(command, large, "-n", 30, "--seed", 2)
    for _ in range(2):
        imported(command, large, [{key: line[key] for key in ("id", "start", "end", "leaks")} for line in first])
        assert estimate_of(large)["sample_size"] == 30
    imported(command, large, decided(exported(command, large, "-n", 1000, "--seed", 1)))
    assert estimate_of(large)["leaks_interval"] == [60, 60]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"leaks": [{"start": 5000, "end": 5004}]}, "does not start in the passage"),
        ({"leaks": [{"start": NAME}]}, "no valid `leaks`"),
        ({"start": 1}, "is no passage"),
        ({"text": NAME}, "is no passage"),
        ({"sample": {"run": "other", "seed": 1, "size": 4}}, "another run"),
    ],
)
def test_a_bad_line_is_named_and_nothing_of_its_file_counts(command, small, change, message):
    lines, before = decided(exported(command, small)), metrics_of(small)
    ended = imported(command, small, [*lines[:3], lines[3] | change])
    assert (ended.status, metrics_of(small)) == (2, before)
    assert "Line 4" in ended.stderr
    assert message in ended.stderr
    assert NAME not in ended.stderr


def test_the_output_of_an_audit_is_measured_and_ranked_again(command, tmp_path, own_home):
    records = [
        {"text": text, "a": text.replace("example.org", "[X]"), "b": text.replace(NAME, "[X]")} for text in TEXTS
    ]
    audit = publish(records, tmp_path / "audit", audited=["a", "b"])
    assert "Name one of them" in command("review", audit, "--apply").stderr
    review(command, audit / "a")
    assert metrics_of(audit)["outputs"]["a"]["estimate"]["leaks_interval"] == [2, 2]
    before = (audit / "a" / "anonymized.jsonl").read_bytes()
    assert "do not reproduce" in command("review", audit / "a", "--apply").stderr
    assert (audit / "a" / "anonymized.jsonl").read_bytes() == before


def test_a_run_of_the_first_release_can_be_measured_and_corrected(command, tmp_path, own_home):
    shutil.copytree(RELEASE / "home", own_home)
    run = shutil.copytree(RELEASE / "run", tmp_path / "run")
    lines = [line | {"leaks": marks(line, "refund")} for line in exported(command, run)]
    imported(command, run, lines, "--apply")
    assert estimate_of(run)["leaks"] == sum(len(line["leaks"]) for line in lines) > 0
    assert "refund" not in (run / "anonymized.jsonl").read_text()


def test_an_output_that_hides_nothing_gets_no_measurement(command, tmp_path, own_home):
    run = publish(TEXTS, tmp_path / "run", strategy="annotate")
    before = metrics_of(run)
    assert "hides nothing" in review(command, run).stdout
    assert (metrics_of(run)["estimate"], metrics_of(run)["review"]) == (before["estimate"], None)


def with_own_estimate(run, **estimate):
    (run / "metrics.json").write_text(json.dumps(metrics_of(run) | {"estimate": estimate}))
    shutil.rmtree(run / "private" / "review")
    return run


@pytest.mark.parametrize(("counted", "hidden"), [(18, 18 / 20), (None, 3 / 5)])
def test_the_share_rests_on_the_judges_count_or_else_on_the_masks(command, small, counted, hidden):
    review(command, with_own_estimate(small, hidden_identifiers=counted, left_by_policy={"health": 4}))
    estimate = estimate_of(small)
    assert (estimate["hidden"], estimate["left_by_policy"]) == (hidden, {"health": 4})
    assert estimate["interval"][0] < hidden
    assert (estimate["direct"]["leaks"], estimate["indirect"]["leaks"]) == (2, 0)


@pytest.mark.parametrize(
    ("labelled", "marked", "basis"), [(4, True, "gold"), (3, True, "review"), (4, False, "review")]
)
def test_only_complete_gold_for_every_record_outranks_a_review(command, tmp_path, own_home, labelled, marked, basis):
    def spans(text):
        return [[text.index(NAME), text.index(NAME) + len(NAME), "person"]] if marked and NAME in text else []

    records = [{"text": text} | ({"spans": spans(text)} if row < labelled else {}) for row, text in enumerate(TEXTS)]
    run = with_own_estimate(publish(records, tmp_path / "run"), basis="gold", leaks=2 * marked)
    review(command, run)
    assert estimate_of(run)["basis"] == basis


def test_a_review_never_shows_fewer_leaks_than_the_gold(command, tmp_path, own_home):
    gold = {"spans": [{"start": 0, "end": len(NAME), "label": "person"}]}
    partly_labelled = publish([{"text": TEXTS[0]} | gold, *({"text": text} for text in TEXTS[1:])], tmp_path / "run")
    released = shutil.copytree(RELEASE / "audit", tmp_path / "audit") / "careless"
    for run, known in ((partly_labelled, 1), (released, 7)):
        for _ in range(2):
            imported(command, run, [line | {"leaks": []} for line in exported(command, run)])
            estimate = estimate_of(run)
            assert (estimate["basis"], estimate["known_leaks"], estimate["leaks"]) == ("review", known, known)
            assert estimate["interval"][1] < 1


def test_a_count_of_hidden_identifiers_that_is_small_or_uncertain_widens_the_interval(command, small, large):
    review(command, with_own_estimate(small, hidden_identifiers=3))
    assert estimate_of(small)["interval"][0] < 2 / (2 + 2)
    with_own_estimate(large, hidden_identifiers=100, reason="some records went unjudged")
    imported(command, large, decided(exported(command, large, "-n", 1000)))
    estimate = estimate_of(large)
    assert estimate["interval"][0] < 600 / (600 + 60) < estimate["interval"][1]
    assert "uncertain" in estimate["reason"]


def test_a_place_that_is_marked_twice_is_one_leak(command, small):
    lines = exported(command, small)
    imported(command, small, [line | {"leaks": marks(line, NAME) + marks(line, NAME, "city")} for line in lines])
    assert estimate_of(small)["leaks_interval"] == [2, 2]


def test_an_export_stays_out_of_the_shareable_files_and_overwrites_nobodys_work(command, small, tmp_path):
    read = write_records(tmp_path / "read.jsonl", decided(exported(command, small)))
    source = write_records(tmp_path / "input.jsonl", TEXTS)
    for path in (read, source, small / "report.html", small / "private" / "review.html"):
        before = path.read_bytes()
        assert (command("review", small, "--export", path).status, path.read_bytes()) == (2, before)
    assert command("review", small, "--export", small / "sample.jsonl").status == 2
    assert not (small / "sample.jsonl").exists()
    assert command("review", small, "--export", small / "private" / "sample.jsonl").status == 0


def test_doubted_passages_are_drawn_more_often(command, large):
    records = records_of(large)
    for record in records:
        starts = range(0, len(record["text"]), 100) if record["row"] <= 2 else ()
        record["doubts"] = [{"start": one, "end": one + 1, "label": "person", "probability": 0.3} for one in starts]
    write_records(large / "private" / "records.jsonl", records)
    lines = exported(command, with_own_estimate(large), "-n", 60, "--seed", 1)
    assert 12 < sum(line["row"] <= 2 for line in lines) < 40


def test_a_rewrite_is_read_beside_its_original_and_withheld_if_it_leaks(command, tmp_path, own_home):
    records = [{"text": text, "other": text.replace("@example.org", " at a firm")} for text in TEXTS]
    run = publish(records, tmp_path / "audit", audited=["other"], strategy="rewrite")
    assert {line["rewrite"] for line in exported(command, run)} == {record["other"] for record in records}
    review(command, run, "--apply")
    assert [line["text"] is None for line in read_lines(run / "anonymized.jsonl")] == [True, True, True, False]
    assert estimate_of(run)["leaks"] == 2

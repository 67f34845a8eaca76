"""The figures and the pages agree with the review, and describe the file that will be shared."""

import json
import re

import pandas as pd
import pytest

from leakgauge.measure.history import list_runs
from leakgauge.report.verdict import assess
from leakgauge.review.apply import apply_corrections
from leakgauge.review.decisions import Decision, GivenMark, Undo, check_marks
from leakgauge.review.folder import ReviewedRun, read_run
from leakgauge.review.publishing import publish_measurement
from leakgauge.review.session import Request, Session
from support.jobs import metrics_of, read_lines
from support.reviews import FLAGGED, NAME, TEXTS, decided, exported, imported, marks, publish, review

ADDRESS = "nora@example.org"
FIGURES = ("estimate", "coverage", "verified_coverage", "entity_coverage", "scores", "masking", "gates", "risk")


def fix(folder, value, label="person", *, harmless=False, most=None, everywhere=None):
    """Marks a value in Fix mode, in each passage that has it."""
    run = ReviewedRun(folder)
    passages = ((number, run.index.locate(number)) for number in range(len(run.index)))
    for number, one in [pair for pair in passages if value in pair[1].line["text"][pair[1].start : pair[1].end]][:most]:
        given = marks({"start": one.start, "text": one.line["text"][one.start : one.end]}, value, label)
        own = check_marks([GivenMark(**mark, everywhere=everywhere) for mark in given], one, [], harmless=harmless)
        leaks, freed = ((), own) if harmless else (own, ())
        run.log.append(Decision(mode="fix", passage=number, leaks=leaks, harmless=freed))
    publish_measurement(run)


def apply(folder, *, undone=0):
    run = ReviewedRun(folder)
    run.log.append(*[Undo()] * undone)
    apply_corrections(run)
    publish_measurement(run)
    return metrics_of(folder)


def figures_of(metrics):
    return {name: metrics[name] for name in FIGURES}


def row_of(folder, label):
    section = (folder / "report.html").read_text().partition("Leaks by label")[2].partition("</section>")[0]
    (row,) = (row for row in section.split("<tr>") if f"<td>{label}</td>" in row)
    return re.findall(r'<td class="number[^>]*>(\d+)<', row)


@pytest.fixture
def labelled(tmp_path, own_home):
    def gold(text):
        places = (*marks({"start": 0, "text": text}, NAME), *marks({"start": 0, "text": text}, ADDRESS, "email"))
        return {"text": text, "spans": list(places)}

    records = [gold(TEXTS[1]), gold(f"{NAME} and {FLAGGED} left."), gold(f"Write to {ADDRESS} today.")]
    return publish(records, tmp_path / "labelled", min_recall={"email": 0.9}, min_hidden=0.05)


def test_leaks_found_in_fix_mode_count_and_stand_under_their_label(tmp_path, own_home):
    texts = [f"{NAME} wrote entry {number} for clerk{number}@example.org." for number in range(6)]
    run = publish([*texts, TEXTS[2]], tmp_path / "run")
    fix(run, NAME)
    metrics = read_run(run)
    assert metrics.estimate.known_leaks == 6
    assert row_of(run, "person") == ["7", "0", "6"]
    assert any("6 leaks that a person found" in one for one in assess(metrics).reservations)
    assert apply(run)["review"]["found"] == {"person": {"marked": 6, "readable": 0, "unflagged": 0}}
    assert row_of(run, "person") == ["1", "0", "6"]
    assert not any("a person found" in one for one in assess(read_run(run)).reservations)


def test_found_leaks_are_a_floor_for_the_estimate_and_fail_its_gate(large):
    before = metrics_of(large)["estimate"]
    fix(large, "Entry", everywhere=False)
    metrics = metrics_of(large)
    estimate = metrics["estimate"]
    assert estimate["known_leaks"] == estimate["direct"]["leaks"] == estimate["leaks_interval"][0] == 600
    assert estimate["leaks"] == 600 + before["indirect"]["leaks"]
    assert estimate["interval"][0] <= estimate["hidden"] <= estimate["interval"][1] < 0.6 < before["hidden"]
    assert (estimate["basis"], metrics["gates"]["passed"]) == (before["basis"], False)


def test_a_found_leak_that_the_gold_lacks_is_one_more(labelled):
    fix(labelled, NAME)
    assert metrics_of(labelled)["estimate"]["leaks_interval"][0] == 2
    fix(labelled, FLAGGED)
    estimate = metrics_of(labelled)["estimate"]
    assert (estimate["known_leaks"], estimate["leaks"], estimate["hidden"]) == (3, 3, 0.4)


def test_found_leaks_move_an_audited_output_down_the_ranking(tmp_path, own_home):
    def record(text):
        hidden = text.replace(ADDRESS, "[EMAIL]")
        spans = marks({"start": 0, "text": text}, ADDRESS, "email")
        return {"text": text, "spans": spans, "first": hidden, "second": hidden}

    records = [record(f"We told them, asked them and thanked them at {ADDRESS}.")]
    audit = publish(records, tmp_path / "audit", audited=["first", "second"])
    assert metrics_of(audit)["ranking"][0]["output"] == "first"
    fix(audit / "first", "them")
    assert metrics_of(audit)["ranking"][0]["output"] == "second"
    publish(records, audit, audited=["first", "second"])
    assert metrics_of(audit)["ranking"][0]["output"] == "second"


def test_a_repair_stays_one_in_a_corrected_record(tmp_path, own_home):
    run = publish([f"{NAME} and {FLAGGED} wrote to {ADDRESS}."], tmp_path / "run", repair=True)
    own = metrics_of(run)["coverage"]
    fix(run, NAME)
    coverage = apply(run)["coverage"]
    assert (coverage["counts"]["leaked"], coverage["remaining"]) == (1, own["remaining"])


def test_the_served_page_shows_the_corrected_output(small):
    session = Session(ReviewedRun(small))
    fix(small, NAME, most=1)
    apply(small)
    assert "[REDACTED_PERSON]" in str(session.answer("undo", Request(mode="fix"))["passage"]["output"])


def test_a_mark_of_other_leaves_the_direct_and_indirect_figures(command, large):
    lines = exported(command, large, "-n", 50, "--seed", 1)
    imported(command, large, [one | {"leaks": marks(one, NAME, "other")} for one in lines])
    estimate = metrics_of(large)["estimate"]
    assert (estimate["direct"]["leaks"], estimate["indirect"]["leaks"]) == (0, estimate["leaks"])
    assert estimate["direct"]["interval"][0] < estimate["hidden"]  # each may have been a name


def test_the_figures_after_applying_are_those_of_a_run_with_the_corrections(labelled, tmp_path):
    fix(labelled, NAME, most=1)
    applied = apply(labelled)
    again = metrics_of(publish(tmp_path / "data.jsonl", tmp_path / "again", corrections=labelled))
    assert applied["scores"]["hidden"] == 1
    assert (applied["coverage"], applied["masking"]) == (again["coverage"], again["masking"])
    assert applied["estimate"] == again["estimate"] | {"corrected_records": 2}
    assert "corrections, which changed 2 records" in (report := (labelled / "report.html").read_text())
    assert "This is before the review" not in report
    assert next(one for one in list_runs() if one.run.id == applied["run"]["id"]).scores.hidden == 1
    assert (labelled / "private/review.html").read_text().count("REDACTED_PERSON") == 2


def test_an_unmasked_identifier_lowers_the_figures_until_it_is_undone(labelled):
    own = metrics_of(labelled)
    fix(labelled, ADDRESS, "email", harmless=True)
    applied = apply(labelled)
    assert (own["scores"]["hidden"], applied["scores"]["hidden"]) == (0.5, 0)
    assert (applied["estimate"]["known_leaks"], applied["masking"]["share"]) == (4, 0)
    assert [one["passed"] for one in own["gates"]["verdicts"]] == [True, True]
    assert [one["passed"] for one in applied["gates"]["verdicts"]] == [False, False]
    assert applied["review"]["applied"]["identifiers_exposed"] == 2
    assert apply(labelled) == applied
    assert apply(labelled, undone=2) == own


def test_applying_exits_with_1_when_it_fails_a_gate(command, labelled):
    assert command("review", labelled, "--apply").status == 0
    fix(labelled, ADDRESS, "email", harmless=True)
    ended = command("review", labelled, "--apply")
    assert (ended.status, "fails" in ended.stdout) == (1, True)
    assert "from text that other checks hold to be personal" in (labelled / "report.html").read_text()


def test_a_sample_still_speaks_for_the_unread_passages_after_applying(command, large):
    lines = exported(command, large, "-n", 50, "--seed", 1)
    imported(command, large, [one | {"leaks": marks(one, NAME, everywhere=False)} for one in lines])
    before, after = metrics_of(large)["estimate"], apply(large)["estimate"]
    assert (after["basis"], after["known_leaks"]) == ("review", 0)
    assert after["leaks"] == before["leaks"] - before["known_leaks"] > before["known_leaks"] > 0


def test_the_linkage_is_unknown_once_a_mask_is_lifted(tmp_path, own_home):
    texts = [f"Case{n} topic{n} item{n} is for c{n}@example.org and nobody else at all. " * 8 for n in range(60)]
    run = publish(texts, tmp_path / "run")
    own = metrics_of(run)["risk"]["linkage"]
    fix(run, "Case7 ")
    assert apply(run)["review"]["applied"]["not_measured_again"] == ["the linkage"]
    fix(run, "c8@example.org", "email", harmless=True)
    assert own["rate"] is not None
    assert apply(run)["risk"]["linkage"]["rate"] is None


@pytest.mark.parametrize("nested", [False, True])
def test_a_correction_reaches_kept_columns_and_can_be_undone(tmp_path, own_home, nested):
    rows = [{"text": text, "owner": f"Mr {NAME}", "size": 3} for text in TEXTS]
    source, settings = tmp_path / ("input.jsonl" if nested else "input.csv"), {"keep": ["owner", "size"]}
    if nested:
        source.write_text("\n".join(json.dumps(row | {"text": {"body": row["text"]}}) for row in rows))
        settings["text_column"] = ["text.body"]
    else:
        pd.DataFrame(rows).to_csv(source, index=False)
    run = publish(source, tmp_path / "run", **settings)
    file = run / f"anonymized{source.suffix}"
    own = file.read_text()
    fix(run, NAME, most=1)
    for _ in range(2):
        assert apply(run)["review"]["applied"]["kept_cells"] == 4
        assert file.read_text().count("Mr [REDACTED_PERSON]") == 4
    again = publish(source, tmp_path / "again", corrections=run, **settings)
    assert (again / file.name).read_text() == file.read_text()
    apply(run, undone=1)
    assert file.read_text() == own


def test_the_same_job_carries_the_review_over(command, small):
    review(command, small)
    measured = metrics_of(small)
    again = metrics_of(publish(TEXTS, small))
    assert again["run"]["id"] != measured["run"]["id"]
    assert (figures_of(again), again["review"]) == (figures_of(measured), measured["review"])

    apply(small)
    again = metrics_of(publish(TEXTS, small))
    assert figures_of(again) == figures_of(measured)
    assert "corrections are not in the new file" in again["warnings"][-1]
    assert apply(small)["warnings"] == measured["warnings"]


def test_another_output_sets_the_review_aside_and_says_so(command, small):
    imported(command, small, decided(exported(command, small)))
    measured = metrics_of(small)
    again = metrics_of(publish(TEXTS[1:], small))
    assert (again["review"], "private/review/replaced/1" in again["warnings"][-1]) == (None, True)
    publish(TEXTS, small)
    kept = small / "private/review/replaced/1"
    assert metrics_of(kept) == measured
    assert sum(line.get("event") == "decision" for line in read_lines(kept / "decisions.jsonl")) == 4

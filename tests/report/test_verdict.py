import re
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.measure.figures.estimate import Estimate, PartEstimate
from leakgauge.measure.figures.review import Review, Sample
from leakgauge.measure.history.store import save_run, trend
from leakgauge.measure.metrics import parse_metrics
from leakgauge.model.labels import TREE
from leakgauge.model.outcomes import Failure
from leakgauge.report.tables import gate_rows, ranking_rows, summary_rows
from leakgauge.report.verdict import assess
from leakgauge.text.wording import percent, percent_range
from support.release import recorded
from support.reports import NORA, clean, estimate_of, failed, leaky, ranked, repaired, unjudged, with_estimate
from support.runs import changed, corpus, gated, run_of, with_gates
from support.scoring import outcome, with_output

pytestmark = pytest.mark.usefixtures("own_home")
FLOOR = {"min_coverage": 0.9}
ESTIMATE = estimate_of()


@cache
def enough():
    return [clean(key) for key in range(1, 101)]


def metrics_of(outcomes=None, estimate=ESTIMATE, gates=FLOOR, setup=None):
    return with_estimate(run_of(outcomes or enough(), setup=setup), estimate, **gates).metrics


def verdict(*arguments, **options):
    return assess(metrics_of(*arguments, **options))


def assert_amber(assessment, reservation):
    assert assessment.tone == "caution"
    assert [one for one in assessment.reservations if reservation in one]


@pytest.mark.parametrize(
    ("gates", "tone", "status"),
    [
        (FLOOR, "passed", "Passed: meets the agreed floor of 90%"),
        ({"min_hidden": 0.95}, "passed", "Passed: meets the agreed floor of 95%"),
        (FLOOR | {"max_unjudged": 0}, "passed", "Passed: meets the agreed floor of 90% and 1 other limit"),
        ({"min_hidden": 0.995, "max_unjudged": 0}, "failed", "Failed: does not meet the agreed floor of 99.5%"),
        ({"min_hidden": 0.96}, "caution", "Not settled: not shown to meet the agreed floor of 96%"),
        ({"min_hidden": 0.96, "min_f1": 0.5}, "failed", "Failed: does not meet 1 of 2 agreed limits"),
        ({}, "neutral", "No verdict: no limit was set"),
        ({"baseline": "last"}, "caution", "No verdict: no limit could be checked"),
        (FLOOR | {"baseline": "last"}, "caution", "Passed: meets the agreed floor of 90%, with reservations"),
        ({"max_unjudged": 0}, "caution", "Passed: meets the agreed limit, with reservations"),
    ],
)
def test_the_status_follows_the_gates(gates, tone, status):
    assessment = verdict(gates=gates)
    assert (assessment.tone, assessment.status) == (tone, status)


def test_the_verdict_says_what_was_sought_what_is_left_on_what_evidence_and_what_to_do():
    assessment = assess(changed(metrics_of(), languages={"en": 0.9, "de": 0.09, "fr": 0.01}))
    said = assessment.statements
    assert assessment.headline == "About 97% of the identifiers are hidden (likely 95% to 99%)"
    assert list(said) == ["Looked for", "Still readable", "Evidence", "Damage", "Next"]
    assert said["Looked for"].endswith("90% English and 9% German.")
    assert said["Still readable"].startswith("About 30 identifiers (likely 10 to 50): 4 direct, ")
    assert "26 indirect" in said["Still readable"]
    assert all(one in said["Evidence"] for one in ("models", "all 100 records"))
    assert said["Damage"].startswith("44% of the text was masked.")
    assert "`leakgauge review RUN`" in said["Next"]


@pytest.mark.parametrize(
    "first",
    [
        failed(),
        unjudged(),
        with_output(clean(), needs_human_review=True),
        replace(clean(), failures=(Failure("validity", "timed out"),)),
    ],
)
def test_a_record_that_fell_short_keeps_passed_gates_from_looking_clean(first):
    metrics = metrics_of([first, *enough()])
    assert metrics.gates.passed
    assert assess(metrics).tone == "caution"
    assert assess(metrics).status.startswith("Incomplete")


def test_null_coverage_never_looks_clean():
    assert_amber(verdict([outcome("Hello", seen=[])], gates={"max_unjudged": 0}), "undefined")


def test_a_warning_is_a_reservation():
    assessment = assess(changed(metrics_of(), warnings=["Skipped hidden folders: 2."]))
    assert (assessment.tone, assessment.reservations) == ("caution", ["Skipped hidden folders: 2."])


@pytest.mark.parametrize("gates", [FLOOR, {}])
def test_few_identifiers_are_too_little_evidence_however_well_they_are_hidden(gates):
    assessment = verdict(enough()[:99], gates=gates)
    assert assessment.status == "Too little evidence to say"
    assert_amber(assessment, "Only 99 identifiers")


def test_a_sample_of_few_records_is_too_little_evidence_however_much_they_hold():
    names = [(f"Name{number:03}", "person") for number in range(100)]
    long = outcome(" ".join(name for name, _ in names), None, names, names)
    assert verdict([long]).tone == "passed"
    assert_amber(verdict([long, outcome("Hello", key=1)]), "sample has only 1 record")


@pytest.mark.parametrize("estimate", [None, estimate_of(known_leaks=15)])
def test_gold_below_the_floor_fails_the_gate_that_the_judge_would_pass(estimate):
    missed = [outcome("Nora wrote", NORA, seen=[], key=key) for key in range(101, 116)]
    assessment = verdict([*enough(), *missed], estimate)
    assert assessment.status == "Failed: does not meet the agreed floor of 90%"
    assert "marked in advance show 15 leaks for certain (person 15)." in assessment.statements["Still readable"]
    unlimited = verdict([*enough(), *missed], estimate, gates={"max_unjudged": 0})
    assert unlimited.status == "Passed: meets the agreed limit, but known leaks remain"


def test_a_little_gold_below_the_floor_fails_an_estimate_above_it():
    missed = outcome("Nora wrote", NORA, seen=[], key=101)
    (gate,) = metrics_of([*enough(), missed], estimate_of(known_leaks=1), {"min_hidden": 0.9}).gates.verdicts
    assert (gate.passed, "marked in advance is 0%, which is below" in gate.detail) == (False, True)


def test_known_leaks_within_the_gate_are_stated_and_stay_green():
    records = [outcome("Nora wrote", NORA, NORA if key else (), NORA, key=key) for key in range(100)]
    assessment = verdict(records, estimate_of(basis="gold", known_leaks=1))
    assert (assessment.tone, "1 leak for certain" in assessment.statements["Still readable"]) == ("passed", True)


def test_a_review_that_lowers_the_estimate_takes_the_green_away():
    passed = metrics_of(gates={"min_hidden": 0.9})
    assessment = assess(changed(passed, estimate=estimate_of(0.85, low=0.8, basis="review", known_leaks=12)))
    assert_amber(assessment, "less than the agreed floor of 90%")
    assert "a review" in assessment.statements["Evidence"]
    assert "12 leaks for certain" in assessment.statements["Still readable"]


def test_without_an_estimate_the_verdict_gives_the_reason_and_is_not_green():
    assessment = verdict(estimate=Estimate(reason="the text is unlike any other"))
    assert assessment.statements["Still readable"] == "How many is not known, because the text is unlike any other."
    assert_amber(assessment, "no estimate")


def test_the_reason_for_a_wider_interval_is_given():
    assert "because it is odd." in verdict(estimate=estimate_of(reason="it is odd")).statements["Evidence"]


def test_a_narrow_scope_is_not_green_and_one_that_only_adds_labels_is():
    narrow = verdict(setup={"labels": ["email", "phone_number"]})
    assert narrow.statements["Looked for"].startswith("Only email and phone number.")
    assert_amber(narrow, "scope is narrow")
    assert verdict(setup={"labels": [*TREE, "ship"]}).tone == "passed"


def test_a_pass_against_the_baseline_alone_says_what_it_means():
    gated(run_of(enough()))
    assert_amber(verdict(gates={"baseline": "last"}), "no worse than an earlier one")


@pytest.mark.parametrize(
    ("left", "setup", "said"),
    [
        (
            {"health": 300, "relationship": 100, "occupation": 12},
            {},
            "412 details of health, family or work remain; `strict` would hide them.",
        ),
        ({"amount": 1}, {"policy": "hipaa"}, "1 detail of amount remains; `strict` would hide it."),
        (
            {"health": 2, "date": 3},
            {"policy": "strict", "labels": ["email"]},
            "5 details of date or health remain; `labels` leaves them out.",
        ),
    ],
)
def test_what_is_left_on_purpose_is_put_down_to_the_policy_or_the_labels(left, setup, said):
    assert verdict([clean()], estimate_of(left_by_policy=left), setup=setup).statements["Left on purpose"] == said


def test_repaired_values_are_no_leaks():
    metrics = metrics_of([repaired(leaky(0, leaks=3)), leaky(1)], gates={})
    assert "points to 1 value in 1 record. This is after repair, which masked 3" in str(assess(metrics).statements)
    assert {"figure": "Leaked values", "value": "1 in 1 of the judged records"} in summary_rows(metrics)
    assert metrics.coverage.counts.leaked == 4


def test_one_incomplete_output_is_named_in_the_verdict_of_an_audit():
    assessment = assess(ranked({"bad": metrics_of([failed(), *enough()]), "good": metrics_of()}))
    assert (assessment.tone, assessment.reservations) == ("caution", ["bad: 1 record failed, with no output."])
    assert assessment.headline.startswith("Of 2 outputs, good comes first. About 97%")


@pytest.mark.parametrize("folder", ["run", "audit"])
def test_the_metrics_of_the_first_release_get_a_verdict(folder):
    assessment = assess(parse_metrics(recorded(f"{folder}/metrics.json")))
    assert (assessment.tone, "no estimate" in assessment.headline) == ("caution", True)


@given(st.floats(0, 1))
def test_rounding_never_claims_all_or_none_and_never_narrows_a_range(share):
    assert (percent(share) == "100%", percent(share) == "0%") == (share == 1, share == 0)
    low, high = (int(end.rstrip("%")) for end in percent_range([share, share]).split(" to "))
    assert low - 1e-6 <= 100 * share <= high + 1e-6


def reviewed(floor):
    sample = Sample(passages=900, read=50, skipped=0, passages_needed=150, hidden=0.97, interval=[0.95, 0.99])
    run = with_estimate(run_of(enough()), estimate_of(basis="review", sample_size=50, passages=900, method="planned"))
    return with_gates(
        replace(run, metrics=changed(run.metrics, review=Review(sample=sample))), min_hidden=floor
    ).metrics


def test_an_open_gate_is_not_passed_and_does_not_read_as_a_failure():
    unread, begun, short = metrics_of(gates={"min_hidden": 0.96}), reviewed(0.96), reviewed(0.995)
    assert [one.gates.passed for one in (unread, begun, short)] == [False] * 3
    assert "A review can settle it." in unread.gates.verdicts[0].detail
    assert assess(begun).status == "Not enough read yet: not shown to meet the agreed floor of 96%"
    assert ["Do not share" in assess(one).statements["Next"] for one in (unread, begun, short)] == [False, False, True]
    assert [gate_rows(one.gates)[0]["verdict"] for one in (begun, short)] == ["not settled", "FAILED"]
    assert [row["verdict"] for row in ranking_rows(ranked({"a": begun, "b": short}))] == ["not settled", "FAILED"]
    assert assess(ranked({"a": begun, "b": unread})).status.startswith("Not settled")


def test_the_history_tells_an_open_gate_from_a_failed_one():
    for floor in (0.96, 0.995):
        run = with_estimate(run_of(enough()), ESTIMATE, min_hidden=floor)
        save_run(run.metrics, run.counts)
    assert [(run.passed, run.is_open) for run in trend(None)] == [(False, True), (False, False)]


def test_a_gate_is_not_open_where_every_record_has_gold():
    records = [outcome("Nora wrote", NORA, NORA, NORA, key=key) for key in range(100)]
    assert verdict(records, estimate_of(basis="gold"), {"min_hidden": 0.96}).tone == "failed"


def test_a_sample_that_is_the_estimate_is_described_once():
    assessment = assess(reviewed(0.9))
    said = " ".join([assessment.headline, *assessment.statements.values()])
    assert (said.count("50 of 900"), said.count("95% to 99%")) == (1, 1)


@pytest.mark.parametrize("gold", [True, False])
@pytest.mark.parametrize("limit", [0.1, 0.999])
def test_every_limit_is_put_in_words_that_need_no_glossary(gold, limit):
    shares = ("min_hidden", "min_coverage", "min_precision", "min_f1", "max_linkage", "min_recall", "max_unjudged")
    metrics = with_gates(run_of(corpus(gold=gold)), **dict.fromkeys(shares, limit), min_k=2).metrics
    assessment, details = assess(metrics), [one.detail for one in metrics.gates.verdicts]
    assert all(re.search(r"the agreed (floor|ceiling) of (10%|99\.9%|2)[ .]", one) for one in details)
    said = [assessment.status, *assessment.reservations, *assessment.statements.values(), *details]
    assert [one for one in said if re.search(r"(?<!-)\b(gates?|gold)\b", one)] == []


@given(st.integers(0, 500), st.integers(0, 500), st.integers(-1, 1))
def test_the_direct_and_the_indirect_leaks_add_up_to_the_whole(direct, indirect, rounding):
    leaks = max(direct + indirect + rounding, 0)
    stored = Estimate(leaks=leaks, direct=PartEstimate(leaks=direct), indirect=PartEstimate(leaks=indirect)).to_dict()
    shown = stored["direct"]["leaks"], stored["indirect"]["leaks"]
    assert sum(shown) == leaks
    assert max(abs(shown[0] - direct), abs(shown[1] - indirect)) <= abs(rounding)

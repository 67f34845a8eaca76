from dataclasses import replace

import pytest

from leakgauge.core.outcomes import Failure
from leakgauge.results.report.verdict import assess
from support.reports import clean, failed, finished_run, leaky, ranked, unjudged
from support.runs import changed
from support.scoring import outcome

pytestmark = pytest.mark.usefixtures("own_home")
FLOOR = {"min_coverage": 0.9}


@pytest.mark.parametrize(
    ("second", "gates", "tone", "headline"),
    [
        (clean(1), FLOOR, "passed", "Passed 1 of 1 gate"),
        (leaky(1), FLOOR | {"max_unjudged": 0}, "failed", "Failed 1 of 2 gates"),
        (clean(1), None, "neutral", "No verdict: no gate was set"),
        (clean(1), {"baseline": "last"}, "neutral", "No verdict: no gate could be checked"),
        (clean(1), FLOOR | {"baseline": "last"}, "doubtful", "Passed 1 of 2 gates, with reservations"),
    ],
)
def test_the_headline_follows_the_gates(second, gates, tone, headline):
    assessment = assess(finished_run([clean(), second], gates).metrics)
    assert (assessment.tone, assessment.headline) == (tone, headline)


@pytest.mark.parametrize(
    "second",
    [
        failed(1),
        unjudged(1),
        replace(clean(1), needs_human_review=True),
        replace(clean(1), failures=(Failure(1, "validity", "timed out"),)),
    ],
)
def test_a_record_that_fell_short_keeps_passed_gates_from_looking_clean(second):
    metrics = finished_run([clean(), second], FLOOR).metrics
    assert metrics.gates.passed
    assert assess(metrics).tone == "doubtful"
    assert assess(metrics).headline.startswith("Incomplete")


def test_null_coverage_never_looks_clean():
    assessment = assess(finished_run([outcome("Hello", seen=[])], {"max_unjudged": 0}).metrics)
    assert assessment.tone == "doubtful"
    assert "undefined" in assessment.reservations[0]


def test_a_warning_is_a_reservation():
    assessment = assess(changed(finished_run([clean()], FLOOR).metrics, warnings=["annotate keeps the values"]))
    assert (assessment.tone, assessment.reservations) == ("doubtful", ["annotate keeps the values"])


def test_one_incomplete_output_is_named_in_the_verdict_of_an_audit():
    outputs = {"good": finished_run([clean()], FLOOR), "bad": finished_run([clean(), failed(1)], FLOOR)}
    assessment = assess(ranked({name: run.metrics for name, run in outputs.items()}))
    assert (assessment.tone, assessment.reservations) == ("doubtful", ["bad: 1 record failed, with no output."])

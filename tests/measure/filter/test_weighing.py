from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.measure.calibration import Signals, bundled_calibration
from leakgauge.measure.filter.findings import measure_coverage
from leakgauge.measure.filter.weighing import Masks, RecordWeighing
from leakgauge.model.document import Document
from leakgauge.model.labels import Scope
from leakgauge.model.outcomes import Candidate, Detection, Judgement, Outcome, Suspicion
from leakgauge.model.policies import POLICIES
from leakgauge.model.spans import Span, resolve_overlaps

TEXT = "Dr. Nora Vance of Leeds came on 3 May 2019 with asthma."


def span(value, label="person", score=0.9):
    return Span(TEXT.index(value), TEXT.index(value) + len(value), label, score)


def weigh(masked, judge, near_misses=None, outside=(), flagged=(), scope=None, allowed=()):
    suspicions = (*(Suspicion(one, "judge") for one in judge), *(Suspicion(one, "policy") for one in outside))
    outcome = Outcome(
        Document(0, 1, "a", TEXT), Detection(tuple(masked), near_misses), judgement=Judgement((), suspicions)
    )
    leaks = measure_coverage(TEXT, masked, [Candidate(value, "person") for value in flagged]).leaks
    weighing = RecordWeighing(outcome, scope or Scope(), lambda one: TEXT[one.start : one.end] in allowed)
    return weighing.evidence(leaks, bundled_calibration(), by_bundled_judge=not flagged)


def doubted(evidence):
    return [TEXT[one.start : one.end] for one in evidence.doubts]


def test_only_the_exposed_part_of_a_value_is_doubted():
    evidence = weigh([span("Nora")], [span("Nora Vance")])
    assert (doubted(evidence), evidence.hidden_direct) == (["Vance"], 0)


def test_a_title_or_a_function_word_beside_a_masked_name_is_no_leak():
    evidence = weigh([span("Nora Vance")], [span("Dr. Nora Vance of")])
    assert (doubted(evidence), evidence.hidden_direct) == ([], pytest.approx(0.7, abs=0.3))
    assert measure_coverage(TEXT, [span("Nora Vance")], [Candidate("Dr. Nora Vance of", "person")]).leaks == []


def test_a_surname_that_is_also_a_title_stays_exposed():
    assert list(Masks("Anna Lord called", [Span(0, 4, "person")]).exposed(0, 9)) == [(5, 9)]


def test_a_near_miss_is_doubted_though_the_judge_saw_nothing():
    assert doubted(weigh([], [], near_misses=(span("Leeds", "city", 0.1),))) == ["Leeds"]


def test_what_the_policy_or_the_allow_list_lets_stand_is_not_doubted():
    date = span("3 May 2019", "date")
    assert doubted(weigh([span("3 May", "date")], [date], scope=Scope(policy=POLICIES["hipaa"]))) == []
    assert doubted(weigh([], [span("Leeds", "city")], allowed=["Leeds"])) == []
    evidence = weigh([date], [], outside=[span("asthma", "health"), date])
    assert (doubted(evidence), evidence.left_by_policy) == ([], ("health",))


def test_another_judges_flag_counts_only_where_the_bundled_one_is_not_sure():
    assert weigh([], [span("Nora Vance", score=0.999)], flagged=["Nora Vance", "Leeds"]).flagged_direct == 1


@given(
    st.floats(0, 1), st.floats(0, 1), st.none() | st.floats(0, 1), st.booleans(), st.sampled_from(["person", "city"])
)
def test_a_surer_judge_never_lowers_the_probability(first, second, detector, beside_mask, label):
    low, high = (
        bundled_calibration().probability(Signals(score, detector, beside_mask, label, 1))
        for score in sorted((first, second))
    )
    assert 0 < low <= high < 1


SPANS = st.lists(
    st.builds(
        lambda start, length, score: Span(start, min(start + length, len(TEXT)), "person", score),
        st.integers(0, len(TEXT) - 1),
        st.integers(1, 15),
        st.floats(0.02, 1),
    ),
    max_size=5,
)


@given(SPANS, SPANS, SPANS)
def test_doubts_are_disjoint_and_never_masked(masked, judge, near_misses):
    masked = resolve_overlaps(masked)
    both = sorted([*masked, *weigh(masked, judge, tuple(near_misses)).doubts])
    assert all(first.end <= second.start for first, second in pairwise(both))

import io
import json

import numpy as np
import pandas as pd
import pandera.errors
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.measure.figures.counting import COUNT_SCHEMAS
from leakgauge.measure.figures.coverage import leak_rows
from leakgauge.measure.figures.intervals import interval
from leakgauge.measure.figures.judge_quality import corrected_coverage
from leakgauge.model.outcomes import Failure, InvalidDetection
from leakgauge.model.spans import Span
from support.runs import corpus
from support.scoring import measured, outcome, scores_of, with_output

TEXT = "Nora Lind wrote from nora@example.org"
PERSON, EMAIL = ("Nora Lind", "person"), ("nora@example.org", "email")
BOTH = [PERSON, EMAIL]


def mixed():
    return [
        outcome(TEXT, BOTH, [PERSON], [*BOTH, ("Zed", "person")], key=0),
        outcome(TEXT, None, BOTH, BOTH, key=1),
        outcome(TEXT, None, BOTH, key=2, failures=(Failure("extract", "timed out"),)),
        outcome(TEXT, BOTH, BOTH, key=3, failures=(Failure("anonymize", "broke"),), anonymized_text=None),
        outcome(TEXT, None, BOTH, key=4),
    ]


def test_figures_pool_the_judged_records_and_count_the_others():
    summary, counts = measured(mixed())
    assert summary.records.to_dict() == {
        "total": 5,
        "judged": 2,
        "unjudged": 1,
        "failed": 1,
        "not_sampled": 1,
        "needs_human_review": 0,
        "labelled": 2,
    }
    assert (summary.entity_coverage, summary.verified_coverage) == (0.75, 0.75)
    assert summary.coverage.invented_share == 0.2
    assert leak_rows(summary.coverage)[0] == {
        "label": "email",
        "kind": "direct",
        "covered": 1,
        "leaked": 1,
        "verified_coverage": 0.5,
    }
    assert counts["records"]["verified_coverage"].fillna(-1).tolist() == [0.5, 1, -1, -1, -1]


def test_a_failed_record_counts_all_its_gold_as_missed():
    scores = scores_of(mixed()[3])
    assert (scores.hidden, scores.micro.recall, scores.errors["missed"]) == (0, 0, 2)


@pytest.mark.parametrize("outcomes", [[], mixed()[2:3], mixed()[4:]])
def test_a_run_without_a_judged_record_has_null_coverage(outcomes):
    summary = measured(outcomes)[0]
    assert [getattr(summary, name) for name in ("entity_coverage", "verified_coverage", "scores", "judge_quality")] == [
        None
    ] * 4


@pytest.mark.parametrize("outcomes", [mixed(), mixed()[4:], []])
def test_frames_pass_their_schemas_after_arrow_ipc(outcomes):
    counts = measured(outcomes)[1]
    assert counts.keys() == COUNT_SCHEMAS.keys()
    for name, frame in counts.items():
        stored = io.BytesIO()
        frame.to_feather(stored)
        pd.testing.assert_frame_equal(COUNT_SCHEMAS[name].validate(pd.read_feather(stored)), frame)


@pytest.mark.parametrize("change", [{"verified_coverage": 1.5}, {"key": 1}, {"text": "x"}, {"judged": np.int8(1)}])
def test_the_schema_rejects_impossible_counts(change):
    with pytest.raises((pandera.errors.SchemaError, pandera.errors.SchemaErrors)):
        COUNT_SCHEMAS["records"].validate(measured(mixed())[1]["records"].assign(**change))


def test_nothing_from_a_record_reaches_the_counts_even_as_a_judges_label():
    summary, counts = measured([outcome(TEXT, BOTH, [EMAIL], [("Nora Lind", "the name Nora Lind")])])
    everything = json.dumps(summary.to_dict(), allow_nan=False) + "".join(frame.to_csv() for frame in counts.values())
    assert "nora" not in everything.lower()
    assert "id-0" not in everything
    assert summary.coverage.by_label["other"].leaked == 1


@pytest.mark.parametrize(
    ("detected", "rewrite", "hidden"),
    [(BOTH, "NORA  LIND sent a mail", 0.5), ([], "Someone sent a mail", 1), (BOTH, TEXT, 0)],
)
def test_in_a_rewrite_a_value_is_hidden_when_the_new_text_lacks_it(detected, rewrite, hidden):
    scores = scores_of(outcome(TEXT, BOTH, detected, BOTH, rewritten=True, anonymized_text=rewrite))
    assert (scores.hidden, scores.precision) == (hidden, None)


@pytest.mark.parametrize(("rewrite", "hidden"), [("Ms Lind sent a mail", 0), ("Dr. Berg of Lindau sent a mail", 1)])
def test_a_surname_that_a_rewrite_left_is_a_leak(rewrite, hidden):
    name = [("Dr. Nora Lind", "PER")]
    assert scores_of(outcome(f"Dr. {TEXT}", name, [], rewritten=True, anonymized_text=rewrite)).hidden == hidden


def test_repairs_do_not_raise_the_detectors_figures():
    summary = measured(
        [with_output(outcome(TEXT, BOTH, [EMAIL], BOTH), repaired_spans=(Span(0, 9, "person"),), repairs=1)]
    )[0]
    assert (summary.scores.hidden, summary.scores.hidden_after_repair) == (0.5, 1)
    assert summary.coverage.repairs.to_dict() == {"records": 1, "total": 1}


def test_validity_and_ratings_pool_only_the_records_that_have_them():
    objection = InvalidDetection(Span(0, 9, "person"), "wrong_label", "")
    summary = measured(
        [
            outcome(TEXT, None, BOTH, key=0, objections=(objection,), ratings={"privacy": 5}),
            outcome(TEXT, None, BOTH, key=1, objections=(), ratings={"privacy": 2}),
            outcome(TEXT, None, BOTH, key=2),
        ]
    )[0]
    assert (summary.validity.valid_share, summary.validity.problems["wrong_label"]) == (0.75, 1)
    assert summary.to_dict()["ratings"] == {"privacy": {"records": 2, "mean": 3.5, "counts": {"2": 1, "5": 1}}}


def test_on_many_records_the_interval_is_near_that_of_a_bootstrap():
    random = np.random.default_rng(1)
    wholes = random.poisson(5, 200)
    parts = random.binomial(wholes, random.beta(2, 0.5, 200))
    draws = random.integers(0, 200, (4000, 200))
    plain = np.quantile(parts[draws].sum(axis=1) / wholes[draws].sum(axis=1), [0.025, 0.975])
    assert interval(parts, wholes) == pytest.approx(plain, abs=0.01)


def test_a_few_flawless_records_do_not_prove_perfection():
    assert interval([1], [1]) is None
    assert interval([2] * 10, [2] * 10) == pytest.approx([0.69, 1], abs=0.01)


def test_records_that_score_alike_do_not_make_the_figure_certain():
    assert interval([1] * 10, [2] * 10) == pytest.approx([0.257, 0.743], abs=0.001)
    assert interval([0] * 10, [2] * 10) == pytest.approx([0, 0.308], abs=0.001)
    assert interval([2, 2, 0], [3, 3, 0]) == interval([2, 2], [3, 3])


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)).filter(any), min_size=2, max_size=8))
def test_an_interval_has_width_and_holds_its_figure(counts):
    hits, misses = np.transpose(counts)
    low, high = interval(hits, hits + misses)
    assert low < high
    assert 0 <= low <= hits.sum() / (hits + misses).sum() <= high <= 1


def test_partial_gold_corrects_a_judge_that_is_blind_to_a_label():
    options = {"size": 200, "off": ["iban"], "judge_sees": ["person", "email", "date"]}
    labelled = corpus(**options)
    whole = measured(labelled)[0]
    partly = measured(labelled[:50] + corpus(**options, gold=False)[50:])[0]
    low, high = partly.judge_quality.corrected.interval
    assert low < whole.scores.hidden < high < partly.verified_coverage
    assert whole.judge_quality.corrected is None


@pytest.mark.parametrize(("sees", "judged", "labelled"), [(0.7, 1000, 100), (0.3, 1000, 40), (0.7, 300, 100)])
def test_the_corrected_interval_holds_the_true_coverage_in_about_95_percent_of_trials(sees, judged, labelled):
    random, size, trials = np.random.default_rng(7), 1000, 400
    held = held_by_the_judge_alone = 0
    for _ in range(trials):
        spans = random.poisson(4, size)
        hidden = random.binomial(spans, random.beta(6, 1.5, size))
        leaked = random.binomial(spans - hidden, sees) + random.poisson(0.02, size)
        covered = random.binomial(hidden, 0.95)
        run = pd.DataFrame({"spans": spans, "hidden": hidden, "covered": covered, "leaked": leaked})
        low, high = corrected_coverage(run[:judged], run[:labelled], size).interval
        held += low <= hidden.sum() / spans.sum() <= high
        held_by_the_judge_alone += covered.sum() / (covered + leaked).sum() <= hidden.sum() / spans.sum()
    assert 0.925 <= held / trials <= 0.98
    assert held_by_the_judge_alone == 0

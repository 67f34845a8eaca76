from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge import Anonymizer, AnonymizerConfig, Candidate
from leakgauge.measure.figures.counting import count_outcomes
from leakgauge.measure.figures.estimate import estimate_hidden
from leakgauge.measure.scores.mapping import LabelMapping
from leakgauge.model.document import Anonymized, Document, GoldSpan
from leakgauge.model.labels import Scope
from leakgauge.model.outcomes import Coverage, Detection, Evidence, Failure, Finding, Judgement, Outcome, Suspicion
from leakgauge.model.spans import Span
from support.scoring import with_output

TEXT = "Nora met Omar in Leeds."
NORA, OMAR = Span(0, 4, "person"), Span(9, 13, "person", 0.9)
GOLD = (GoldSpan(0, 4, "person"), GoldSpan(9, 13, "person"))


def record(*, leaks=False, gold=None, doubts=(), **evidence):
    """Nora is hidden, and Omar too unless he leaks."""
    return Outcome(
        Document(0, 1, "a", TEXT, gold=gold),
        Detection((NORA,) if leaks else (NORA, OMAR)),
        Anonymized("masked"),
        coverage=Coverage((), 1, Evidence((OMAR,) if leaks else doubts, 1 if leaks else 2, **evidence)),
    )


def weighed(evidence):
    return replace(record(), coverage=Coverage((), 1, evidence))


def rewritten(one, coverage):
    return with_output(replace(one, coverage=coverage), rewritten=True)


def estimate(outcomes, unsupported=0):
    numbered = [replace(one, document=replace(one.document, key=key)) for key, one in enumerate(outcomes)]
    labels = {span.label for one in outcomes for span in one.document.gold or ()}
    return estimate_hidden(count_outcomes(numbered, LabelMapping.between(labels, ["person"]), Scope()), unsupported)


def width(one):
    return one.interval[1] - one.interval[0]


FLAGS_OMAR = Coverage((Finding("Omar", "person", "", "leaked", ((9, 13),)),), 1)
MIXED = [record()] * 80 + [record(leaks=True)] * 20
UNJUDGED = replace(record(), coverage=None, failures=(Failure("extract", "timeout"),))


def test_finding_no_leak_never_proves_that_none_is_left():
    few, many = estimate([record()]), estimate([record()] * 2000)
    assert few.interval[0] < 0.7 < many.interval[0] < many.hidden < 1
    assert many.leaks_interval[1] > 0
    assert many.indirect.hidden is None


def test_complete_gold_replaces_the_models():
    found = estimate([record(gold=GOLD)] * 3 + [replace(record(leaks=True, gold=GOLD))])
    assert (found.basis, found.hidden, found.direct.hidden) == ("gold", 7 / 8, 7 / 8)
    assert (found.leaks, found.known_leaks, found.leaks_interval) == (1, 1, [1, 1])


def test_gold_that_no_judge_read_beside_sets_no_floor():
    found = estimate([replace(UNJUDGED, document=record(gold=GOLD).document, failures=())] * 100)
    assert (found.hidden, found.interval[0]) == (1, 0)  # it may lack a kind of value that leaks in every record


def test_a_labelled_sample_corrects_models_that_see_no_leak():
    unseen = replace(record(gold=GOLD), detection=Detection((NORA,)))
    found = estimate([unseen] * 40 + [record()] * 400)
    assert (found.basis, found.known_leaks) == ("gold", 40)
    assert found.hidden == pytest.approx(0.5)
    assert estimate([unseen] * 2 + [record()] * 400).basis == "model"


def test_a_little_gold_that_contradicts_the_models_lowers_the_interval():
    found = estimate([replace(record(gold=GOLD), detection=Detection())] * 10 + [record()] * 400)
    assert found.interval[0] < 0.1
    assert "labelled" in found.reason


def test_gold_silences_neither_another_judge_nor_an_unsupported_language():
    gold = [record(gold=GOLD)] * 40
    assert estimate(gold + [weighed(Evidence(flagged_direct=5))] * 400).hidden < 0.2
    assert estimate(gold + [record()] * 400, unsupported=0.9).hidden is None


MAIL = (GoldSpan(0, 4, "email"),)


@pytest.mark.parametrize(
    "leaky",
    [
        record(leaks=True, gold=MAIL),
        record(leaks=True, gold=(GoldSpan(0, 4, "first_name"),)),
        record(leaks=True, gold=(GoldSpan(0, 4, "KUNDE"),)),
        replace(
            record(leaks=True, gold=MAIL), coverage=replace(FLAGS_OMAR, evidence=Evidence((), 1, flagged_direct=1))
        ),
    ],
    ids=["another label", "half of a family", "an unknown label", "another judge"],
)
@pytest.mark.parametrize("unlabelled", [0, 300])
def test_gold_never_silences_the_judge_on_a_label_that_it_lacks(leaky, unlabelled):
    found = estimate([leaky] * 100 + [replace(leaky, document=record().document)] * unlabelled)
    assert found.interval[0] < found.hidden < 0.7
    assert found.leaks >= 50
    assert width(found) > 0.1


def test_a_rewrite_that_leaks_is_in_no_output_and_so_in_no_estimate():
    assert estimate([rewritten(record(gold=MAIL), FLAGS_OMAR)] * 100).reason == "no record was anonymized"


def test_what_is_hidden_beyond_the_gold_counts_too():
    hidden = replace(
        record(gold=MAIL), judgement=Judgement(suspicions=(Suspicion(NORA, "judge"), Suspicion(OMAR, "judge")))
    )
    found = estimate([hidden] * 90 + [record(leaks=True, gold=MAIL)] * 10)
    assert found.hidden_identifiers == pytest.approx(190, abs=6)


def test_gold_that_marks_nothing_leaves_the_estimate_to_the_models():
    found = estimate([record(leaks=True, gold=())] * 100)
    assert (found.basis, found.leaks > 50) == ("model", True)


def test_gold_overrules_the_judge_on_its_own_labels():
    assert estimate([record(leaks=True, gold=GOLD[:1])] * 100).leaks_interval == [0, 0]


def test_gold_does_not_vouch_for_records_that_no_judge_read():
    assert estimate([replace(UNJUDGED, document=record(gold=MAIL).document)] * 100).interval[0] == 0


def test_a_judged_sample_does_not_multiply_the_leaks_that_gold_implies():
    gold = replace(record(gold=GOLD), detection=Detection((NORA,)))
    unread = [replace(one, coverage=None) for one in (gold, record())]
    assert estimate([gold] * 20 + unread[:1] * 180 + [record()] * 40 + unread[1:] * 360).leaks == 600


def test_one_record_that_could_not_be_aligned_only_widens_the_interval():
    assert estimate([*MIXED, rewritten(record(), Coverage((), 1))]).interval[0] < estimate(MIXED).interval[0]


def test_gold_with_unknown_labels_is_not_split_into_direct_and_indirect():
    found = estimate([record(gold=(GoldSpan(0, 4, "KUNDE"),))])
    assert (found.hidden, found.direct.hidden, found.indirect.hidden) == (1, None, None)


def test_a_repair_raises_the_figure_but_leaves_the_leaks_that_nobody_saw():
    repaired = estimate([with_output(one, repaired_spans=(OMAR,)) for one in MIXED])
    assert estimate(MIXED).hidden < repaired.hidden < 1


def test_a_sample_stands_for_the_rest_and_an_unjudged_record_may_leak_everything():
    whole = estimate(MIXED)
    sampled = estimate(MIXED + [replace(UNJUDGED, failures=())] * 900)
    assert (sampled.hidden, sampled.leaks) == (pytest.approx(whole.hidden), pytest.approx(10 * whole.leaks, abs=6))
    failing = estimate(MIXED + [UNJUDGED] * 25)
    assert failing.interval[0] == pytest.approx(0.8 * whole.interval[0])
    assert "unjudged" in failing.reason


def test_another_judges_flags_lower_the_figure_and_widen_its_interval():
    plain, flagged = estimate([record()] * 100), estimate([record(flagged_direct=1)] * 100)
    assert flagged.hidden < plain.hidden
    assert flagged.interval[0] < 2 / 3 < plain.interval[0]


def test_an_unsupported_language_widens_the_interval():
    partly = estimate(MIXED, unsupported=0.3)
    assert width(partly) > width(estimate(MIXED))
    assert "language" in partly.reason


@pytest.mark.parametrize(
    ("outcomes", "unsupported", "reason"),
    [
        (MIXED, 0.8, "language"),
        ([UNJUDGED] * 3 + [record()] + [replace(UNJUDGED, failures=())] * 40, 0, "judged"),
        ([replace(record(), anonymized=None)], 0, "no record"),
        ([record(reveals_values=True, gold=GOLD)], 0, "keeps the values"),
        ([rewritten(record(), Coverage((), 1))], 0, "rewrite"),
        ([weighed(Evidence())] * 5, 0, "too few identifiers"),
        ([weighed(Evidence((replace(OMAR, score=0.1),)))] * 900, 0, "unlike"),
    ],
)
def test_no_estimate_is_null_with_a_reason(outcomes, unsupported, reason):
    found = estimate(outcomes, unsupported)
    assert (found.hidden, found.interval, found.leaks, found.direct.hidden) == (None, None, None, None)
    assert reason in found.reason


KINDS = [
    record(),
    record(leaks=True),
    record(gold=GOLD),
    record(leaks=True, gold=GOLD),
    record(flagged_direct=2),
    UNJUDGED,
]


@given(st.lists(st.tuples(st.sampled_from(KINDS), st.integers(1, 25)), min_size=1, max_size=3))
def test_the_figures_lie_in_their_intervals_in_any_order(groups):
    outcomes = [one for one, count in groups for _ in range(count)]
    found = estimate(outcomes)
    assert found == estimate(outcomes[::-1])
    if found.hidden is not None:
        assert 0 <= found.interval[0] <= found.hidden <= found.interval[1] <= 1
        assert found.known_leaks <= found.leaks_interval[0] <= found.leaks <= found.leaks_interval[1]


STORY = "Henrietta Okonkwo wrote from h.okonkwo@example.org that she was diagnosed with epilepsy."


def evaluated(judge=None, **settings):
    anonymizer = Anonymizer(AnonymizerConfig(**settings), judge=judge)
    return anonymizer.evaluate(anonymizer.run([STORY] * 30))


def test_a_run_without_gold_tells_a_weak_detector_from_a_strong_one():
    weak, strong = evaluated(detector="rules"), evaluated().metrics["estimate"]
    assert weak.metrics["estimate"]["interval"][1] < 0.8 < strong["hidden"]
    assert (strong["basis"], strong["left_by_policy"]) == ("model", {"health": 30})
    [leak] = weak.dataframe["leaked_entities"][0]
    assert leak["exposed"] == "Henrietta Okonkwo"
    assert leak["probability"] > 0.5


def test_the_bundled_judge_reads_for_the_estimate_whoever_else_judges():
    class SeesOneWord:
        version = "1"

        def find(self, texts):
            return [[Candidate("wrote", "other")] for _ in texts]

    result = evaluated(SeesOneWord(), detector="rules")
    assert result.metrics["estimate"]["hidden"] < evaluated(detector="rules").metrics["estimate"]["hidden"]
    assert [(leak["value"], leak["probability"]) for leak in result.dataframe["leaked_entities"][0]] == [
        ("wrote", None)
    ]

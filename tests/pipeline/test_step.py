from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge import AnonymizerConfig, SettingsError
from leakgauge.errors import StepError
from leakgauge.model.document import Anonymized, Cell, Document, Edit, Trait
from leakgauge.model.json_values import from_json, to_json
from leakgauge.model.outcomes import Coverage, Detection, Failure, Finding, Outcome, Ratings
from leakgauge.model.spans import Span
from leakgauge.pipeline.batches import fetch_outcomes, in_batches, store_documents, store_results
from leakgauge.pipeline.context import Context
from leakgauge.pipeline.dag import Node, run_steps
from leakgauge.pipeline.schemas import validate_results
from leakgauge.pipeline.steps import ANONYMIZE, DETECT, REPAIR

CONTEXT = Context(AnonymizerConfig(detector="rules"))
OUTCOMES = [Outcome(Document(key, key + 1, "same id", f"Secret {key} at s{key}@example.org")) for key in range(9)]


def detect_but(fault):
    """The real step, but for the results that `fault` makes of record 4's."""

    def compute(context, outcomes):
        pairs = zip(outcomes, DETECT.compute(context, outcomes), strict=True)
        return [one for outcome, found in pairs for one in (fault(found) if outcome.document.key == 4 else [found])]

    return replace(DETECT, compute=compute).run(CONTEXT, OUTCOMES, validate_results)


def raise_with_the_text(*_):
    raise ValueError(OUTCOMES[4].document.text)


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (raise_with_the_text, "ValueError"),
        (lambda found: [], "lost"),
        (lambda found: [None], "lost"),
        (lambda found: [found, found], "lost"),
        (lambda found: [Detection((Span(0, 999, "email"),))], "inside the text"),
        (lambda found: [Detection(found.spans * 2)], "do not overlap"),
        (lambda found: [Detection((Span(0, 6, "email", 1.5),))], "in_range"),
    ],
)
def test_one_poisonous_record_fails_alone_and_is_not_quoted(fault, reason):
    results = dict(detect_but(fault))
    failure = results.pop(4)
    assert failure.step == "detect"
    assert reason in failure.reason
    assert "Secret" not in failure.reason
    assert {key for key, found in results.items() if found.spans} == set(range(9)) - {4}


def test_an_error_that_is_no_records_fault_stops_the_step():
    def reject(found):
        raise SettingsError("The key is wrong.")

    with pytest.raises(SettingsError):
        detect_but(reject)


def test_a_step_that_fails_to_replace_an_output_withholds_the_earlier_one():
    nodes = map(Node, (DETECT, ANONYMIZE, replace(REPAIR, compute=raise_with_the_text)))
    (outcome,) = run_steps(nodes, CONTEXT, OUTCOMES[:1])
    assert outcome.output is None
    assert outcome.error.startswith("repair: ValueError")


@pytest.mark.parametrize(
    "results",
    [
        {0: Coverage((), -1)},
        {0: Coverage((Finding("Secret", "person", "", "leaked", ((0, 999),)),), 0)},
        {99: Coverage((), 1)},
        {0: Anonymized(OUTCOMES[0].document.text, (Edit(0, 6, "person", "X"),))},
        {0: Ratings({"privacy": 6})},
    ],
)
def test_a_result_that_breaks_its_schema_is_refused_without_its_text(results):
    with pytest.raises(StepError) as refused:
        validate_results(OUTCOMES, results)
    assert "Secret" not in str(refused.value)


@given(st.text(st.characters(codec=None)), st.sampled_from(["19.90", "1e400", "1" * 30, "null", '"\\ud800"']))
def test_a_stored_batch_comes_back_as_it_was_and_under_the_same_name(text, written):
    cell = Cell("born", "date", text, Trait.DAY_FIRST | Trait.WHOLE_DAY)
    documents = [
        Document(0, 1, "007", text, cells=(cell,)),
        Document(1, 2, "NA", "", gold=(), extra={"a": from_json(written)}),
    ]
    results = {0: Anonymized(text, ()), 1: Failure("detect", "broke")}
    parts = [store_documents(CONTEXT.cache, documents), store_results(CONTEXT.cache, results, 2)]
    first, second = fetch_outcomes(CONTEXT.cache, parts)
    assert [first.document, second.document] == documents
    assert (first.anonymized, second.failures) == (results[0], (results[1],))
    assert to_json(second.document.extra["a"]) == written
    assert store_documents(CONTEXT.cache, [first.document, second.document]) == parts[0]
    assert not parts[1]["reusable"]


def test_batches_are_bounded_in_records_and_in_characters():
    short = [len(batch) for batch in in_batches((Document(key, key, "", "x") for key in range(1000)), 300)]
    assert short == [64, 128, 256, 300, 252]
    assert max(map(len, in_batches((Document(key, key, "", "x" * 60_000) for key in range(9)), 300))) == 2


def test_a_repair_is_not_reused_under_other_labels_since_they_name_what_it_masks():
    named = Context(AnonymizerConfig(detector="rules", entity_labels=["email", "badge"], patterns={"badge": "B-1"}))
    assert REPAIR.fingerprint(named) != REPAIR.fingerprint(CONTEXT)

import json

import pytest
from pydantic import ValidationError

from leakgauge.measure.metrics import parse_metrics
from support.release import recorded
from support.reports import clean, failed, finished_run, ranked
from support.runs import corpus

pytestmark = pytest.mark.usefixtures("own_home")
PROVENANCE = "format_version run setup hashes warnings skipped"
FIGURES = (
    "languages unsupported_languages "
    "records estimate entity_coverage verified_coverage coverage scores judge_quality validity ratings"
)


def test_metrics_come_back_from_json_with_their_keys_in_the_released_order():
    one = finished_run([*corpus(5), failed(5)], {"min_f1": 0.5}).metrics
    several = ranked({"a": one, "b": finished_run([clean()]).metrics})
    for metrics, keys in [
        (one, f"{PROVENANCE} {FIGURES} risk llm retries batches failures gates"),
        (several, f"{PROVENANCE} ranking gates outputs"),
    ]:
        stored = json.loads(json.dumps(metrics.to_dict()))
        assert [key for key in stored if key in keys.split()] == keys.split()
        assert stored == metrics.to_dict()
        assert parse_metrics(stored) == metrics
        assert metrics.has_failures


def test_a_gates_count_stays_an_integer():
    (verdict,) = finished_run([clean(), failed(1)], {"max_unjudged": 2}).metrics.gates.to_dict()["verdicts"]
    assert json.dumps([verdict["figure"], verdict["limit"]]) == "[1, 2.0]"


def test_a_validation_error_does_not_quote_the_value():
    stored = finished_run([clean()]).metrics.to_dict()
    stored["coverage"]["counts"]["leaked"] = "Nora"
    with pytest.raises(ValidationError) as error:
        parse_metrics(stored)
    assert "Nora" not in str(error.value)


def test_a_run_from_before_the_estimate_opens_without_claiming_one():
    stored = recorded("audit/metrics.json")
    opened = parse_metrics(stored).outputs["careless"]
    assert (opened.estimate.hidden, opened.masking.share, opened.unchanged, opened.skipped) == (None,) * 4
    assert (opened.estimate.known_leaks, opened.coverage.repaired) == (7, 0)
    assert parse_metrics(opened.to_dict()) == opened


@pytest.mark.parametrize("stored", [{}, {"run": 1, "coverage": []}, {"ranking": [], "outputs": {"a": 1}}])
def test_what_is_no_run_is_refused(stored):
    with pytest.raises(ValueError, match=r"metrics of a run"):
        parse_metrics(stored)

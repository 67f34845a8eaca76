import json

import pandas as pd
import pytest

from leakgauge import Anonymizer, AnonymizerConfig, AnonymizerResult, SettingsError
from leakgauge.measure.metrics import parse_metrics
from leakgauge.measure.surrogates import rules
from leakgauge.pipeline.dag import build_dag
from support.jobs import metrics_of, records_of
from support.llm_server import Http, completion, knowing

TEXT = "Mail nora@example.org on 2021-03-04 or 2021-03-09."
pytestmark = pytest.mark.usefixtures("own_home")


def substituting(**settings):
    return Anonymizer(AnonymizerConfig(**{"detector": "rules", "strategy": "substitute"} | settings))


def with_surrogate_judge(llm, respond):
    llm.respond = lambda request: respond(request) if request.asks_for("verdicts") else knowing({})(request)
    return substituting(judge_surrogates=True, **llm.settings())


def test_what_no_rule_checked_is_null():
    quality = substituting().run([TEXT]).metrics["surrogates"]
    assert quality["checks"]["date_intervals"] == {"checked": 1, "passed": 1, "rate": 1}
    assert quality["checks"]["gender"] == {"checked": 0, "passed": 0, "rate": None}
    assert (quality["surrogates"], quality["llm"]) == (3, None)


@pytest.mark.parametrize("strategy", ["redact", "hash", {"kind": "rewrite", "replace": "substitute"}])
def test_a_run_without_surrogates_in_place_has_no_step_for_them(strategy):
    assert not [node for node in build_dag(AnonymizerConfig(strategy=strategy)) if "surrogates" in node.step.name]


def test_a_typed_column_is_checked_if_its_own_strategy_substitutes(tmp_path):
    table = pd.DataFrame({"name": ["Mary Vance"], "mail": ["mv@b.org"], "text": ["Vance wrote from mv@b.org"]})
    columns = {"name": {"label": "person", "strategy": "substitute"}, "mail": "email"}
    substituting(strategy="redact", columns=columns).run(table).save(tmp_path / "saved")
    quality = AnonymizerResult.load(tmp_path / "saved").metrics["surrogates"]
    assert (quality["surrogates"], list(quality["by_label"])) == (2, ["person"])
    assert quality["checks"]["name_parts"]["rate"] == 1


def test_a_typed_path_is_checked_where_it_stands():
    result = substituting(whole_record=True, columns={"user.name": "person"}).run([{"user": {"name": "Mary Vance"}}])
    quality = result.metrics["surrogates"]
    assert (quality["surrogates"], list(quality["by_label"]), quality["failures"]) == (1, ["person"], [])


def test_surrogates_in_json_are_read_without_their_escapes():
    (outcome,) = substituting().run([r'{"when": "on 03\/14\/2021"}']).outcomes
    assert [pair.value for pair in outcome.surrogates.pairs] == ["03/14/2021"]
    assert {one.passed for one in outcome.surrogates.checks} == {True}


def test_a_rule_that_breaks_costs_no_record_its_result(monkeypatch):
    monkeypatch.setitem(rules._SINGLE, "type", lambda pair: int(pair.value))
    result = substituting().run([TEXT, "Nothing."])
    assert result.dataframe["anonymized_text"].notna().all()
    assert (result.failed_records, result.dataframe["surrogate_faults"].tolist()) == ([], [None, []])
    assert result.metrics["surrogates"]["records"] == 1
    assert "1 of the records unchecked: ValueError" in result.metrics["warnings"][-1]
    assert "nora" not in json.dumps(result.metrics)


def test_an_llm_judges_the_surrogates_only_when_asked(llm):
    def respond(request):
        shown = map(json.loads, request.data.splitlines())
        verdicts = {one["id"]: "wrong_type" if one["label"] == "email" else "correct" for one in shown}
        return completion({"verdicts": [{"id": number, "verdict": one} for number, one in verdicts.items()]})

    unasked = substituting(**llm.settings())
    assert unasked.evaluate(unasked.run([TEXT])).metrics["surrogates"]["llm"] is None
    anonymizer = with_surrogate_judge(llm, respond)
    result = anonymizer.evaluate(anonymizer.run([TEXT, "Nothing."]))
    judged = result.metrics["surrogates"]["llm"]
    assert (judged["records"], judged["checked"], judged["passed"], judged["problems"]["wrong_type"]) == (1, 3, 2, 1)
    assert [one["value"] for one in result.dataframe["surrogate_faults"][0]] == ["nora@example.org"]


@pytest.mark.parametrize("reply", [Http(401), Http(503), completion({"verdicts": []})])
def test_a_failing_llm_passes_nothing_and_leaves_the_record_judged(llm, reply):
    anonymizer = with_surrogate_judge(llm, lambda request: reply)
    result = anonymizer.evaluate(anonymizer.run([TEXT]))
    quality = result.metrics["surrogates"]
    assert (quality["llm"], [one["step"] for one in quality["failures"]]) == (None, ["judge_surrogates"])
    assert (result.metrics["records"]["judged"], result.failed_records) == (1, [])


@pytest.mark.parametrize(("strategy", "advice"), [("substitute", "--judge-url"), ("hash", "the strategy substitute")])
def test_judging_surrogates_says_what_it_lacks(strategy, advice):
    with pytest.raises(SettingsError, match=advice):
        substituting(strategy=strategy, judge_surrogates=True).run([TEXT])


def test_a_run_reports_the_quality_without_a_value_or_a_surrogate(run_job, llm, out):
    with_surrogate_judge(llm, lambda request: Http(401))
    assert run_job([TEXT], "--judge-surrogates", strategy="substitute").status == 0
    report, metrics = (out / "report.html").read_text(), metrics_of(out)
    assert "Quality of the surrogates" in report
    assert "not checked" in report
    for secret in ("nora@", records_of(out)[0]["anonymized_text"].split()[1]):
        assert secret not in report + json.dumps(metrics)
    assert metrics.pop("surrogates")["checks"]["type"]["passed"] == 3
    assert parse_metrics(metrics).surrogates is None

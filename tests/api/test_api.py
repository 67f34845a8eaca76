import asyncio
import gc
import json
import logging
import stat
import subprocess
import sys

import pandas as pd
import pytest
from pydantic import ValidationError

from leakgauge import Anonymizer, AnonymizerConfig, AnonymizerResult, EvaluateConfig, InputError, SettingsError
from leakgauge.model.json_body import JsonBody
from leakgauge.report.record_view import RecordView
from leakgauge.sample import SAMPLE
from support.llm_server import completion, knowing, llm_server

TEXT = "Nora wrote from nora@example.org"
JUDGE = knowing({"Nora": "first_name", "nora@example.org": "email"})


def rules(**settings):
    return Anonymizer(AnonymizerConfig(detector="rules", **settings))


def test_a_list_a_frame_and_a_file_give_the_same_text(tmp_path):
    frame = pd.DataFrame({"id": ["007"], "text": [TEXT]}, index=[9])
    frame.to_csv(tmp_path / "data.csv", index=False)
    for data in ([TEXT], frame, tmp_path / "data.csv"):
        assert rules().run(data).dataframe["anonymized_text"].tolist() == ["Nora wrote from [REDACTED_EMAIL]"]


def test_the_default_anonymizer_needs_no_settings_and_measures_itself():
    anonymizer = Anonymizer()
    result = anonymizer.evaluate(anonymizer.preview(SAMPLE, num_records=5))
    assert result.metrics["records"]["judged"] == 5
    assert result.metrics["scores"]["hidden"] > 0.7


def test_detect_gives_only_the_spans():
    found, none = rules().detect([TEXT, "Nothing."])
    assert [(span.start, span.end, span.label) for span in found] == [(16, 32, "email")]
    assert none == []


def test_no_data_gives_an_empty_result_with_null_coverage(llm):
    anonymizer = rules(**llm.settings())
    result = anonymizer.evaluate(anonymizer.run([]))
    assert (len(result.dataframe), result.metrics["entity_coverage"]) == (0, None)


def test_coverage_is_null_until_evaluated_and_is_then_logged(llm, caplog):
    llm.respond = JUDGE
    anonymizer = rules(**llm.settings())
    result = anonymizer.run([TEXT])
    assert result.metrics["entity_coverage"] is None
    assert not llm.requests
    with caplog.at_level(logging.INFO, "leakgauge"):
        assert anonymizer.evaluate(result, config=EvaluateConfig()).metrics["entity_coverage"] == 0.5
    assert "coverage 0.500" in caplog.text


def test_it_works_inside_a_running_event_loop(llm):
    async def cell():
        anonymizer = rules(**llm.settings())
        return anonymizer.evaluate(anonymizer.run([TEXT, "Hello."]))

    assert asyncio.run(cell()).metrics["records"]["judged"] == 2


def test_the_api_never_imports_prefect():
    code = "import sys, leakgauge as l; l.Anonymizer(l.AnonymizerConfig(detector='rules')).run(['x']).metrics;"
    done = subprocess.run(
        [sys.executable, "-c", f"{code} print('prefect' in sys.modules)"], capture_output=True, text=True
    )
    assert done.stdout == "False\n"


def test_a_saved_result_is_judged_in_its_own_scope_by_any_anonymizer(llm, tmp_path):
    llm.respond = JUDGE
    original = rules(entity_labels=["email"], data_summary="Letters to a bakery", **llm.settings()).run([TEXT])
    original.save(tmp_path / "result.json")
    loaded = AnonymizerResult.load(tmp_path / "result.json")
    pd.testing.assert_frame_equal(loaded.dataframe, original.dataframe)
    assert llm.url not in (tmp_path / "result.json").read_text()
    assert stat.S_IMODE((tmp_path / "result.json").stat().st_mode) == 0o600

    judged = rules(data_summary="Other").evaluate(loaded, EvaluateConfig(judge_url=llm.url, judge_model="scripted"))
    assert judged.dataframe["leaked_entities"].tolist() == [[]]
    assert "Letters to a bakery" in llm.requests[0].instructions


@pytest.mark.parametrize("content", ["", "[]", '{"format_version": 2}', '{"format_version": 1, "batches": "Nora"}'])
def test_a_file_that_is_no_saved_result_is_refused(tmp_path, content):
    (tmp_path / "result.json").write_text(content)
    with pytest.raises(InputError) as raised:
        AnonymizerResult.load(tmp_path / "result.json")
    assert "Nora" not in str(raised.value)


def test_the_judge_that_evaluate_names_is_the_only_one_sent_text(llm):
    with llm_server() as other:
        anonymizer = rules(judge_url=other.url, judge_model="other")
        anonymizer.evaluate(anonymizer.run([TEXT]), EvaluateConfig(**llm.settings()))
    assert (len(llm.requests), len(other.requests)) == (1, 0)


def test_annotated_output_is_evaluated_with_a_warning(llm, caplog):
    result = rules(strategy="annotate").run([TEXT])
    caplog.clear()
    rules(**llm.settings()).evaluate(result)
    assert "not anonymous" in caplog.text


def test_evaluating_again_replaces_an_earlier_failure(llm):
    anonymizer = rules(**llm.settings())
    llm.respond = lambda request: completion({})
    failed = anonymizer.evaluate(anonymizer.run([TEXT]))
    assert [(one.row, one.step) for one in failed.failed_records] == [(1, "extract")]
    llm.respond = JUDGE
    assert anonymizer.evaluate(failed).failed_records == []


def test_validity_is_off_by_default_and_a_failure_of_it_keeps_the_coverage(llm):
    def respond(request):
        if not request.asks_for("verdicts"):
            return JUDGE(request)
        shown = [json.loads(line) for line in request.data.splitlines() if "skipped" not in line]
        wrong = {"noreply@example.org": "false_positive"}
        return completion(
            {"verdicts": [{"id": one["id"], "verdict": wrong.get(one["value"], "correct")} for one in shown]}
        )

    llm.respond = respond
    anonymizer = rules(**llm.settings())
    result = anonymizer.run([TEXT, "Ask a@example.org or noreply@example.org", "skipped@example.org", "Nothing."])
    assert "detection_valid" not in anonymizer.evaluate(result).dataframe

    frame = anonymizer.evaluate(result, EvaluateConfig(compute_detection_validity=True)).dataframe
    assert frame["detection_valid"].tolist() == [True, False, None, True]
    (invalid,) = frame["detection_invalid_entities"][1]
    assert (invalid["value"], invalid["problem"]) == ("noreply@example.org", "false_positive")
    assert frame["entity_coverage"].notna().all()


def test_validity_without_an_llm_says_how_to_set_one():
    with pytest.raises(SettingsError, match="--judge-url"):
        rules().evaluate(rules().run([TEXT]), EvaluateConfig(compute_detection_validity=True))


def test_an_llm_detector_adds_spans_and_its_failure_withholds_the_record(llm, caplog):
    llm.respond = lambda request: completion({}) if "unlucky" in request.data else JUDGE(request)
    anonymizer = rules(**llm.settings("entity_detector"))
    result = anonymizer.evaluate(anonymizer.run([TEXT, "An unlucky Nora"]))
    first, second = result.dataframe["anonymized_text"]
    assert "Nora" not in first
    assert second is None
    assert "both detects and judges" in caplog.text


def test_llm_surrogates_follow_a_name_across_mentions_and_records(llm):
    llm.respond = lambda request: completion({"surrogate": {"Nora": "Ilse", "Vance": "Roth"}[request.data]})
    strategy = {"kind": "substitute", "use_llm": True, "instructions": "Use German names."}
    anonymizer = rules(strategy=strategy, deny={"person": ["Nora Vance", "Vance"]}, **llm.settings())
    frame = anonymizer.run(["Nora Vance came, and Vance left.", "Ask Vance."]).dataframe
    assert frame["anonymized_text"].tolist() == ["Ilse Roth came, and Roth left.", "Ask Roth."]
    assert "Use German names." in llm.requests[0].instructions


def test_a_record_is_shown_as_text_in_html_and_in_a_terminal(llm, capsys):
    reasoning = "<img src=x onerror=alert(1)> \x1b[2J [bold]"
    llm.respond = lambda request: completion(
        {"entities": [{"value": "Nora", "label": "person", "reasoning": reasoning}]}
    )
    anonymizer = rules(**llm.settings())
    result = anonymizer.evaluate(anonymizer.run([f"<script>\x1b]0;x\x07 {TEXT}"]))
    html = RecordView(result.outcomes[0])._repr_html_()
    assert "<script>" not in html
    assert "<img" not in html
    assert ">Nora</mark>" in html

    result.display_record(0)
    shown = capsys.readouterr().out
    assert "\x1b" not in shown
    assert all(part in shown for part in ("[REDACTED_EMAIL]", "Nora (person)", "[bold]", "entity 0.500"))


@pytest.mark.parametrize(
    "settings",
    [
        {"entity_lables": ["email"]},
        {"judge_url": "http://127.0.0.1:1/v1"},
        {"judge_url": "http://user:hunter2@127.0.0.1:1/v1", "judge_model": "m"},
        {"roles": {"rewriter": "missing"}},
        {"judge_sample": 0.5, "repair": True},
    ],
)
def test_bad_settings_are_rejected_without_being_quoted(settings):
    with pytest.raises(ValidationError) as raised:
        AnonymizerConfig(**settings)
    assert "hunter2" not in str(raised.value)


def test_the_warnings_stay_with_the_figures(own_home, tmp_path):
    anonymizer = Anonymizer(AnonymizerConfig(policy="strict", detector="rules"))
    anonymizer.run(["Nora is HIV positive."]).save(tmp_path / "result.json")
    warnings = anonymizer.evaluate(AnonymizerResult.load(tmp_path / "result.json")).metrics["warnings"]
    assert sum("health" in warning for warning in warnings) == 1


def test_a_result_does_not_keep_the_fields_of_each_json_text_in_memory():
    def bodies():
        gc.collect()
        return sum(type(one) is JsonBody for one in gc.get_objects())

    before, anonymizer = bodies(), rules()
    result = anonymizer.run([json.dumps({"note": f"{TEXT}\n{number}"}) for number in range(5)])
    assert bodies() <= before
    result = anonymizer.evaluate(result)
    assert len(result.dataframe) == result.metrics["records"]["judged"] == 5
    assert bodies() <= before

import html
import json
import re
import stat
import subprocess
import sys
import time

import pytest
from prefect import get_client
from prefect.artifacts import Artifact
from prefect.blocks.notifications import CustomWebhookNotificationBlock
from prefect.blocks.system import Secret

from leakgauge.measure.metrics import parse_metrics
from leakgauge.report.verdict import assess
from leakgauge.sample import SAMPLE
from support.faults import FAULTS
from support.jobs import metrics_of, read_lines, records_of, write_records, write_settings
from support.llm_server import Http, knowing

TEXT = "Nora wrote from nora@example.org"
JUDGE = knowing({"Nora": "first_name", "nora@example.org": "email"})


def test_the_main_job_runs_on_the_sample_with_no_settings(command, prefect_server, out):
    ended = command("run", "sample", "--out", out)
    assert ended.status == 0
    assert "Verified coverage" in ended.stdout
    assert "Flow run" not in ended.stdout + ended.stderr
    assert [line["id"] for line in records_of(out)] == [line["id"] for line in read_lines(SAMPLE)]
    assert metrics_of(out)["scores"]["hidden"] > 0.8
    assert stat.S_IMODE((out / "private").stat().st_mode) == 0o700
    assert "Verified coverage" in Artifact.get("leakgauge-tickets-jsonl-summary").data
    assert "email" in Artifact.get("leakgauge-tickets-jsonl-scores").data
    verdict = assess(parse_metrics(metrics_of(out)))
    report = html.unescape(re.sub("</?code>", "`", (out / "report.html").read_text()))
    artifact = re.sub(r"\\(.)", r"\1", Artifact.get("leakgauge-tickets-jsonl-summary").data)
    for opening in (ended.stdout, artifact, report):
        before_figures = opening.partition("Verified coverage")[0]
        assert all(one in before_figures for one in (verdict.status, verdict.headline, *verdict.statements.values()))


def test_a_line_of_records_has_the_documented_shape(run_job, llm, out):
    llm.respond = JUDGE
    run_job([TEXT])
    (line,) = records_of(out)
    assert line.items() >= {"id": "r0", "text": TEXT, "error": None, "entity_coverage": 0.5}.items()
    assert (
        line["entities"][0].items() >= {"start": 16, "end": 32, "label": "email", "value": "nora@example.org"}.items()
    )
    [leak] = line["leaked_entities"]
    assert 0 < leak.pop("probability") < 1
    place = {"occurrences": [{"start": 0, "end": 4}], "exposed": "Nora"}
    assert leak == {"value": "Nora", "label": "first_name", "reasoning": "private", **place}
    assert read_lines(out / "anonymized.jsonl") == [{"id": "r0", "text": "Nora wrote from [REDACTED_EMAIL]"}]


def test_exactly_the_failed_records_are_null_and_a_rerun_asks_only_for_them(run_job, llm, out):
    texts = [text for name in FAULTS for text in (f"{TEXT} ({name})", f"{TEXT} before {name}")]
    faults = {f"{TEXT} ({name})": reply for name, (reply, _) in FAULTS.items()}
    llm.respond = lambda request: faults.get(request.data) or JUDGE(request)
    settings = llm.settings(timeout=4, concurrency=8) | {"batch_size": 20, "retries": 1, "series": "faults"}

    assert run_job(texts, **settings).status == 3
    lines = records_of(out)
    assert {(line["entity_coverage"], line["error"]) for line in lines[1::2]} == {(0.5, None)}
    for line, (_, reason) in zip(lines[::2], FAULTS.values(), strict=True):
        assert line["entity_coverage"] is line["verified_coverage"] is line["leaked_entities"] is None
        assert reason in line["error"]
    assert metrics_of(out)["records"]["unjudged"] == len(FAULTS)
    assert {"step": "extract", "reason": "HTTP 429: too many requests", "count": 1} in metrics_of(out)["retries"]
    assert "HTTP 429" in Artifact.get("leakgauge-faults-failures").data

    llm.respond = JUDGE
    llm.requests.clear()
    assert run_job(texts, **settings).status == 0
    assert sorted(request.data for request in llm.requests) == sorted(faults)


def test_a_task_retry_mends_a_transient_failure(run_job, llm, out):
    llm.respond = lambda request: Http(503) if len(llm.requests) == 1 else JUDGE(request)
    assert run_job([TEXT, "Another."], **llm.settings(concurrency=1)).status == 0
    assert len(llm.requests) == 3
    assert metrics_of(out)["llm"]["entity_coverage_judge"]["failures"] == {"HTTP 503: the server failed": 1}


def test_a_wrong_key_stops_the_run_with_one_sentence(run_job, llm, out):
    llm.respond = lambda request: Http(401)
    ended = run_job([f"Record {number}" for number in range(500)])
    assert ended.status == 2
    assert "rejects the API key" in ended.stderr.splitlines()[-1]
    assert len(llm.requests) <= 12
    assert not (out / "metrics.json").exists()


def test_without_the_judges_model_the_run_anonymizes_and_coverage_is_null(run_job, out, tmp_path):
    ended = run_job([TEXT], judge="embedded", embedded_judge_model=str(tmp_path / "no such model"))
    assert ended.status == 3
    assert "embedded judge is not available" in ended.stdout
    assert records_of(out)[0]["anonymized_text"] == "Nora wrote from [REDACTED_EMAIL]"
    assert metrics_of(out)["entity_coverage"] is metrics_of(out)["verified_coverage"] is None


def test_a_broken_line_fails_alone(command, prefect_server, llm, out, tmp_path):
    (tmp_path / "data.jsonl").write_text(f'{json.dumps({"text": TEXT})}\n{{"text": "Nora\n{{"text": "Fine."}}\n')
    flags = ("--detector", "rules", "--judge-url", llm.url, "--judge-model", "scripted")
    assert command("run", tmp_path / "data.jsonl", "--out", out, *flags).status == 3
    assert [line["error"] is None for line in records_of(out)] == [True, False, True]
    assert metrics_of(out)["failures"][0]["rows"] == [2]


def test_a_judged_sample_is_no_failure_and_has_an_interval(run_job, llm, out):
    llm.respond = JUDGE
    assert run_job([f"{TEXT} {number}" for number in range(200)], "--judge-sample", "0.2").status == 0
    metrics = metrics_of(out)
    assert 20 < len(llm.requests) == metrics["records"]["judged"] == 200 - metrics["records"]["not_sampled"] < 60
    assert metrics["coverage"]["intervals"]["verified_coverage"] is not None


def test_annotated_output_stays_private(run_job, out):
    run_job([TEXT], "--strategy", "annotate")
    assert not list(out.glob("anonymized*"))
    assert "nora@example.org" in (out / "private" / "anonymized.jsonl").read_text()


def test_encrypted_output_is_restored(run_job, command, out, tmp_path):
    run_job([TEXT], "--strategy", "encrypt")
    assert "example" not in (out / "anonymized.jsonl").read_text()
    assert command("restore", out / "anonymized.jsonl", "--out", tmp_path / "back.jsonl").status == 0
    assert read_lines(tmp_path / "back.jsonl")[0]["text"] == TEXT


def test_keys_come_from_prefect_secrets(run_job, llm, own_home):
    Secret(value="sesame").save("judge-key", overwrite=True)
    Secret(value="a long enough passphrase").save("hash-key", overwrite=True)
    assert (
        run_job([TEXT], strategy="hash", key_secret="hash-key", **llm.settings(api_key_secret="judge-key")).status == 0
    )
    assert llm.requests[0].headers["Authorization"] == "Bearer sesame"
    assert not (own_home / "key").exists()


def test_a_failed_gate_publishes_then_fails_the_run_and_tells_people(run_job, llm, out):
    llm.respond = lambda request: JUDGE(request) if "messages" in request.body else Http()
    hook = CustomWebhookNotificationBlock(name="hook", url=llm.url, json_data={"told": "{{body}}"})
    hook.save("gate", overwrite=True)
    ended = run_job([TEXT], "--min-coverage", "0.9", notification_block="custom-webhook/gate")
    metrics = metrics_of(out)
    assert (ended.status, metrics["gates"]["passed"]) == (1, False)
    assert (out / "anonymized.jsonl").exists()
    assert "min_coverage" in llm.requests[-1].body["told"]
    with get_client(sync_client=True) as client:
        assert client.read_flow_run(metrics["run"]["id"]).state.is_failed()
        query = {"filter": {"event": {"name": ["leakgauge.gate.failed"]}}}
        for _ in range(120):
            events = client.request("POST", "/events/filter", json=query).json()["events"]
            if ours := [event["payload"] for event in events if event["payload"]["run"] == metrics["run"]["id"]]:
                break
            time.sleep(0.5)
    assert [gate["gate"] for payload in ours for gate in payload["gates"]] == ["min_coverage"]


def test_a_label_switched_off_trips_the_regression_gate_and_an_unchanged_detector_does_not(run_job, command, out):
    texts = [f"Write to user{number}@example.org from 10.1.2.{number}" for number in range(40)]
    records = [{"text": text, "spans": [{"start": 9, "end": text.index(" from"), "label": "email"}]} for text in texts]
    assert run_job(records, "--baseline", "last").status == 0
    first = metrics_of(out)["run"]["id"]
    assert run_job(records, "--baseline", "last").status == 0
    assert metrics_of(out)["gates"]["passed"] is True

    assert run_job(records, "--baseline", "last", thresholds={"email": 1}).status == 1
    (verdict,) = metrics_of(out)["gates"]["verdicts"]
    assert "email" in verdict["detail"]
    assert "ip_address" not in verdict["detail"]
    assert command("compare", first, out).status == 1
    assert first[:8] in command("history").stdout


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["missing.csv"], "missing.csv"),
        (["data.jsonl", "--text-column", "body"], "body"),
        (["data.jsonl", "--labels", "emial"], "did you mean 'email'"),
        (["data.jsonl", "--labels", "person", "--detector", "rules"], "cannot find the label 'person'"),
        (["data.jsonl", "--strategy", "shred"], "redact"),
        (["data.jsonl", "--strategy", "rewrite"], "--judge-url"),
        (["data.jsonl", "--min-coverage", "90"], "min_coverage"),
        (["data.jsonl", "--detector", "./no/such/model"], "model"),
        (["data.jsonl", "--baseline", "nope"], "nope"),
        (["data.jsonl", "--config", "typo.yaml"], "min_coverage"),
        (["data.jsonl", "--config", "label.yaml"], "emial"),
        (["data.jsonl", "--out", "."], "holds the input"),
        (["data.jsonl", "--out", "mine"], "did not write"),
        (["data.jsonl", "--out", "typo.yaml"], "is a file"),
    ],
)
def test_bad_input_gets_one_sentence_and_status_2_before_anything_starts(command, tmp_path, monkeypatch, flags, words):
    monkeypatch.chdir(tmp_path)
    write_records(tmp_path / "data.jsonl", [TEXT])
    write_settings(tmp_path / "typo.yaml", min_covrage=0.9)
    write_settings(tmp_path / "label.yaml", label_strategies={"emial": "mask"})
    (tmp_path / "mine" / "photos").mkdir(parents=True)
    ended = command("run", "--out", "out", *flags)
    assert (ended.status, len(ended.stderr.splitlines())) == (2, 1)
    assert words in ended.stderr
    assert not (tmp_path / "out").exists()


def test_help_imports_nothing_heavy():
    code = "import sys, leakgauge.cli; print(*{'prefect', 'pandas', 'openai', 'numpy', 'torch'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"


def test_preview_shows_a_few_records_and_their_leaks(command, llm, tmp_path):
    llm.respond = JUDGE
    data = write_records(tmp_path / "data.jsonl", [TEXT, "Second.", "Third."])
    ended = command(
        "preview", data, "-n", 2, "--detector", "rules", "--judge-url", llm.url, "--judge-model", "scripted"
    )
    assert ended.status == 0
    assert "Nora (first_name): private" in ended.stdout
    assert "Second." in ended.stdout
    assert "Third." not in ended.stdout

"""What users stored with commit 5f5e111 still opens whole."""

import json
import shutil
from pkgutil import resolve_name

import pytest
import yaml

from leakgauge import Anonymizer, AnonymizerConfig, AnonymizerResult, score_files
from leakgauge.flows.definitions import build_deployments, read_definitions
from leakgauge.settings import load_settings
from support.jobs import metrics_of, read_lines
from support.release import RELEASE, differences, recorded

RUN = recorded("run/metrics.json")
PSEUDONYMS = recorded("pseudonyms.json")


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    """Works in a copy of the files, with their history and key as the user's own."""
    folder = shutil.copytree(RELEASE, tmp_path / "stored")
    monkeypatch.chdir(folder)
    monkeypatch.setenv("LEAKGAUGE_HOME", str(folder / "home"))
    return folder


def overall(comparison, figure):
    (change,) = [one for one in comparison["changes"] if (one["figure"], one["label"]) == (figure, None)]
    return change["before"], change["after"]


def test_a_history_entry_is_listed_with_its_figures(command):
    (listed,) = json.loads(command("history", "--json").stdout)
    expected = {"id": RUN["run"]["id"], "series": "tickets", "records": 8, "hidden": 1, "passed": True}
    assert differences(expected | {"f1": RUN["scores"]["micro"]["f1"], "verified_coverage": 1}, listed) == []


def test_a_history_entry_compares_with_its_run_folder(command):
    ended = command("compare", RUN["run"]["id"][:8], "run", "--json")
    comparison = json.loads(ended.stdout)
    assert (ended.status, comparison["paired"], comparison["regressed"]) == (0, True, False)
    assert overall(comparison, "recall") == (RUN["scores"]["micro"]["recall"],) * 2


def test_the_outputs_of_an_audit_compare_without_the_history(command):
    comparison = json.loads(command("compare", "audit/thorough", "audit/careless", "--json").stdout)
    assert overall(comparison, "hidden") == (1, 9 / 16)
    assert overall(comparison, "verified_coverage") == (15 / 16, 9 / 16)


def test_the_records_of_a_run_score_as_they_did():
    assert score_files("gold.jsonl", "run/private/records.jsonl")["micro"] == RUN["scores"]["micro"]


def test_a_run_folder_is_a_baseline_for_the_default_judge_and_an_audit_folder_can_be_reused(
    command, prefect_server, stored
):
    shutil.rmtree("home/history")
    ended = command("run", "gold.jsonl", "--baseline", "run", "--out", "audit")
    assert ended.status == 0, ended.stderr
    assert metrics_of(stored / "audit")["gates"]["passed"] is True
    assert not (stored / "audit/careless").exists()

    comparison = json.loads(command("compare", "run", "audit", "--json").stdout)
    assert (comparison["baseline"], comparison["paired"], comparison["declined"]) == (RUN["run"]["id"], True, None)


def test_a_settings_file_gives_the_same_output(command, prefect_server, stored):
    ended = command("run", "settings/notes.csv", "--config", "settings/settings.yaml", "--out", "again")
    assert ended.status == 0, ended.stderr
    assert (stored / "again/anonymized.csv").read_bytes() == (stored / "settings/anonymized.csv").read_bytes()
    metrics = metrics_of(stored / "again")
    assert metrics["run"]["series"] == "notes"
    assert {one["gate"] for one in metrics["gates"]["verdicts"]} == {"min_coverage", "max_unjudged", "regression"}


def test_the_settings_for_other_services_read_as_they_did():
    settings = load_settings("settings/services.yaml").model_dump(mode="json")
    assert differences(recorded("settings/services.read.json"), settings) == []


def test_deployment_definitions_keep_their_flows_schedules_and_parameters(stored):
    deployments = build_deployments(read_definitions(stored / "deployments"), stored / "results")
    assert sorted(one.name for one in deployments) == ["audit", "nightly", "score", "weekly-gold"]
    for deployment in deployments:
        definition = yaml.safe_load((stored / f"deployments/{deployment.name}.yaml").read_bytes())
        assert resolve_name(deployment.entrypoint).name == definition["flow"]
        assert ([one.schedule.cron for one in deployment.schedules] or [None]) == [definition.get("cron")]
        assert differences(definition["parameters"], deployment.parameters) == []


def test_the_entry_points_of_a_work_pool_take_their_parameters(stored):
    deployments = yaml.safe_load((stored / "deployments/prefect.yaml").read_bytes())["deployments"]
    assert len(deployments) == 4
    for deployment in deployments:
        accepted = resolve_name(deployment["entrypoint"]).validate_parameters(deployment["parameters"])
        assert differences(deployment["parameters"], accepted) == []


def test_a_saved_result_keeps_its_records_and_figures(stored):
    result = AnonymizerResult.load("result.json")
    assert list(result.dataframe["text"]) == [record["text"] for record in read_lines(stored / "gold.jsonl")]
    assert result.dataframe["anonymized_text"][0] == "[PERSON_1] wrote from [EMAIL_1] about a late parcel."
    released = recorded("result.metrics.json")
    del released["coverage"]["caveat"]  # its claim was wrong
    for part in ("coverage", "scores", "judge_quality"):
        (released[part] or {}).pop("intervals", None)  # they were too narrow
    assert differences(released, json.loads(json.dumps(result.metrics))) == []


def test_a_saved_result_is_judged_again_in_its_own_scope():
    result = Anonymizer().evaluate(AnonymizerResult.load("result.json"))
    leaked = {leak["value"] for leaks in result.dataframe["leaked_entities"] for leak in leaks}
    assert {"Kofi Mensah", "Lucia Ferrari"} <= leaked
    assert not {"Nora Vance", "Lisbon", "zoe@example.org"} & leaked  # masked, out of scope, and allowed


def test_a_trained_model_finds_the_label_that_it_was_taught():
    text = "Ingrid Berg loaded 7 crates aboard the Beagle before dawn."
    (spans,) = Anonymizer(AnonymizerConfig(detector="model")).detect([text])
    assert [(text[one.start : one.end], one.label) for one in spans] == [("Ingrid Berg", "person"), ("Beagle", "ship")]


def test_the_key_file_restores_a_token(command, stored):
    assert "BK-20417" not in (stored / "settings/anonymized.csv").read_text(encoding="utf-8")
    assert command("restore", "settings/anonymized.csv", "--out", "restored.csv").status == 0
    assert "about BK-20417.;billing" in (stored / "restored.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("strategy", ["hash", "substitute", "encrypt"])
@pytest.mark.parametrize("key", ["under_key_file", "under_passphrase"])
def test_a_key_gives_the_same_pseudonyms(key, strategy, monkeypatch):
    if key == "under_passphrase":
        monkeypatch.setenv("LEAKGAUGE_KEY", PSEUDONYMS["passphrase"])
    result = Anonymizer(AnonymizerConfig(strategy=strategy, **PSEUDONYMS["settings"])).run([PSEUDONYMS["text"]])
    assert result.dataframe["anonymized_text"][0] == PSEUDONYMS[key][strategy]

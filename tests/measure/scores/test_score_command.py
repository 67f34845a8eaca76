import json

import pytest
import typer
from prefect import get_client
from prefect.client.schemas.sorting import ArtifactSort, FlowRunSort
from typer.testing import CliRunner

from leakgauge.cli.score import score
from leakgauge.errors import InputError, SettingsError
from leakgauge.flows.score import score as score_flow

app = typer.Typer()
app.command()(score)
NEWEST_ARTIFACTS = {"sort": ArtifactSort.CREATED_DESC, "limit": 20}
NEWEST_RUNS = {"sort": FlowRunSort.EXPECTED_START_TIME_DESC, "limit": 20}
TEXT = "Zelda Quorn lives in Leeds"


@pytest.fixture
def files(tmp_path):
    sides = {"gold": [(0, 11, "NOMBRE"), (21, 26, "[red]\x1b<b>")], "predicted": [(0, 11, "person")]}
    for name, spans in sides.items():
        (tmp_path / f"{name}.jsonl").write_text(json.dumps({"id": "Quorn-1", "text": TEXT, "spans": spans}))
    return [str(tmp_path / f"{name}.jsonl") for name in sides]


def invoke(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_the_report_shows_the_mapping_and_the_figures_but_nothing_from_a_record(files):
    result = invoke(*files)
    for expected in ("Label mapping", "micro avg", "token-level F1", "wrong label", "label_1"):
        assert expected in result.stdout
    assert "Unmapped gold labels" in result.stderr
    assert "Quorn" not in result.output
    assert "\x1b" not in result.output


def test_with_json_stdout_holds_json_alone(files, tmp_path):
    result = invoke(*files, "--json", "--map", "NOMBRE=person", "--out", str(tmp_path / "out"))
    assert json.loads(result.stdout)["labels"]["person"]["f1"] == 1


def test_a_settings_file_gives_aliases_and_labels_and_the_command_line_wins(files, tmp_path):
    config = tmp_path / "settings.yaml"
    config.write_text("label_aliases: {nombre: first_name}\nentity_labels: [person, email]\n")
    options = [*files, "--json", "--config", str(config)]
    assert json.loads(invoke(*options).stdout)["micro"]["f1"] == 1
    assert json.loads(invoke(*options, "--map", "NOMBRE=email").stdout)["micro"]["f1"] == 0


def test_options_name_the_columns_of_both_files(tmp_path):
    rows = [f"{name}~{TEXT}~\"[[{span}, 'PER']]\"\n" for name, span in (("a", "0, 5"), ("b", "6, 11"))]
    (tmp_path / "gold.csv").write_text("ref~body~spans\n" + "".join(rows))
    lines = [json.dumps({"ref": name, "spans": [(*span, "PER")]}) for name, span in (("b", (6, 11)), ("a", (0, 5)))]
    (tmp_path / "predicted.jsonl").write_text("\n".join(lines))
    options = ["--json", "--id-column", "ref", "--text-column", "body", "--delimiter", "~"]
    result = invoke(str(tmp_path / "gold.csv"), str(tmp_path / "predicted.jsonl"), *options)
    assert json.loads(result.stdout)["micro"]["f1"] == 1


def test_the_bundled_sample_is_scored_by_name():
    assert json.loads(invoke("sample", "sample-predictions", "--json").stdout)["records"] == 40


def test_bad_arguments_are_usage_errors(files):
    with pytest.raises(SettingsError, match="NAME=LABEL"):
        invoke(*files, "--map", "NOMBRE")
    with pytest.raises(InputError, match="absent"):
        invoke(files[0], "absent.jsonl")


def test_with_a_server_the_command_runs_as_a_flow_with_artifacts(files, prefect_server):
    with get_client(sync_client=True) as client:
        earlier = {
            one.id for one in (*client.read_artifacts(**NEWEST_ARTIFACTS), *client.read_flow_runs(**NEWEST_RUNS))
        }
        assert json.loads(invoke(*files, "--json", "--map", "NOMBRE=person").stdout)["micro"]["precision"] == 1
        with pytest.raises(InputError):
            score_flow(files[0], "absent.jsonl")
        artifacts = {
            one.key: str(one.data) for one in client.read_artifacts(**NEWEST_ARTIFACTS) if one.id not in earlier
        }
        states = sorted(run.state_name for run in client.read_flow_runs(**NEWEST_RUNS) if run.id not in earlier)
    assert states == ["Completed", "Failed"]
    assert artifacts.keys() >= {"score-summary", "score-labels", "score-confusion"}
    assert "entity F1 | 0.6667" in artifacts["score-summary"]
    assert "<b>" not in artifacts["score-summary"]
    assert "Quorn" not in str(artifacts)


@pytest.mark.parametrize("policy", ["strict", "hipaa"])
def test_a_policy_in_the_settings_file_is_refused_and_not_ignored(files, tmp_path, policy):
    config = tmp_path / "settings.yaml"
    config.write_text(f"policy: {policy}")
    with pytest.raises(SettingsError, match="audit --spans"):
        invoke(*files, "--config", str(config))

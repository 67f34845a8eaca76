"""States, logs and artifacts. A deployment's runs are started in this process, as a runner's child would."""

import json
from base64 import b64decode
from types import SimpleNamespace

import pytest
from prefect import get_client
from prefect.client.schemas.filters import FlowRunFilter, LogFilter
from prefect.client.schemas.schedules import CronSchedule
from prefect.flow_engine import run_flow
from prefect.logging.handlers import APILogWorker
from prefect.logging.loggers import flow_run_logger
from prefect.states import Scheduled

from leakgauge.errors import GateError, InputError, SettingsError
from leakgauge.flows.evaluate import evaluate
from leakgauge.flows.run_names import outcome_of_run
from leakgauge.flows.score import score
from leakgauge.measure.metrics import parse_metrics
from leakgauge.model.metrics import Gates, GateVerdict
from leakgauge.report.trend import recent_runs, trend_chart
from leakgauge.sample import SAMPLE
from leakgauge.settings import load_settings
from leakgauge.tasks.alert import alert
from leakgauge.tasks.artifacts import escape, escape_cell
from leakgauge.tasks.guard import name_fields
from support.jobs import metrics_of, write_records, write_settings
from support.llm_server import Http, knowing

TEXT = "Nora wrote from nora@example.org"
JUDGE = knowing({"Nora": "first_name", "nora@example.org": "email"})


@pytest.fixture
def client(prefect_server):
    with get_client(sync_client=True) as client:
        yield client


@pytest.fixture
def job(llm, tmp_path, out):
    llm.respond = JUDGE
    data = write_records(tmp_path / "data.jsonl", [TEXT, "Another."])
    config = write_settings(tmp_path / "settings.yaml", **llm.settings() | {"retries": 0})
    return {"input": str(data), "out": str(out), "config": str(config)}


@pytest.fixture
def deploy(client, request):
    """With the form that `prefect deploy` registers."""
    created = []

    def create(**parameters):
        form = evaluate.parameters.model_dump_for_openapi()
        flow_id, name = client.create_flow(evaluate), request.node.name
        created.append(
            client.create_deployment(flow_id, name, version="1", parameters=parameters, parameter_openapi_schema=form)
        )
        return created[-1]

    yield create
    for deployment in created:
        client.delete_deployment(deployment)  # with its future runs, which other tests would take for the latest


def execute(run):
    return run_flow(evaluate, flow_run=run, error_logger=flow_run_logger(run, evaluate))


def log_of(client, run_id):
    APILogWorker.drain_all()
    return [log.message for log in client.read_logs(LogFilter(flow_run_id={"any_": [run_id]}))]


def artifacts_of(client, run_id):
    return client.read_artifacts(flow_run_filter=FlowRunFilter(id={"any_": [run_id]}))


def test_a_run_that_judged_nothing_is_red_until_retry_replaces_its_artifacts(client, deploy, job, llm, out):
    llm.respond = lambda request: Http(503)
    run = client.create_flow_run_from_deployment(deploy(**job))
    assert execute(run)["records"]["unjudged"] == 2
    ended = client.read_flow_run(run.id)
    assert (ended.state.is_failed(), ended.state_name, ended.tags) == (True, "Unjudged", ["incomplete"])
    first = artifacts_of(client, run.id)
    summary = next(one.data for one in first if one.key.endswith("summary"))
    assert "503" in summary.partition("## Failures")[2]

    llm.respond = JUDGE
    client.set_flow_run_state(run.id, Scheduled(name="AwaitingRetry"), force=True)
    execute(client.read_flow_run(run.id))
    ended, second = client.read_flow_run(run.id), artifacts_of(client, run.id)
    assert (ended.state_name, ended.tags) == ("Completed", [])
    assert ended.name == f"{run.name} · 2 records"
    assert sorted(one.key for one in second) == sorted(one.key for one in first)
    assert not {one.id for one in second} & {one.id for one in first}

    location = f"The output is {out / 'anonymized.jsonl'}"
    assert location in log_of(client, run.id)
    assert escape(location) in next(one.data for one in second if one.key.endswith("summary")).split("\n\n")


def test_a_partly_judged_run_says_how_much_is_missing_and_which_step_was_retried(client, job, llm):
    llm.respond = lambda request: Http(503) if request.data == TEXT else JUDGE(request)
    run = client.read_flow_run(evaluate(**job, more_settings={"retries": 1})["run"]["id"])
    assert (run.state.is_completed(), run.state_name, run.tags) == (True, "Incomplete", ["incomplete"])
    assert run.state.message == "1 of 2 records failed or went unjudged."
    (retry,) = [line for line in log_of(client, run.id) if "Retry 1/1" in line]
    assert "extract step" in retry


def test_an_error_is_one_sentence_that_names_the_field_in_the_ui_and_the_flag_elsewhere(client, deploy, job):
    run = client.create_flow_run_from_deployment(deploy(**job), parameters={"text_column": ["body"]})
    with pytest.raises(InputError, match='"Text columns"') as raised:
        execute(run)
    log = log_of(client, run.id)
    assert log.count(str(raised.value)) == 1
    assert not [line for line in log if "Traceback" in line or "--" in line]
    assert client.read_flow_run(run.id).state.is_failed()
    with pytest.raises(InputError, match="--text-column"):
        evaluate(**job, text_column=["body"])


def test_a_scheduled_run_keeps_the_gates_that_its_form_never_showed(client, deploy, job, out):
    padded = {name: f" {path} " for name, path in job.items()}
    deployment = deploy(**padded, min_hidden=0.9, min_coverage=0.9, more_settings={"min_recall": 0.9})
    saved_by_form = {"min_hidden": None, "min_coverage": None, "config": "", "more_settings": {"batch_size": 5}}
    client.create_deployment_schedules(deployment, [(CronSchedule(cron="0 2 * * *"), True)], parameters=saved_by_form)
    client.request("POST", "/deployments/{id}/schedule", path_params={"id": deployment})
    run, *_ = client.read_flow_runs(flow_run_filter=FlowRunFilter(deployment_id={"any_": [deployment]}))
    client.set_flow_run_state(run.id, Scheduled(), force=True)  # its time has come
    with pytest.raises(GateError):
        execute(client.read_flow_run(run.id))
    checked = [verdict["gate"] for verdict in metrics_of(out)["gates"]["verdicts"]]
    assert checked == ["min_hidden", "min_coverage", "min_recall"]
    assert not [line for line in log_of(client, run.id) if "Traceback" in line]

    switched_off = client.create_flow_run_from_deployment(deployment, parameters=saved_by_form | job)
    assert execute(switched_off)["gates"]["verdicts"] == []


def test_a_series_remembers_its_input_but_not_by_name(job, prefect_server, tmp_path):
    other = write_records(tmp_path / "Zebedee.jsonl", [TEXT, TEXT])
    regular, custom, again = (
        evaluate(**job | {"input": path}, series="nightly", baseline="last")
        for path in (job["input"], str(other), job["input"])
    )
    assert regular["run"]["id"] in again["gates"]["verdicts"][0]["detail"]
    assert "Zebedee" not in json.dumps(custom)


def test_the_name_tells_a_failed_gate_from_a_missing_file_and_the_log_has_the_verdict(client, deploy, job):
    deployment = deploy(**job, min_f1=0.9)
    gated = client.create_flow_run_from_deployment(deployment, name="mine")
    missing = client.create_flow_run_from_deployment(deployment, name="mine", parameters={"input": "Zebedee.csv"})
    for run, error in ((gated, GateError), (missing, InputError)):
        with pytest.raises(error):
            execute(run)
    assert [(one.state_name, one.name) for one in map(client.read_flow_run, (gated.id, missing.id))] == [
        ("Failed", "mine · gate failed, 2 records"),
        ("Failed", "mine · input missing or refused"),
    ]
    assert any(line.startswith("Failed: does not meet") for line in log_of(client, gated.id))


def test_an_empty_night_is_no_failure_and_says_why_no_gate_was_checked(client, deploy, job):
    deployment = deploy(**job, incremental=True, max_unjudged=0.5)
    full, empty = (client.create_flow_run_from_deployment(deployment, name="night") for _ in range(2))
    assert [execute(run)["incremental"]["new"] for run in (full, empty)] == [2, 0]
    assert [(one.state_name, one.name) for one in map(client.read_flow_run, (full.id, empty.id))] == [
        ("Completed", "night · 2 new"),
        ("NothingNew", "night · nothing new"),
    ]
    shown = {one.key.rpartition("-")[2]: one.data for one in artifacts_of(client, empty.id)}
    assert shown["progress"] == 100
    assert "No gate was checked, since" in shown["summary"]
    chart = b64decode(shown["trend"].partition("base64,")[2].rstrip(")")).decode()
    assert ("no new rows" in chart, "failed" in chart) == (True, False)


def test_another_input_is_neither_in_the_samples_series_nor_compared_with_it(client, deploy, job):
    gated = job | {"series": "demo", "baseline": "last"}
    deployment = deploy(**gated | {"input": "sample"})
    assert execute(client.create_flow_run_from_deployment(deployment))["run"]["series"] == "demo"
    custom = execute(client.create_flow_run_from_deployment(deployment, parameters=gated))
    assert custom["run"]["series"] == "data.jsonl"

    repointed = evaluate(**gated)  # as after the deployment's own input was edited
    assert "no earlier passing run" in repointed["gates"]["verdicts"][0]["detail"]
    assert len(recent_runs(parse_metrics(repointed))) == 1


def test_the_sample_is_known_at_another_path_and_a_copy_that_is_edited_keeps_its_gate(job, prefect_server, tmp_path):
    gated = job | {"series": "moved", "baseline": "last"}
    (copy := tmp_path / "tickets.jsonl").write_bytes(SAMPLE.read_bytes())
    on_copy = evaluate(**gated | {"input": str(copy)})
    assert "no earlier passing run" in evaluate(**gated)["gates"]["verdicts"][0]["detail"]
    edited = evaluate(**gated | {"input": str(write_records(copy, [TEXT, TEXT]))})
    assert on_copy["run"]["id"] in edited["gates"]["verdicts"][0]["detail"]


def test_a_gate_that_is_only_open_is_not_called_failed(job, prefect_server):
    metrics = parse_metrics(evaluate(**job))
    unsettled = GateVerdict(gate="min_hidden", passed=False, figure=0.8, limit=0.9, detail="Read on.", is_open=True)
    metrics = metrics.model_copy(update={"gates": Gates.from_verdicts([unsettled])})
    told = alert.fn(SimpleNamespace(run_id="run", settings=load_settings(None)), metrics)
    assert told == "The gate min_hidden is not settled: Read on."
    assert outcome_of_run(metrics) == "gate not settled, 2 records"
    chart = trend_chart([metrics])
    assert ("a gate is not settled" in chart, "a gate failed" in chart) == (True, False)


@pytest.mark.parametrize(
    "typed", [["name=person", "a:b=email"], ["name: person", "a:b: email"], ["name = person, a:b=email"]]
)
def test_column_types_take_the_spellings_that_their_error_advises(typed):
    assert load_settings(None, {"columns": typed}).column_labels == {"name": "person", "a:b": "email"}


@pytest.mark.parametrize("typed", ["name=person, notes: text", "name=person, notes", "name", "=person"])
def test_a_column_without_its_type_is_refused_and_not_taken_for_part_of_a_label(typed):
    with pytest.raises(SettingsError, match="name=person"):
        load_settings(None, {"columns": [typed]})


def test_a_pasted_path_is_trimmed_unless_a_file_has_that_name(tmp_path):
    (tmp_path / "odd ").touch()
    given = {"gold": "gold.jsonl \n", "predicted": f"{tmp_path}/odd ", "out": None}
    assert score.validate_parameters(given).items() >= (given | {"gold": "gold.jsonl"}).items()


@pytest.mark.parametrize("given", [{"data_summary": "Support tickets.\n"}, {"baseline": " "}, {"input": " "}])
def test_trimming_neither_changes_the_judges_prompt_nor_empties_a_value(given):
    assert evaluate.validate_parameters({"input": "sample", "out": "out"} | given).items() >= given.items()


@pytest.mark.parametrize(
    ("flow", "message", "shown"),
    [
        (evaluate, "Give --judge-url and --out.", 'Give "Judge URL" and "Output folder".'),
        (evaluate, "Bad bytes (see --encoding)", 'Bad bytes (see encoding (under "More settings"))'),
        (evaluate, "a/--out and --out.csv do not exist", "a/--out and --out.csv do not exist"),
        (score, "Map them with --map NAME=label.", 'Map them with "Label aliases".'),
        (score, "Name --id-column.", 'Name id_column (under "How to read the gold").'),
    ],
)
def test_a_flag_becomes_the_field_that_holds_its_setting(flow, message, shown):
    assert name_fields(message, {name: field["title"] for name, field in flow.parameters.properties.items()}) == shown


@pytest.mark.parametrize("cell", ["account_number", "HTTP 429: too many requests", "1, 2, 3", "R&D", 0.5, None])
def test_a_plain_cell_is_left_as_it_is(cell):
    assert escape_cell(cell) == cell


@pytest.mark.parametrize("cell", ["<PERSON>", "![a](/b.png)", "*a*", "_a_", "&lt;", "# a", "http://a.invalid"])
def test_a_cell_with_markup_becomes_a_code_span(cell):
    assert escape_cell(cell) == f"`{cell}`"
    assert escape_cell(f"``{cell}\n\n`") == f"``` ``{cell} ` ```"

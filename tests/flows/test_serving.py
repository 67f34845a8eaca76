import os
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
import pytest
import yaml
from prefect import get_client
from prefect.client.schemas.actions import DeploymentUpdate
from prefect.client.schemas.schedules import CronSchedule
from prefect.exceptions import PrefectHTTPStatusError
from prefect.runner import Runner
from prefect.settings import PREFECT_API_URL, PREFECT_HOME, PREFECT_SERVER_API_AUTH_STRING, temporary_settings

import leakgauge.deployments
from leakgauge.errors import SettingsError
from leakgauge.flows.definitions import build_deployments, form_of, read_definitions
from leakgauge.flows.edits import describe_deployment
from leakgauge.flows.server import running_server
from leakgauge.flows.serving import registered
from leakgauge.sample import SAMPLE, resolve_input
from support.jobs import read_lines
from support.waiting import eventually

SHIPPED = Path(leakgauge.deployments.__file__).parent
NIGHTLY = {"flow": "evaluate", "cron": "0 2 * * *", "parameters": {"input": "sample"}}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "definitions").mkdir()
    return tmp_path / "definitions"


@pytest.fixture
def define(folder, out, request):
    """Writes one definition, named for the test, and builds its deployment."""

    def build(**changes):
        (folder / f"{request.node.originalname}.yaml").write_text(yaml.safe_dump(NIGHTLY | changes))
        (deployment,) = build_deployments(read_definitions(folder), out)
        return deployment

    return build


@pytest.fixture
def held_port():
    """Ours, and nothing answers there. A server that wrongly starts fails on it, instead of running on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture
def refused(command, folder, held_port):
    def serve(*flags):
        ended = command("serve", "--deployments", folder, "--port", held_port, *flags)
        assert (ended.status, ended.stdout, ended.stderr.count("\n")) == (2, "", 1)
        return ended.stderr

    return serve


@pytest.fixture
def client(prefect_server):
    with get_client(sync_client=True) as client:
        yield client


def given(**parameters):
    return {"parameters": {"input": "sample", **parameters}}


@pytest.mark.parametrize(
    ("changes", "sentence"),
    [
        ({"corn": "0 2 * * *"}, "did you mean 'cron'"),
        ({"flow": "anonymize"}, "'evaluate', 'audit' or 'score'"),
        ({"cron": "every night"}, "must be a cron expression"),
        ({"cron": "0 25 * * *"}, "must be a cron expression"),
        ({"cron": "0 2 30 2 *"}, "that falls due"),
        ({"cron": ""}, "cron"),
        ({"timezone": "Mars/Olympus"}, "must name a time zone"),
        ({"format_version": 2}, "format_version"),
        ({"parameters": {}}, "needs the parameter input"),
        ({"flow": "audit"}, "anonymized_column or spans"),
        (given(min_covrage=0.9), "did you mean 'min_coverage'"),
        (given(min_coverage=90), "min_coverage must be less than or equal to 1"),
        (given(repair=True), "repair goes under more_settings"),
        (given(strategy="shred"), "strategy must be"),
        (given(config="absent.yaml"), "absent.yaml does not exist"),
        (given(more_settings={"repiar": True}), "did you mean 'repair'"),
        (given(deny=["Zebedee"]), "deny belongs in the file"),
        (given(more_settings={"Deny": ["Zebedee"]}), "deny belongs in the file"),
        (given(more_settings={"allow": ["Zebedee"]}), "allow belongs in the file"),
        (given(more_settings={"public_people": ["Zebedee"]}), "public_people belongs in the file"),
        (given(api_key="Zebedee"), "cannot hold a key"),
        (given(more_settings={"models": {"a": {"api_key": "Zebedee"}}}), "cannot hold a key"),
        (given(judge_url="http://me:Zebedee@judge.invalid/v1", judge_model="m"), "must hold no password"),
    ],
)
def test_a_bad_definition_is_one_sentence_that_names_its_file(refused, folder, changes, sentence):
    (folder / "mine.yaml").write_text(yaml.safe_dump(NIGHTLY | changes))
    said = refused()
    assert sentence in said
    assert "mine.yaml" in said
    assert "Zebedee" not in said


def test_a_folder_without_definitions_is_refused(refused, folder):
    assert "holds no YAML definition" in refused()
    folder.rmdir()
    assert "is not a folder" in refused()


def test_two_files_cannot_name_one_deployment(refused, folder):
    for name in ("mine.yaml", "mine.yml"):
        (folder / name).write_text(yaml.safe_dump(NIGHTLY))
    assert "named mine too" in refused()


def test_results_that_cannot_be_written_are_refused_at_the_start(refused, define, tmp_path):
    define()
    (tmp_path / "file").touch()
    assert "is a file" in refused("--out", tmp_path / "file")


def test_a_settings_file_beside_the_definitions_is_found_and_is_no_definition(refused, folder, held_port):
    (folder / "mine.yaml").write_text(yaml.safe_dump(NIGHTLY | given(config="settings.yaml")))
    (folder / "settings.yaml").write_text("deny: [Zebedee]")
    assert f"Port {held_port} on 127.0.0.1 is taken" in refused()


def test_a_configured_server_that_is_down_is_reported(command, held_port):
    with temporary_settings({PREFECT_API_URL: f"http://127.0.0.1:{held_port}/api"}):
        ended = command("serve", "--port", 0)
    assert ended.status == 2
    assert "does not answer" in ended.stderr


def test_a_server_configured_at_our_own_address_is_started(refused, define, held_port):
    define()
    with temporary_settings({PREFECT_API_URL: f"http://127.0.0.1:{held_port}/api"}):
        assert "is taken" in refused()


def test_serving_beyond_loopback_needs_a_login(refused, define):
    define()
    assert "PREFECT_SERVER_API_AUTH_STRING" in refused("--host", "0.0.0.0")


def test_an_empty_login_is_none(held_port):
    with (
        temporary_settings({PREFECT_SERVER_API_AUTH_STRING: ":"}),
        pytest.raises(SettingsError, match="is empty"),
        running_server(port=held_port, temporary=False),
    ):
        pass


def test_a_prefect_home_that_cannot_be_written_is_named_with_its_variable(tmp_path, held_port):
    (tmp_path / "file").touch()
    with (
        temporary_settings({PREFECT_HOME: tmp_path / "file" / "prefect"}),
        pytest.raises(OSError, match=r"prefect cannot be written.*Set PREFECT_HOME"),
        running_server(port=held_port, temporary=True),
    ):
        pass


def test_each_run_gets_a_folder_under_the_deployments_name(define, out):
    deployment = define()
    assert deployment.parameters == {"input": "sample", "out": str(out / deployment.name), "folder_per_run": True}


def test_an_on_demand_deployment_may_leave_its_input_to_the_form(define):
    assert "input" not in define(cron=None, parameters={}).parameters


def test_every_field_of_the_form_has_a_title_a_description_and_a_type(client, out):
    with registered(Runner(), build_deployments(read_definitions(SHIPPED), out)) as served:
        fields = [field for one in served for field in one.parameter_openapi_schema["properties"].values()]
    assert len(served) == 5
    for field in fields:
        assert field["title"][0].isupper()
        assert field["description"].endswith(".")
        assert "type" in field or "anyOf" in field
        assert "default" not in field  # which a schedule's form would save over the deployment's value


def test_the_form_opens_with_what_a_first_run_needs(define):
    fields = sorted(form_of(define())["properties"].values(), key=lambda field: field["position"])
    first = ["Input", "Output folder", "Text columns", "Column types", "Id column", "Strategy", "Minimum hidden"]
    assert [field["title"] for field in fields[:7]] == first
    assert "name=person" in fields[3]["description"]


def test_the_server_stores_no_deny_list_from_the_form(client, define):
    with registered(Runner(), [define()]) as (served,), pytest.raises(PrefectHTTPStatusError, match="more_settings"):
        client.create_flow_run_from_deployment(served.id, parameters={"more_settings": {"deny": ["Zebedee"]}})


def test_runs_submitted_at_once_are_each_created_once(client, define, prefect_server):
    login = tuple(os.environ["PREFECT_API_AUTH_STRING"].split(":"))
    with (
        registered(Runner(), [define()]) as (served,),
        httpx2.Client(auth=login, trust_env=False, timeout=60) as browser,
    ):
        url = f"{prefect_server}/deployments/{served.id}/create_flow_run"
        with ThreadPoolExecutor(2) as clicks:
            statuses = list(clicks.map(lambda _: browser.post(url, json={}).status_code, range(10)))
        mine = {"deployments": {"id": {"any_": [str(served.id)]}}}
        assert browser.post(f"{prefect_server}/flow_runs/count", json=mine).json() == 10
    assert statuses == [201] * 10


def test_a_schedule_rests_while_nothing_serves_it(client, define):
    with registered(Runner(), [define()]) as (served,):
        assert not served.paused
    assert client.read_deployment(served.id).paused
    with registered(Runner(), [define()]) as (again,):
        assert (again.id, again.paused, again.tags) == (served.id, False, [])
        assert [schedule.active for schedule in again.schedules] == [True]


def test_a_deployment_that_the_user_paused_stays_paused(client, define):
    with registered(Runner(), [define()]) as (served,):
        client.pause_deployment(served.id)
    for _ in range(2):
        with registered(Runner(), [define()]) as (again,):
            assert again.paused


def test_a_schedule_that_the_user_switched_off_stays_off(client, define):
    with registered(Runner(), [define()]) as (served,):
        client.update_deployment_schedule(served.id, served.schedules[0].id, active=False)
    with registered(Runner(), [define()]) as (again,):
        assert [schedule.active for schedule in again.schedules] == [False]


def test_a_restart_follows_the_edited_definition(client, define):
    with registered(Runner(), [define(timezone="Europe/Oslo", **given(labels="email"))]) as (served,):
        assert served.schedules[0].schedule.timezone == "Europe/Oslo"
    with registered(Runner(), [define(cron=None)]) as (again,):
        assert again.schedules == []
        assert "labels" not in again.parameters


def edit(client, deployment, **parameters):
    client.update_deployment(deployment.id, DeploymentUpdate(parameters=deployment.parameters | parameters))


def crons(deployment):
    return sorted(one.schedule.cron for one in deployment.schedules)


def duplicate(client, original):
    """As the V2 UI does it: with no entry point and no version."""
    same = {name: getattr(original, name) for name in ("parameters", "parameter_openapi_schema", "tags")}
    return client.create_deployment(original.flow_id, f"{original.name} again", **same)


def test_what_was_edited_in_the_ui_survives_restarts_and_is_announced(client, define):
    defined = given(min_coverage=0.9, baseline="last", series="mine")
    with registered(Runner(), [define(timezone="UTC", **defined)]) as (served,):
        edit(client, served, min_coverage=0.5, baseline=None, series="Zebedee", config="")
        client.update_deployment(served.id, DeploymentUpdate(description="Ours.", tags=["team"]))
        client.update_deployment_schedule(served.id, served.schedules[0].id, schedule=CronSchedule(cron="0 3 * * *"))
        added = [(CronSchedule(cron="0 9 * * *"), True)]
        client.create_deployment_schedules(served.id, added, parameters={"min_coverage": None})
    for _ in range(2):
        with registered(Runner(), [define(timezone="UTC", **defined)]) as (again,):
            assert again.parameters.items() >= {"min_coverage": 0.5, "series": "Zebedee", "input": "sample"}.items()
            assert "baseline" not in again.parameters
            assert (crons(again), again.description, again.tags) == (["0 3 * * *", "0 9 * * *"], "Ours.", ["team"])
    assert set(list(describe_deployment(again))[2:]) == {
        "from the UI: the schedule (0 2 * * * (UTC) in the file)",
        "from the UI: min_coverage is 0.5 (0.9 in the file)",
        "from the UI: baseline is not set (set in the file)",
        "from the UI: series is changed",
        "from the UI, for the runs at 0 9 * * * (UTC): min_coverage is not set (0.5 otherwise)",
    }


def test_an_edited_definition_changes_only_what_was_edited_in_it(client, define):
    with registered(Runner(), [define(**given(min_coverage=0.9, min_f1=0.9))]) as (served,):
        edit(client, served, min_coverage=0.5, min_f1=0.5)
        client.update_deployment_schedule(served.id, served.schedules[0].id, schedule=CronSchedule(cron="0 3 * * *"))
        client.create_deployment_schedules(served.id, [(CronSchedule(cron="0 9 * * *"), True)])
    with registered(Runner(), [define(cron="0 4 * * *", **given(min_coverage=0.8, min_f1=0.9))]) as (again,):
        assert (again.parameters["min_coverage"], again.parameters["min_f1"]) == (0.8, 0.5)
        assert crons(again) == ["0 4 * * *", "0 9 * * *"]


def test_a_schedule_that_was_deleted_in_the_ui_stays_deleted(client, define):
    with registered(Runner(), [define()]) as (served,):
        client.delete_deployment_schedule(served.id, served.schedules[0].id)
    with registered(Runner(), [define()]) as (again,):
        assert again.schedules == []


def test_a_deployment_that_prefect_made_follows_the_definition_and_keeps_one_schedule(client, define):
    earlier = client.read_deployment(define(**given(min_f1=0.5, series="theirs")).apply())
    saved_by_form = {"baseline": None, "max_unjudged": None, "min_f1": 0.3}
    client.update_deployment_schedule(earlier.id, earlier.schedules[0].id, parameters=saved_by_form)
    with registered(Runner(), [define(cron="0 4 * * *", **given(min_f1=0.6, baseline="last"))]) as (served,):
        assert served.parameters.items() >= {"min_f1": 0.6, "baseline": "last", "series": "theirs"}.items()
        assert [(one.schedule.cron, one.parameters) for one in served.schedules] == [("0 4 * * *", {"min_f1": 0.3})]


def test_a_deployment_of_the_previous_release_keeps_its_edits(client, define):
    definition = define(timezone="UTC", **given(min_f1=0.5, more_settings={"retries": 1}))
    earlier = client.read_deployment(definition.apply())
    record = {
        "format_version": 1,
        "name": earlier.name,
        "description": earlier.description,
        "parameters": earlier.parameters,
        "cron": {"cron": "0 2 * * *", "timezone": "UTC", "day_or": True},
        "schedule_id": str(earlier.schedules[0].id),
    }
    form = earlier.parameter_openapi_schema | {"definitions": {"leakgauge_applied": {"const": record}}}
    edited = earlier.parameters | {"min_f1": 0.3, "more_settings": {"retries": 2}}
    client.update_deployment(earlier.id, DeploymentUpdate(parameter_openapi_schema=form, parameters=edited))
    client.update_deployment_schedule(earlier.id, earlier.schedules[0].id, schedule=CronSchedule(cron="0 3 * * *"))
    with registered(Runner(), [definition]) as (served,):
        assert (served.parameters, crons(served)) == (edited, ["0 3 * * *"])


def test_a_copy_is_served_with_its_original_and_rests_with_it(client, define):
    with registered(Runner(), [define()]) as (served,):
        copy = duplicate(client, served)
        client.create_deployment_schedules(copy, [(CronSchedule(cron="0 9 * * *"), True)])
        assert eventually(lambda: client.read_deployment(copy).entrypoint) == served.entrypoint
    assert client.read_deployment(copy).paused
    with registered(Runner(), [define(**given(labels="email"))]) as (_, again):
        assert (again.id, again.paused, again.parameters) == (copy, False, served.parameters)


def test_a_copy_of_a_deployment_that_is_served_elsewhere_is_left_alone(client, define):
    with registered(Runner(), [define().model_copy(update={"name": "elsewhere"})]) as (other,):
        pass
    duplicate(client, other)
    with registered(Runner(), [define()]) as served:
        assert len(served) == 1


def test_the_work_pool_file_holds_the_same_deployments():
    served = build_deployments(read_definitions(SHIPPED), Path("~/.leakgauge/results"))
    pooled = {one["name"]: one for one in yaml.safe_load((SHIPPED / "prefect.yaml").read_text())["deployments"]}
    assert pooled.keys() == {one.name for one in served}
    for one in served:
        other = pooled[one.name]
        assert other["entrypoint"] == one.entrypoint
        assert other["parameters"] | {"out": str(Path(other["parameters"]["out"]).expanduser())} == one.parameters
        assert [item["cron"] for item in other.get("schedules", [])] == [item.schedule.cron for item in one.schedules]
        assert all(item["timezone"] for item in other.get("schedules", []))


def test_the_samples_predictions_and_its_anonymized_column_are_one_output():
    for record, predicted in zip(read_lines(SAMPLE), read_lines(resolve_input("sample-predictions")), strict=True):
        text = record["text"]
        assert (predicted["id"], predicted["text"]) == (record["id"], text)
        for span in reversed(predicted["spans"]):
            text = f"{text[: span['start']]}[REDACTED_{span['label'].upper()}]{text[span['end'] :]}"
        assert text == record["rules_output"]

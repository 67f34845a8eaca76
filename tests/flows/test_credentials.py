"""A password in an address must not stay in Prefect's database."""

import pytest
import yaml
from prefect import get_client
from prefect.client.schemas.actions import DeploymentUpdate
from prefect.exceptions import PrefectHTTPStatusError
from prefect.runner import Runner

from leakgauge.errors import UsageError
from leakgauge.flows.audit import audit
from leakgauge.flows.definitions import build_deployments, read_definitions
from leakgauge.flows.evaluate import evaluate
from leakgauge.flows.serving import registered

SECRET = "Zebedee"
URL = f"http://me:{SECRET}@127.0.0.1/v1"


@pytest.fixture
def client(prefect_server):
    with get_client(sync_client=True) as client:
        yield client


@pytest.fixture
def deployment(tmp_path, out, request):
    definition = {"flow": "audit", "cron": "0 2 * * *", "parameters": {"input": "sample", "spans": ["a.jsonl"]}}
    (tmp_path / f"{request.node.originalname}.yaml").write_text(yaml.safe_dump(definition))
    return build_deployments(read_definitions(tmp_path), out)


@pytest.mark.parametrize(
    ("flow", "parameters"),
    [
        (evaluate, {"judge_url": URL, "judge_model": "m"}),
        (evaluate, {"judge_url": f"127.0.0.1/v1?key={SECRET}", "judge_model": "m"}),
        (evaluate, {"judge_url": f"me:{SECRET}@127.0.0.1/v1"}),
        (evaluate, {"more_settings": {"Judge-URL": URL}}),
        (evaluate, {"more_settings": {"models": {"mine": {"base_url": URL, "model": "m"}}}}),
        (evaluate, {"more_settings": {"models": {"mine": {"api_key": SECRET}}}}),
        (audit, {"spans": ["a.jsonl", f"memory://me:{SECRET}@bucket/b.jsonl"]}),
    ],
)
def test_a_run_withdraws_a_password_from_its_parameters_and_fails(client, out, flow, parameters):
    state = flow("sample", str(out), return_state=True, **parameters)
    assert SECRET not in client.read_flow_run(state.state_details.flow_run_id).model_dump_json()
    with pytest.raises(UsageError, match="no credentials"):
        state.result()


def test_a_withdrawn_address_is_not_taken_for_a_folder(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UsageError, match="withdrawn"):
        evaluate("sample", "(withdrawn)")


def test_an_address_in_free_text_and_a_label_named_url_are_no_credentials(client, llm, out):
    settings = llm.settings() | {"label_aliases": {"api_key": "password", "url": "email"}}
    summary = "Tickets from https://help.example/list?page=2"
    assert evaluate("sample", str(out), detector="rules", data_summary=summary, more_settings=settings)["records"]


def test_the_server_stores_no_password_from_the_form(client, deployment):
    typed = [{"judge_url": URL}, {"input": f"memory://me:{SECRET}@b/a"}, {"spans": [f"memory://me:{SECRET}@b/a"]}]
    typed += [{"judge_url": f"me:{SECRET}@127.0.0.1/v1"}, {"database_env": f"host=db PASSWORD={SECRET}"}]
    with registered(Runner(), deployment) as (served,):
        for parameters in typed:
            with pytest.raises(PrefectHTTPStatusError, match="409"):
                client.create_flow_run_from_deployment(served.id, parameters=parameters)
        plain = {"judge_url": "http://127.0.0.1:8080/v1", "input": "exports/a@b/day-?.csv"}
        assert client.create_flow_run_from_deployment(served.id, parameters=plain).parameters.items() >= plain.items()


def test_serve_withdraws_a_password_that_a_deployment_or_its_schedule_holds(client, deployment):
    with registered(Runner(), deployment) as (served,):
        unchecked = DeploymentUpdate(parameters=served.parameters | {"judge_url": URL}, enforce_parameter_schema=False)
        client.update_deployment(served.id, unchecked)
        client.update_deployment_schedule(served.id, served.schedules[0].id, parameters={"judge_url": URL})
    with registered(Runner(), deployment) as (again,):
        assert SECRET not in again.model_dump_json()

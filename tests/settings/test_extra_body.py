"""`extra_body` is JSON for a server, so its values keep the types that they are written with."""

import json

from leakgauge.flows.definitions import build_deployments, read_definitions
from leakgauge.flows.parameters import settings_from
from leakgauge.settings import load_settings
from support.llm_server import judge

WRITTEN = (
    "{top_k: 20, id: '20', min_p: 0.10, floor: 1e-5, user: null, effort: none, mode: no, code: 007, big: 1e999, "
    "options: {think: false, raw: True, stop: [2, -1.5, '2', '', true, ~, [3], {bias: -100}]}}"
)
MEANT = {
    "top_k": 20,
    "id": "20",
    "min_p": 0.1,
    "floor": 1e-5,
    "user": None,
    "effort": "none",
    "mode": "no",
    "code": "007",
    "big": "1e999",
    "options": {"think": False, "raw": True, "stop": [2, -1.5, "2", "", True, None, [3], {"bias": -100}]},
}


MODELS = f"{{local: {{endpoint: 'http://localhost:1/v1', model: 007, extra_body: {WRITTEN}}}}}"


def assert_typed(extra_body):
    assert json.dumps(extra_body, sort_keys=True) == json.dumps(MEANT, sort_keys=True)  # 1 == True, but not in JSON


def test_values_from_a_settings_file_reach_the_server_typed(tmp_path, llm):
    (tmp_path / "settings.yaml").write_text(f"models: {MODELS}\nallow: [007, true]")
    settings = load_settings(tmp_path / "settings.yaml")
    assert (settings.models["local"].model, list(settings.allow)) == ("007", ["007", "true"])
    judge(llm, ["Hello."], {"extra_body": settings.models["local"].extra_body})
    assert_typed({name: llm.requests[0].body[name] for name in MEANT})


def test_values_from_more_settings_stay_typed():
    more = {"models": {"local": {"endpoint": "http://localhost:1/v1", "model": "m", "extra_body": MEANT}}}
    assert_typed(settings_from({"config": "", "more_settings": more}).models["local"].extra_body)


def test_values_from_a_deployment_definition_stay_typed(tmp_path):
    (tmp_path / "nightly.yaml").write_text(f"flow: evaluate\nparameters:\n  more_settings:\n    models: {MODELS}")
    (deployment,) = build_deployments(read_definitions(tmp_path), tmp_path / "out")
    assert_typed(settings_from({"config": "", **deployment.parameters}).models["local"].extra_body)

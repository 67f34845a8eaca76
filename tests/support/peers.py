"""The real LiteLLM proxy and Presidio's anonymizer, from the environment that `make test-live` installs."""

import json
import os
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2
import yaml

from support.waiting import PATIENCE, eventually

PEERS = Path(__file__).parents[2] / ".live/peers/bin"
_OFFLINE = {
    "LITELLM_MODE": "PRODUCTION",  # reads no .env
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_LOCAL_AUTOROUTER_PRESETS": "True",
    "LITELLM_LOCAL_BLOG_POSTS": "True",
    "LITELLM_LOCAL_POLICY_TEMPLATES": "True",
    "LITELLM_TELEMETRY": "False",
}
_KEY = "sk-made-up-for-the-tests-0123456789"
_ANSWER_AS_PRESIDIO = """
import json, sys
from presidio_anonymizer import AnonymizerEngine, DeanonymizeEngine
from presidio_anonymizer.services.app_entities_convertor import AppEntitiesConvertor as read

def answer(request):
    if "analyzer_results" in request:
        results = read.analyzer_results_from_json(request["analyzer_results"])
        operators = read.operators_config_from_json(request["anonymizers"])
        return AnonymizerEngine().anonymize(request["text"], results, operators)
    operators = read.operators_config_from_json(request["deanonymizers"])
    return DeanonymizeEngine().deanonymize(request["text"], read.deanonymize_entities_from_json(request), operators)

json.dump([json.loads(answer(request).to_json()) for request in json.load(sys.stdin)], sys.stdout)
"""


def presidio_replies(requests):
    """To requests for /anonymize or /deanonymize."""
    command = [PEERS / "python", "-I", "-c", _ANSWER_AS_PRESIDIO]
    return json.loads(subprocess.check_output(command, input=json.dumps(requests), text=True, timeout=PATIENCE))


@contextmanager
def litellm_proxy(folder, model_address, guardrails):
    """Yields a client of a proxy with the model `stand-in`, and with these Presidio guardrails by name."""
    model = {"model": "openai/stand-in", "api_base": model_address, "api_key": "none"}
    settings = {
        "model_list": [{"model_name": "stand-in", "litellm_params": model}],
        "guardrails": [{"guardrail_name": name, "litellm_params": one} for name, one in guardrails.items()],
        "general_settings": {"master_key": _KEY},
        "litellm_settings": {"telemetry": False},
    }
    (folder / "litellm.yaml").write_text(yaml.safe_dump(settings))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [PEERS / "litellm", "--config", "litellm.yaml", "--host", "127.0.0.1", "--port", str(port)]
    with (folder / "log").open("w") as log:
        environment = {"PATH": os.defpath, "HOME": str(folder), **_OFFLINE}
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    headers = {"Authorization": f"Bearer {_KEY}"}
    client = httpx2.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=PATIENCE, trust_env=False)

    def answers():
        assert process.poll() is None, (folder / "log").read_text()
        with suppress(httpx2.TransportError):
            return client.get("/health/liveliness").is_success

    try:
        with client:
            eventually(answers)
            yield client
    finally:
        process.kill()
        process.wait(PATIENCE)

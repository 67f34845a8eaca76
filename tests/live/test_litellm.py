"""The real LiteLLM proxy, with its Presidio guardrail pointed at us and a stand-in model behind it."""

import json
import socket
from contextlib import ExitStack

import pytest

from support.llm_server import Http, completion, llm_server
from support.peers import litellm_proxy
from support.presidio import BREAKS, PLUGINS
from support.service import running_service

pytestmark = pytest.mark.live

SECRET = "made-up-secret-0123456789"
VALUES = ["Ottilie Brandvold", "o.brandvold@fjordpost.no", "4111 1111 1111 1111", "+44 20 7946 0958"]
PROMPT = "😀 I am {}. Write to {}, charge my card {} 😀 and call {} if it fails.".format(*VALUES)
RESTORING = {"output_parse_pii": True, "presidio_filter_scope": "input"}


def echo(request):
    """When it streams, it cuts through the placeholders."""
    text = request.message
    if not request.body.get("stream"):
        return completion(text)
    deltas = [{"delta": {"role": "assistant", "content": text[at : at + 5]}} for at in range(0, len(text), 5)]
    chunks = [
        {
            "id": "1",
            "object": "chat.completion.chunk",
            "created": 1,
            "model": "stand-in",
            "choices": [{"index": 0, **one}],
        }
        for one in [*deltas, {"delta": {}, "finish_reason": "stop"}]
    ]
    events = "".join(f"data: {data}\n\n" for data in [*map(json.dumps, chunks), "[DONE]"])
    return Http(body=events, headers={"Content-Type": "text/event-stream"})


def guardrail(address, **settings):
    """Without settings, it lets a text through when the analyzer answers with an ordinary error."""
    addresses = {"presidio_analyzer_api_base": address, "presidio_anonymizer_api_base": address}
    return {"guardrail": "presidio", "mode": "pre_call", **addresses, **settings}


@pytest.fixture(scope="module")
def model():
    with llm_server() as server:
        server.respond = echo
        yield server


@pytest.fixture(scope="module")
def proxy(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("litellm")
    slow = {"supported_entity": "SLOW", "patterns": [{"name": "slow", "regex": "(a|aa)+$", "score": 1}]}
    (folder / "slow.json").write_text(json.dumps([slow]))
    with ExitStack() as stack:

        def serve(*arguments, **options):
            port = stack.enter_context(running_service(*arguments, secret=SECRET, **options)).base_url.port
            return f"http://leakgauge:{SECRET}@127.0.0.1:{port}"

        real = serve({"detector": "default"})
        fragile = serve(None, PLUGINS, max_request_bytes=2000)
        overloaded = serve(max_queue=0)
        ordinary = stack.enter_context(llm_server())
        ordinary.respond = lambda request: Http(503, {"error": "busy"})
        deaf = stack.enter_context(socket.socket())
        deaf.bind(("127.0.0.1", 0))
        entities = dict.fromkeys(["PERSON", "EMAIL_ADDRESS", "PHONE_NUMBER", "CREDIT_CARD"], "MASK")
        guardrails = {
            "masking": guardrail(real),
            "restoring": guardrail(real, **RESTORING),
            "choosy": guardrail(real, pii_entities_config=entities, presidio_score_thresholds={"ALL": 0.9}),
            "blocking": guardrail(real, pii_entities_config={"CREDIT_CARD": "BLOCK"}),
            "chunking": guardrail(real, presidio_analyze_chunk_size_bytes=400, **RESTORING),
            "ordinary error": guardrail(ordinary.url, presidio_filter_scope="input"),
            "fragile": guardrail(fragile),
            "overloaded": guardrail(overloaded),
            "overloaded anonymizer": guardrail(real, presidio_anonymizer_api_base=overloaded),
            "unknown language": guardrail(real, presidio_language="ja"),
            "slow pattern": guardrail(real, presidio_ad_hoc_recognizers=str(folder / "slow.json")),
            "wrong secret": guardrail(real.replace(SECRET, "wrong")),
            "no secret": guardrail(real.replace(f"leakgauge:{SECRET}@", "")),
            "wrong path": guardrail(f"{real}/v1"),
            "down": guardrail(f"http://127.0.0.1:{deaf.getsockname()[1]}"),
        }
        yield stack.enter_context(litellm_proxy(folder, model.url, guardrails))


@pytest.fixture
def ask(proxy, model):
    model.requests.clear()

    def ask(name, text=PROMPT, **fields):
        messages = [{"role": "user", "content": text}]
        body = {"model": "stand-in", "messages": messages, "guardrails": [name], **fields}
        return proxy.post("/chat/completions", json=body)

    return ask


def values_seen_by(model):
    (request,) = model.requests
    sent = json.dumps(request.body)
    return [part for value in VALUES for part in value.split() if len(part) > 3 and part in sent]


@pytest.mark.parametrize("name", ["masking", "choosy"])
def test_the_model_gets_no_planted_value(ask, model, name):
    assert ask(name).status_code == 200
    assert values_seen_by(model) == []
    assert "I am <PERSON>. Write to <EMAIL_ADDRESS>, charge my card <CREDIT_CARD> 😀" in model.requests[0].message


@pytest.mark.parametrize(
    ("name", "text"),
    [("restoring", PROMPT), ("restoring", json.dumps({"note": PROMPT})), ("chunking", "\n".join([PROMPT] * 8))],
    ids=["prose", "json", "chunks"],
)
def test_the_caller_gets_the_originals_back(ask, model, name, text):
    assert ask(name, text).json()["choices"][0]["message"]["content"] == text
    assert values_seen_by(model) == []


def test_the_caller_gets_the_originals_back_in_a_stream(ask, model):
    lines = ask("restoring", stream=True).text.splitlines()
    chunks = [json.loads(line.removeprefix("data: ")) for line in lines if line.startswith("data: {")]
    assert "".join(one["delta"].get("content") or "" for chunk in chunks for one in chunk["choices"]) == PROMPT
    assert values_seen_by(model) == []


def test_a_blocked_type_blocks_only_its_own_values(ask, model):
    assert "CREDIT_CARD" in ask("blocking").json()["error"]["message"]
    assert model.requests == []
    assert ask("blocking", "My customer number is QX-77120.").status_code == 200


def test_an_ordinary_error_would_let_the_text_through(ask, model):
    ask("ordinary error")
    assert model.requests[0].message == PROMPT


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("name", "added"),
    [
        pytest.param("fragile", BREAKS, id="failure"),
        pytest.param("fragile", "and so on " * 300, id="oversized"),
        pytest.param("slow pattern", "a" * 60 + "!", id="slow pattern"),
        *((name, "") for name in ("overloaded", "unknown language", "wrong secret", "no secret", "wrong path", "down")),
    ],
)
def test_a_refused_text_never_reaches_the_model(ask, model, name, added, stream):
    reply = ask(name, f"{PROMPT} {added}", stream=stream)
    assert model.requests == []
    assert "Presidio PII analysis failed" in reply.json()["error"]["message"]


def test_a_text_that_only_the_anonymizer_refuses_never_reaches_the_model(ask, model):
    assert "anonymizer returned HTTP 503" in ask("overloaded anonymizer").json()["error"]["message"]
    assert model.requests == []

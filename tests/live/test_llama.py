"""A model this small proves the protocol and the grounding, not the quality."""

import pytest

from support.jobs import metrics_of, read_lines, records_of

pytestmark = pytest.mark.live

KEY = "a key for this test"
TEXTS = [
    "Nora Vance lives in Leeds and mails as nora@example.org.",
    "Please call Tomas Brandt on +44 20 7946 0958.",
]


@pytest.fixture(scope="module")
def llama():
    from support.llama import llama_server

    with llama_server(KEY) as url:
        yield url


@pytest.fixture
def settings(llama, monkeypatch):
    monkeypatch.setenv("LLAMA_KEY", KEY)
    model = {"endpoint": llama, "model": "smollm2", "api_key_env": "LLAMA_KEY", "concurrency": 1, "timeout": 300}
    return {"models": {"local": model | {"context_size": 4096, "max_tokens": 384}}, "data_summary": "Support notes"}


def test_a_real_model_judges_and_every_leak_stands_in_its_record(run_job, settings, out):
    ended = run_job(TEXTS, **settings)
    lines, metrics = records_of(out), metrics_of(out)
    judged = [line for line in lines if line["error"] is None]
    assert judged
    assert ended.status == (0 if judged == lines else 3)
    assert all(line["entity_coverage"] is None for line in lines if line["error"])
    for line in judged:
        for leak in line["leaked_entities"]:
            first = leak["occurrences"][0]
            assert line["text"][first["start"] : first["end"]] == leak["value"]
    assert metrics["coverage"]["counts"]["covered"] + metrics["coverage"]["counts"]["leaked"] > 0
    assert metrics["llm"]["entity_coverage_judge"]["prompt_tokens"] > 0

    run_job(TEXTS, **settings)
    assert metrics_of(out)["llm"].get("entity_coverage_judge", {"requests": 0})["requests"] == len(lines) - len(judged)


def test_a_real_model_rewrites_and_no_leaking_text_is_shared(run_job, settings, out):
    run_job(TEXTS, detector="default", strategy={"kind": "rewrite", "max_repairs": 1}, **settings)
    lines = records_of(out)
    assert any(line["rewritten"] for line in lines)
    assert metrics_of(out)["llm"]["rewriter"]["completion_tokens"] > 0
    for line, shared in zip(lines, read_lines(out / "anonymized.jsonl"), strict=True):
        assert shared["text"] is None or line["leaked_entities"] == []
        assert (shared["text"] is None) == (line["needs_human_review"] or not line["rewritten"])
        assert not any(entity["value"] in (shared["text"] or "") for entity in line["entities"])


def test_a_real_server_rejects_a_wrong_key(run_job, settings, monkeypatch):
    monkeypatch.setenv("LLAMA_KEY", "wrong")
    ended = run_job(TEXTS, **settings)
    assert ended.status == 2
    assert "API key" in ended.stderr

"""Servers that refuse a parameter, one record, or every request."""

import pytest

from leakgauge import SettingsError
from leakgauge.llm import negotiation
from support.llm_server import Http, completion, judge, knowing, openai_error

JUDGE = knowing({"Nora": "person"})
RECORDS = [f"Nora wrote letter {number}." for number in range(24)]
SECRET = "Zebulon"

WORDINGS = {
    "openai": lambda name: openai_error(f"Unsupported parameter: '{name}'.", name, "unsupported_parameter"),
    "param-and-code": lambda name: openai_error("", name, "unsupported_value"),
    "message": lambda name: openai_error(f"Unrecognized request argument supplied: {name}"),
    "pydantic": lambda name: Http(422, {"detail": [{"type": "extra_forbidden", "loc": ["body", name]}]}),
    "gateway": lambda name: Http(500, f"UnsupportedParamsError: the provider does not support ['{name}']"),
}


def refusing(*names, wording="openai"):
    def respond(request):
        refused = [name for name in names if name in request.body]
        return WORDINGS[wording](refused[0]) if refused else JUDGE(request)

    return respond


@pytest.mark.parametrize("wording", WORDINGS)
def test_refused_parameters_are_adapted_once_and_the_schema_is_kept(llm, wording, caplog):
    llm.respond = refusing("max_tokens", "temperature", "top_p", wording=wording)
    result = judge(llm, RECORDS[:5], {"concurrency": 1, "top_p": 0.5, "seed": 7})
    assert result.metrics["records"]["judged"] == 5
    assert len(llm.requests) == 5 + 3
    assert llm.requests[-1].body.keys() == {"model", "messages", "response_format", "max_completion_tokens", "seed"}
    assert {request.format for request in llm.requests} == {"json_schema"}
    assert caplog.text.count("refuses temperature") == 1


def test_requests_in_flight_adapt_together(llm):
    llm.respond, llm.latency = refusing("temperature", "max_tokens", "seed"), 0.01
    assert judge(llm, RECORDS, {"concurrency": 4, "seed": 7}).metrics["records"]["judged"] == 24
    assert len(llm.requests) <= 24 + 4 * 3


def test_the_older_name_of_the_limit_is_taken_when_the_newer_is_refused(llm, monkeypatch):
    monkeypatch.setattr(negotiation, "is_openai", lambda endpoint: True)
    llm.respond = refusing("max_completion_tokens")
    assert judge(llm, RECORDS[:3], {"concurrency": 1}).metrics["records"]["judged"] == 3
    assert ["max_tokens" in request.body for request in llm.requests] == [False, True, True, True]


def test_a_refused_parameter_and_a_refused_schema_are_both_adapted(llm):
    without_temperature = refusing("temperature")
    no_schema = openai_error("'response_format' of type 'json_schema' is not supported at this temperature")
    llm.respond = lambda request: no_schema if request.format == "json_schema" else without_temperature(request)
    assert judge(llm, RECORDS[:3], {"concurrency": 1}).metrics["records"]["judged"] == 3
    assert len(llm.requests) == 3 + 2


@pytest.mark.parametrize(
    "words", ["temperature is not supported", "max_tokens unknown", "credit balance too low", "invalid api key"]
)
def test_a_record_that_an_error_quotes_changes_nothing_for_the_others(llm, words):
    llm.respond = lambda request: openai_error(request.data) if words in request.data else JUDGE(request)
    assert judge(llm, [words, *RECORDS[:3]], {"concurrency": 1}).metrics["records"]["judged"] == 3
    others = [request.body for request in llm.requests if "Nora" in request.data]
    assert [(body["temperature"], body["max_tokens"]) for body in others] == [(0, 2048)] * 3


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (Http(402, SECRET), "no credit"),
        (Http(410, SECRET), "retired"),
        (Http(429, {"error": {"code": "insufficient_quota", "message": SECRET}}), "no credit or quota"),
        (Http(429, f"Insufficient balance, {SECRET}."), "no credit"),
        (Http(200, {"error": {"code": "insufficient_quota", "message": SECRET}}), "no credit"),
        (openai_error(f"Filtered, {SECRET}.", "prompt", "content_filter"), "content filter"),
        (completion(SECRET, "content_filter"), "content filter"),
        (Http(500, f"UnsupportedParamsError: ['top_k'], {SECRET}"), "refuses top_k in extra_body"),
        (openai_error(f"Your credit balance is too low, {SECRET}."), "no credit"),
        (openai_error(f"Unknown parameter: 'top_k', {SECRET}.", "top_k"), "refuses top_k in extra_body"),
        (openai_error(f"max_tokens is too large, {SECRET}.", "max_tokens"), "refuses max_tokens"),
        (openai_error(f"The maximum context length is 2048, with 2048 in the completion. {SECRET}"), "no room"),
        (openai_error(f"Unknown parameter: '{SECRET}'.", SECRET, SECRET), "without a record"),
        (Http(415, SECRET), "without a record"),
        (Http(308, SECRET, {"Location": f"/{SECRET}"}), "redirects"),
    ],
)
def test_a_fault_that_hits_every_record_stops_the_run_and_says_why(llm, reply, words):
    llm.respond = lambda request: reply
    with pytest.raises(SettingsError, match=words) as raised:
        judge(llm, RECORDS, {"concurrency": 2, "extra_body": {"top_k": 20}})
    assert f"HTTP {reply.status}" in str(raised.value)
    assert SECRET.lower() not in str(raised.value).lower()
    assert len(llm.requests) <= 2 * 4


@pytest.mark.parametrize(
    ("refused", "extra_body", "words"),
    [
        (["max_tokens", "max_completion_tokens"], {}, "refuses max_tokens"),
        (["temperature"], {"temperature": 0}, "refuses temperature in extra_body"),
    ],
)
def test_a_parameter_that_cannot_be_dropped_stops_the_run(llm, refused, extra_body, words):
    llm.respond = refusing(*refused)
    with pytest.raises(SettingsError, match=words):
        judge(llm, RECORDS, {"concurrency": 1, "extra_body": extra_body})
    assert len(llm.requests) <= 4


def test_a_blocked_first_record_does_not_make_an_adaptable_server_look_broken(llm):
    without_temperature = refusing("temperature")
    llm.respond = lambda request: Http(403) if "blocked" in request.data else without_temperature(request)
    assert judge(llm, ["blocked"]).metrics["records"]["unjudged"] == 1
    assert "temperature" not in llm.requests[-1].body


def test_an_error_under_http_200_counts_by_its_own_code(llm):
    llm.respond = lambda request: Http(200, {"error": {"code": 402}})
    with pytest.raises(SettingsError, match=r"HTTP 402.*no credit"):
        judge(llm, RECORDS, {"concurrency": 1})
    assert len(llm.requests) == 2


@pytest.mark.parametrize(
    "reply",
    [
        Http(429, "You exceeded your current quota for this minute. Check your plan and billing details."),
        Http(429, "Too many tokens, please wait before trying again."),
        Http(500, "An unexpected error."),
        Http(200, {"error": {"code": 503}}),
    ],
)
def test_a_passing_fault_is_retried_and_then_costs_only_its_records(llm, reply):
    llm.respond = lambda request: reply
    result = judge(llm, RECORDS[:2], {"extra_body": {"top_k": 20}}, retries=1)
    assert result.metrics["records"]["unjudged"] == 2
    assert sum(request.format == "json_schema" for request in llm.requests) == 2 * 2


@pytest.mark.parametrize(
    "reply",
    [
        Http(422, "Input validation error: `temperature` should be greater than 0"),
        openai_error("Bad request.\ntemperature: range is (0, 1]"),
    ],
)
def test_a_sampling_field_is_dropped_in_whatever_words_it_is_named(llm, reply):
    llm.respond = lambda request: reply if "temperature" in request.body else JUDGE(request)
    assert judge(llm, RECORDS[:3], {"concurrency": 1, "seed": 7}).metrics["records"]["judged"] == 3
    assert [(request.format, request.body["seed"]) for request in llm.requests] == [("json_schema", 7)] * 4


@pytest.mark.parametrize("reply", [openai_error("No."), Http(429, {"error": {"code": "insufficient_quota"}})])
def test_credit_that_runs_out_stops_the_run_and_the_answers_so_far_are_kept(llm, reply):
    llm.respond = lambda request: JUDGE(request) if len(llm.requests) <= 10 else reply
    with pytest.raises(SettingsError, match="every request"):
        judge(llm, RECORDS, {"concurrency": 1})
    assert len(llm.requests) == 12
    llm.respond = JUDGE
    assert judge(llm, RECORDS).metrics["llm"]["entity_coverage_judge"]["cached"] == 10


@pytest.mark.parametrize("reply", [openai_error("Filtered.", "prompt", "content_filter"), openai_error("No.")])
def test_many_records_that_are_refused_for_their_text_do_not_stop_the_others(llm, reply):
    llm.respond = lambda request: reply if "letter" in request.data else JUDGE(request)
    assert judge(llm, [*RECORDS[:12], "Nora waved."], {"concurrency": 1}).metrics["records"]["judged"] == 1
    assert llm.requests[-1].format == "json_schema"


def test_openai_is_asked_to_store_nothing(llm, monkeypatch):
    monkeypatch.setattr(negotiation, "is_openai", lambda endpoint: True)
    llm.respond = refusing("temperature")
    assert judge(llm, RECORDS[:3]).metrics["records"]["judged"] == 3
    assert {request.body.get("store") for request in llm.requests} == {False}


def test_other_servers_are_not_sent_a_field_that_only_openai_knows(llm):
    llm.respond = lambda request: Http(400) if "store" in request.body else JUDGE(request)
    assert judge(llm, RECORDS[:3]).metrics["records"]["judged"] == len(llm.requests) == 3


def too_large(**headers):
    message = (
        "Request too large for gpt-4o in organization org-1 on tokens per min (TPM): Limit 30000, Requested 31538. "
        "The input or output tokens must be reduced in order to run successfully."
    )
    return Http(429, {"error": {"message": message, "type": "tokens", "code": "rate_limit_exceeded"}}, headers)


@pytest.mark.parametrize("headers", [{}, {"Retry-After": 3600}])
def test_a_request_over_the_rate_limit_is_made_smaller_and_never_repeated(llm, headers):
    llm.respond = lambda request: too_large(**headers) if len(request.data) > 300 else JUDGE(request)
    assert judge(llm, [" ".join(RECORDS)]).metrics["records"]["judged"] == 1
    refused = [request.data for request in llm.requests if len(request.data) > 300]
    assert len(refused) == len(set(refused)) > 0


def test_a_rate_limit_below_the_smallest_request_stops_the_run(llm):
    llm.respond = lambda request: too_large()
    with pytest.raises(SettingsError, match=r"HTTP 429.*max_tokens"):
        judge(llm, RECORDS, {"concurrency": 1})
    assert len(llm.requests) == 2

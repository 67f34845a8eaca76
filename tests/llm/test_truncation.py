"""Servers that cut a long prompt, and servers that only seem to."""

import re

import pytest

from leakgauge.llm.settings import ModelSettings
from leakgauge.storage.cache import Cache
from leakgauge.storage.hashing import digest
from support.llm_server import Http, completion, entities, judge, knowing

JUDGE = knowing({"Nora": "person"})
TEXTS = {
    "prose": "The committee met again on a rainy day, and could not agree. " * 90,
    "numbers": " ".join(str(number**5) for number in range(100, 510)),
    "chinese": "委员会在一个下雨天再次开会，但是没有达成一致。" * 80,
    "russian": "Комитет снова собрался в дождливый день и не договорился. " * 50,
    "repetitive": "=" * 3000 + " -" * 1200,
}


def wasteful(prompt):
    return len(re.findall(r"[A-Za-z]+|\S", prompt))


def efficient(prompt):
    return len(re.findall(r"[^\W\d一-鿿]+|[一-鿿]{1,2}|\d{1,3}|[^\w\s][ =-]{0,16}", prompt))


def server(tokenize, context=100_000, keep=None):
    """It sees no name in a prompt that it cut."""

    def respond(request):
        tokens = tokenize(" ".join(message["content"] for message in request.body["messages"]))
        if tokens > context:
            return completion(entities(), prompt_tokens=keep) if keep else Http(400, "exceeds the context size")
        reply = JUDGE(request)
        reply.body["usage"]["prompt_tokens"] = tokens
        return reply

    return respond


def leaks(result):
    return [[leak.value for leak in outcome.coverage.leaks] for outcome in result.outcomes]


def records_sent(llm):
    return sum(bool(request.data) for request in llm.requests)


@pytest.mark.parametrize(
    ("text", "context", "keep"),
    [
        ("numbers", 4096, 2050),
        ("numbers", 4096, 4096),
        ("numbers", 3333, 1668),
        ("numbers", 4000, 3999),
        ("chinese", 2048, 1026),
        ("russian", 2600, 1302),
        ("prose", 1400, 702),
        ("prose", 1024, 514),
    ],
)
def test_a_cut_prompt_is_asked_again_in_smaller_pieces(llm, text, context, keep):
    llm.respond = server(wasteful, context, keep)
    assert leaks(judge(llm, [f"Nora: {TEXTS[text]}"])) == [["Nora"]]
    assert records_sent(llm) > 1


@pytest.mark.parametrize("limit", [{}, {"context": 3000}, {"context": 3000, "keep": 1502}], ids=str)
def test_an_efficient_tokenizer_is_no_cut_and_costs_few_requests_more(llm, limit):
    llm.respond = server(efficient, **limit)
    texts = [f"Nora {number}: {text}" for text in TEXTS.values() for number in range(3)]
    assert leaks(judge(llm, texts)) == [["Nora"]] * 15
    assert records_sent(llm) == 15
    assert len(llm.requests) <= 15 + 4


def test_once_a_cut_is_measured_a_slight_cut_of_a_smaller_piece_is_caught_too(llm):
    llm.respond = server(wasteful, 1777, 1777)
    assert leaks(judge(llm, [f"Nora: {TEXTS['numbers']}"])) == [["Nora"]]


def test_a_whole_prompt_of_a_round_size_is_no_cut(llm):
    honest = server(wasteful)
    llm.respond = lambda request: completion(entities(), prompt_tokens=2048) if request.data else honest(request)
    assert leaks(judge(llm, [TEXTS["prose"]])) == [[]]
    assert records_sent(llm) == 1


@pytest.mark.parametrize(
    "cached", [{"prompt_tokens_details": {"cached_tokens": 900}}, {"cache_read_input_tokens": 900}, {}], ids=str
)
def test_cached_tokens_that_are_counted_apart_are_no_cut(llm, cached):
    whole = server(wasteful, **{"context": 2048, "keep": 1026} if cached else {})

    def respond(request):
        reply = whole(request)
        if request.data:
            reply.body["usage"] |= {"prompt_tokens": reply.body["usage"]["prompt_tokens"] - 900, **cached}
        return reply

    llm.respond = respond
    assert leaks(judge(llm, [f"Nora: {TEXTS['prose']}"])) == [["Nora"]]
    assert records_sent(llm) == 1


def test_filler_is_sent_again_when_the_server_is_too_busy_to_be_measured(llm):
    cutting = server(wasteful, 3333, 1668)
    llm.respond = lambda request: Http(503) if len(llm.requests) == 2 else cutting(request)
    assert leaks(judge(llm, [f"Nora: {TEXTS['numbers']}"])) == [["Nora"]]


@pytest.mark.parametrize(
    ("fault", "fillers"), [(Http(500, "out of memory"), 2), (Http(429, "Request too large"), 1)], ids=["500", "429"]
)
@pytest.mark.parametrize(
    ("text", "answering", "is_cut"),
    [
        ("repetitive", server(lambda prompt: 700), False),
        ("numbers", server(wasteful, 4096, 2050), True),
        ("prose", server(wasteful, 1400, 702), True),
    ],
    ids=["whole", "cut to a usual size", "fewer tokens than words"],
)
def test_when_filler_always_fails_the_token_counts_decide(llm, fault, fillers, text, answering, is_cut):
    llm.respond = lambda request: answering(request) if request.data else fault
    texts = [f"Nora {number}: {TEXTS[text]}" for number in range(2)]
    assert leaks(judge(llm, texts, retries=0)) == [["Nora"]] * 2
    assert (records_sent(llm) > 2, len(llm.requests) - records_sent(llm)) == (is_cut, fillers)


def test_an_answer_cached_before_cuts_were_caught_is_not_served(llm):
    llm.respond, text = JUDGE, f"Nora: {TEXTS['numbers']}"
    judge(llm, [text])
    body, cache = llm.requests[0].body, Cache.at()
    cache.clear()
    identity = ModelSettings(**llm.settings()["models"]["local"]).identity
    released_key = digest([identity, body["messages"], body["response_format"]["json_schema"]["schema"]])
    cache.put("replies", released_key, b'{"entities": []}')
    assert leaks(judge(llm, [text])) == [["Nora"]]

import json
from email.utils import formatdate
from time import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.llm.chat import split
from leakgauge.llm.errors import RequestError
from leakgauge.llm.question import Answer, Question
from leakgauge.llm.replies import Reply
from leakgauge.llm.settings import ModelSettings, find_api_key
from leakgauge.llm.transport import retry_after

TEXTS = st.text("ab .\né語😀", max_size=600)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["choices", "message", "content", "usage", "finish_reason", "text"]), inner)
    ),
)


@given(TEXTS, st.integers(40, 200))
def test_pieces_without_overlap_add_up_to_the_text(text, size):
    pieces = split(text, size)
    assert "".join(pieces) == text
    assert all(len(piece.encode()) <= size for piece in pieces)


@given(TEXTS, st.integers(120, 300))
def test_any_short_run_stands_whole_in_one_piece(text, size):
    pieces = split(text, size, overlap=10)
    assert all(any(text[at : at + 10] in piece for piece in pieces) for at in range(len(text)))


@given(JSON)
def test_no_reply_of_another_shape_passes_as_an_answer(body):
    class Listed(Answer):
        entities: list[str]

    with pytest.raises(RequestError):
        Reply.parse(json.dumps(body).encode()).answer_to(Question("", "", Listed, {}))


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({}, 0),
        ({"retry-after": "7"}, 7),
        ({"retry-after-ms": "250"}, 0.25),
        ({"retry-after": "nan"}, 0),
        ({"retry-after": "soon"}, 0),
    ],
)
def test_retry_after_is_read(headers, seconds):
    assert retry_after(headers) == seconds


def test_retry_after_may_be_a_date():
    assert retry_after({"retry-after": formatdate(time() + 1000, usegmt=True)}) == pytest.approx(1000, abs=60)


@pytest.mark.parametrize(
    ("endpoint", "key"),
    [
        ("https://api.openai.com/v1", "sk-1"),
        ("https://eu.api.openai.com/v1", "sk-1"),
        ("http://127.0.0.1:1/v1", "sk-1"),
        ("https://llm.example/v1", ""),
    ],
)
def test_the_openai_key_goes_to_no_third_party_unasked(monkeypatch, endpoint, key):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-1")
    assert find_api_key("a", ModelSettings(endpoint=endpoint, model="m"), str, named_by_flag=True) == key

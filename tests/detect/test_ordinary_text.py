"""What stays under every policy, and the names that hide in machine text."""

import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge import Anonymizer, AnonymizerConfig
from leakgauge.detect.corrections.boundaries import cut_at_delimiters
from leakgauge.detect.mentions import find_mentions
from leakgauge.model.spans import Span
from leakgauge.text.view import NormalizedView
from support.detection import detect, mark, remarked, unmarked


@pytest.mark.parametrize("policy", ["standard", "direct", "strict", "hipaa"])
@pytest.mark.parametrize(
    "marked",
    [
        "Feb  3 09:15:02 gate sshd[812]: Invalid user «tbrook» from «198.51.100.7»",
        "Feb 13 09:15:02 gate sshd[812]: Listening on port 22.\nFeb 13 09:15:03 gate kernel: eth0 up",
        "2025-02-03 09:15:02,118 WARN pool is full",
        "[2025-02-03T09:15:02Z] [main] ERROR no route",
        "INFO 2025-02-03 09:15:02 started",
        "[Mon Feb 03 09:15:02 2025] [error] no such file",
        '«198.51.100.7» - - [03/Feb/2025:09:15:02 +0000] "GET / HTTP/1.1" 200',
        "ts=2025-02-03T09:15:02Z level=info msg=started",
        '{"level": "info", "time": "2025-02-03T09:15:02Z", "msg": "started"}',
        "session opened for user root by «tbrook»(uid=0)",
        "sudo: root : TTY=pts/1 ; PWD=/var/log ; USER=root",
        "So 27-3-14=10 remain, and 48000-12500 = 35500.",
        "SELECT * FROM a JOIN b ON a.id = table2.owner_id",
    ],
)
def test_a_logs_timestamps_and_arithmetic_stay(policy, marked):
    assert remarked(marked, labelled=False, policy=policy) == marked


@pytest.mark.parametrize(
    "marked",
    [
        "2025-02-03 09:15:02 INFO admitted on «2025-01-30 08:00:00»",
        "«2025-02-03 09:15:02» Patient fell. CRITICAL value called.",
        "«03/05/2024 10:22:01» wrong medication ERROR reported",
        "INFO patient admitted, time: «2024-03-05 10:22:01»",
        '{"time": "«2025-02-03T09:15:02Z»", "note": "admitted"}',
    ],
)
def test_any_other_timestamp_is_a_date(marked):
    assert remarked(marked, labelled=False) == marked


@pytest.mark.parametrize(
    ("whole", "cut"),
    [
        ("«Vance\nBrook»\n", "«Vance»\n«Brook»\n"),
        ("1\t«Vance\tNora»\t4", "1\t«Vance»\t«Nora»\t4"),
        ("| «Vance | Nora» |", "| «Vance» | «Nora» |"),
        ("id,last,first\n1,«Vance,Nora»", "id,last,first\n1,«Vance»,«Nora»"),
        ('id,name\n1,"«Vance,Nora»"', None),
        ("It cost «$1,200»\nand then «$3,400»", None),
        ("She was born on «3 May\n1990» in the north.", None),
    ],
)
def test_a_mask_stays_in_its_line_and_cell_unless_the_value_is_wrapped(whole, cut):
    text, edges = unmarked(whole), [at for at, sign in enumerate(whole) if sign in "«»"]
    places = [at - number for number, at in enumerate(edges)]
    spans = [Span(start, end, "person") for start, end in zip(places[::2], places[1::2], strict=True)]
    assert mark(text, list(cut_at_delimiters(text, spans)), labelled=False) == (cut or whole)


@given(st.text('ab1 ,;|\t\r\n"', max_size=30), st.data())
def test_cutting_a_span_unmasks_no_letter_or_digit(text, data):
    start, end = sorted(data.draw(st.tuples(*[st.integers(0, len(text))] * 2)))
    masked = {
        at for part in cut_at_delimiters(text, [Span(start, end, "person")]) for at in range(part.start, part.end)
    }
    assert {at for at in range(start, end) if text[at].isalnum()} <= masked <= set(range(start, end))


def mentions(text, value, score):
    found = Span(text.index(value), text.index(value) + len(value), "person", score)
    return [text[one.start : one.end] for one in find_mentions(NormalizedView(text), [found])]


@pytest.mark.parametrize(
    ("text", "value", "score", "expected"),
    [
        ("Gasket is worn. Lift the gasket, as each gasket sticks.", "Gasket", 0.7, []),
        ("Tobias Brennick sent the brennick file", "Tobias Brennick", 0.99, ["brennick"]),
        ("Ian Baker, a baker, sent baker_cv.pdf", "Ian Baker", 0.99, ["baker"]),
        ("ask kwabena, since kwabena knows", "kwabena", 0.7, ["kwabena"]),
        ("Nora Brennick sent NBrennick_cv.pdf, BrennickCV.doc and Brennicks", "Nora Brennick", 0.9, ["Brennick"] * 2),
    ],
)
def test_a_name_spreads_into_file_names_and_an_ordinary_word_does_not_spread(text, value, score, expected):
    assert mentions(text, value, score) == expected


REPLY = "Write to nora.vance@example.org or ring 202-555-0143 today."
STREAMS = [
    lambda chunks: {"chunks": [{"choices": [{"index": 0, "delta": {"content": one}}]} for one in chunks]},
    lambda chunks: [{"type": "content_block_delta", "index": 1, "delta": {"text": one}} for one in chunks],
    lambda chunks: [{"response": one, "done": False} for one in chunks],
    lambda chunks: {"tokens": [*chunks, " Bye."]},
]


@given(st.sampled_from(STREAMS), st.sets(st.integers(1, len(REPLY) - 1), min_size=1, max_size=20))
def test_a_value_is_found_however_a_streamed_reply_is_cut(stream, cuts):
    text = json.dumps(stream([REPLY[start:end] for start, end in pairwise([0, *sorted(cuts), len(REPLY)])]))
    masked = "".join(text[span.start : span.end] for span in detect(text))
    assert "".join(filter(str.isalnum, masked)) == "noravanceexampleorg2025550143"


@pytest.mark.parametrize(
    "record",
    [
        {"tokens": ["mail", "nora@example.org", "today"]},
        {"todos": [{"text": "mail nora@example.org", "done": True}, {"text": "buy milk", "done": False}]},
    ],
)
def test_a_list_of_words_or_items_is_no_stream(record):
    text = json.dumps(record)
    assert [text[span.start : span.end] for span in detect(text)] == ["nora@example.org"]


def test_two_replies_whose_chunks_alternate_are_read_apart():
    chunks = [(0, "nora@exa"), (1, "Good "), (0, "mple.org"), (1, "morning")]
    text = json.dumps([{"choices": [{"index": index, "delta": {"content": one}}]} for index, one in chunks])
    assert [text[span.start : span.end] for span in detect(text)] == ["nora@exa", "mple.org"]


def test_the_judge_sees_a_name_that_was_streamed_in_parts():
    text = json.dumps(STREAMS[0](["My name is Henri", "etta Oko", "nkwo, hello."]))
    anonymizer = Anonymizer(AnonymizerConfig(thresholds={"person": 1}))
    result = anonymizer.evaluate(anonymizer.run([text]))
    assert result.metrics["verified_coverage"] == 0

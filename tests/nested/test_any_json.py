"""Arbitrary JSON with arbitrary spans, through the replacer and back."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leakgauge import Anonymizer, AnonymizerConfig, Span, restore
from leakgauge.anonymize.replacer import Replacer
from leakgauge.anonymize.restorer import Restorer
from leakgauge.anonymize.settings import StrategySettings
from leakgauge.formats.restore import restore_file
from leakgauge.model.document import JSON_COLUMN, Document
from leakgauge.model.json_body import is_json
from leakgauge.storage.key import load_key
from support.jobs import read_lines
from support.replacing import KEY, restore_text
from support.reviews import publish

AWKWARD = st.lists(st.sampled_from([*'"\\/\n\t[]{}:, aß😀\u2028\ud800', "Nora", "u00df", "nora@example.org"])).map(
    "".join
)
STRINGS = AWKWARD | st.text(max_size=6)
NUMBERS = st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.just(4111111111111111)


def _inside_a_string(values):
    return st.builds(json.dumps, values, ensure_ascii=st.booleans(), indent=st.sampled_from([None, 1]))


def _containers(items):
    return st.lists(items, max_size=3) | st.dictionaries(STRINGS, items, max_size=3)


VALUES = st.recursive(
    st.none() | st.booleans() | NUMBERS | STRINGS,
    lambda items: _containers(items) | _inside_a_string(_containers(items)),
    max_leaves=8,
)
ROWS = st.dictionaries(STRINGS, VALUES, min_size=1, max_size=4)
LABELS = st.sampled_from(["person", "identifier", "age", "date", "phone_number", "coordinates"])
STRATEGIES = ["redact", "placeholder", "hash", "substitute", "encrypt", "generalize", "mask", "annotate"]


@st.composite
def with_spans(draw, texts):
    text = draw(texts)
    edges = sorted(draw(st.sets(st.integers(0, len(text)), min_size=2, max_size=12)))
    return text, [Span(start, end, draw(LABELS)) for start, end in zip(edges[::2], edges[1::2], strict=False)]


def assert_same_shape(original, output):
    if isinstance(original, dict | list):
        assert type(output) is type(original)
        items = (one.values() if isinstance(one, dict) else one for one in (original, output))
        for pair in zip(*items, strict=True):
            assert_same_shape(*pair)
    elif isinstance(original, str) and is_json(original):
        assert_same_shape(json.loads(original), json.loads(output))
    elif type(original) in (int, float):
        assert type(output) in (type(original), str)
    else:
        assert isinstance(output, str) if isinstance(original, str) else output is original


def replaced(strategy, text, spans, column="text"):
    return Replacer(StrategySettings(strategy=strategy), KEY).anonymize(Document(0, 1, "", text, column), spans).text


@settings(max_examples=200)
@given(with_spans(_inside_a_string(ROWS)), st.sampled_from([*STRATEGIES, {"kind": "mask", "character": '"'}]))
def test_a_cell_of_json_keeps_its_shape_wherever_the_spans_lie(case, strategy):
    assert_same_shape(json.loads(case[0]), json.loads(replaced(strategy, *case)))


@settings(max_examples=100)
@given(with_spans(_inside_a_string(ROWS)))
def test_an_encrypted_cell_is_restored_letter_for_letter(case):
    assert restore_text(replaced("encrypt", *case), KEY) == case[0]


@settings(max_examples=100)
@given(with_spans(ROWS.map(json.dumps)))
def test_an_encrypted_row_is_restored_with_its_types(case):
    output = json.loads(replaced("encrypt", *case, JSON_COLUMN))
    assert json.dumps(Restorer(KEY, pytest.fail).value(output)) == case[0]


@settings(max_examples=3)
@given(rows=st.lists(ROWS, min_size=25, max_size=25))
def test_a_file_keeps_its_shape_and_comes_back_exactly(rows, tmp_path_factory):
    folder = tmp_path_factory.mktemp("any")
    rows = json.loads(json.dumps([*rows, {"phone": 31612345678}]))
    run = publish(rows, folder / "run", whole_record=True, strategy="encrypt", deny=["Nora"])
    assert_same_shape(rows, read_lines(run / "anonymized.jsonl"))
    assert "nora@example.org" not in (run / "anonymized.jsonl").read_text()
    assert not restore_file(run / "anonymized.jsonl", folder / "back.jsonl", load_key()).failures
    assert json.dumps(read_lines(folder / "back.jsonl")) == json.dumps(rows)


def test_python_restores_rows_and_a_token_that_was_moved_out_of_its_json():
    rows = [{"arguments": json.dumps({"full_name": "Jürgen Groß", "patient_id": 4839201}), "lat": 48.85661}]
    result = Anonymizer(AnonymizerConfig(detector="rules", whole_record=True, strategy="encrypt")).run(rows)
    inner = json.loads(result.rows[0]["arguments"])
    assert restore(result.rows) == rows
    assert restore(f"Dear {inner['full_name']} ({inner['patient_id']})") == "Dear Jürgen Groß (4839201)"

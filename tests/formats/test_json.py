import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.errors import InputError
from leakgauge.formats.json import stream as json_stream

PAIRS = [("007", 'Zoë said "[{,"\n\\'), ("2", "None"), ("2", "")]
ITEMS = [{"id": name, "text": text} for name, text in PAIRS]
LINES = "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in ITEMS)

AS_SAVED = {
    "lines": LINES,
    "array": json.dumps(ITEMS),
    "indented array": json.dumps(ITEMS, indent=2),
    "indented objects in a row": "\n".join(json.dumps(item, indent=2) for item in ITEMS),
    "wrapped": json.dumps({"count": 3, "results": ITEMS}),
    "wrapped and indented": json.dumps({"data": ITEMS}, indent=2),
    "empty lines": "\n" + LINES.replace("\n", "\r\n\r\n"),
    "key case": LINES.replace('"text"', '"Text "').replace('"id"', '"ID"'),
    "gzip": gzip.compress(LINES.encode()),
    **{name: LINES.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")},
}


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize("form", AS_SAVED)
def test_json_as_people_save_it_gives_the_same_records(pairs, name, form):
    assert pairs(name, AS_SAVED[form]) == PAIRS


@pytest.mark.parametrize("place", [0, 1])
@pytest.mark.parametrize(
    "line",
    [
        '{"text": "Nora',
        "Nora",
        "42",
        '["Nora"]',
        '{"text": ["Nora"]}',
        '{"txt": "Nora"}',
        '{"text": "Nora", "text": ""}',
    ],
)
def test_a_broken_line_fails_alone_by_its_number(read, line, place):
    lines = ['{"text": "a"}', '{"text": "b"}']
    lines.insert(place, line)
    records = read("a.jsonl", "\n".join(lines))
    broken = records.pop(place)
    assert [one.text for one in records] == ["a", "b"]
    assert broken.error.startswith(f"Line {place + 1} ")
    assert "Nora" not in broken.error + broken.text


def test_a_broken_item_of_an_array_fails_alone(pairs):
    content = '[{"text": "a"}, {"text": Nora}, {"text": "c"}]'
    assert pairs("a.json", content) == [("1", "a"), "Item 2 is not valid JSON.", ("3", "c")]


def test_an_array_that_is_cut_off_does_not_pass_as_whole(read):
    with pytest.raises(InputError, match="cut off at item 2"):
        read("a.json", '[{"text": "a"}, {"text": "b')


def test_numbers_nulls_and_bare_strings_are_text(pairs):
    assert pairs("a.jsonl", '{"id": 7.0, "text": 5551234}\n{"id": 0, "text": null}') == [("7", "5551234"), ("0", "")]
    assert pairs("a.json", '["a", "b"]') == [("1", "a"), ("2", "b")]


def test_a_lone_surrogate_is_replaced_and_offsets_hold(read):
    line = r'{"id": "\udc00", "text": "\ud83d Nora", "k": ["\ud800"], "spans": [[2, 6, "person"]]}'
    (record,) = read("a.jsonl", line, keep="k")
    assert (record.id, record.text, record.extra) == ("\ufffd", "\ufffd Nora", {"k": ["\ufffd"]})
    assert record.text[record.gold[0].start : record.gold[0].end] == "Nora"


def test_a_unicode_line_separator_does_not_end_the_line(pairs):
    assert pairs("a.jsonl", '{"text": "a\u2028b\x85c"}\n') == [("1", "a\u2028b\x85c")]


def test_a_path_reaches_a_nested_text(pairs):
    assert pairs("a.jsonl", '{"mail": {"Body": "x"}}', text_column="mail.body") == [("1", "x")]


def test_a_column_may_first_appear_late(read):
    records = read("a.jsonl", '{"text": "a"}\n' * 150 + '{"text": "b", "tag": 1}', keep="tag")
    assert (records[0].extra, records[-1].extra) == ({"tag": None}, {"tag": 1})


VALUES = st.recursive(
    st.none() | st.integers() | st.text('a\\"[]{},\n'),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text('\\"}', max_size=3), inner, max_size=3),
    max_leaves=6,
)


@given(st.lists(VALUES, max_size=4), st.integers(1, 9), st.sampled_from([None, 2]))
def test_streaming_an_array_equals_parsing_it_whatever_the_chunk_size(items, chunk, indent):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_stream, "_CHUNK", chunk)
        sources = list(json_stream.split_values(io.StringIO(json.dumps(items, indent=indent)), "a.json"))
    assert list(map(json.loads, sources)) == items


def test_a_frame_as_pandas_saves_it_by_default_is_read_row_by_row(pairs):
    content = '{"id":{"4":"007","2":"8"},"text":{"4":"Nora","2":null}}'
    assert pairs("a.json", content) == [("007", "Nora"), ("8", "")]
    assert "holds a list or an object" in pairs("a.json", '{"text": {"en": "Nora"}}')[0]

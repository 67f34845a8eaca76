import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.errors import InputError
from leakgauge.formats.registry import open_tables
from leakgauge.formats.settings import InputSettings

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


@pytest.mark.parametrize("rest", ['{"text": Nora},\n{"text": "c"}]', '{"text": "Nora', '{"text": "Nora"}', ""])
def test_an_array_that_is_broken_or_cut_off_is_refused_by_its_line(read, rest):
    with pytest.raises(InputError, match="cut off or is not valid JSON at line 3002") as raised:
        read("a.json", "[\n" + '{"text": "a text of some length"},\n' * 3000 + rest)
    assert "Nora" not in str(raised.value)


def test_an_unusable_item_of_a_sound_array_fails_alone(pairs):
    content = '[{"text": "a"}, {"text": "b", "text": ""}, {"text": "c"}]'
    assert pairs("a.json", content) == [("1", "a"), "Item 2 has the same key twice in one object.", ("3", "c")]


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


@given(st.lists(VALUES | st.floats(allow_nan=False), max_size=4), st.integers(0, 40), st.sampled_from([None, 2]))
def test_streaming_an_array_equals_parsing_it_wherever_a_chunk_ends(tmp_path, items, before_the_end, indent):
    content = json.dumps([{"text": "a"}, *items, {"text": "b"}], indent=indent)
    (tmp_path / "a.json").write_text(content.replace("},", "}," + " " * (2**16 - 16 - before_the_end), 1))
    ((_, table),) = open_tables(tmp_path / "a.json", InputSettings())
    assert [row.cells for row in table.rows()][1:-1] == [one if isinstance(one, dict) else {} for one in items]


def test_a_frame_as_pandas_saves_it_by_default_is_read_row_by_row(pairs):
    content = '{"id":{"4":"007","2":"8"},"text":{"4":"Nora","2":null}}'
    assert pairs("a.json", content) == [("007", "Nora"), ("8", "")]
    assert "holds a list or an object" in pairs("a.json", '{"text": {"en": "Nora"}}')[0]

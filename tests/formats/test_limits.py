import gzip
import json
import tracemalloc

import pytest

from leakgauge.errors import InputError
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.source import open_source
from leakgauge.model import limits
from support.tables import parquet, with_sheet_xml, workbook

SHAPES = {
    "a.csv": lambda texts: "id,text\n" + "".join(f"1,{text}\n" for text in texts),
    "a.jsonl": lambda texts: "".join(json.dumps({"text": text}) + "\n" for text in texts),
    "a.json": lambda texts: json.dumps([{"text": text} for text in texts]),
    "a.conll": lambda texts: "".join(f"{text} O\n\n" for text in texts),
}


@pytest.mark.parametrize(
    ("name", "size"),
    [
        *((name, limits.TEXT_CHARACTERS + 1) for name in SHAPES),
        *((name, limits.ROW_CHARACTERS + 1) for name in ("a.jsonl", "a.conll")),
    ],
)
def test_a_record_over_the_limit_fails_alone(read, name, size):
    first, long, last = read(name, SHAPES[name](["a", "x" * size, "b"]))
    assert (first.text, long.text, last.text) == ("a", "", "b")
    assert "longer than the limit" in long.error


@pytest.mark.parametrize("name", ["a.csv", "a.json"])
def test_a_row_whose_end_is_not_found_within_the_limit_is_refused(read, monkeypatch, name):
    monkeypatch.setattr(limits, "ROW_CHARACTERS", 100_000)
    with pytest.raises(InputError, match=r"line \d.*longer than the limit"):
        read(name, SHAPES[name](["a", "x" * 400_000, "b"]))


def test_a_record_at_the_limit_is_read(read):
    text = "x" * limits.TEXT_CHARACTERS
    assert read("a.csv", SHAPES["a.csv"]([text]))[0].text == read("a.txt", text)[0].text == text


def test_deep_nesting_fails_alone_and_brackets_in_text_do_not_count(pairs):
    deep = '{"text": "a", "x": ' + "[" * 100_000 + "]" * 100_000 + "}"
    assert pairs("a.jsonl", f"{deep}\n{json.dumps({'text': '[' * 500})}") == [
        "Line 1 is nested deeper than the limit of 100 levels.",
        ("2", "[" * 500),
    ]


def test_deep_gold_in_a_cell_fails_alone(read):
    assert [bool(one.error) for one in read("a.csv", f"text,spans\na,{'[' * 50_000}\nb,[]\n")] == [True, False]


BOMBS = {
    "a.csv.gz": lambda size: gzip.compress(b"text\n" + b"x" * size),
    "a.xlsx": lambda size: with_sheet_xml(workbook([["text"], ["a"]]), lambda xml: xml + b" " * size),
    "a.parquet": lambda size: parquet({"text": ["x" * size]}, compression="zstd"),
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_compression_bomb_is_refused_on_opening(save, monkeypatch, name):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 2**20)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        open_source(save(name, BOMBS[name](2**22)), InputSettings())


@pytest.mark.parametrize("name", SHAPES)
def test_memory_does_not_grow_with_the_file(save, name):
    source = open_source(save(name, SHAPES[name](["x" * 10_000] * 1000)), InputSettings())
    tracemalloc.start()
    count = sum(1 for _ in source.records())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 1000
    assert peak < 2_000_000


def test_a_row_with_too_many_cells_fails_alone(pairs):
    assert pairs("a.csv", f"id,text\n1,a{',' * limits.ROW_CELLS}\n2,b\n") == [
        "Line 2 has more than the limit of 50,000 cells.",
        ("2", "b"),
    ]

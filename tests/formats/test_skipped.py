"""Everything in the input is read, fails or is counted as skipped."""

import json
import os

import pytest

from leakgauge.errors import InputError
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.source import open_source
from support.tables import workbook

LETTER = "Dear Dr Hill,\nNora Vance asked me to send her calls.\n\nid,text\n1,first call\n2,second call\n"
ITEMS = [{"text": "a"}, {"text": "b"}]


def account(path, **settings):
    """The texts, and the counts of what is skipped, which must not depend on the records having been read."""
    source = open_source(path, InputSettings(**settings))
    skipped = source.skipped()
    texts = [one.text for one in source.records()]
    assert source.skipped() == skipped
    assert source.warnings() == [one.sentence for one in skipped]
    return texts, {(one.reason, one.unit): one.count for one in skipped}


@pytest.mark.parametrize("letter", [LETTER, "Dear Dr Hill,\nI write about Nora Vance,\n\nid,text\n1,first call\n"])
def test_a_letter_that_ends_in_a_table_is_text_and_a_warning_names_the_other_reading(save, letter):
    path = save("a.txt", letter)
    source = open_source(path, InputSettings())
    assert [one.text for one in source.records()] == [letter]
    assert ["--format csv" in one for one in source.warnings()] == [True]
    assert account(path, format="text") == ([letter], {})
    assert account(path, format="csv")[0][0] == "first call"


@pytest.mark.parametrize("delimiter", ",\t")
def test_one_short_line_above_a_table_is_a_title(save, delimiter):
    path = save("a.txt", "Ticket export 2024\nid,text\n1,a\n2,b\n".replace(",", delimiter))
    assert account(path) == (["a", "b"], {("above_header", "lines"): 1})


def test_lines_above_a_header_are_counted(save):
    assert account(save("a.csv", LETTER)) == (["first call", "second call"], {("above_header", "lines"): 2})
    assert account(save("a.txt", "Export\t\nid\ttext\n1\ta\n")) == (["a"], {("above_header", "lines"): 1})


def test_what_holds_nothing_is_not_counted(save):
    assert account(save("a.csv", "sep=;\n;\n\nid;text\n\n1;a\n;\n")) == (["a"], {})


def test_a_workbooks_other_sheets_and_stray_cells_are_counted(save):
    sheet = [["Title"], [], ["id", "text"], [1, "a", "aside"], [None, None, "aside"]]
    content = workbook(
        [["Read me"]], sheet, [], sheet, edit=lambda book: setattr(book["Tab 4"], "sheet_state", "hidden")
    )
    expected = {("other_sheet", "sheets"): 2, ("above_header", "lines"): 1, ("outside_header", "cells"): 2}
    assert account(save("a.xlsx", content)) == (["a"], expected)


@pytest.mark.parametrize(
    ("inside", "column"),
    [
        ({"items": ITEMS}, "items.text"),
        ({"data": {"items": ITEMS}}, "data.items.text"),
        ({"items": dict(zip("xy", ITEMS, strict=True))}, "items.text"),
    ],
)
def test_an_object_whose_text_may_be_a_title_is_refused_until_a_reading_is_chosen(save, inside, column):
    content = json.dumps({"text": "T", **inside})
    path = save("a.json", content)
    with pytest.raises(InputError, match=r"--text-column items\.text.*--format jsonl"):
        account(path)
    assert account(path, text_column=column) == (["a", "b"], {("wrapper_field", "fields"): 1})
    outer = (["T"], {("nested_record", "items"): 2})
    assert account(path, format="jsonl") == account(save("a.jsonl", content)) == outer
    with pytest.raises(InputError, match="--keep"):
        account(path, text_column=column, keep="text")


def test_in_a_folder_an_object_whose_text_may_be_a_title_fails_alone(save, tmp_path):
    save("a.json", json.dumps({"text": "T", "items": ITEMS}))
    save("b.json", json.dumps({"text": "post"}))
    first, second = open_source(tmp_path, InputSettings()).records()
    assert ("--format jsonl" in first.error, second.text) == (True, "post")


def test_an_object_that_holds_most_of_the_text_itself_is_the_record(save):
    path = save("a.json", json.dumps({"text": "A long letter", "links": [{"text": "here", "href": "x"}]}))
    assert account(path) == (["A long letter"], {("nested_record", "items"): 1})


def test_nested_texts_are_counted_at_any_depth_unless_they_are_read_or_kept(save):
    row = {"data": {"text": "post", "thread": {"replies": [{"text": "a", "replies": ITEMS}]}}, "meta": {"text": "m"}}
    assert account(save("a.jsonl", json.dumps(row)), keep="meta") == (["post"], {("nested_record", "items"): 3})


def test_texts_nested_in_a_record_are_counted_but_spans_and_tokens_are_not(save):
    assert account(save("a.json", json.dumps({"id": 1, "text": "post", "replies": ITEMS}))) == (
        ["post"],
        {("nested_record", "items"): 2},
    )
    row = {"text": "a b", "tokens": ITEMS, "found": [{"text": "a", "start": 0, "end": 1}]}
    assert account(save("a.json", json.dumps(row))) == (["a b"], {})


def test_conll_comments_are_counted(save):
    assert account(save("a.conll", "# text = Hi Nora\nHi O\n")) == (["Hi"], {("comment", "lines"): 1})


def test_what_a_folder_holds_besides_its_data_is_counted(save, tmp_path):
    for name in ("a.csv", ".old.csv", "~$a.csv", ".git/x.csv", "out/anonymized.csv", "out/.leakgauge-run", "logo.png"):
        save(name, "text\na\n")
    save("empty.csv", "text\n")
    os.mkfifo(tmp_path / "pipe.csv")
    (tmp_path / "gone.csv").symlink_to(tmp_path / "nowhere")
    assert account(tmp_path) == (
        ["a"],
        {
            ("hidden_file", "files"): 2,
            ("hidden_folder", "folders"): 1,
            ("run_folder", "folders"): 1,
            ("not_a_file", "files"): 2,
            ("other_format", "files"): 1,
            ("empty_file", "files"): 1,
        },
    )


def test_brat_annotations_count_as_skipped_only_where_they_are_not_read(save, tmp_path):
    save("a.txt", "a")
    save("a.ann", "")
    assert account(tmp_path) == (["a"], {})
    assert account(tmp_path, format="text") == (["a"], {("other_format", "files"): 1})


@pytest.mark.parametrize("pattern", ["", "*", "**/*.txt"])
def test_a_linked_folder_is_read_once_and_a_loop_is_counted(save, tmp_path, pattern):
    save("in/a.txt", "a")
    save("in/sub/c.txt", "c")
    save("elsewhere/b.txt", "b")
    save("outside.txt", "not asked for")
    for link, target in {"linked": "elsewhere", "again": "in/sub", "sub/up": "", "sub/back": "in"}.items():
        (tmp_path / "in" / link).symlink_to(tmp_path / target)
    assert account(tmp_path / "in" / pattern) == (["a", "b", "c"], {("repeated_folder", "folders"): 3})

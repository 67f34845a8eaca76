"""Everything in the input is read, fails or is counted as skipped."""

import json
import os

import pytest

from leakgauge.config.input import InputSettings
from leakgauge.io.source import open_source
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


def test_a_letter_that_ends_in_a_table_is_text(save):
    assert account(save("a.txt", LETTER)) == ([LETTER], {})


def test_lines_above_a_header_are_counted(save):
    assert account(save("a.csv", LETTER)) == (["first call", "second call"], {("above_header", "lines"): 2})
    assert account(save("a.txt", "Export\t\nid\ttext\n1\ta\n")) == (["a"], {("above_header", "lines"): 1})


def test_what_holds_nothing_is_not_counted(save):
    assert account(save("a.csv", "sep=;\n;\n\nid;text\n\n1;a\n;\n")) == (["a"], {})


def test_later_headers_are_counted(save):
    assert account(save("a.csv", "id,text\n1,a\ntext,id\nb,2\n")) == (["a", "b"], {("later_header", "lines"): 1})


def test_a_workbooks_other_sheets_and_stray_cells_are_counted(save):
    sheet = [["Title"], [], ["id", "text"], [1, "a", "aside"], [None, None, "aside"]]
    content = workbook(
        [["Read me"]], sheet, [], sheet, edit=lambda book: setattr(book["Tab 4"], "sheet_state", "hidden")
    )
    expected = {("other_sheet", "sheets"): 2, ("above_header", "lines"): 1, ("outside_header", "cells"): 2}
    assert account(save("a.xlsx", content)) == (["a"], expected)


def test_a_wrapper_with_a_text_of_its_own_gives_its_items(save):
    path = save("a.json", json.dumps({"text": "Export of tickets", "items": ITEMS}))
    assert account(path) == (["a", "b"], {("wrapper_field", "fields"): 1})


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

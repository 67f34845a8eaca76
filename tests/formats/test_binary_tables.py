import datetime
import gzip
import re

import pytest

from leakgauge.errors import InputError
from leakgauge.model.document import GoldSpan
from support.tables import parquet, with_sheet_xml, workbook

SHEET = [["id", "text"], ["007", "None"], [8, "a\nb"], [9.0, None]]
PAIRS = [("007", "None"), ("8", "a\nb"), ("9", "")]


@pytest.mark.parametrize(
    "sheets",
    [
        [SHEET],
        [[["Tickets"], [], [" ID", "TEXT "], SHEET[1], [], [None, " "], *SHEET[2:]]],
        [[[None, *row] for row in SHEET]],
        [[["Read me"], ["Exported in March"]], SHEET, []],
    ],
    ids=["clean", "title and empty rows", "empty first column", "cover sheet"],
)
def test_a_workbook_as_people_save_it_gives_the_same_records(pairs, sheets):
    assert pairs("a.xlsx", workbook(*sheets)) == PAIRS


def test_a_workbook_is_told_by_its_content(pairs):
    assert pairs("a.csv", workbook(SHEET)) == pairs("a.xlsx.gz", gzip.compress(workbook(SHEET))) == PAIRS


def test_two_sheets_with_text_need_the_sheet_option(pairs):
    content = workbook([["text"], ["other"]], SHEET)
    with pytest.raises(InputError, match=r"\(1, 2\); choose one with --sheet"):
        pairs("a.xlsx", content)
    assert pairs("a.xlsx", content, sheet="tab 2") == pairs("a.xlsx", content, sheet=2) == PAIRS
    with pytest.raises(InputError, match="from 1 to 2"):
        pairs("a.xlsx", content, sheet="3")


def test_a_hidden_sheet_is_passed_over(pairs):
    content = workbook(SHEET, SHEET, edit=lambda book: setattr(book["Tab 2"], "sheet_state", "hidden"))
    assert pairs("a.xlsx", content) == PAIRS


def test_cells_read_as_the_sheet_shows_them(pairs):
    rows = [["id", "text"], [7, datetime.datetime(1980, 2, 3)], [8, "a_x000D_\nb"]]
    content = workbook(rows, edit=lambda book: setattr(book.active["A2"], "number_format", "000"))
    assert pairs("a.xlsx", content) == [("007", "1980-02-03"), ("8", "a\r\nb")]


def test_a_formula_reads_as_its_result_or_else_as_written(pairs):
    content = workbook([["text"], ["=1+1"], ["plain"], ["=Call Nora"]])
    content = with_sheet_xml(content, lambda xml: re.sub(rb"<v ?/>|<v></v>", b"<v>2</v>", xml, count=1))
    assert pairs("a.xlsx", content) == [("1", "2"), ("2", "plain"), ("3", "=Call Nora")]


def test_a_wrongly_stated_size_loses_no_rows(pairs):
    assert pairs("a.xlsx", with_sheet_xml(workbook(SHEET), lambda xml: xml.replace(b"A1:B4", b"A1:A1"))) == PAIRS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(99), "save it as .xlsx"),
        ("a.xlsx", workbook(SHEET)[:900], "damaged"),
        ("a.parquet", b"Nora", "damaged"),
        ("a.csv.gz", gzip.compress(b"text\nNora\n" * 50)[:-12], "incomplete gzip"),
    ],
    ids=["xls", "xlsx", "parquet", "gzip"],
)
def test_a_damaged_file_gets_one_sentence(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


def test_parquet_gives_text_and_gold_despite_padded_keys(read):
    spans = [[{"start": 0, "end": 4, "label": "NAME"}], [{"start_offset": 0, "end_offset": 3, "label": "NAME"}], None]
    records = read("a.parquet", parquet({"id": [7, 8, None], "text": ["Nora", "Ivo", None], "spans": spans}))
    assert [(one.id, one.text, one.gold) for one in records] == [
        ("7", "Nora", (GoldSpan(0, 4, "NAME"),)),
        ("8", "Ivo", (GoldSpan(0, 3, "NAME"),)),
        ("", "", None),
    ]


def test_bad_bytes_in_parquet_fail_alone(pairs):
    content = parquet({"text": ["a", "Nora", "c"]}, compression="none").replace(b"Nora", b"N\xffra")
    assert pairs("a.parquet", content) == [
        ("1", "a"),
        "Row 2 holds a value that is not valid for its type.",
        ("3", "c"),
    ]

import csv
import gzip
import io

import pytest

from leakgauge.errors import InputError
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.source import open_source

ROWS = [("007", "José Müller’s café, 3 €"), ("8", "None"), ("9", 'She said "no";\nthen left'), ("10", ""), ("8", "NA")]


def table(header=("id", "text"), rows=ROWS, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\r\n"} | dialect).writerows([header, *rows])
    return out.getvalue()


AS_SAVED = {
    "clean": table(),
    "semicolons": table(delimiter=";"),
    "tabs": table(delimiter="\t"),
    "bars": table(delimiter="|"),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "space after commas": table(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "space before unquoted cells": table().replace("id,", "id, ").replace("8,", "8, ").replace("10,", "10, "),
    "unix line ends": table(lineterminator="\n"),
    "old mac line ends": table().replace("\r\n", "\r"),
    "doubled carriage returns": table().replace("\r\n", "\r\r\n"),
    "no last line end": table().rstrip(),
    **{name: table().encode(name) for name in ("utf-8-sig", "utf-16", "utf-32", "cp1252")},
    "gzip": gzip.compress(table().encode()),
    "title": "Tickets, March; final\r\n\r\n" + table(),
    "title padded to the width": "Export;\r\n;\r\n" + table(delimiter=";"),
    "title as wide as the table": "Exported,2024-03-01\r\n" + table(),
    "title that is the column's name": "Text\r\n" + table(),
    "separator hint": "sep=;\r\n" + table(delimiter=";"),
    "empty rows": table(rows=[(), ROWS[0], ("", ""), (" ",), *ROWS[1:], ("", "")]),
    "header case and spaces": table(header=(" ID", "Text ")),
    "trailing delimiters": table(header=("id", "text", ""), rows=[(*row, "", "") for row in ROWS]),
    "empty last cells left out": table(header=("id", "text", "note")),
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_table_as_people_save_it_gives_the_same_records(pairs, form):
    assert pairs("a.csv", AS_SAVED[form]) == ROWS


@pytest.mark.parametrize("name", ["a.tsv", "a.txt", "export"])
def test_excels_unicode_text_is_a_table_under_any_name(pairs, name):
    assert pairs(name, table(delimiter="\t").encode("utf-16")) == ROWS


def test_a_space_that_starts_a_text_stays(pairs):
    assert pairs("a.csv", "id,text\n1, Nora\n") == [("1", " Nora")]


def test_one_column_takes_the_whole_line_and_numbers_the_rows(pairs):
    assert pairs("a.csv", 'text\nHi, Nora\n""\n"a\nb"\nShe said "Hi"\n') == [
        ("1", "Hi, Nora"),
        ("2", ""),
        ("3", "a\nb"),
        ("4", 'She said "Hi"'),
    ]


@pytest.mark.parametrize("delimiter", ",\t")
@pytest.mark.parametrize("cell", ['"Nora Quill', '"Nora "Q" Quill"', '"Hi" said Nora', '"Ask "Q" for\nNora, London"'])
def test_a_stray_quote_is_refused_by_its_line(read, cell, delimiter):
    with pytest.raises(InputError, match="the row at line 4 has a quote") as raised:
        read("a.csv", f'id,text\n1,"two\nlines"\n2,{cell}\n3,"plain"\n'.replace(",", delimiter))
    assert "Nora" not in str(raised.value)


@pytest.mark.parametrize("line", [b"2,Nora,Quill", b"Nora Quill", b"2,Nora \xff Quill"])
def test_a_broken_line_fails_alone_by_its_number(read, line):
    records = read("a.csv", "id,text\n1,café\n".encode() + line + b'\n3,plain\n4,"two\nlines"\n')
    assert [one.text for one in records] == ["café", "", "plain", "two\nlines"]
    assert records[1].error.startswith("Line 3 ")
    assert "Nora" not in records[1].error + records[1].id


def test_the_rest_of_an_unquoted_text_never_becomes_an_id(read):
    records = read("a.csv", "id,text,note\n1,Please call\nNora Quill,who is ill\n2,fine,x\n")
    assert [(one.id, bool(one.error)) for one in records] == [("1", False), ("2", True), ("2", False)]


@pytest.mark.parametrize(
    "rest",
    ["Nora Quill, who is ill", "Nora Quill,who is ill", "Nora, who is ill", "Dear Nora,", "n@example.com, please"],
)
def test_the_rest_of_a_text_in_the_last_column_never_becomes_an_id(read, rest):
    records = read("a.csv", f"id,text\nT-1,Please call\n{rest}\nT-2,fine\n")
    assert [(one.id, bool(one.error)) for one in records] == [("T-1", False), ("2", True), ("T-2", False)]


def test_a_sentence_among_ids_without_digits_is_not_a_row(read):
    records = read("a.csv", "id,text\nfirst,Please call\nNora Quill, who is ill\nlast,fine\n")
    assert [bool(one.error) for one in records] == [False, True, False]


@pytest.mark.parametrize(
    "content",
    [
        "id,text\nTicket 1,a\nT2,b\nTicket 3 (old),c\n",
        "id,text\nnora,a\nIvo Berg,b\n",
        "id,text\n007,a\nNA,\nTotal,9\n",
        "id,text\n1,a\n, b\n2, c\n",
        'id,text\n1,a\n"Ticket two",b\n"Ticket three",c\n',
        "id,text\nNora, a\nIvo Berg, b\n",
        "product,text\nA100,a\nGift card,b\n",
        "name,text,note\nNora Quill,a\nIvo Berg,b\n",
    ],
)
def test_rows_whose_first_cells_differ_are_still_rows(read, content):
    assert [one.error for one in read("a.csv", content)] == [None] * (content.count("\n") - 1)


def test_a_cell_that_reads_text_is_not_taken_for_the_header(read):
    with pytest.raises(InputError, match=r"no column 'text'.*'body'.*--text-column"):
        read("a.csv", "ticket,channel,body\n1,text,Call Nora\n2,mail,Call Ivo\n")


@pytest.mark.parametrize("title", ["Exported,by,Ivo,today\n\n", "Tickets, March, final\n"])
def test_a_wordy_title_needs_no_id_column_below_it(pairs, title):
    assert pairs("a.csv", f"{title}day,text,tier,owner\n1,a,b,c\n") == [("1", "a")]


def test_a_missing_header_is_not_quoted_and_can_be_declared(read, pairs):
    with pytest.raises(InputError, match="--header-row") as raised:
        read("a.csv", "Quill,Nora\nBerg,Ivo\n")
    assert "Quill" not in str(raised.value)
    assert pairs("a.csv", "7,Nora\n8,Ivo\n", header_row=0, text_column="2", id_column="1") == [
        ("7", "Nora"),
        ("8", "Ivo"),
    ]


def test_a_misspelled_column_gets_the_nearest(read):
    with pytest.raises(InputError, match="nearest is 'Narrative'"):
        read("a.csv", "id,Narrative\n1,x\n", text_column="narative")


def test_two_columns_of_one_name_are_refused(read):
    with pytest.raises(InputError, match="2 columns named 'text'"):
        read("a.csv", "id,text,text\n1,a,b\n")


def test_options_settle_what_the_file_does_not(pairs):
    content = "a:b:c\nkey:text\n1:x,y\n"
    assert pairs("a.dat", content, delimiter=":", header_row=2, id_column="KEY", format="CSV") == [("1", "x,y")]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Позвоните Ольге"),
        ("shift_jis", "山田さんに電話"),
        ("utf-16-le", "Nora Quill"),
        ("utf-16-be", "Позвоните Ольге"),
    ],
)
def test_another_code_page_is_asked_for_and_not_misread(pairs, encoding, text):
    content = f"id,text\n1,{text}\n2,{text}\n".encode(encoding)
    with pytest.raises(InputError, match="--encoding"):
        pairs("a.csv", content)
    assert pairs("a.csv", content, encoding=encoding) == [("1", text), ("2", text)]


def test_windows_1252_is_noticed_late_in_the_file(pairs):
    assert pairs("a.csv", ("id,text\n" + f"1,{'a' * 999}\n" * 1200 + "2,Zoë").encode("cp1252"))[-1] == ("2", "Zoë")


def test_sound_utf8_is_never_taken_for_another_encoding(pairs):
    text = "charset=windows-1252 1\u202f200\xa0€ ÷ ×"
    assert pairs("a.txt", text) == [("a.txt", text)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "text\nZoë\n"),
        ("a.jsonl", '{"text": "Zoë"}'),
        ("a.txt", "Zoë wrote"),
        ("a.conll", "Zoë B-PER\n"),
        ("a.html", "<p>Zoë wrote</p>"),
        ("a.eml", "From: a@example.org\nSubject: Hello\n\nZoë wrote\n"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nZoë wrote\n"),
    ],
)
def test_a_run_names_an_encoding_that_is_not_unicode(save, name, content):
    def warnings(encoding):
        return open_source(save(name, content.encode(encoding)), InputSettings(), with_documents=True).warnings()

    assert warnings("cp1252") == ["Files that were read as cp1252: 1. If that is wrong, give --encoding."]
    assert warnings("utf-8") == warnings("utf-16") == []

import csv
import datetime
import decimal
import gzip
import json

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.formats.anonymized import write_anonymized
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.source import open_source
from leakgauge.formats.table import Layout
from leakgauge.model.document import Anonymized, Document
from support.tables import parquet, workbook

HEADER = ["Id", "Subject", "Body", "tier", "email"]
ROWS = [["007", "Nora", "Zoë\nwrote", "gold", "n@example.com"], ["007", "secret", "", "none", "i@example.com"]]
ITEMS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
CSV = 'Id;Subject;Body;tier;email\n007;Nora;"Zoë\nwrote";gold;n@example.com\n007;secret;;none;i@example.com\n'
INPUTS = {
    ".csv": CSV.encode("cp1252"),
    ".csv.gz": gzip.compress(CSV.encode()),
    ".tsv": CSV.replace(";", "\t").encode(),
    ".json": json.dumps(ITEMS).encode(),
    ".jsonl": "\n".join(map(json.dumps, ITEMS)).encode(),
    ".xlsx": workbook([HEADER, *ROWS]),
    ".parquet": parquet({name: [item[name] for item in ITEMS] for name in HEADER}),
}
FORMULAS = ["=1+1", "+1 555", "-5", "@SUM(A1)", "\t=1", "\r=1", " =1"]


@pytest.fixture
def anonymize(tmp_path):
    """Saves the files, and writes them back in capitals. The text "secret" is withheld."""

    def run(files, given=None, **settings):
        for name, content in files.items():
            (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "in" / name).write_bytes(content)
        source = open_source(tmp_path / "in" / (given or name), InputSettings(**settings))
        rows = ((one, None if one.text == "secret" else Anonymized(one.text.upper())) for one in source.records())
        return write_anonymized(tmp_path, source.layout, rows)

    return run


def write(folder, kind, texts, name="1"):
    rows = (
        (Document(row, row, name, "original"), None if text is None else Anonymized(text))
        for row, text in enumerate(texts, 1)
    )
    return write_anonymized(folder, Layout(kind, f".{kind}"), rows)


@pytest.mark.parametrize("suffix", INPUTS)
def test_the_output_has_the_inputs_format_and_only_the_columns_asked_for(anonymize, suffix):
    settings = {"text_column": ("subject", "body"), "keep": "tier"}
    path = anonymize({f"a{suffix}": INPUTS[suffix]}, **settings)
    assert path.name == f"anonymized{suffix}"
    records = open_source(path, InputSettings(**settings)).records()
    assert [(one.id, one.column, one.text, one.extra["tier"]) for one in records] == [
        ("007", "Subject", "NORA", "gold"),
        ("007", "Body", "ZOË\nWROTE", "gold"),
        ("007", "Subject", "", "none"),
        ("007", "Body", "", "none"),
    ]
    with pytest.raises(Exception, match="no column 'email'"):
        open_source(path, InputSettings(text_column="email"))


def test_csv_goes_back_in_a_form_that_the_same_excel_opens(anonymize):
    path = anonymize({"a.csv": INPUTS[".csv"]}, text_column="subject")
    assert path.read_bytes() == "\ufeffId;Subject\r\n007;NORA\r\n007;\r\n".encode()


def test_json_keeps_types_drops_gold_and_has_null_for_what_is_withheld(anonymize):
    lines = b'{"id": 7, "text": "a\\u2028\\u009b", "k": {"n": [1.5]}, "spans": []}\n{"id": "08", "text": "secret"}\n{'
    assert anonymize({"a.jsonl": lines}, keep="k").read_text().splitlines() == [
        '{"id": 7, "text": "A\\u2028\\u009b", "k": {"n": [1.5]}}',
        '{"id": "08", "text": null, "k": null}',
        '{"id": 3, "text": null, "k": null}',
    ]


def test_parquet_keeps_the_types_of_kept_columns(anonymize, monkeypatch):
    monkeypatch.setenv("PYARROW_IGNORE_TIMEZONE", "1")  # as importing pandera does
    kept = {
        "id": pyarrow.array([7, None], pyarrow.int32()),
        "at": pyarrow.array([None, datetime.datetime(2024, 3, 1, 9)], pyarrow.timestamp("ms", "Europe/Paris")),
        "tick": pyarrow.array([1_709_283_600_123_456_789, None], pyarrow.timestamp("ns", "Europe/Paris")),
        "price": [decimal.Decimal("1.50"), None],
        "blob": [b"\xff", None],
        "meta": [{"days": [datetime.date(2024, 3, 1)]}, None],
    }
    path = anonymize({"a.parquet": parquet(kept | {"text": ["a", "secret"]})}, keep=tuple(kept))
    table = pyarrow.parquet.read_table(path)
    assert table["text"].to_pylist() == ["A", None]
    assert table.drop_columns("text").equals(pyarrow.table(kept))


def test_xlsx_keeps_numbers_and_dates(anonymize):
    row = [7, "a", datetime.datetime(2024, 3, 1, 9), 1.5]
    path = anonymize({"a.xlsx": workbook([["id", "text", "at", "n"], row])}, keep=("at", "n"))
    assert list(openpyxl.load_workbook(path).active.values)[1] == (7, "A", *row[2:])


def test_no_csv_cell_can_start_a_formula(tmp_path, anonymize):
    with write(tmp_path, "csv", FORMULAS, name="=A1").open(newline="") as file:
        assert list(csv.reader(file))[1:] == [["'=A1", f"'{text}"] for text in FORMULAS]
    path = anonymize({"a.csv": b"text,=n\na,-5.2\nb,-5+A1\n"}, keep="=n")
    assert path.read_text().splitlines() == ["id,text,'=n", "1,A,-5.2", "2,B,'-5+A1"]


def test_what_cannot_be_a_formula_gets_no_apostrophe(anonymize):
    content = b'id,text,n\r\n+4411349607,\tINDENTED,-1e-05\r\n2,"\r\nBELOW",-\r\n3,A,+1.5%\r\n'
    assert anonymize({"a.csv": content}, keep="n").read_bytes() == content


def test_every_xlsx_cell_is_text(tmp_path):
    texts = [*FORMULAS, "#N/A", "bell\x07\x1b[31m\uffff"]
    path = write(tmp_path, "xlsx", texts, name="=A1")
    assert {cell.data_type for row in openpyxl.load_workbook(path).active for cell in row} == {"s"}
    assert [one.text for one in open_source(path, InputSettings()).records()] == texts


def test_a_text_too_long_for_an_xlsx_cell_goes_on_in_the_next_row(tmp_path):
    text = "[REDACTED] 🙂\r" * 3000
    first, second = open_source(write(tmp_path, "xlsx", [text]), InputSettings()).records()
    assert (first.id, first.text + second.text) == (second.id, text)


def test_a_text_file_comes_back_as_its_text_alone(anonymize):
    path = anonymize({"Nora Quill.txt": b"a\r\nb\n"})
    assert (path.name, path.read_bytes()) == ("anonymized.txt", b"A\r\nB\n")


@pytest.mark.parametrize(
    ("settings", "names"), [({}, ["000001.txt", "000002.txt"]), ({"id_column": "id"}, ["Nora.txt", "old/Ivo.txt"])]
)
def test_file_names_reach_the_output_only_on_request(anonymize, settings, names):
    folder = anonymize({"Nora.txt": b"a", "old/Ivo.txt": b"secret"}, given=".", **settings)
    found = {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*.txt")}
    assert found == dict(zip(names, ["A", ""], strict=True))


@pytest.mark.parametrize(
    "files", [{"a.conll": b"Nora B-PER\n"}, {"Nora.txt": b"Nora", "Nora.ann": b"T1\tPER 0 4\tNora"}]
)
def test_annotation_formats_come_back_as_json_lines_without_gold(anonymize, files):
    assert anonymize(files).read_text() == '{"id": 1, "text": "NORA"}\n'


@pytest.mark.parametrize("kind", ["csv", "json", "jsonl", "parquet"])
@given(st.lists(st.text(st.sampled_from('ab ,;"\r\n\t\0é🙂\u2028')).map("x{}".format), min_size=1, max_size=4))
def test_any_text_reads_back_as_it_was_written(tmp_path, kind, texts):
    assert [one.text for one in open_source(write(tmp_path, kind, texts), InputSettings()).records()] == texts

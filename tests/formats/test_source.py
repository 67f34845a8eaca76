import subprocess
import sys

import pandas as pd
import pytest

from leakgauge.errors import InputError
from leakgauge.formats.labelled import read_gold
from leakgauge.formats.memory import records_from
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.source import open_source
from leakgauge.model.labels import LABELS
from leakgauge.sample import SAMPLE

DEFAULTS = InputSettings()


def summary(records):
    return [(one.row, one.id, one.error or one.text) for one in records]


def test_each_text_column_gives_a_record_and_only_asked_columns_come_along(save):
    path = save("a.csv", "id,Subject,Body,tier,email,masked\n7,s,b,gold,n@example.com,m\n7,t,,,,\n")
    source = open_source(path, InputSettings(text_column=("subject", "body"), keep="TIER"), also=["Masked"])
    records = list(source.records())
    assert [(one.key, one.row, one.column, one.text) for one in records] == [
        (0, 1, "Subject", "s"),
        (1, 1, "Body", "b"),
        (2, 2, "Subject", "t"),
        (3, 2, "Body", ""),
    ]
    assert records[0].extra == {"tier": "gold", "Masked": "m"}
    assert source.layout.columns == ("id", "Subject", "Body", "tier")
    assert list(source.records()) == records


def test_a_row_without_the_other_tools_text_fails(save):
    path = save("a.jsonl", '{"text": "a", "masked": "x"}\n{"text": "b"}')
    assert summary(open_source(path, DEFAULTS, ["masked"]).records())[1] == (2, "2", "Line 2 has no 'masked'.")


@pytest.mark.parametrize(
    "settings",
    [
        {"keep": "Text"},
        {"id_column": "text"},
        {"keep": "spans"},
        {"keep": "entities"},
        {"text_column": "a.b", "keep": "a"},
    ],
)
def test_no_option_copies_the_original_into_the_output(read, settings):
    with pytest.raises(InputError, match="would copy"):
        read("a.jsonl", '{"text": "Nora", "a": {"b": "x"}, "spans": [], "entities": [[0, 4, "person"]]}', **settings)


def test_a_folder_is_read_in_natural_order_without_hidden_files_and_our_own_runs(save, tmp_path):
    save("day10.csv", "TEXT;id\nc;3\n")
    save("day2.csv", "id,text\n1,a\n2,b,too many\n")
    save("day3.csv", "id,text\n")
    for name in (".old.csv", "~$day2.csv", ".git/x.csv", "out/anonymized.csv", "out/private/x.csv", "logo.png"):
        save(name, "id,text\n9,no\n")
    save("out/.leakgauge-run", "")
    for given in (tmp_path, tmp_path / "**/*.csv", tmp_path / "*"):
        records = list(open_source(given, DEFAULTS).records())
        assert [(one.row, one.text, one.column) for one in records] == [
            (1, "a", "text"),
            (2, "", "text"),
            (3, "c", "text"),
        ]
        assert records[1].error.startswith("Line 3 of file 1 ")


def test_a_file_may_have_brackets_in_its_name(pairs):
    assert pairs("export [1].csv", "text\na\n") == [("1", "a")]


def test_a_folder_of_several_formats_needs_a_choice(save, tmp_path):
    save("a.csv", "text\nx\n")
    save("README.txt", "About")
    with pytest.raises(InputError, match=r"\(csv, text\).*--format"):
        open_source(tmp_path, DEFAULTS)
    assert summary(open_source(tmp_path, InputSettings(format="csv")).records()) == [(1, "1", "x")]


def test_in_a_folder_of_texts_each_is_a_record_and_a_bad_one_fails_alone_unnamed(save, tmp_path):
    save("a.txt", "Text, call or write.\r\nZoë".encode("cp1252"))
    save("b/Nora Quill.txt", bytes(range(256)) * 8)
    save("c.txt", '{"text": "looks like JSON"}')
    first, broken, last = open_source(tmp_path, DEFAULTS).records()
    assert (first.id, first.text, last.text) == ("a.txt", "Text, call or write.\r\nZoë", '{"text": "looks like JSON"}')
    assert "file 2" in broken.error
    assert "Nora" not in broken.error


@pytest.mark.parametrize("text", ["Text, call or write.\nNora", "Blood type O\n", "[Note] Nora called", ""])
def test_prose_is_one_record(pairs, text):
    assert pairs("note.txt", text) == [("note.txt", text)]


@pytest.mark.parametrize(
    ("name", "message"),
    [("none.csv", "does not exist"), ("*.tsv", "no files"), ("empty.csv", "no records"), ("a.bin", "--format")],
)
def test_what_cannot_be_read_is_said_on_opening(save, tmp_path, name, message):
    save("empty.csv", "id,text\n")
    save("a.bin", bytes(range(256)) * 8)
    with pytest.raises(InputError, match=message):
        open_source(tmp_path / name, DEFAULTS)


def test_a_dataframe_keeps_its_values_whatever_its_index():
    frame = pd.DataFrame(
        {
            "id": ["007", "8"],
            "Text": ["None", None],
            "n": pd.array([1, None]),
            "at": pd.to_datetime(["2024-03-01", None]),
        },
        index=[5, 5],
    )
    records = list(records_from(frame, InputSettings(keep=("n", "at"))))
    assert summary(records) == [(1, "007", "None"), (2, "8", "")]
    assert [one.extra for one in records] == [{"n": 1, "at": "2024-03-01T00:00:00"}, {"n": None, "at": None}]
    assert summary(records_from(frame.set_index("id"), DEFAULTS)) == summary(records)


def test_a_list_of_strings_is_numbered():
    assert summary(records_from(["a\ud800", None, ["x"]], DEFAULTS)) == [
        (1, "1", "a\ufffd"),
        (2, "2", ""),
        (3, "3", "Item 3 is not a string."),
    ]
    assert list(records_from([], DEFAULTS)) == []


@pytest.mark.parametrize("text", ["Call Nora Quill", "Nora@example.com", "Is Nora /* there?", "~Nora\0" * 900])
def test_a_text_passed_as_a_path_is_not_quoted(text):
    with pytest.raises(InputError, match="put it in a list") as raised:
        records_from(text, DEFAULTS)
    assert "Nora" not in str(raised.value)


def test_the_sample_is_labelled_with_our_own_labels():
    records = list(records_from(str(SAMPLE), DEFAULTS))
    assert len(records) == 40
    assert records == read_gold(SAMPLE)
    assert {span.label for record in records for span in record.gold} <= set(LABELS)


def test_importing_the_readers_and_writers_loads_no_heavy_library():
    modules = "leakgauge.formats.source, leakgauge.formats.anonymized, leakgauge.settings"
    code = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"pandas", "pyarrow", "openpyxl", "numpy", "charset_normalizer", "prefect"} & set(loaded)

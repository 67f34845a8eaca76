import gzip
import json
import os
import signal
import subprocess
import sys

import pandas as pd
import pytest
import typer
from typer.testing import CliRunner

from leakgauge.cli.restore import restore
from leakgauge.errors import InputError, SettingsError
from leakgauge.formats.anonymized import write_anonymized
from leakgauge.formats.restore import restore_file
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.source import open_source
from leakgauge.formats.table import Layout
from leakgauge.model.document import Anonymized, Document
from leakgauge.storage.key import key_from_secret
from support.replacing import KEY, OTHER_KEY, anonymized, compose, restore_text
from support.tables import parquet

AWKWARD = ["Dear ", ("person", 'Zoë "Z", \\ Vance\n\tJr'), ", hello; bye"]
TOKEN = anonymized("encrypt", ("person", "Nora"))
COLUMNS = {"id_column": "ref", "text_columns": ("subject", "body"), "keep": ("ward",)}
LAYOUTS = [
    *(Layout(name, f".{name}", **COLUMNS) for name in ("csv", "json", "jsonl", "parquet", "xlsx")),
    Layout("tsv", ".tsv", delimiter="\t", **COLUMNS),
    Layout("csv", ".csv.gz", delimiter=";", byte_order_mark=True, **COLUMNS),
    Layout("jsonl", ".jsonl.gz", integer_ids=True),
    Layout("text", ".txt"),
    Layout("text", ".txt.gz"),
    Layout("texts", "", numbered=True),
]


def write(folder, layout, texts):
    folder.mkdir()
    rows = [
        (Document(row, row, str(row), "", column, extra={"ward": "007"}), None if text is None else Anonymized(text))
        for row, text in enumerate(texts, 1)
        for column in layout.text_columns
    ]
    return write_anonymized(folder, layout, rows)


def content(path):
    if path.is_dir():
        return {file.name: file.read_bytes() for file in path.iterdir()}
    if path.suffix in (".xlsx", ".parquet"):
        return (pd.read_excel(path, dtype=object) if path.suffix == ".xlsx" else pd.read_parquet(path)).to_json()
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.suffix or "folder")
def test_restoring_gives_the_file_that_the_originals_would(layout, tmp_path):
    encrypted = write(tmp_path / "run", layout, [None, anonymized("encrypt", *AWKWARD), "Nothing here"])
    expected = write(tmp_path / "plain", layout, [None, compose(*AWKWARD)[0], "Nothing here"])
    out = tmp_path / f"restored{layout.suffix}"
    assert restore_file(encrypted, out, KEY).restored == len(layout.text_columns)
    assert content(out) == content(expected)
    assert not any(path.stat().st_mode & 0o077 for path in (out, *out.rglob("*")))


def test_a_token_split_over_two_cells_of_a_workbook_is_restored(tmp_path):
    encrypted = write(tmp_path / "run", Layout("xlsx", ".xlsx"), ["a" * 32_750 + TOKEN, TOKEN])
    restore_file(encrypted, tmp_path / "out.xlsx", KEY)
    assert list(pd.read_excel(tmp_path / "out.xlsx").text) == ["a" * 32_750 + "Nora", "Nora"]


def test_a_kept_struct_gains_no_columns(tmp_path):
    (tmp_path / "in.parquet").write_bytes(parquet({"id": [1], "text": ["Nora"], "meta": [{"ward": 7}]}))
    source = open_source(tmp_path / "in.parquet", InputSettings(keep="meta"))
    encrypted = write_anonymized(tmp_path, source.layout, ((one, Anonymized(TOKEN)) for one in source.records()))
    restore_file(encrypted, tmp_path / "out.parquet", KEY)
    assert content(tmp_path / "out.parquet") == content(tmp_path / "in.parquet")


def test_every_csv_row_is_copied_whatever_its_id(tmp_path):
    (tmp_path / "a.csv").write_text(f"id,text\n1,{TOKEN}\n,\nTicket two, b\n")
    restore_file(tmp_path / "a.csv", tmp_path / "out.csv", KEY)
    assert (tmp_path / "out.csv").read_text() == "id,text\n1,Nora\n,\nTicket two, b\n"


def test_a_token_of_format_1_stays_readable():
    assert restore_text("[PERSON:enc1:BDNR2CHJM2VCPHPGGB26VU7NKXQZZ6YYS7MQQJBHPOFP2C2GKWYGOPQ2]", KEY) == "Nora"


def test_a_token_does_not_show_the_exact_length():
    assert len(anonymized("encrypt", ("person", "Nora Vance-Lund"))) == len(TOKEN)


@pytest.mark.parametrize(
    ("text", "key", "message"),
    [
        (TOKEN, OTHER_KEY, "another key"),
        (TOKEN[:30], KEY, "damaged"),
        (TOKEN[:30] + TOKEN[31:], KEY, "damaged"),
        (TOKEN.replace("PERSON", "CITY"), KEY, "damaged"),
        (TOKEN.replace("enc1", "enc3"), KEY, "newer"),
    ],
)
def test_a_bad_token_says_what_is_wrong(text, key, message):
    with pytest.raises(InputError, match=message):
        restore_text(text, key)


@pytest.mark.parametrize(("text", "message"), [(TOKEN, "another key"), ("[REDACTED_PERSON]", "no token")])
def test_nothing_is_written_when_nothing_can_be_restored(text, message, tmp_path):
    encrypted = write(tmp_path / "run", Layout(), [text])
    with pytest.raises(InputError, match=message):
        restore_file(encrypted, tmp_path / "out.jsonl", OTHER_KEY)
    assert [path.name for path in tmp_path.iterdir()] == ["run"]


@pytest.mark.parametrize("out", ["run/anonymized.jsonl", "link.jsonl", "run", "out.csv"])
def test_the_input_is_never_overwritten_or_misnamed(out, tmp_path):
    encrypted = write(tmp_path / "run", Layout(), [TOKEN])
    (tmp_path / "link.jsonl").symlink_to(encrypted)
    with pytest.raises(InputError, match="--out"):
        restore_file(encrypted, tmp_path / out, KEY)
    assert TOKEN in encrypted.read_text()


def invoke(file, out, *options):
    app = typer.Typer()
    app.command()(restore)
    return CliRunner().invoke(app, [str(file), "--out", str(out), *options])


def test_one_damaged_token_costs_no_other_row(tmp_path, monkeypatch):
    monkeypatch.setenv("LEAKGAUGE_KEY", "correct horse battery")
    token = anonymized("encrypt", ("person", "Nora"), key=key_from_secret("correct horse battery"))
    result = invoke(write(tmp_path / "run", Layout(), [token, token[:40]]), tmp_path / "out.jsonl")
    assert result.exit_code == 3
    assert "row 2. A token is damaged" in result.output
    assert "Nora" not in result.output
    assert [json.loads(line)["text"] for line in (tmp_path / "out.jsonl").read_text().splitlines()] == [
        "Nora",
        token[:40],
    ]


def test_an_unusual_delimiter_is_asked_for(tmp_path, monkeypatch):
    monkeypatch.setenv("LEAKGAUGE_KEY", "correct horse battery")
    token = anonymized("encrypt", ("person", "Nora"), key=key_from_secret("correct horse battery"))
    files = write(tmp_path / "run", Layout("csv", ".csv", delimiter="~"), [token]), tmp_path / "out.csv"
    assert "--delimiter" in str(invoke(*files).exception)
    assert invoke(*files, "--delimiter", "~").exit_code == 0
    assert files[1].read_text() == "id~text\n1~Nora\n"


def test_restore_never_creates_a_key(tmp_path, monkeypatch):
    monkeypatch.delenv("LEAKGAUGE_KEY", raising=False)
    monkeypatch.setenv("LEAKGAUGE_HOME", str(tmp_path / "home"))
    result = invoke(write(tmp_path / "run", Layout(), [TOKEN]), tmp_path / "out.jsonl")
    assert isinstance(result.exception, SettingsError)
    assert not (tmp_path / "home").exists()


# Signals itself at the nth call of a function, so that the moment is the same in every run.
INTERRUPTED_RESTORE = """
import os, signal, sys
from pathlib import Path
from leakgauge.formats.restore import restore_file

path, out, key, number, function, calls, hangup = sys.argv[1:]
calls = int(calls)
# A process inherits an ignored signal, so tests that run under nohup would otherwise pass theirs on.
signal.signal(signal.SIGHUP, signal.Handlers[hangup])

def interrupt(frame, event, _):
    global calls
    if event == "call" and frame.f_code.co_qualname == function and not (calls := calls - 1):
        os.kill(os.getpid(), int(number))

sys.setprofile(interrupt)
restore_file(Path(path), Path(out), bytes.fromhex(key))
"""


def interrupted_restore(tmp_path, layout, stop, function, calls, hangup=signal.SIG_DFL):
    """The exit status, and the names of the files that it leaves, temporary ones among them."""
    encrypted = write(tmp_path / "run", layout, [f"{TOKEN} {'a' * 1000}"] * 40)
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    arguments = [encrypted, scratch / f"out{layout.suffix}", KEY.hex(), int(stop), function, calls, hangup.name]
    command = [sys.executable, "-c", INTERRUPTED_RESTORE, *map(str, arguments)]
    ended = subprocess.run(command, env=os.environ | {"TMPDIR": str(scratch)}, capture_output=True, check=False)
    assert ended.stderr == b""
    return ended.returncode, [path.name for path in scratch.iterdir()]


@pytest.mark.parametrize(
    ("layout", "stop", "function", "calls"),
    [
        (Layout("xlsx", ".xlsx"), signal.SIGTERM, "TokenCipher.decrypt", 30),
        (Layout("xlsx", ".xlsx"), signal.SIGKILL, "TokenCipher.decrypt", 30),
        (Layout("csv", ".csv"), signal.SIGKILL, "TokenCipher.decrypt", 30),
        (Layout("csv", ".csv"), signal.SIGHUP, "copyfileobj", 1),
        (Layout("texts", "", numbered=True), signal.SIGKILL, "TokenCipher.decrypt", 30),
        (Layout("texts", "", numbered=True), signal.SIGTERM, "Path.chmod", 5),
    ],
)
def test_a_restore_that_is_stopped_leaves_no_file(tmp_path, layout, stop, function, calls):
    assert interrupted_restore(tmp_path, layout, stop, function, calls) in [(-stop, []), (128 + stop, [])]


def test_a_restore_under_nohup_outlives_a_hangup(tmp_path):
    ended = interrupted_restore(tmp_path, Layout("csv", ".csv"), signal.SIGHUP, "copyfileobj", 1, signal.SIG_IGN)
    assert ended == (0, ["out.csv"])

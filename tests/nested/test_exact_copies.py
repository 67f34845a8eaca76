import csv
import json
from decimal import Decimal

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.formats.restore import restore_file
from leakgauge.model.json_values import from_json, to_json
from leakgauge.storage.key import load_key
from support.reviews import NAME, exported, imported, marks, publish

pytestmark = pytest.mark.usefixtures("own_home")
MAIL = "nora@example.org"
NUMBERS = "[0.1234567890123456789012, 19.90, 12345678901234567.89, 1E5, 1e-400, 1e400, -0.0]"


def run_on(tmp_path, name, content, **settings):
    (tmp_path / name).write_text(content, newline="")
    return publish(tmp_path / name, tmp_path / "run", **settings)


@pytest.mark.parametrize(
    "settings",
    [
        {"whole_record": True},
        {"whole_record": True, "keep": "sums"},
        {"keep": "sums"},
        {"text_column": ["text", "sums[]"]},
    ],
)
def test_numbers_are_copied_digit_for_digit_by_a_run_and_by_a_review(settings, command, tmp_path):
    run = run_on(tmp_path, "in.jsonl", f'{{"id": 1, "text": "Ask {NAME}", "sums": {NUMBERS}}}\n', **settings)
    assert NUMBERS in (run / "anonymized.jsonl").read_text()
    imported(command, run, [one | {"leaks": marks(one, NAME)} for one in exported(command, run)])
    assert command("review", run, "--apply").status == 0
    assert f'"Ask [REDACTED_PERSON]", "sums": {NUMBERS}' in (run / "anonymized.jsonl").read_text()


def test_restore_gives_back_hidden_and_other_numbers_digit_for_digit(tmp_path):
    line = f'{{"lat": 48.858370000000000000010, "sums": {NUMBERS}}}\n'
    run = run_on(tmp_path, "in.jsonl", line, whole_record=True, columns={"lat": "coordinates"}, strategy="encrypt")
    assert "48.85" not in (run / "anonymized.jsonl").read_text()
    restore_file(run / "anonymized.jsonl", tmp_path / "back.jsonl", load_key())
    assert (tmp_path / "back.jsonl").read_text() == line


def test_long_numbers_that_differ_get_different_pseudonyms(tmp_path):
    lines = "".join(f'{{"card": 12345678901234567890.{digit}}}\n' for digit in "12")
    run = run_on(tmp_path, "in.jsonl", lines, columns={"card": "identifier"}, strategy="hash")
    assert len({json.loads(line)["card"] for line in (run / "anonymized.jsonl").read_text().splitlines()}) == 2


@given(st.recursive(st.decimals(allow_nan=False, allow_infinity=False) | st.text(), st.lists))
def test_any_number_survives_reading_and_writing(value):
    def written(one):
        if isinstance(one, list):
            return f"[{', '.join(map(written, one))}]"
        return str(one) if isinstance(one, Decimal) else json.dumps(one)

    assert json.loads(to_json(from_json(written(value))), parse_float=Decimal) == value


CELLS = ["=1+1", "'=1+1", "''+a", "- item", "-5", "'quoted'", "@all", "+44 20 7946 0958", f"- mail {MAIL}"]


def table_of(path):
    with path.open(newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("is_reviewed", [False, True])
def test_restore_takes_away_the_apostrophes_that_guarded_cells_and_no_other(is_reviewed, command, tmp_path):
    rows = [["id", "text", "=kept"], *([str(number), cell, cell] for number, cell in enumerate(CELLS))]
    run = run_on(tmp_path, "in.csv", "".join(",".join(row) + "\r\n" for row in rows), keep="=kept", strategy="encrypt")
    guarded = table_of(run / "anonymized.csv")
    assert guarded[1] == ["0", "'=1+1", "'=1+1"]
    if is_reviewed:
        imported(command, run, [one | {"leaks": []} for one in exported(command, run)])
        assert command("review", run, "--apply").status == 0
        assert table_of(run / "anonymized.csv") == guarded
    restore_file(run / "anonymized.csv", tmp_path / "back.csv", load_key())
    assert table_of(tmp_path / "back.csv") == rows


def test_an_infinite_number_stays_infinite_in_valid_json(tmp_path):
    run = run_on(tmp_path, "in.jsonl", '{"text": "Hello", "sums": [Infinity, -Infinity, NaN]}\n', keep="sums")
    assert '"sums": [1e999, -1e999, null]' in (run / "anonymized.jsonl").read_text()


@pytest.mark.parametrize("settings", [{"keep": "ratio"}, {"whole_record": True}])
def test_an_infinite_number_stays_in_parquet(settings, tmp_path, out):
    ratios = [float("inf"), float("-inf"), 0.5]
    pd.DataFrame({"text": "Hello", "ratio": ratios}).to_parquet(tmp_path / "in.parquet")
    assert (
        list(pd.read_parquet(publish(tmp_path / "in.parquet", out, **settings) / "anonymized.parquet").ratio) == ratios
    )

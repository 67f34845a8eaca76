"""A result that was saved in version 2 of its format still reads as it did."""

import json
from pathlib import Path

import pytest

from leakgauge import AnonymizerResult
from support.release import differences

SAVED = Path(__file__).with_name("2044d59")


@pytest.mark.parametrize("saved_again", [False, True])
def test_its_rows_records_and_figures_are_whole(saved_again, tmp_path):
    result = AnonymizerResult.load(SAVED / "result.json")
    if saved_again:
        result.save(tmp_path / "again.json")
        result = AnonymizerResult.load(tmp_path / "again.json")
    read = json.loads((SAVED / "result.read.json").read_bytes())
    assert result.rows == read["rows"]
    records = json.loads(result.dataframe.to_json(orient="records"))
    assert differences(dict(enumerate(read["dataframe"])), dict(enumerate(records))) == []
    assert differences(read["metrics"], json.loads(json.dumps(result.metrics))) == []

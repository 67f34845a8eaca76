import json

import pandas as pd
import pytest

from leakgauge import Anonymizer, AnonymizerConfig
from leakgauge.report.verdict import assess
from leakgauge.review.folder import read_metrics
from support.jobs import metrics_of
from support.reviews import publish

pytestmark = pytest.mark.usefixtures("own_home")
ROW = {"id": 1, "text": "Hello", "city": "Leeds", "diagnosis": "flu", "ward": "B"}


def left_out(source, out, **settings):
    said = assess(read_metrics(publish(source, out, **settings))).statements.get("Not in the output")
    return said and said.partition(". To ")[0]


def test_a_column_that_is_left_out_is_no_reservation(out):
    assert metrics_of(publish([ROW], out))["warnings"] == []
    assert "Not in the output" in (out / "report.html").read_text()


def test_usual_names_of_columns_are_shown(out):
    usual = ["rating", "salary", "internal_notes", "sentimentScore", "sku", "discharged_at", "utm_campaign"]
    assert left_out([{"text": "Hello", **dict.fromkeys(usual, 1)}], out) == ", ".join(map(repr, usual))


def test_the_private_folder_has_every_name(out):
    publish([{"text": "Hello", "zorvath": 1, "city": 2}], out)
    assert json.loads((out / "private" / "left_out.json").read_text()) == ["zorvath", "city"]


@pytest.mark.parametrize(("writer", "name"), [("to_csv", "a.csv"), ("to_excel", "a.xlsx"), ("to_parquet", "a.parquet")])
def test_the_columns_that_are_left_out_are_named(writer, name, tmp_path, out):
    getattr(pd.DataFrame([ROW]), writer)(tmp_path / name, index=False)
    assert left_out(tmp_path / name, out, keep="ward") == "'city', 'diagnosis'"


def test_a_field_that_only_late_records_have_is_named(out):
    assert left_out([*["Hello"] * 150, *[{"text": "Hello", "score": 5}] * 2], out) == "'score'"


def test_what_the_paths_leave_out_is_named_by_its_path(out):
    row = {"id": 1, "messages": [{"role": "user", "content": "Hello"}], "usage": {"tokens": 3}}
    assert left_out([row, row, {"messages": []}], out, text_column="messages[].content") == "'messages[].role', 'usage'"


@pytest.mark.parametrize(
    "settings",
    [{"whole_record": True}, {"columns": {"city": "city", "diagnosis": "text", "text": "text", "ward": "keep"}}],
)
def test_nothing_is_said_when_every_column_has_a_role(settings, out):
    assert left_out([ROW], out, **settings) is None


def test_gold_and_an_audited_column_are_not_called_left_out(out):
    assert left_out([{"text": "Hello there", "spans": [], "clean": "Hello there"}], out, audited=["clean"]) is None


def test_a_name_that_may_be_personal_data_is_never_shown(tmp_path, out):
    (tmp_path / "a.csv").write_text("text,Quartermain,nora@example.org,219-09-9999,nora,city\nHello,1,2,3,4,5\n")
    assert left_out(tmp_path / "a.csv", out) == "column 2, column 3, column 4, column 5, 'city'"
    assert left_out([{"text": "Hello", "zorvath": 1}, {"text": "Hello"}], out) == "1 column"


def test_the_python_api_names_them_too(tmp_path, caplog):
    pd.DataFrame([ROW]).to_csv(tmp_path / "a.csv", index=False)
    Anonymizer(AnonymizerConfig(detector="rules")).run(tmp_path / "a.csv")
    assert "'city', 'diagnosis', 'ward'" in caplog.text


@pytest.mark.parametrize(
    ("content", "said"), [("id,,text,\n1,x,Hello,\n", "column 2"), ("id,text,\n1,Hello,x\n", "column 3")]
)
def test_a_column_without_a_name_goes_by_its_number(content, said, tmp_path, out):
    (tmp_path / "a.csv").write_text(content)
    assert left_out(tmp_path / "a.csv", out) == said

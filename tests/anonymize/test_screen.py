import uuid

import pandas as pd
import pytest

from leakgauge import Anonymizer, AnonymizerConfig
from support.jobs import metrics_of

pytestmark = pytest.mark.usefixtures("own_home")


def warnings_for(caplog, columns, **settings):
    frame = pd.DataFrame(columns).assign(text="Hello", title="Hi")
    keep = [name for name in columns if name != "id"]
    Anonymizer(AnonymizerConfig(detector="rules", keep=keep, **settings)).run(frame)
    return caplog.messages


@pytest.mark.parametrize(
    ("column", "cells", "label"),
    [
        ("id", ["nora@example.org", "bo@example.org", "17"], "email"),
        ("id", ["Nora Vance", "Robert Smith", "17"], "person"),
        ("id", ["536-90-4399", "415-867-5309", "17"], "ssn"),
        ("id", ["4111111111111111", "5500005555555559", "17"], "credit_card"),
        ("id", ["cust_282-58-8072", "cust_536-90-4399", "17"], "ssn"),
        ("id", ["John_Nguyen_2024.pdf", "Nora_Vance.pdf", "17"], "person"),
        ("page", ["linkedin.com/in/nora-vance", "linkedin.com/in/john-nguyen", ""], "person"),
        ("owner", ["Nora Vance", "Nora Vance", None], "person"),
        ("dept", ["ops", "Mail nora@example.org", "call +44 20 7946 0958"], "phone_number"),
        ("birth_date", ["1980-04-02", "1975-11-30", ""], "date_of_birth"),
        ("meta", [{"mail": "nora@example.org"}, ["bo@example.org"], {}], "email"),
    ],
)
def test_personal_cells_are_counted_by_column_and_never_quoted(caplog, column, cells, label):
    named = {"id_column": "id"} if column == "id" else {}
    (warning,) = warnings_for(caplog, {column: cells}, labels=["url"], text_column=["text", "title"], **named)
    assert f"in 2 {'ids of the id' if named else 'cells of the kept'} column {column!r}" in warning
    assert label in warning
    assert not any(str(cell) in warning for cell in cells[:2])


@pytest.mark.parametrize(
    "columns",
    [
        {"id": [f"T-{number}" for number in range(1000, 1100)]},
        {"id": range(20240101001, 20240101101)},
        {"id": range(536904300, 536904400)},
        {"id": range(4155550100, 4155550200)},
        {"id": range(4111111111111100, 4111111111111200)},
        {"id": [str(uuid.uuid5(uuid.NAMESPACE_OID, str(number))) for number in range(100)]},
        {"priority": ["high", "Low", "URGENT"], "dept": ["ops", "Customer Support", "Billing"]},
        {"model": ["gpt-4o", "claude-3", "llama"]},
        {"created": ["2024-03-01 10:22", "1 May 2023"], "amount": [1234567.5, 3], "open": [True, False]},
    ],
)
def test_ordinary_ids_and_categories_raise_no_warning(caplog, columns):
    assert warnings_for(caplog, columns) == []


def test_an_allowed_value_raises_no_warning(caplog):
    assert warnings_for(caplog, {"queue": ["help@example.org"]}, allow=["help@example.org"]) == []


def test_a_run_warns_in_the_terminal_the_metrics_and_the_report(run_job, out):
    ended = run_job([{"id": "r0", "text": "Hello", "dept": "Mail nora@example.org"}], "--keep", "dept")
    (warning,) = metrics_of(out)["warnings"]
    assert warning in ended.stdout
    report = (out / "report.html").read_text()
    assert all(said in report for said in ("1 cell of the kept column", "is not counted among the leaks"))


def test_an_empty_judged_sample_is_a_warning(run_job, out):
    ended = run_job(["Hello", "Goodbye"], "--judge-sample", "0.0001")
    assert "The judged sample is empty" in ended.stdout
    assert metrics_of(out)["verified_coverage"] is None

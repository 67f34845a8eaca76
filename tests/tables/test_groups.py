import json

import pandas as pd
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from leakgauge import Anonymizer, AnonymizerConfig, AnonymizerResult, InputError, SettingsError
from leakgauge.api.suggestions import suggest_for_input
from leakgauge.measure.metrics import parse_run
from leakgauge.report.verdict import assess
from leakgauge.settings import load_settings
from leakgauge.tasks import groups as group_task
from support.jobs import computed, metrics_of, read_lines, write_records
from support.nights import night
from support.reviews import publish

FIELDS = ("patient", "ward", "sex", "born", "diagnosis")
ROWS = [
    dict(zip(FIELDS, row, strict=True))
    for row in (
        ("P-1", "ward-one", "F", "1980-02-11", "gout"),
        ("P-2", "ward-one", "F", "1980-07-30", "asthma"),
        ("P-3", "ward-two", "M", "1975-01-09", "gout"),
        ("P-4", "ward-two", "M", "1975-12-24", "asthma"),
        ("P-4", "ward-two", "M", "1975-12-24", "eczema"),
    )
]
PATIENTS = {"columns": {"patient": "customer_id"}, "subject_column": "patient", "keep": FIELDS[1:]}


def table_of(rows, **chosen):
    return Anonymizer(AnonymizerConfig(detector="rules", **chosen)).run(rows).metrics["risk"]["table"]


def cells(*values):
    return st.sampled_from([*values, None, "", "NULL"])


@settings(max_examples=30, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(cells(*"pqrstu"), cells(1, 2), cells(True), cells(1, 2, 3)), min_size=1, max_size=25),
    st.booleans(),
)
def test_the_figures_agree_with_a_groupby(rows, has_subjects):
    names = ["who", "a", "b", "s"]
    table = table_of(
        [dict(zip(names, row, strict=True)) for row in rows],
        keep=names,
        subject_column="who" if has_subjects else None,
        quasi_identifier=["a", "b"],
        sensitive_column="s",
    )

    frame = pd.DataFrame(
        [[None if one in (None, "", "NULL") else str(one) for one in row] for row in rows], None, names
    )
    own = pd.Series(frame.index.astype(str))
    frame["who"] = frame["who"].fillna(own) if has_subjects else own
    groups = frame.groupby(["a", "b"], dropna=False)
    sizes = groups["who"].nunique()
    alone = groups["who"].first()[sizes == 1]
    assert (table["k"], table["l"]) == (sizes.min(), groups["s"].nunique().min())
    assert table["unique"] == pytest.approx(alone.nunique() / frame["who"].nunique())


def test_people_are_counted_and_not_rows():
    table = table_of(ROWS, **PATIENTS, quasi_identifier=["Born"])
    assert (table["k"], table["unique"], table["people"], table["l"]) == (1, 1, 4, None)
    assert "--sensitive-column" in table["reason"]


@pytest.mark.parametrize(("strategy", "k"), [("hash", 1), ("generalize", 2), ("redact", 4)])
def test_a_typed_column_counts_as_its_strategy_leaves_it(strategy, k):
    columns = {"born": {"label": "date_of_birth", "strategy": strategy}}
    assert table_of(ROWS, columns=columns, subject_column="patient", quasi_identifier="born")["k"] == k


@pytest.mark.parametrize("reading", [{"whole_record": True}, {"text_column": "notes[]", "keep": "who.ward"}])
def test_paths_of_nested_records_are_grouped(reading):
    rows = [{"who": {"ward": ward}, "notes": ["Seen today."]} for ward in (4, 4, 7)] + [{"notes": ["Seen."]}] * 2
    table = table_of(rows, **reading, quasi_identifier="who.ward")
    assert (table["k"], table["unique"], table["groups"]) == (1, 0.2, 3)


def test_a_row_with_two_texts_counts_once_even_across_batches():
    rows = [{"q": "Why?", "a": "So.", "ward": 1}] * 3
    assert table_of(rows, text_column=["q", "a"], keep="ward", quasi_identifier="ward", batch_size=3)["k"] == 3


def test_a_persons_rows_together_may_single_them_out():
    rows = [
        {"who": who, "ward": int(ward)} for who, wards in zip("abc", ("1", "2", "12"), strict=True) for ward in wards
    ]
    table = table_of(rows, subject_column="who", keep="ward", quasi_identifier="ward")
    assert (table["k"], table["unique"], table["unique_across_rows"]) == (2, 0, 1)


def test_the_best_remedy_does_what_it_promises():
    best, *_ = table_of(ROWS, **PATIENTS, quasi_identifier=["ward", "born"])["remedies"]
    assert best == {"column": "born", "change": "generalize", "label": "date", "k": 2, "unique": 0}

    columns = {"born": {"label": best["label"], "strategy": best["change"]}}
    after = table_of(ROWS, subject_column="patient", keep="ward", columns=columns, quasi_identifier=["ward", "born"])
    assert (after["k"], after["unique"]) == (2, 0)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("sex", "not in the output"), ("height", "has no column"), ("id", "the id column"), ("home", "not in the output")],
)
def test_a_column_that_is_not_published_is_refused_with_the_cause(name, cause):
    rows = [row | {"id": 1, "home": {"floor": 2}} for row in ROWS]
    with pytest.raises(InputError, match=cause):
        table_of(rows, keep=["ward", "home.floor"], quasi_identifier=["ward", name])


@pytest.mark.parametrize("columns", [[], ["Sex"]])
def test_a_sensitive_column_needs_other_columns_to_group_by(columns):
    with pytest.raises(SettingsError, match="quasi_identifier"):
        load_settings(None, {"sensitive_column": "sex", "quasi_identifier": columns})


def test_a_saved_result_keeps_its_groups(tmp_path):
    result = Anonymizer(AnonymizerConfig(detector="rules", **PATIENTS, quasi_identifier="ward")).run(ROWS)
    result.save(tmp_path / "saved.json")
    assert AnonymizerResult.load(tmp_path / "saved.json").metrics["risk"]["table"]["k"] == 2


def test_the_gate_fails_without_quasi_identifiers_and_naming_them_keeps_runs_paired(tmp_path):
    without = metrics_of(publish(ROWS, tmp_path / "a", **PATIENTS, min_k=2))
    named = metrics_of(publish(ROWS, tmp_path / "b", **PATIENTS, min_k=2, quasi_identifier="ward"))

    assert "--quasi-identifier" in without["gates"]["verdicts"][0]["detail"]
    assert (without["gates"]["passed"], named["gates"]["passed"]) == (False, True)
    assert without["hashes"]["data"] == named["hashes"]["data"]


def test_the_task_is_cached_by_its_columns_and_shares_no_value(run_job, out):
    flags = ["--subject-column", "patient", "--keep", "ward", "--keep", "born", "--quasi-identifier", "ward"]
    assert run_job(ROWS, *flags, "--min-k", "3").status == 1
    assert run_job(ROWS, *flags, "--min-k", "2").status == 0
    assert computed(out) == set()

    assert run_job(ROWS, *flags, "--quasi-identifier", "born", "--min-k", "2").status == 1
    assert computed(out) == {"group"}
    shared = json.dumps(metrics_of(out)) + (out / "report.html").read_text()
    assert [value for value in ("ward-one", "ward-two", "1980-02-11") if value in shared] == []


def test_a_failed_grouping_keeps_the_output_and_fails_its_gate(run_job, out, monkeypatch):
    monkeypatch.setattr(group_task, "measure_groups", lambda *_: int(ROWS[0]["ward"]))
    ended = run_job(ROWS, "--keep", "ward", "--quasi-identifier", "ward", "--min-k", "1")
    assert ended.status == 1
    assert "k is unknown" in ended.stdout
    assert "ward-one" not in ended.stdout + ended.stderr + json.dumps(metrics_of(out))
    assert len(read_lines(out / "anonymized.jsonl")) == len(ROWS)


@pytest.mark.parametrize(
    ("chosen", "status"),
    [
        ({}, "Incomplete"),
        ({"quasi_identifier": "ward"}, "No verdict: no limit was set"),
        ({"quasi_identifier": "ward", "min_k": 2, "sensitive_column": "diagnosis"}, "Passed: meets the agreed limit"),
        (
            {"quasi_identifier": "ward", "min_k": 2, "sensitive_column": "sex"},
            "Passed: meets the agreed limit, with reservations",
        ),
        ({"quasi_identifier": "ward", "max_unjudged": 0}, "Passed: meets the agreed limit, with reservations"),
        ({"quasi_identifier": "born", "min_k": 2}, "Failed: does not meet the agreed limit"),
    ],
)
def test_a_table_without_text_gets_its_verdict_from_its_groups(chosen, status, tmp_path):
    rows = [row | {"born": row["born"][5:7]} for row in ROWS]
    verdict = assess(parse_run(metrics_of(publish(rows, tmp_path / "run", **PATIENTS, **chosen))))
    assert verdict.status.partition(": this")[0] == status
    assert "--quasi-identifier" in verdict.reservations[0] if not chosen else "(k is" in verdict.headline


def test_a_table_of_kept_columns_is_read_below_its_title(tmp_path):
    data = tmp_path / "wards.csv"
    data.write_text("Admissions;\n\nWard;Sex\n" + "ward-one;F\nward-one ;F\nward-two;\nward-two;N/A\n" * 30)
    assert table_of(data, keep=["ward", "sex"], quasi_identifier=["ward", "sex"])["k"] == 60


def test_preview_suggests_columns_that_can_be_measured(tmp_path):
    data = write_records(tmp_path / "stays.jsonl", [row | {"site": 1} for row in ROWS * 2])
    columns = dict.fromkeys([*FIELDS[1:], "site"], "keep") | {"patient": "customer_id", "born": "date_of_birth"}
    suggested = yaml.safe_load(suggest_for_input(data, AnonymizerConfig(detector="rules", columns=columns)).as_yaml())

    assert suggested == {"quasi_identifier": ["ward", "sex", "born"], "sensitive_column": "diagnosis"}
    assert table_of(data, columns=columns, **suggested)["l"] == 2


def test_an_increment_says_that_it_groups_only_its_own_rows(tmp_path):
    said = []
    for count in (2, 5):
        data = write_records(tmp_path / "stays.jsonl", [row | {"id": n} for n, row in enumerate(ROWS[:count])])
        metrics = night(data, tmp_path / f"night-{count}", **PATIENTS, quasi_identifier=FIELDS[1 : 1 + count // 2])
        said.append((metrics.risk.table.people, "Only this run's rows" in str(assess(metrics).reservations)))
    assert said == [(2, False), (2, True)]

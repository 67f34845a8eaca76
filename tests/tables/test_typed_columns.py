import csv
import datetime
import re

import pandas as pd
import pytest
import yaml

from leakgauge import Anonymizer, AnonymizerConfig, InputError, SettingsError
from leakgauge.api.suggestions import suggest_for_input
from leakgauge.formats.restore import restore_file
from leakgauge.pipeline.preflight import list_warnings
from leakgauge.settings import load_settings
from leakgauge.storage.key import load_key
from support.jobs import metrics_of, read_lines, write_records, write_settings
from support.nights import kinds, night
from support.reviews import NAME, exported, imported, marks, publish

COLUMNS = {"name": "person", "customer": "customer_id", "seen": "date", "body": "text", "queue": "keep"}
TYPED = {"columns": COLUMNS, "subject_column": "customer"}
FIELDS = ("id", "name", "customer", "seen", "body", "queue")
ROWS = [
    dict(zip(FIELDS, row, strict=True))
    for row in (
        (1, "Ingrid Voskuijlen", "C-5521", "2024-03-01", "Ingrid Voskuijlen asks about C-5521.", "billing"),
        (2, None, "c-5521", "2024-04-15", "voskuijlen again, seen 15 April 2024", "billing"),
        (3, "Hope Marsh", "C-8830", "2024-03-01", "I hope that Hope hears from us.", "returns"),
    )
]
# Whole words, since a pseudonym under a random key may hold the same digits or letters by chance.
VALUES = re.compile(r"\b(?:(?i:ingrid|voskuijlen|marsh|5521|8830)|Hope)\b")


def released(tmp_path, rows=ROWS, name="run", **settings):
    return read_lines(publish(rows, tmp_path / name, **TYPED | settings) / "anonymized.jsonl")


def read_table(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("strategy", ["redact", "hash", "placeholder", "substitute", "encrypt"])
def test_no_typed_value_stays_in_a_cell_or_in_its_subjects_text(strategy, tmp_path):
    first, second, third = rows = released(tmp_path, strategy=strategy)

    assert not VALUES.search(str(rows))
    assert (second["name"], second["queue"]) == (None, "billing")
    assert first["body"] == f"{first['name']} asks about {first['customer']}."
    assert third["body"].startswith("I hope that ")


@pytest.mark.parametrize("strategy", ["hash", "placeholder", "substitute"])
def test_another_table_in_another_run_joins_on_the_pseudonyms(strategy, tmp_path):
    tickets = released(tmp_path, strategy=strategy)
    customers = [{"number": row["customer"], "holder": row["name"]} for row in (ROWS[2], ROWS[0])]
    columns = {"number": "customer_id", "holder": "person"}
    others = released(tmp_path, customers, "other", strategy=strategy, columns=columns, subject_column="number")

    assert [(one["number"], one["holder"]) for one in others] == [
        (one["customer"], one["name"]) for one in (tickets[2], tickets[0])
    ]
    assert len({one["customer"] for one in tickets}) == 3


def test_a_subjects_dates_move_together_in_cells_and_text(tmp_path):
    rows = released(tmp_path, strategy="substitute")
    first, second, _ = (datetime.date.fromisoformat(row["seen"]) for row in rows)

    assert first != datetime.date(2024, 3, 1)
    assert (second - first).days == 45
    assert rows[1]["body"].endswith(f"{second.day} {second:%B %Y}")


def test_a_columns_own_strategy_holds_for_its_mentions_too(tmp_path):
    first, *_ = released(tmp_path, columns=COLUMNS | {"customer": {"label": "customer_id", "strategy": "hash"}})
    assert first["body"] == f"[REDACTED_PERSON] asks about {first['customer']}."
    assert "REDACTED" not in first["customer"]


def test_a_subjects_values_do_not_reach_another_subjects_rows(tmp_path):
    rows = [ROWS[2], ROWS[0] | {"body": "We ask for Hope and patience."}]
    assert released(tmp_path, rows)[1]["body"] == rows[1]["body"]


def test_a_typed_id_is_replaced_too(tmp_path):
    rows = released(tmp_path, id_column="customer", strategy="hash")
    assert not VALUES.search(str(rows))


def test_encrypted_cells_are_restored(tmp_path):
    run = publish(ROWS, tmp_path / "run", strategy="encrypt", **TYPED)
    restore_file(run / "anonymized.jsonl", tmp_path / "back.jsonl", load_key())
    assert read_lines(tmp_path / "back.jsonl") == ROWS


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_the_columns_keep_their_order_and_types_through_a_review_and_a_restore(suffix, command, tmp_path, own_home):
    kept = datetime.datetime(2024, 3, 1, 9, 30) if suffix == ".xlsx" else -5
    frame = pd.DataFrame([{"id": 1, "queue": kept, "name": "Ingrid", "body": f"Ingrid met {NAME}.", "seen": "2024"}])
    write = {".csv": frame.to_csv, ".xlsx": frame.to_excel, ".parquet": frame.to_parquet}[suffix]
    read = {".csv": pd.read_csv, ".xlsx": pd.read_excel, ".parquet": pd.read_parquet}[suffix]
    write(source := tmp_path / f"in{suffix}", index=False)
    columns = {"body": "text", "seen": "date", "name": "person", "queue": "keep"}
    run = publish(source, tmp_path / "run", strategy="encrypt", columns=columns)
    assert imported(command, run, [one | {"leaks": marks(one, NAME)} for one in exported(command, run)]).status == 0
    assert command("review", run, "--apply").status == 0

    assert NAME not in read(run / f"anonymized{suffix}")["body"][0]
    restore_file(run / f"anonymized{suffix}", tmp_path / f"back{suffix}", load_key())
    pd.testing.assert_frame_equal(read(tmp_path / f"back{suffix}"), read(source))


def test_a_dataframe_comes_back_with_its_typed_columns():
    result = Anonymizer(AnonymizerConfig(detector="rules", **TYPED)).run(pd.DataFrame(ROWS))
    assert [row["name"] for row in result.rows] == ["[REDACTED_PERSON]", None, "[REDACTED_PERSON]"]


def test_a_table_without_text_comes_back_with_its_own_columns_alone():
    config = AnonymizerConfig(detector="rules", columns={"subject": "customer_id"}, subject_column="subject")
    result = Anonymizer(config).run([{"subject": "C-5521"}])
    assert result.rows == [{"subject": "[REDACTED_CUSTOMER_ID]"}]
    assert list(result.dataframe["subject"]) == ["[REDACTED_CUSTOMER_ID]"]


def test_a_misspelt_type_is_warned_of():
    warnings = list_warnings(AnonymizerConfig(columns={"name": "persn", "ward": "hospital_ward"}), judging=False)
    assert warnings == ["The column type 'persn' counts as a label of your own: did you mean 'person'?"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"columns": {"nmae": "person"}}, "no column 'nmae'"), ({"keep": ["name"]}, "kept too")],
)
def test_a_type_that_cannot_apply_is_refused(settings, message, tmp_path):
    with pytest.raises(InputError, match=message):
        released(tmp_path, **settings)


def test_a_flag_adds_to_the_files_types(tmp_path):
    file = write_settings(tmp_path / "settings.yaml", columns={"name": "person"})
    assert load_settings(file, {"columns": ["born=dob"]}).column_labels == {"name": "person", "born": "date_of_birth"}
    with pytest.raises(SettingsError, match="name=person"):
        load_settings(file, {"columns": ["born"]})


def test_a_review_keeps_the_cells_pseudonyms(command, tmp_path, own_home):
    run = publish([ROWS[0] | {"body": f"Ingrid met {NAME}."}], tmp_path / "run", strategy="placeholder", **TYPED)
    (before,) = read_lines(run / "anonymized.jsonl")
    assert imported(command, run, [one | {"leaks": marks(one, NAME)} for one in exported(command, run)]).status == 0
    assert command("review", run, "--apply").status == 0

    (after,) = read_lines(run / "anonymized.jsonl")
    assert NAME not in after["body"]
    assert after | {"body": after["body"].split()[0]} == before | {"body": before["body"].split()[0]}


def test_a_new_row_before_a_subjects_others_does_not_bring_them_again(tmp_path, own_home):
    night(write_records(tmp_path / "in.jsonl", ROWS[:2]), tmp_path / "first", **TYPED)
    metrics = night(write_records(tmp_path / "in.jsonl", [ROWS[2], *ROWS[:2]]), tmp_path / "second", **TYPED)
    assert kinds(metrics) == {"new": 1, "unchanged": 2}


def test_the_previews_suggestion_can_be_pasted(command, llm, tmp_path):
    people = [("Nora Quist", "nora@example.org"), ("Tom Ferro", "tom@example.org"), ("Ann Lund", "ann@example.org")]
    rows = [
        {
            "full name": name,
            "contact": mail,
            "patientId": number,
            "no": "yes",
            "note": f"{name} came by to ask us.",
        }
        for number, (name, mail) in enumerate(people, 7001)
    ]
    data = write_records(tmp_path / "people.jsonl", rows)
    ended = command("preview", data, "--config", write_settings(tmp_path / "settings.yaml", **llm.settings()))

    assert ended.status == 0
    assert yaml.safe_load(ended.stdout.partition("# Suggested")[2].partition("\n")[2]) == {
        "columns": {
            "full name": "person",
            "contact": "email",
            "patientId": "medical_record_number",
            "no": "keep",
            "note": "text",
        },
        "subject_column": "patientId",
    }


def test_a_nested_record_without_a_text_column_is_suggested_whole(tmp_path):
    data = write_records(tmp_path / "trace.jsonl", [{"span_id": "00f067aa0ba902b7", "input": {"q": "Ask Nora Quist"}}])
    assert suggest_for_input(data, AnonymizerConfig(detector="rules")).as_yaml() == "whole_record: true"


def test_the_command_publishes_no_typed_value(run_job, out):
    flags = [word for name, kind in COLUMNS.items() for word in ("--column", f"{name}={kind}")]
    assert run_job(ROWS, *flags, "--subject-column", "customer").status == 0

    assert metrics_of(out)["known_values"]["mentions"] == 5
    assert not VALUES.search("".join(path.read_text() for path in out.iterdir() if path.is_file()))


@pytest.mark.parametrize("strategy", ["hash", "placeholder", "substitute"])
def test_the_ticket_export_keeps_no_value_of_any_row(strategy, shared, tmp_path):
    labels = {"name": "person", "email": "email", "customer_id": "customer_id", "city": "city", "birth_date": "dob"}
    columns = labels | {"subject": "text", "body": "text"}
    source = shared / "faults" / "tickets.csv"
    run = publish(source, tmp_path / "run", columns=columns, subject_column="customer_id", strategy=strategy)

    values = {part for row in read_table(source) for name in labels for part in row[name].split()}
    published = " ".join(cell for row in read_table(run / "anonymized.csv") for cell in row.values())
    assert [one for one in values if re.search(rf"(?i)(?<!\w){re.escape(one)}(?!\w)", published)] == []

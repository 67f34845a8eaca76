"""An id column that the user did not name gives nothing away, and ordinary ids stay."""

import hashlib
import random
import tracemalloc
import uuid

import pandas as pd
import pytest

from leakgauge import Anonymizer, AnonymizerConfig, AnonymizerResult, Span, restore
from leakgauge.anonymize.screen.revealing import IdEvidence, find_revealing_ids
from leakgauge.formats.restore import restore_file
from leakgauge.review.decisions import DecisionLog, Undo
from leakgauge.storage.key import load_key
from support.jobs import metrics_of, read_lines, records_of
from support.reviews import exported, imported, marks, publish

pytestmark = pytest.mark.usefixtures("own_home")
MRN, MAIL, HARMLESS = "28034063", "nora@example.org", "The parcel arrived late."
SEEN = f"The patient with MRN {MRN} was seen."


def ids_in(run):
    return [line["id"] for line in read_lines(run / "anonymized.jsonl")]


def rows_of(*pairs):
    return [{"id": name, "text": text} for name, text in pairs]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (MRN, SEEN),
        (int(MRN), SEEN),
        (f"00{MRN}", SEEN),
        (f"P{MRN}_visit2", SEEN),
        ("88213904", "Seen today, MRN: A-8821-3904."),
        ("P-417", "MRN: 417"),
        ("4155550132", "Call +1 (415) 555-0132."),
        ("nvance61", "Full name: Nora Vance"),
        ("visit-1980-04-02", "DOB: 1980-04-02"),
        (MAIL, HARMLESS),
        ("219-09-9999", HARMLESS),
        ("MRN-88213904", HARMLESS),
        ("Nora Vance", HARMLESS),
    ],
)
@pytest.mark.parametrize("settings", [{}, {"policy": "hipaa"}, {"whole_record": True}], ids=str)
def test_an_id_that_gives_something_away_is_replaced_and_the_others_stay(name, text, settings, out):
    publish(rows_of(("T-9", HARMLESS), (name, text), (name, HARMLESS)), out, **settings)
    assert ids_in(out) == ["T-9", "row-2", "row-2"]
    assert [(one["id"], one.get("anonymized_id")) for one in records_of(out)[:2]] == [
        ("T-9", None),
        (str(name), "row-2"),
    ]
    assert "Replaced 1 id " in " ".join(metrics_of(out)["warnings"])
    assert str(name) not in (out / "metrics.json").read_text()


def test_an_id_is_replaced_when_another_batch_hides_it(out):
    publish(rows_of((MRN, HARMLESS), ("T-9", SEEN)), out, batch_size=1)
    assert ids_in(out) == ["row-1", "T-9"]


def test_ids_that_look_like_a_hidden_record_number_go_with_it_even_of_a_failed_record(out):
    assert ids_in(publish(rows_of((MRN, SEEN), ("86397250", HARMLESS), ("18470054", [])), out)) == [
        "row-1",
        "row-2",
        "row-3",
    ]


def test_one_quoted_ticket_number_costs_no_other_its_id(out):
    rows = rows_of(("T-100234", "About ticket no. T-100234."), ("T-100235", HARMLESS))
    assert ids_in(publish(rows, out)) == ["row-1", "T-100235"]


@pytest.mark.parametrize(
    "settings",
    [{"columns": {"mrn": "medical_record_number"}}, {"deny": ["X77Q"]}, {"patterns": {"customer_id": [r"X\d\dQ"]}}],
)
def test_an_id_is_replaced_when_the_settings_hide_its_value(settings, out):
    assert ids_in(publish([{"id": "X77Q", "mrn": "X77Q", "text": HARMLESS}], out, **settings)) == ["row-1"]


def test_a_stand_in_never_equals_an_ordinary_id(out):
    assert len(set(ids_in(publish(rows_of((MAIL, HARMLESS), ("row-1", HARMLESS)), out)))) == 2


@pytest.mark.parametrize("settings", [{}, {"whole_record": True}], ids=str)
def test_ordinary_ids_stay(settings, out):
    draw = random.Random(0)
    digests = [hashlib.sha256(bytes([number])).hexdigest() for number in range(60)]
    names = [
        *(34, 2024, 94107, "math92", "gsm8k-train-17", "mark-as-read", "conv_00017", "django__django-11099"),
        *(digest[:size] for digest in digests for size in (8, 24, 32, 40, 64)),
        *(str(uuid.UUID(digest[:32])) for digest in digests),
        *("".join(draw.choices("0123456789ABCDEFGHJKMNPQRSTVWXYZ", k=26)) for _ in range(60)),
    ]
    text = "Age: 34, born 3 May 2024."
    assert ids_in(publish(rows_of(*((name, text) for name in names), ("z", "zip: 94107")), out, **settings)) == [
        *names,
        "z",
    ]


@pytest.mark.parametrize("named", [{"id_column": "id"}, {"keep": "id"}])
def test_an_id_column_that_was_named_stays_and_is_warned_of(named, out):
    assert ids_in(publish(rows_of((MRN, SEEN)), out, **named)) == [MRN]
    assert "is published in 1 id of the id column 'id'" in " ".join(metrics_of(out)["warnings"])


def test_an_audit_publishes_no_id_that_the_tool_hid(out):
    row = {"id": MRN, "text": SEEN, "clean": SEEN.replace(MRN, "<ID>")}
    assert ids_in(publish([row], out, ["clean"])) == ["row-1"]
    assert ids_in(publish([row], out, ["clean"], strategy="rewrite")) == ["row-1"]


def test_a_parquet_column_of_integers_takes_a_stand_in(tmp_path, out):
    pd.DataFrame(rows_of((int(MRN), SEEN), (5, HARMLESS))).to_parquet(tmp_path / "in.parquet")
    publish(tmp_path / "in.parquet", out)
    assert list(pd.read_parquet(out / "anonymized.parquet").id) == ["row-1", "5"]


def test_under_hash_a_replaced_id_still_joins_across_files(tmp_path):
    first = ids_in(publish(rows_of((MRN, SEEN)), tmp_path / "a", strategy="hash"))
    second = ids_in(publish(rows_of(("T-9", HARMLESS), (MRN, SEEN)), tmp_path / "b", strategy="hash"))
    assert first[0] == second[1] != MRN


@pytest.mark.parametrize("settings", [{}, {"whole_record": True}], ids=str)
def test_under_encrypt_a_replaced_id_is_restored(settings, tmp_path, out):
    rows = rows_of((int(MRN), SEEN), (MAIL, HARMLESS))
    assert not {int(MRN), MAIL} & set(ids_in(publish(rows, out, strategy="encrypt", **settings)))
    restore_file(out / "anonymized.jsonl", tmp_path / "back.jsonl", load_key())
    assert read_lines(tmp_path / "back.jsonl") == rows


@pytest.mark.parametrize("settings", [{}, {"whole_record": True}, {"text_column": ["text", "more[]"]}], ids=str)
def test_a_review_replaces_the_id_of_a_value_that_it_hides_and_can_take_that_back(settings, command, out):
    rows = rows_of((48213, "We saw 48213 today."), (MAIL, HARMLESS), (5, HARMLESS))
    publish([row | {"more": ["a"]} for row in rows], out, **settings)
    assert ids_in(out) == [48213, "row-2", 5]
    lines = exported(command, out)
    assert (
        imported(command, out, [one | {"leaks": marks(one, "48213", "identifier")} for one in lines], "--apply").status
        == 0
    )
    assert ids_in(out) == ["row-1", "row-2", 5]
    log = DecisionLog(out / "private" / "review" / "decisions.jsonl")
    log.append(*[Undo()] * len(log.history))
    assert command("review", out, "--apply").status == 0
    assert ids_in(out) == [48213, "row-2", 5]


def test_the_python_api_gives_the_same_ids(tmp_path):
    anonymizer = Anonymizer(AnonymizerConfig(detector="rules"))
    anonymizer.run(rows_of((MRN, SEEN), ("T-9", HARMLESS))).save(tmp_path / "result.json")
    assert list(AnonymizerResult.load(tmp_path / "result.json").dataframe.id) == ["row-1", "T-9"]


class SeesSecretsEverywhere:
    version = "1"

    def detect(self, texts):
        return [[Span(at, at + 6, "password")] if (at := text.find("math")) >= 0 else [] for text in texts]


def test_whole_records_can_be_told_apart_whatever_the_detector_makes_of_their_ids():
    rows = rows_of(*((name, HARMLESS) for name in ("math92", "math97", MAIL, "bo@example.org")))
    config = AnonymizerConfig(whole_record=True, strategy="placeholder")
    found = Anonymizer(config, detector=SeesSecretsEverywhere()).run(rows).rows
    assert [row["id"] for row in found] == ["math92", "math97", "row-3", "row-4"]


def test_the_python_api_restores_a_whole_records_id():
    rows = rows_of((int(MRN), SEEN))
    found = Anonymizer(AnonymizerConfig(whole_record=True, strategy="encrypt", detector="rules")).run(rows).rows
    assert MRN not in str(found)
    assert restore(found) == rows


@pytest.mark.parametrize("settings", [{"whole_record": True}, {"text_column": "notes[]"}], ids=str)
def test_a_failed_nested_record_gets_no_row_from_a_run_or_a_review(settings, command, tmp_path, out):
    (tmp_path / "in.jsonl").write_text('{"id": "a", "notes": ["cut\n{"id": "b", "notes": ["We saw Zorvath."]}\n')
    assert ids_in(publish(tmp_path / "in.jsonl", out, **settings)) == ["b"]
    imported(command, out, [one | {"leaks": marks(one, "Zorvath")} for one in exported(command, out)], "--apply")
    assert read_lines(out / "anonymized.jsonl") == [{"id": "b", "notes": ["We saw [REDACTED_PERSON]."]}]


def with_phones(count, id_of):
    chance = random.Random(1)
    for row in range(1, count + 1):
        phone = str(chance.randrange(10**9, 10**10))
        yield IdEvidence(row, id_of(row, phone), [("phone_number", phone)])


def test_serial_numbers_stay_although_a_few_of_many_turn_up_inside_a_phone_number():
    serial = with_phones(5000, lambda row, phone: phone[2:7] if row in (7, 8) else str(50_000 + row))
    assert find_revealing_ids(serial).first_rows == {}


def test_ids_that_are_cut_from_a_phone_number_are_found():
    assert len(find_revealing_ids(with_phones(50, lambda row, phone: phone[-6:])).first_rows) == 50


def test_an_ordinary_id_and_a_hidden_value_take_little_memory():
    tracemalloc.start()
    find_revealing_ids(with_phones(10_000, lambda row, phone: f"ticket-{row}"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000 * 120

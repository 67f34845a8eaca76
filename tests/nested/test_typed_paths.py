"""Typed paths and the subject in nested rows."""

import datetime
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leakgauge import Anonymizer, AnonymizerConfig, InputError, restore
from leakgauge.anonymize.replacer import Replacer
from leakgauge.anonymize.settings import StrategySettings
from leakgauge.detect.known.fields import with_typed_cells
from leakgauge.formats.memory import records_from
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.source import open_source
from support.jobs import read_lines, records_of, write_records
from support.replacing import KEY
from support.reviews import NAME, exported, imported, marks, publish

MAIL = "zq77@example.org"
COLUMNS = {"customer.name": "person", "contacts[].email": "email"}
FIRST = {
    "user": {"id": 48392},
    "customer": {"name": "Zorvath Groß", "tier": "gold"},
    "contacts": [{"email": MAIL}, {"email": "none of them"}],
    "messages": [{"role": "user", "content": f"Hi,\nZorvath Groß here, at {MAIL}"}],
}
SECOND = {
    "user": {"id": "48392"},
    "messages": [{"role": "tool", "content": json.dumps({"Zorvath Groß": "Hi\nGroß", "n": [48392, 3.48392]})}],
}


def rows_of(rows, **settings):
    return Anonymizer(AnonymizerConfig(detector="rules", **settings)).run(rows).rows


def test_typed_values_are_replaced_whole_and_masked_in_every_record_of_the_subject():
    stranger = {"user": {"id": 7}, "note": "Zorvath"}
    first, second, third = rows_of(
        [FIRST, SECOND, stranger], whole_record=True, columns=COLUMNS, subject_column="user.id"
    )
    person, email, number = "[REDACTED_PERSON]", "[REDACTED_EMAIL]", first["user"]["id"]
    assert number.startswith("[REDACTED_")
    assert first["customer"] == {"name": person, "tier": "gold"}
    assert first["contacts"] == [{"email": email}] * 2
    assert first["messages"] == [{"role": "user", "content": f"Hi,\n{person} here, at {email}"}]
    assert json.loads(second["messages"][0]["content"]) == {person: f"Hi\n{person}", "n": [number, 3.48392]}
    assert third == {"user": {"id": number}, "note": "Zorvath"}


def test_paths_select_the_output_and_each_may_have_its_own_strategy():
    columns = COLUMNS | {"contacts[].email": {"label": "email", "strategy": "placeholder"}}
    columns |= {"messages[].content": "text", "messages[].role": "keep"}
    assert rows_of([FIRST], columns=columns) == [
        {
            "contacts": [{"email": "[EMAIL_1]"}, {"email": "[EMAIL_2]"}],
            "messages": [{"role": "user", "content": "Hi,\n[REDACTED_PERSON] here, at [EMAIL_1]"}],
            "customer.name": "[REDACTED_PERSON]",
        }
    ]


@pytest.mark.parametrize("strategy", ["hash", "placeholder", "substitute"])
def test_a_subject_has_the_pseudonyms_and_the_date_shift_that_a_flat_table_gives(strategy):
    flat = {"user": "48392", "name": "Zorvath Groß", "seen": "2024-03-01"}
    labels = {"user": "customer_id", "name": "person", "seen": "date"}
    (table,) = rows_of([flat], columns=labels, subject_column="user", strategy=strategy)
    nested = [
        {"a": [flat | {"user": 48392}], "text": ""},
        {"a": [{"user": 48392}], "text": "Zorvath Groß came on 2024-03-11."},
    ]
    paths = {f"a[].{name}": label for name, label in labels.items()}
    first, second = rows_of(nested, columns=paths, subject_column="a[].user", strategy=strategy)
    assert {name: str(value) for name, value in first["a"][0].items()} == {name: table[name] for name in flat}
    assert second["text"].startswith(f"{table['name']} came on")
    if strategy == "substitute":
        assert f"{datetime.date.fromisoformat(table['seen']) + datetime.timedelta(10)}" in second["text"]


def test_a_path_reaches_into_a_string_and_over_an_object_and_is_restored():
    row = {"call": json.dumps({"who": "Zorvath Groß", "n": 12.0}), "home": {"lines": ["Am Eck", 3], "main": True}}
    columns = {"call.who": "person", "call.n": "age", "home": "street_address", "home.main": "keep"}
    (output,) = rows_of([row], whole_record=True, columns=columns, strategy="encrypt")
    values = [*json.loads(output["call"]).values(), *output["home"]["lines"]]
    assert [value.partition(":")[0] for value in values] == ["[PERSON", "[AGE", *["[STREET_ADDRESS"] * 2]
    assert json.dumps(restore(output)) == json.dumps(row)


@settings(max_examples=25)
@given(st.lists(st.text(max_size=6) | st.integers() | st.floats(allow_nan=False, allow_infinity=False), min_size=1))
def test_no_typed_value_stays_whatever_it_holds(values):
    row = {"list": values, "inside": json.dumps({"list": values})}
    columns = {"list[]": "person", "inside.list": "person"}
    (record,) = records_from([row], InputSettings(whole_record=True, columns=columns))
    masks = with_typed_cells(record, [])
    output = json.loads(Replacer(StrategySettings(), KEY).anonymize(record, masks).text)
    for value in (*output["list"], *json.loads(output["inside"])["list"]):
        assert not any(map(str.isalnum, value.replace("REDACTED_PERSON", "")))


def test_unaided_recall_counts_only_mentions_outside_the_typed_values():
    row = {"a": [NAME], "b": MAIL, "messages": [{"content": f"Ask {NAME} at\n{MAIL}"}]}
    config = AnonymizerConfig(detector="rules", whole_record=True, columns={"a[]": "person", "b": "email"})
    (outcome,) = Anonymizer(config).run([row]).outcomes
    assert [(span.label, found) for span, found in outcome.unaided] == [("person", False), ("email", True)]


def test_a_typed_id_is_not_copied_into_the_output(tmp_path):
    path = write_records(tmp_path / "in.jsonl", [{"id": "zq77", "to": ["Ask zq77"]}])
    layout = open_source(path, InputSettings(text_column="to[]", subject_column="id")).layout
    assert (layout.id_column, layout.publishes_ids) == ("", False)


def test_a_review_cannot_unmask_a_typed_value(command, tmp_path, own_home):
    row = {"to": ["Hope"], "note": f"Please tell {NAME} about the invoice"}
    run = publish([row], tmp_path / "run", whole_record=True, columns={"to[]": "person"})
    lines = [one | {"leaks": marks(one, NAME), "harmless": marks(one, "Hope")} for one in exported(command, run)]
    assert imported(command, run, lines, "--apply").status == 0
    hidden = "[REDACTED_PERSON]"
    assert read_lines(run / "anonymized.jsonl") == [{"to": [hidden], "note": row["note"].replace(NAME, hidden)}]


@pytest.mark.parametrize(
    ("selection", "audited", "leaked"),
    [
        ({"whole_record": True}, "clean", {"Zorvath Groß", "Zorvath"}),
        ({"text_column": "say[]"}, "clean.say[]", {"Zorvath"}),
    ],
)
def test_an_audit_reports_the_typed_values_that_another_tool_left(selection, audited, leaked, tmp_path):
    row = {"name": "Zorvath Groß", "say": [f"Please write to Zorvath at {MAIL} today"]}
    clean = row | {"say": ["Please write to Zorvath at <EMAIL> today"]}
    run = publish([row | {"clean": clean}], tmp_path / "run", [audited], columns={"name": "person"}, **selection)
    assert {one["value"] for one in records_of(run)[0]["leaked_entities"]} == leaked
    assert ("name" in read_lines(run / "anonymized.jsonl")[0]) == ("whole_record" in selection)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"columns": {"customer.phone": "phone_number"}}, "nothing at 'customer.phone'.*--column"),
        ({"columns": {"body": "text"}}, "nothing at 'body'"),
        ({"subject_column": "user.key"}, "nothing at 'user.key'.*--subject-column"),
        ({"columns": COLUMNS, "keep": "customer"}, "is kept too"),
        ({"columns": COLUMNS, "text_column": "customer.name"}, "is text too"),
        ({"columns": {"customer.tier": "text"}, "keep": "customer"}, "would copy"),
        ({"columns": COLUMNS | {"customer.*": "city"}}, "a label from both"),
        ({"columns": {"smokes": "health"}}, "true or false"),
        ({"subject_column": "contacts[].email"}, "names 2 subjects"),
    ],
)
def test_what_cannot_work_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        records_from([FIRST | {"smokes": True}], InputSettings(whole_record=True, **settings))


def test_a_row_that_does_not_fit_its_types_fails_alone():
    rows = [{"a": {"name": NAME}}, {"a": {"name": True}}, {"b": {"name": NAME}}]
    output = rows_of(rows, whole_record=True, columns={"*.name": "person"}, keep="b")
    assert output == [{"a": {"name": "[REDACTED_PERSON]"}}, None, None]


def test_a_flat_cell_of_json_is_searched_decoded():
    row = {"name": "Zorvath Groß", "text": json.dumps({"role": "user", "content": "Hi\nGroß"})}
    (output,) = rows_of([row], columns={"name": "person"})
    assert json.loads(output["text"]) == {"role": "user", "content": "Hi\n[REDACTED_PERSON]"}

"""What a typed cell cannot tell alone: whether it is missing, its order of day and month, and what its case means."""

import datetime
import hmac

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge import Anonymizer, AnonymizerConfig, SettingsError
from leakgauge.storage.key import derive_key, load_key
from support.jobs import metrics_of, read_lines
from support.reviews import NAME, exported, imported, marks, publish

PSEUDONYMS = ["hash", "placeholder", "substitute"]
PERSON = {"name": "person", "phone": "phone_number", "born": "date_of_birth", "town": "city", "number": "customer_id"}


def released(rows, columns, strategy="substitute", **settings):
    config = AnonymizerConfig(detector="rules", strategy=strategy, columns=columns, **settings)
    return Anonymizer(config).run(rows).rows


def column(values, label, strategy="substitute", **settings):
    rows = released([{"who": "s1", "value": one} for one in values], {"value": label}, strategy, **settings)
    return [row["value"] for row in rows]


def shifts(old, new, form):
    read = datetime.datetime.strptime
    return {read(after, form) - read(before, form) for before, after in zip(old, new, strict=True)}


@pytest.mark.parametrize("strategy", [*PSEUDONYMS, "redact", "mask", "encrypt", "generalize", "annotate"])
def test_a_missing_value_stays_missing(strategy):
    markers = ["NULL", "null", "\\N", "N/A", "n/a", "#N/A", "NA", "NaN", "nan", "None", "unknown", "-", "0000-00-00"]
    rows = [dict.fromkeys(PERSON, one) for one in markers]
    assert released(rows, PERSON, strategy) == rows


def test_a_missing_value_stays_missing_in_a_nested_row_whatever_the_detector_makes_of_it():
    markers = ("NULL", "\\N", "N/A", "None", "0000-00-00")
    rows = [{"user": {"name": one, "phone": one}, "text": "Hello"} for one in markers]
    columns = {"user.name": "person", "user.phone": "phone_number"}
    assert released(rows, columns, whole_record=True, deny={"person": ["None"]}) == rows


@pytest.mark.parametrize("name", ["Null", "Na", "Nan", "Nil", "None", "NA"])
def test_a_person_named_like_a_missing_value_is_hidden_in_cell_and_text(name):
    row = {"name": name, "phone": "NULL", "text": f"We wrote to Ms {name} today."}
    (new,) = released([row], {"name": "last_name", "phone": "phone_number"}, "redact")
    assert (new["name"], new["phone"]) == ("[REDACTED_LAST_NAME]", "NULL")
    assert name not in new["text"].replace("NAME", "")


@pytest.mark.parametrize(("label", "value"), [("country", "NA"), ("religion", "None"), ("identifier", "Null")])
def test_an_answer_that_reads_like_a_missing_value_is_hidden(label, value):
    assert column([value], label, "redact") == [f"[REDACTED_{label.upper()}]"]


def test_rows_whose_subject_is_missing_are_not_one_person():
    rows = [{"who": "NULL", "name": "Hope Marsh", "text": ""}, {"who": "NULL", "name": "", "text": "We ask for Hope."}]
    assert released(rows, {"name": "person"}, subject_column="who")[1]["text"] == "We ask for Hope."


@pytest.mark.parametrize("strategy", PSEUDONYMS)
@pytest.mark.parametrize("label", ["customer_id", "username", "order_ref"])
def test_ids_that_differ_only_in_case_stay_distinct(strategy, label):
    ids = [
        "0015000000Gv7qJ",
        "0015000000gV7Qj",
        "AB12X",
        "ab12x",
        "Ab12x",
        "Kx7",
        "KX7",
        "12-345",
        "123-45",
        "007",
        "7",
    ]
    assert len(set(column(ids, label, strategy, subject_column="value"))) == len(ids)


@pytest.mark.parametrize("strategy", PSEUDONYMS)
def test_an_id_in_mixed_case_has_its_own_pseudonym_in_every_file(strategy):
    ids = ["0015000000Gv7qJ", "0015000000gV7Qj"]
    apart = [column([one], "customer_id", strategy, subject_column="value")[0] for one in ids]
    assert apart == column(ids, "customer_id", strategy, subject_column="value")
    assert len(set(apart)) == 2


@pytest.mark.parametrize("ids", [("001Gv7qJ", "001gV7Qj"), ("AB12X", "ab12x")])
def test_a_text_that_names_the_id_in_the_other_case_gets_that_ids_pseudonym(ids):
    rows = [{"who": one, "text": f"See {other} too."} for one, other in (ids, ids[::-1])]
    first, second = released(rows, {"who": "customer_id"}, "hash", subject_column="who")
    assert (first["text"], second["text"]) == (f"See {second['who']} too.", f"See {first['who']} too.")
    assert first["who"] != second["who"]


@pytest.mark.parametrize(
    ("label", "values"),
    [
        ("customer_id", ["C-5521", "user_17", "Cust-001", "Acct42", "müller1"]),
        ("identifier", ["3F2504E0-4F89-11D3-9A0C-0305E82C3301", "3f2504e0-4f89-11d3-9a0c-0305e82c3301"]),
        ("identifier", ["NoraVance@example.org", "noravance@example.org"]),
        ("person", ["McDonald", "MCDONALD"]),
        ("iban", ["GB82WEST12345698765432", "gb82West12345698765432"]),
        ("tier", ["Gold", "gold"]),
    ],
)
def test_a_pseudonym_that_merged_nobody_is_what_it_was(label, values):
    new = column(values, label, {"kind": "hash", "template": "{digest}"})
    key = derive_key(load_key(), "hash")
    assert new == [hmac.digest(key, one.lower().encode(), "sha256").hex()[:16] for one in values]


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y", "%d-%m-%y", "%m.%d.%Y", "%d/%m/%Y %H:%M"])
def test_one_late_cell_settles_the_order_of_its_whole_column(form):
    days = [datetime.datetime(2019, 1 + n % 12, 1 + n % 11, 9, 30) for n in range(150)] + [
        datetime.datetime(2019, 4, 28)
    ]
    old = [f"{day:{form}}" for day in days]
    assert len(shifts(old, column(old, "date", subject_column="who"), form)) == 1


def test_each_column_has_its_own_order_whatever_the_setting_says():
    rows = [{"who": "s1", "uk": f"{day:02}/05/2019", "us": f"05/{day:02}/2019"} for day in (3, 28)]
    new = released(rows, {"uk": "date", "us": "date"}, {"kind": "substitute", "day_first": True}, subject_column="who")
    for row in new:
        day, month, year = row["uk"].split("/")
        assert row["us"] == f"{month}/{day}/{year}"


def test_a_nested_path_and_the_text_beside_it_follow_the_columns_order():
    rows = [{"who": "s1", "stay": {"from": one}, "text": "Seen on 06/05/2019."} for one in ("03/05/2019", "28/04/2019")]
    new = released(rows, {"stay.from": "date"}, subject_column="who", whole_record=True)
    old, moved = ([one for row in table for one in (row["stay"]["from"], row["text"][8:-1])] for table in (rows, new))
    assert len(shifts(old, moved, "%d/%m/%Y")) == 1


@pytest.mark.parametrize("values", [["03/05/2019", "04/05/2019"], ["28/04/2019", "04/28/2019", "03/05/2019"]])
def test_a_column_that_does_not_settle_its_order_is_asked_about(values):
    with pytest.raises(SettingsError, match=r"'value'.*day_first") as refusal:
        column(values, "date")
    assert "2019" not in str(refusal.value)
    assert set(column(values, "date", "redact")) == {"[REDACTED_DATE]"}


@given(st.lists(st.dates(datetime.date(1990, 1, 1), datetime.date(2030, 1, 1)), min_size=2, max_size=4), st.booleans())
def test_once_the_order_is_given_any_column_keeps_its_intervals(days, day_first):
    form = "%d/%m/%Y" if day_first else "%m/%d/%Y"
    old = [f"{day:{form}}" for day in days]
    new = column(old, "date", {"kind": "substitute", "day_first": day_first}, subject_column="who")
    assert len(shifts(old, new, form)) == 1


@pytest.mark.parametrize(
    "form",
    ["%Y-%m-%dT00:00:00Z", "%d/%m/%Y 00:00", "%m/%d/%Y 12:00:00 AM", "%Y%m%d000000", "%d-%b-%y 12.00.00.000000 AM"],
)
def test_a_column_of_midnights_holds_days_and_does_not_show_how_far_times_move(form):
    old = [f"{datetime.date(2019, 5, day):{form}}" for day in (3, 28)]
    (shift,) = shifts(old, column(old, "date", subject_column="who"), form)
    assert abs(shift.days) > 30


def test_a_midnight_among_other_times_moves_like_them():
    times = pd.date_range("2019-05-03 23:00", periods=3, freq="h")
    new = released(pd.DataFrame({"who": "s1", "at": times}), {"at": "date"}, subject_column="who")
    assert len(shifts([one.isoformat() for one in times], [row["at"] for row in new], "%Y-%m-%dT%H:%M:%S")) == 1


def test_a_run_checks_and_a_review_keeps_what_the_columns_settled(command, tmp_path, own_home):
    rows = [
        {"who": who, "from": start, "to": end, "phone": "NULL", "text": f"{who} came on {start} with {NAME}."}
        for who, start, end in (("AB12X", "01/02/2019", "05/02/2019"), ("ab12x", "25/12/2019", "27/12/2019"))
    ]
    columns = {"who": {"label": "customer_id", "strategy": "hash"}, "from": "date", "to": "date", "phone": "phone"}
    run = publish(rows, tmp_path / "run", strategy="substitute", columns=columns, subject_column="who")
    before = read_lines(run / "anonymized.jsonl")
    assert metrics_of(run)["surrogates"]["checks"]["date_intervals"]["rate"] == 1
    assert imported(command, run, [one | {"leaks": marks(one, NAME)} for one in exported(command, run)]).status == 0
    assert command("review", run, "--apply").status == 0

    for old, new in zip(before, read_lines(run / "anonymized.jsonl"), strict=True):
        assert new["text"].startswith(f"{old['who']} came on {old['from']} with ")
        assert NAME not in new["text"]
        assert new["phone"] == "NULL"


@pytest.mark.parametrize("form", ["{}", "M{}LLER", "{}-7"])
def test_ids_that_differ_by_an_accent_get_different_surrogates(form):
    ids = [form.format(letter) for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZÄÅÉÑÖØÜÇŁŠŐİỆ"]
    surrogates = column(ids, "customer_id")
    assert len(set(surrogates)) == len(ids)
    assert [one.isascii() for one in surrogates[:26]] == [True] * 26


def test_an_accented_initial_gets_a_plain_one():
    assert column(["É. Dupont"], "person")[0][0].isascii()

import re
from datetime import date, datetime, timedelta

import phonenumbers
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stdnum import iban
from stdnum.es import dni

from leakgauge.anonymize.mentions import Mention, RecordContext
from leakgauge.anonymize.strategies import Generalize, Hash, Mask, Placeholder, Substitute
from leakgauge.model.labels import LABELS
from support.replacing import KEY, OTHER_KEY, anonymized
from support.values import VALUES

SUBSTITUTE = Substitute()
GERMAN = "Wir haben das nicht mit ihm besprochen, und er ist auch nicht da."


def replaced(strategy, *mentions, subject=None, text="", key=KEY):
    found = [Mention(*one) for one in mentions]
    return strategy.replace(found, RecordContext(text, found, key, subject=subject))


def forms(label, known, *written, strategy=SUBSTITUTE, **options):
    """The cell's replacement, then each form's."""
    return replaced(strategy, *((label, value, known) for value in (known, *written)), **options)


def cell(label, value, **options):
    return forms(label, value, **options)[0]


@pytest.mark.parametrize("subject", [None, "s1"])
@pytest.mark.parametrize("strategy", [Hash(), Placeholder()])
def test_every_form_gets_the_cells_token(strategy, subject):
    tokens = forms("person", "Will Summer", "Will", "W. Summer", "SUMMER", strategy=strategy, subject=subject)
    assert len(set(tokens)) == 1


def test_a_typed_cell_has_the_hash_of_the_same_value_detected():
    assert cell("email", "a@b.org", strategy=Hash()) == anonymized("hash", ("email", "a@b.org"))


def test_with_a_subject_a_placeholder_depends_on_the_value_and_the_key_alone():
    will = cell("person", "Will Summer", strategy=Placeholder(), subject="s1")
    hope, detected = replaced(
        Placeholder(), ("person", "Hope Baker", "Hope Baker"), ("person", "Will Summer"), subject="s2"
    )
    assert re.fullmatch(r"\[PERSON_\d{18}\]", will)
    assert will == detected != hope
    assert will != cell("person", "Will Summer", strategy=Placeholder(), subject="s1", key=OTHER_KEY)


def test_a_name_in_its_forms_follows_the_cells_surrogate():
    full, *written = forms("person", "Jürgen Groß", "Jürgen", "J. Groß", "GROSS", "Gross, Juergen", "Herr groß", "JG")
    first, last = full.split()
    assert written == [
        *(first, f"{first[0]}. {last}", last.upper(), f"{last}, {first}", f"Herr {last.lower()}", first[0] + last[0])
    ]
    assert cell("person", "Groß, Jürgen") == f"{last}, {first}"
    assert cell("last_name", "Groß") == last


@pytest.mark.parametrize("subject", [None, "s1"])
def test_a_relative_shares_the_typed_surnames_surrogate(subject):
    typed, relative = replaced(
        SUBSTITUTE, ("person", "Nora Vance", "Nora Vance"), ("person", "Tom Vance"), subject=subject
    )
    assert typed.split()[1] == relative.split()[1]


def test_an_address_follows_its_name_and_its_local_part_follows_it():
    address, local, shouted = forms("email", "nora.vance7@mail.test", "nora.vance7", "NORA.VANCE7@MAIL.TEST")
    assert re.fullmatch(rf"{cell('person', 'nora.vance')}\d@\w+\.example\.(com|org|net)", address)
    assert (local, shouted) == (address.split("@")[0], address.upper())


def test_a_date_in_any_format_moves_to_the_cells_day():
    formats = ["%Y-%m-%d", "%d %B %Y", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%Y%m%d"]
    moved = forms("date_of_birth", *(date(1984, 3, 7).strftime(one) for one in formats))
    (day,) = {datetime.strptime(new, one) for new, one in zip(moved, formats, strict=True)}
    assert day != datetime(1984, 3, 7)


def test_numbers_in_other_formats_follow_the_cells():
    international, national = forms("phone_number", "+49 171 2345678", "0171/2345678")
    assert national == "0" + international[4:].replace(" ", "/")
    assert phonenumbers.is_valid_number(phonenumbers.parse(international))
    code, digits, lower = forms("customer_id", "K-10442", "10442", "k10442")
    assert (digits, lower) == (code[2:], code.lower().replace("-", ""))


@pytest.mark.parametrize("label", [*LABELS, "loyalty_tier"])
def test_a_cells_surrogate_ignores_the_record_around_it(label):
    value = VALUES.get(label, "Gold")
    alone = cell(label, value, subject="s1")
    beside = replaced(SUBSTITUTE, (label, value, value), (label, alone), subject="s1", text=GERMAN)[0]
    assert value != alone == beside
    assert cell(label, value) == replaced(SUBSTITUTE, (label, value, value), ("other", alone), text=GERMAN)[0]


@pytest.mark.parametrize(
    ("label", "values"),
    [
        ("customer_id", [str(number) for number in range(1200)]),
        ("order", [f"{letter}-{number:03}" for letter in "CK" for number in range(400)]),
        ("tax_id", [str(123456000 + number) for number in range(150)]),
        ("phone_number", [f"(415) 555-{number:04}" for number in range(400)]),
        ("email", [f"info@firm{number}.test" for number in range(400)]),
    ],
)
def test_dense_values_keep_their_form_and_stay_apart(label, values):
    new = [cell(label, value) for value in values]
    assert len(set(new)) == len(values)
    assert all(one != value for one, value in zip(new, values, strict=True))
    assert label == "email" or [re.sub(r"\d", "0", re.sub("[A-Z]", "A", one)) for one in new] == [
        re.sub(r"\d", "0", re.sub("[A-Z]", "A", one)) for one in values
    ]


@pytest.mark.parametrize("values", [[f"C-{n}" for n in range(1001, 9999, 23)], [str(n) for n in range(1000, 5000, 9)]])
def test_a_surrogate_id_lies_outside_the_real_series(values):
    assert not any(values[0] <= cell("customer_id", value) <= values[-1] for value in values)


def test_typed_numbers_keep_their_checksums():
    assert iban.is_valid(cell("iban", VALUES["iban"]))
    assert dni.is_valid(cell("national_id", VALUES["national_id"]))


def test_all_dates_of_a_subject_shift_alike_in_every_row():
    def shifts(subject):
        typed = cell("admitted", "2021-03-04T23:30:00Z", subject=subject)
        moved = datetime.strptime(typed, "%Y-%m-%dT%H:%M:%SZ") - datetime(2021, 3, 4, 23, 30)
        yield timedelta(round(moved / timedelta(1)))
        yield datetime.fromisoformat(cell("date_of_birth", "1951-01-30", subject=subject)) - datetime(1951, 1, 30)
        (detected,) = replaced(SUBSTITUTE, ("date", "03.05.2019"), subject=subject, text=GERMAN)
        yield datetime.strptime(detected, "%d.%m.%Y") - datetime(2019, 5, 3)

    by_subject = [set(shifts(f"s{number}")) for number in range(6)]
    assert all(len(one) == 1 for one in by_subject)
    assert len(set().union(*by_subject)) > 3


def test_without_a_subject_a_rows_dates_follow_its_first_typed_one():
    days = ["2020-01-10", "2020-01-14", "2020-02-01"]
    moved = replaced(SUBSTITUTE, ("date", days[0], days[0]), ("date", days[1], days[1]), ("date", days[2]))
    assert len({date.fromisoformat(new) - date.fromisoformat(old) for new, old in zip(moved, days, strict=True)}) == 1
    assert moved[0] == cell("date", days[0])


def test_day_first_says_how_to_read_a_column():
    first, second = (
        datetime.strptime(cell("date", value, strategy=Substitute(day_first=True), subject="s1"), "%d/%m/%Y")
        for value in ("03/05/2019", "13/05/2019")
    )
    assert (second - first).days == 10


@pytest.mark.parametrize("label", ["person", "organization", "city", "street_address", "phone_number"])
def test_with_a_subject_a_detection_is_the_same_in_every_row(label):
    mention = (label, VALUES[label])
    (alone,) = replaced(SUBSTITUTE, mention, subject="s1")
    assert replaced(SUBSTITUTE, (label, alone), mention, subject="s1", text=GERMAN)[1] == alone


any_value = st.text(min_size=1, max_size=12) | st.text("0123456789 -/.:+@aXé", min_size=1, max_size=20)
cells = any_value | st.sampled_from([*VALUES.values(), "2019", "1990s", "90+", "0", "Dr", "1" * 5000, "2021年"])


@settings(max_examples=300)
@given(st.sampled_from([*LABELS, "own_label"]), cells, any_value, st.sampled_from([SUBSTITUTE, Generalize()]))
def test_no_cell_or_form_is_left_as_it_was(label, value, form, strategy):
    new_cell, new_form = forms(label, value, form, strategy=strategy, subject="s1")
    assert new_cell != value
    assert new_form != form or strategy != SUBSTITUTE


def test_generalize_gives_each_form_the_cells_coarser_value():
    assert forms("date_of_birth", "1990-06-21T00:00:00Z", "21.06.90", strategy=Generalize()) == ["1990", "1990"]
    assert cell("age", "47.0", strategy=Generalize()) == "40-49"


def test_a_masked_form_shows_no_more_than_its_cell():
    assert forms("person", "Will Summer", "Will", "Summer", strategy=Mask(keep_last=2)) == [
        "*********er",
        "****",
        "****er",
    ]

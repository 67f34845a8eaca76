from datetime import date

import pytest

from leakgauge.llm.lister import read_label
from leakgauge.model.labels import LABELS, Scope, is_direct, resolve
from leakgauge.model.policies import PERSONAL_FACTS, POLICIES, SAFE_HARBOR
from leakgauge.text.exemptions import in_scope, permitted_parts

OLD_YEAR = date.today().year - 90


@pytest.mark.parametrize(
    ("label", "value"),
    [
        *[("state", "New York"), ("state", "TX"), ("country", "Deutschland"), ("location", "the United Kingdom")],
        *[("location", "Texas and Ohio"), ("age", "89"), ("age", "sixty-one"), ("age", "95 days")],
        *[("date", "2019"), ("date", "2019-2021"), ("date_of_birth", str(OLD_YEAR + 1)), ("date", "six weeks")],
        *[("date", "2 years and 3 months"), ("health", "asthma"), ("diagnosis", "asthma"), ("amount", "120 mg")],
        *[("gender", "female"), ("demographic", "45-year-old nurse")],
    ],
)
def test_safe_harbor_lets_a_value_stand_that_standard_and_strict_hide(label, value):
    leaving = {name for name, policy in POLICIES.items() if not in_scope(Scope(policy=policy), label, value)}
    assert leaving - {"direct"} == {"hipaa"}


@pytest.mark.parametrize(
    ("label", "value"),
    [
        *[("location", "New York"), ("location", "Springfield"), ("state", "Cook County"), ("city", "Wyoming")],
        *[("location", "Delaware, Ohio"), ("organization", "Mercy Clinic"), ("age", "90"), ("age", "elderly")],
        *[("demographic", "93-year-old widow"), ("gender", "92M"), ("date", "May 2019"), ("date", "last week")],
        *[("date", "six weeks ago"), ("date", "92 years"), ("date", str(OLD_YEAR)), ("date", f"{OLD_YEAR}-2019")],
        *[("time", "2015"), ("postcode", "02115"), ("other", "Blue Heron"), ("ward_bed", "4B"), ("state", "")],
    ],
)
def test_safe_harbor_hides_in_doubt(label, value):
    assert in_scope(Scope(policy=POLICIES["hipaa"]), label, value)


@pytest.mark.parametrize(
    ("label", "value", "parts"),
    [
        ("date", "12 April 2023", ["2023"]),
        ("date", f"12 April {OLD_YEAR}", []),
        ("location", "Atlanta, GA", ["GA"]),
        ("street_address", "12 Elm St, Boston, MA 02115, USA", ["MA", "USA", "021"]),
        ("street_address", "Unit 4, Ohio Street, New York", []),
        ("location", "Acworth, NH 03601", ["NH"]),
        ("identifier", "CH-2023", []),
    ],
)
def test_a_year_a_state_and_an_area_may_stay_of_a_value_that_has_to_go(label, value, parts):
    found = permitted_parts(Scope(policy=POLICIES["hipaa"]), label, value, 0, len(value))
    assert [value[start:end].strip() for start, end in found] == parts
    assert not list(permitted_parts(Scope(), label, value, 0, len(value)))


def test_labels_narrow_a_policy_and_extend_it_by_what_they_name():
    scope = Scope(("state", "health", "date"), POLICIES["hipaa"])
    values = [("state", "Ohio"), ("location", "Ohio"), ("diagnosis", "asthma"), ("date", "2019"), ("person", "Nora")]
    assert [in_scope(scope, *one) for one in values] == [True, True, True, False, False]
    assert not in_scope(Scope(("location",), POLICIES["hipaa"]), "state", "Ohio")


def test_the_strict_labels_mean_nothing_under_the_standard_policy():
    assert not any(map(resolve, PERSONAL_FACTS))
    assert not Scope(("health",)).admits("diagnosis")
    assert read_label("Medical condition", Scope(), {}) == "medical_condition"
    assert read_label("Medical condition", Scope(policy=POLICIES["strict"]), {}) == "health"


def test_a_guess_at_an_llms_label_never_takes_a_value_out_of_safe_harbor():
    scope = Scope(policy=POLICIES["hipaa"])
    assert scope.admits(read_label("health_facility", scope, {}))
    assert read_label("patient_age", scope, {}) == "age"


def test_safe_harbor_has_18_categories_of_known_labels():
    assert "".join(category.letter for category in SAFE_HARBOR) == "ABCDEFGHIJKLMNOPQR"
    assert set(POLICIES["hipaa"].requires) <= set(LABELS)


def test_names_addresses_contacts_and_codes_are_direct():
    assert all(map(is_direct, ("last_name", "street_address", "fax_number", "username", "url", "ssn", "pin")))
    assert not any(map(is_direct, ("location", "city", "date_of_birth", "organization", "other", *PERSONAL_FACTS)))

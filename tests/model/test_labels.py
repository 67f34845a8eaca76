from pathlib import Path

import pytest

from leakgauge.model.labels import canonical, resolve

TABLE = Path(__file__).with_name("other_tools_labels.txt").read_text().splitlines()
EXPECTED = {name: line.partition(":")[0] for line in TABLE if not line.startswith("#") for name in line.split()[1:]}


def test_every_entity_type_of_the_other_tools_resolves_in_any_case():
    assert {name: resolve(name) for name in EXPECTED} == EXPECTED
    assert {name: resolve(name.lower()) for name in EXPECTED} == EXPECTED


@pytest.mark.parametrize(
    ("name", "label"),
    [("NO_PASSPORT", "passport_number"), ("mx-tax-id", "tax_id"), ("FR_SSN", "ssn"), ("IETaxIDNumber", "tax_id")],
)
def test_a_document_is_known_after_any_country(name, label):
    assert resolve(name) == label


@pytest.mark.parametrize(
    "name", ["KEVIN", "Latin", "to_address", "my_token", "ad_account", "de_identification", "claim_number", "voter"]
)
def test_a_name_that_only_seems_to_start_with_a_country_stays_the_users_own(name):
    assert canonical(name) == name.lower()

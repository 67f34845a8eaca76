import base64
import json

import pytest

from leakgauge import Anonymizer, AnonymizerConfig

pytestmark = pytest.mark.usefixtures("own_home")
BORN = {"year": 1961, "month": 4, "day": 3}


def anonymized(row, **settings):
    return Anonymizer(AnonymizerConfig(whole_record=True, detector="rules", **settings)).run([row]).rows[0]


def leaves(value):
    if isinstance(value, dict | list):
        return [leaf for item in (value.values() if isinstance(value, dict) else value) for leaf in leaves(item)]
    return [value]


@pytest.mark.parametrize(
    "row",
    [
        {"dob": BORN},
        {"patient": {"dateOfBirth": {"parts": {"y": "61", "m": "April", "d": "03"}}}},
        {"geburtsdatum": {"jahr": 1961, "monat": 4, "tag": 3}},
        {"birth": [1961, 4, 3]},
        {"birth": {"date": BORN, "place": "Leeds"}},
        {"birthDate": -276048000000},
        {"dob": {"$date": {"$numberLong": "-276048000000"}}},
        {"birth_year": 1961, "birthMonth": 4, "dob_day": 3, "month_of_birth": "April"},
        {"home_phone": {"country": 1, "area": 415, "line": "555-0132"}},
        {"ssn": [219, "09", 9999]},
        {"addresses": [{"house": 7, "lines": ["Rose Cottage"]}]},
        {"passport": {"series": "AB", "digits": 77}},
        {"name": {"first": "Zorvath", "last": "Quill"}},
        {"loc": [48.858370, 2.294481]},
    ],
    ids=str,
)
def test_all_under_a_personal_key_is_hidden(row):
    assert all(str(leaf).startswith("[REDACTED_") for leaf in leaves(anonymized(row)))


def test_parts_are_hidden_in_a_string_of_json_too_and_equal_numbers_elsewhere_stay():
    row = anonymized({"arguments": json.dumps({"dob": BORN, "rooms": 4}), "floor": 3})
    assert json.loads(row["arguments"]) == {"dob": dict.fromkeys(BORN, "[REDACTED_DATE_OF_BIRTH]"), "rooms": 4}
    assert row["floor"] == 3


@pytest.mark.parametrize(("year", "shown"), [(1991, 1991), (1921, "[REDACTED_DATE_OF_BIRTH]")])
def test_safe_harbor_keeps_only_the_year_and_the_state(year, shown):
    row = anonymized({"dob": BORN | {"year": year}, "address": {"house": 7, "state": "Ohio"}}, policy="hipaa")
    assert leaves(row) == [shown, *["[REDACTED_DATE_OF_BIRTH]"] * 2, "[REDACTED_STREET_ADDRESS]", "Ohio"]


@pytest.mark.parametrize("strategy", ["substitute", "generalize", "mask", "hash"])
def test_no_strategy_leaves_the_month_and_the_day(strategy):
    born = anonymized({"dob": BORN}, strategy=strategy)["dob"]
    assert str(born["month"]) != "4"
    assert str(born["day"]) != "3"


@pytest.mark.parametrize(
    "row",
    [
        {"released": {"month": 4, "day": 3}},
        {"customer": {"plan": "gold", "seats": 4}, "account": {"tier": 2}, "card": {"title": "Fix the build"}},
        {"mobile": {"width": 320, "theme": "dark"}, "cells": [{"source": "print(1)"}], "vat": {"rate": 19}},
        {"phone": {"type": "mobile", "number": None}, "dob": "unknown", "birth_rate": [11, 12]},
        {"server_address": {"port": 8080, "scheme": "https"}, "name": {"en": "Chair"}},
        {"parameters": {"type": "object", "properties": {"dob": {"type": "string", "description": "When born"}}}},
    ],
    ids=str,
)
def test_what_is_under_another_key_stays(row):
    assert anonymized(row) == row


def test_text_in_base64_is_hidden_whole():
    text = base64.b64encode(b"Ask Zorvath about it, he knows").decode()
    assert text not in str(anonymized({"payload": text, "link": f"data:text/plain;base64,{text}"}))


def test_a_python_result_has_plain_numbers_and_no_column_for_the_ids_place():
    result = Anonymizer(AnonymizerConfig(whole_record=True, detector="rules", strategy="substitute")).run(
        [{"id": "a", "sum": 1e22, "lat": 52.37}]
    )
    assert {type(value) for value in result.rows[0].values()} == {str, float}
    assert "(id)" not in result.dataframe


@pytest.mark.parametrize("start", [b"%PDF-1.7", b"\x89PNG\r\n", b"\xff\xd8\xff\xe0", b"PK\x03\x04", b"\x1f\x8b\x08"])
def test_a_file_in_base64_is_hidden_whole(start):
    file, other = (base64.b64encode(one + bytes(range(128, 256))).decode() for one in (start, b"\x00"))
    source, link = {"type": "base64", "data": file}, {"url": f"data:image/x-other;base64,{other}"}
    row = anonymized({"content": [{"source": source}, {"image_url": link}]})
    assert row["content"] == [
        {"source": source | {"data": "[REDACTED_OTHER]"}},
        {"image_url": {"url": "[REDACTED_OTHER]"}},
    ]

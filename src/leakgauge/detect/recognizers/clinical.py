"""The fields that describe a person in an HL7 version 2 message, and in a FHIR resource."""

import re
from collections.abc import Iterator, Mapping

from leakgauge.detect.structure import find_segments
from leakgauge.model.spans import Span
from leakgauge.text.patterns import CUED
from leakgauge.text.view import NormalizedView

_Components = Mapping[int, str]
"""The label of each component of a data type, counted from 1."""

_NAME = {1: "last_name", 2: "first_name", 3: "first_name"}
_CLINICIAN = {1: "identifier", 2: "last_name", 3: "first_name", 4: "first_name"}
_ADDRESS = {1: "street_address", 2: "street_address", 3: "city", 4: "state", 5: "postcode", 6: "country", 9: "location"}
_TELECOM = {4: "email"} | dict.fromkeys((1, 6, 7, 8, 12), "phone_number")
_CODE, _DATE, _BIRTH, _SSN = {1: "identifier"}, {1: "date"}, {1: "date_of_birth"}, {1: "ssn"}
_RECORD, _PLAN, _EMPLOYER = {1: "medical_record_number"}, {1: "health_plan_number"}, {1: "organization"}

_HL7_FIELDS: Mapping[str, Mapping[int, _Components]] = {
    "MSH": {6: _DATE},  # the standard calls it MSH-7, since it counts the first separator as a field
    "EVN": {2: _DATE, 5: _CLINICIAN, 6: _DATE},
    "PID": {
        2: _RECORD,
        3: _RECORD,
        4: _RECORD,
        5: _NAME,
        6: _NAME,
        7: _BIRTH,
        8: {1: "gender"},
        9: _NAME,
        11: _ADDRESS,
        13: _TELECOM,
        14: _TELECOM,
        18: {1: "account_number"},
        19: _SSN,
        20: {1: "driver_license"},
        21: _CODE,
        23: {1: "location"},
        29: _DATE,
    },
    "PD1": {4: _CLINICIAN},
    "MRG": {1: _RECORD, 7: _NAME},
    "NK1": {2: _NAME, 4: _ADDRESS, 5: _TELECOM, 6: _TELECOM, 13: _EMPLOYER, 16: _BIRTH, 30: _NAME, 33: _CODE, 37: _SSN},
    "PV1": {7: _CLINICIAN, 8: _CLINICIAN, 9: _CLINICIAN, 17: _CLINICIAN, 19: _CODE, 44: _DATE, 45: _DATE},
    "GT1": {2: _CODE, 3: _NAME, 4: _NAME, 5: _ADDRESS, 6: _TELECOM, 7: _TELECOM, 8: _BIRTH, 12: _SSN, 16: _EMPLOYER},
    "IN1": {8: _PLAN, 11: _EMPLOYER, 16: _NAME, 18: _BIRTH, 19: _ADDRESS, 36: _PLAN, 49: _PLAN},
    "IN2": {1: _CODE, 2: _SSN, 6: _PLAN, 8: _PLAN},
    "ORC": {2: _CODE, 3: _CODE, 9: _DATE, 10: _CLINICIAN, 11: _CLINICIAN, 12: _CLINICIAN, 14: _TELECOM},
    "OBR": {2: _CODE, 3: _CODE, 6: _DATE, 7: _DATE, 14: _DATE, 16: _CLINICIAN, 17: _TELECOM, 22: _DATE, 28: _CLINICIAN},
    "OBX": {14: _DATE, 16: _CLINICIAN},
    "DG1": {5: _DATE, 16: _CLINICIAN},
    "RXA": {3: _DATE, 4: _DATE, 10: _CLINICIAN},
    "AIP": {3: _CLINICIAN},
}
_NUMERIC = frozenset(("date", "date_of_birth", "phone_number", "ssn"))
_DIGIT = re.compile(r"\d")


class Hl7:
    """Its fields are known by their position."""

    labels = ()

    def find(self, view: NormalizedView) -> Iterator[Span]:
        text = view.text
        for start, end in find_segments(text):
            types = _HL7_FIELDS.get(text[start : start + 3], {})
            for number, field in enumerate(_split(text, start, end, "|")):
                if number in types:
                    for repetition in _split(text, *field, "~"):
                        yield from _find_components(text, *repetition, types[number])


def _find_components(text: str, start: int, end: int, labels: _Components) -> Iterator[Span]:
    for number, (first, stop) in enumerate(_split(text, start, end, "^"), 1):
        label, value = labels.get(number), text[first:stop]
        if label and any(map(str.isalnum, value)) and (label not in _NUMERIC or _DIGIT.search(value)):
            yield Span(stop - len(value.lstrip()), first + len(value.rstrip()), label, CUED)


def _split(text: str, start: int, end: int, separator: str) -> Iterator[tuple[int, int]]:
    for part in text[start:end].split(separator):
        yield start, start + len(part)
        start += len(part) + 1


_PEOPLE = """subject patient performer practitioner requester recorder asserter author individual actor beneficiary
    subscriber generalPractitioner"""
_FHIR_LABELS = {
    ("name", "family"): "last_name",
    ("name", "given"): "first_name",
    ("name", "text"): "person",
    ("address", "line"): "street_address",
    ("address", "text"): "street_address",
    ("address", "city"): "city",
    ("address", "district"): "location",
    ("address", "state"): "state",
    ("address", "postalCode"): "postcode",
    ("address", "country"): "country",
    ("telecom", "value"): "phone_number",
    ("identifier", "value"): "identifier",
    **{(role, "display"): "person" for role in _PEOPLE.split()},
    **{(role, "reference"): "identifier" for role in _PEOPLE.split()},
}
_FHIR_HINTS = frozenset(("resourcetype", "given", "family", "telecom", "postalcode", "line", "display"))
# No parser, because a resource in a log is often cut short, or quoted inside another string.
_JSON = re.compile(
    r"""["'](?P<key>\w{1,40}+)["']\s{0,4}:|(?P<open>[{\[])|(?P<close>[}\]])"""
    r"""|(?P<quote>["'])(?P<value>(?:(?!(?P=quote))[^\n{}\[\]]){0,200}+)(?P=quote)(?=\s{0,200}+(?:[,}\]]|$))"""
)
_XML = re.compile(r"""<(?P<end>/)?(?P<key>\w{1,40}+)(?: value=["'](?P<value>[^"<>\n]{1,200})["'] ?/)?>""")
_RESOURCE_TYPE = re.compile(r"[A-Z][A-Za-z]+/")

_Element = tuple[str, str, re.Match[str]]
"""The key above, the key, and a match whose group `value` is the value."""


class Fhir:
    """Its keys mean little without the key above them."""

    labels = ()

    def find(self, view: NormalizedView) -> Iterator[Span]:
        if _FHIR_HINTS.isdisjoint(view.words):
            return
        for parent, key, match in (*_json_elements(view.text), *_xml_elements(view.text)):
            if (label := _FHIR_LABELS.get((parent, key))) and match["value"].strip():
                start, end = match.span("value")
                if key == "reference" and (prefix := _RESOURCE_TYPE.match(view.text, start, end)):
                    start = prefix.end()
                yield Span(start, end, _kind_of_telecom(match["value"]) if parent == "telecom" else label, CUED)


def _json_elements(text: str) -> Iterator[_Element]:
    if '":' not in text and "':" not in text:
        return
    outer: list[tuple[str, str]] = []
    parent = key = ""
    for token in _JSON.finditer(text):
        if token["key"]:
            key = token["key"]
        elif token["open"]:
            outer.append((parent, key))
            if token["open"] == "{":
                parent, key = key, ""
        elif token["close"]:
            parent, key = outer.pop() if outer else ("", "")
        else:
            yield parent, key, token


def _xml_elements(text: str) -> Iterator[_Element]:
    if " value=" not in text:
        return
    outer: list[str] = []
    for tag in _XML.finditer(text):
        if tag["value"]:
            yield outer[-1] if outer else "", tag["key"], tag
        elif not tag["end"]:
            outer.append(tag["key"])
        elif outer[-1:] == [tag["key"]]:
            outer.pop()


def _kind_of_telecom(value: str) -> str:
    return "url" if "://" in value else "email" if "@" in value else "phone_number"

"""The names, addresses and contact details of a FHIR resource, whose keys mean little without the key above them."""

import re
from collections.abc import Iterator

from leakgauge.model.spans import Span
from leakgauge.text.patterns import CUED
from leakgauge.text.view import NormalizedView

_PEOPLE = """subject patient performer practitioner requester recorder asserter author individual actor beneficiary
    subscriber generalPractitioner"""
_LABELS = {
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
_HINTS = frozenset(("resourcetype", "given", "family", "telecom", "postalcode", "line", "display"))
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
    labels = ()

    def find(self, view: NormalizedView) -> Iterator[Span]:
        if _HINTS.isdisjoint(view.words):
            return
        for parent, key, match in (*_json_elements(view.text), *_xml_elements(view.text)):
            if (label := _LABELS.get((parent, key))) and match["value"].strip():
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

"""Under Safe Harbor, the words around a value can show that its label is wrong."""

import pytest

from leakgauge import Anonymizer, AnonymizerConfig, Candidate, Span
from leakgauge.detect.conflicts import resolve_conflicts
from leakgauge.model.labels import Scope
from leakgauge.model.policies import POLICIES
from leakgauge.model.spans import SpanIndex
from leakgauge.text.exemptions import in_scope, permitted_parts
from support.jobs import write_records

SCOPE = Scope(policy=POLICIES["hipaa"])
MISREAD = [
    ("From ", "Lebanon", ", NH.", "country"),
    ("Home is 4 miles from ", "Peru", ", Indiana", "location"),
    ("Lives in ", "Ontario", ", CA and Quebec", "state"),
    ("Lives in ", "Ohio", " County", "state"),
    ("The town of ", "Wyoming", "", "state"),
    ("", "Georgia", " called back.", "state"),
    ("Thanks, ", "Virginia", "", "location"),
    ("Seen at ", "2015", " hours", "date"),
    ("Paid from account ", "2019", ".", "date"),
]


class Finding:
    """A plug-in that detects and judges these values under these labels."""

    version = "1"

    def __init__(self, values):
        self.values = values

    def detect(self, texts):
        return [
            [Span(text.index(value), text.index(value) + len(value), label) for value, label in self.values.items()]
            for text in texts
        ]

    def find(self, texts):
        return [[Candidate(*one) for one in self.values.items()] for _ in texts]


def run(source, detected, judged):
    anonymizer = Anonymizer(AnonymizerConfig(policy="hipaa"), detector=Finding(detected), judge=Finding(judged))
    return anonymizer.evaluate(anonymizer.run(source))


def by_rules(text):
    return Anonymizer(AnonymizerConfig(policy="hipaa", detector="rules")).run([text]).outcomes[0].anonymized_text


@pytest.mark.parametrize(("before", "value", "after", "label"), MISREAD)
def test_a_town_a_person_or_a_number_goes_and_is_a_leak_if_it_stays(tmp_path, before, value, after, label):
    text, gold = before + value + after, [(len(before), len(before + value), label)]
    assert value not in run([text], {value: label}, {}).outcomes[0].anonymized_text
    missed = run(write_records(tmp_path / "in.jsonl", [{"text": text, "spans": gold}]), {}, {value: label})
    assert [leak.value for leak in missed.outcomes[0].coverage.leaks] == [value]
    assert missed.metrics["scores"]["hidden"] == 0


@pytest.mark.parametrize(
    ("before", "value", "after", "label"),
    [
        ("Went to ", "Texas", ", Ohio and Utah", "state"),
        ("From Atlanta, ", "Georgia", ".", "state"),
        ("Born in ", "India", ", Nora says", "country"),
        ("In ", "Ontario", ", Canada", "state"),
        ("Asthma since ", "2015", ", at home", "date"),
    ],
)
def test_a_state_a_country_and_a_year_stay(before, value, after, label):
    assert not in_scope(SCOPE, label, before + value + after, len(before), len(before + value))


def test_a_town_with_a_countrys_name_is_no_permitted_part_of_an_address():
    text = "12 Elm St, Peru, Indiana"
    assert [text[slice(*part)] for part in permitted_parts(SCOPE, "street_address", text, 0, len(text))] == ["Indiana"]


def test_a_code_that_looks_like_a_year_keeps_its_own_label():
    assert by_rules("Her MRN: 2004 is on file") == "Her MRN: [REDACTED_MEDICAL_RECORD_NUMBER] is on file"


def test_relabelling_does_not_make_a_code_a_year_that_stays():
    (span,) = resolve_conflicts("2019", [Span(0, 4, "customer_id")], SpanIndex([Span(0, 4, "date")]), SCOPE)
    assert span.label == "customer_id"


@pytest.mark.parametrize(
    ("before", "age", "after"),
    [
        ("A ", "ninety-two", "-year-old"),
        ("He is ", "a hundred and two", " years old"),
        ("In her ", "nineties", ""),
        ("Die ", "93", "-jährige"),
        ("Sie ist ", "dreiundneunzig", " Jahre alt"),
        ("Tiene ", "noventa y dos", " años"),
        ("Elle a ", "quatre-vingt-douze", " ans"),
        ("Ha ", "novantadue", " anni"),
        ("Ze is ", "drieënnegentig", " jaar"),
    ],
)
def test_an_age_over_89_goes_whole_in_any_spelling(before, age, after):
    assert by_rules(before + age + after) in (f"{before}90+{after}", f"{before}[REDACTED_AGE]{after}")


@pytest.mark.parametrize("text", ["A 89-year-old", "90 pack years", "BP 120/90"])
def test_another_number_is_no_age_over_89(text):
    assert by_rules(text) == text


def test_an_age_over_89_does_not_stay_with_the_fact_that_holds_it():
    text, fact = "My 93-year-old aunt", {"93-year-old aunt": "relationship"}
    assert run([text], fact, fact).outcomes[0].anonymized_text == "My 90+-year-old aunt"
    assert [leak.value for leak in run([text], {}, fact).outcomes[0].coverage.leaks] == ["93"]

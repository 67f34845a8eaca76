import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.measure.filter.findings import measure_coverage
from leakgauge.model.outcomes import Candidate
from leakgauge.model.spans import Span


def measure(marked, values, matching="position", rewritten=None):
    """Braces in `marked` enclose the replaced spans."""
    text, spans = "", []
    for index, piece in enumerate(marked.replace("}", "{").split("{")):
        if index % 2:
            spans.append(Span(len(text), len(text) + len(piece), "person"))
        text += piece
    return measure_coverage(text, spans, [Candidate(value, "person") for value in values], matching, rewritten)


def leaked(coverage):
    return [leak.value for leak in coverage.leaks]


@pytest.mark.parametrize("matching", ["position", "value"])
def test_every_shared_case_reports_its_leaks(shared, matching):
    cases = [json.loads(line) for line in (shared / "cases/filter.jsonl").read_text().splitlines()]
    reported = {}
    for case in cases:
        spans = [Span(span["start"], span["end"], "person") for span in case["replaced"]]
        candidates = [Candidate(value, "person") for value in case["candidates"]]
        reported[case["id"]] = leaked(measure_coverage(case["text"], spans, candidates, matching))
    assert reported == {case["id"]: case[f"leaked_by_{matching}"] for case in cases}


@pytest.mark.parametrize("matching", ["position", "value"])
@pytest.mark.parametrize(
    ("marked", "value", "verdict"),
    [
        ("Ask {Tove Aldous}.", "tove  aldous", "exact"),
        ("At {Bank of Ayr House}.", "Bank of Ayr", "subspan"),
        ("The {Kelp Trust} paid.", "The Kelp Trust", "subspan"),
        ("By {Tove} and {Ivo}.", "Tove and Ivo", "composite"),
        ("User {Tove}{Aldous} left.", "ToveAldous", "composite"),
        ("Ask {Tove} Aldous.", "Tove Aldous", "leaked"),
        ("Ask Tove.", "Tov", "invented"),
        ("Ask Tove.", "...", "invented"),
        ("Ask Tove.", "", "invented"),
        ("He may come.", "May", "invented"),
        ("it is may speaking", "may", "leaked"),
        ("it is an speaking", "an", "leaked"),
        ("it is tove speaking", "Tove", "leaked"),
        ("Ask Tove, then go.", '"Tove".', "leaked"),
        ("Ask To\u00adve.", "Tove", "leaked"),
        ("In İZMİR now.", "izmir", "leaked"),
        ("Die Hauptstraße.", "HAUPTSTRASSE", "leaked"),
        ("Ring ４１５‑０１３４.", "415-0134", "leaked"),
        (r"Regards,\nTove", "Tove", "leaked"),
        ("q=Dear%20Tove", "Tove", "leaked"),
        ("김철수는 왔다", "김철수", "leaked"),
        ("रामा आए", "राम", "invented"),
    ],
)
def test_a_candidate_gets_its_verdict(marked, value, verdict, matching):
    assert [finding.verdict for finding in measure(marked, [value], matching).findings] == [verdict]


def test_only_the_exposed_occurrences_are_reported_and_the_value_counts_as_leaked():
    coverage = measure("{Tove} met {Ivo}. TOVE left.", ["Tove", "Ivo"])
    assert [(leak.value, leak.occurrences) for leak in coverage.leaks] == [("TOVE", ((14, 18),))]
    assert (coverage.n_final, coverage.entity_coverage, coverage.verified_coverage) == (1, 0.5, 0.5)


def test_junk_detections_raise_entity_coverage_but_not_verified_coverage():
    coverage = measure("{One} {two} {three} Tove", ["Tove"])
    assert (coverage.entity_coverage, coverage.verified_coverage) == (0.75, 0.0)


def test_a_record_with_nothing_in_it_is_covered_but_not_verified():
    coverage = measure("The pump stopped.", [])
    assert (coverage.entity_coverage, coverage.verified_coverage) == (1.0, None)


def test_after_a_rewrite_a_value_leaks_when_it_still_stands_detected_or_not():
    coverage = measure("{Tove} told Ivo in Ayr.", ["Ivo", "Ayr"], rewritten="tove told a friend in Ayr.")
    assert leaked(coverage) == ["Tove", "Ayr"]
    assert (coverage.n_final, coverage.n_covered) == (0, 1)


WORDS = st.sampled_from(
    ["Will", "will", "the", "The", "of", "Tove", "tove", "44", "7", "Jose\u0301", "王", "-", "O’Day"]
)


@st.composite
def records(draw):
    words = draw(st.lists(WORDS, min_size=1, max_size=12))
    text = " ".join(words)
    runs = st.tuples(st.integers(0, len(words) - 1), st.integers(1, 3))
    values = [" ".join(words[at : at + length]) for at, length in draw(st.lists(runs, max_size=6))]
    labels = st.sampled_from(["person", "city", "other"])
    masked = draw(st.sets(st.integers(0, len(text) - 1)))
    return text, [Candidate(value, draw(labels)) for value in values], masked


def as_spans(offsets):
    return [Span(offset, offset + 1, "person") for offset in sorted(offsets)]


@given(records(), st.randoms(), st.sampled_from(["position", "value"]))
def test_the_order_of_candidates_does_not_matter(record, random, matching):
    text, candidates, masked = record
    shuffled = random.sample(candidates, len(candidates))
    spans = as_spans(masked)
    assert measure_coverage(text, spans, candidates, matching) == measure_coverage(text, spans, shuffled, matching)


@given(records(), st.data(), st.sampled_from(["position", "value"]))
def test_masking_more_never_creates_a_leak(record, data, matching):
    text, candidates, masked = record
    more = masked | data.draw(st.sets(st.integers(0, len(text) - 1)))

    def exposed(offsets):
        leaks = measure_coverage(text, as_spans(offsets), candidates, matching).leaks
        return {occurrence for leak in leaks for occurrence in leak.occurrences}

    assert exposed(more) <= exposed(masked)


@given(st.text(max_size=20), st.from_regex(r"[A-Za-z]{0,3}[0-9]{1,6}", fullmatch=True), st.text(max_size=20))
def test_a_candidate_with_an_unmasked_digit_always_leaks_by_position(before, value, after):
    text = f"{before}. {value} {after}"
    digit = len(before) + 1 + len(value)
    spans = as_spans(set(range(len(text))) - {digit})
    assert leaked(measure_coverage(text, spans, [Candidate(value, "identifier")])) == [value]


@given(st.text(min_size=1, max_size=30).filter(lambda text: text[0].isalpha()))
def test_any_text_is_found_in_itself(text):
    assert len(measure_coverage(text, [], [Candidate(text, "other")]).leaks) == 1

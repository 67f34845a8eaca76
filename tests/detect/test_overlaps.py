from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.detect.conflicts import resolve_conflicts
from leakgauge.detect.corrections.boundaries import fix_boundaries, trim_generic_words
from leakgauge.model.labels import Scope
from leakgauge.model.spans import Span, SpanIndex, resolve_overlaps
from leakgauge.text.view import NormalizedView
from support.detection import mark

SPANS = st.lists(
    st.builds(Span, st.integers(0, 30), st.integers(0, 30), st.sampled_from(["email", "ssn"]), st.floats(0, 1)),
    max_size=8,
)


def covered(spans):
    return {at for span in spans for at in range(span.start, span.end)}


def span_of(text, value, label):
    return Span(text.index(value), text.index(value) + len(value), label)


@given(SPANS)
def test_resolving_covers_the_same_characters_once_in_any_order(spans):
    resolved = resolve_overlaps(spans)
    assert covered(resolved) == covered(spans)
    assert all(one.end <= other.start for one, other in pairwise(resolved))
    assert resolve_overlaps(reversed(spans)) == resolved


def test_the_longest_part_names_the_union_and_neighbours_stay_apart():
    spans = [Span(0, 6, "person"), Span(3, 20, "email", 0.6), Span(20, 25, "url")]
    assert resolve_overlaps(spans) == [Span(0, 20, "email", 0.6), Span(20, 25, "url")]


@pytest.mark.parametrize(
    ("text", "guess", "label", "mended"),
    [
        ("Anselm\n\nAnselm Roe", "Anselm\n\nAnselm Roe", "person", "«Anselm»\n\n«Anselm Roe»"),
        ("Corwin's laptop", "Corwin's", "person", "«Corwin»'s laptop"),
        ("Jean-Luc O'Hara", "Luc", "person", "«Jean-Luc» O'Hara"),
        ("a Vance-led team", "Vance", "person", "a «Vance»-led team"),
        ("in New Tashatown", "Tashatown", "city", "in «New Tashatown»"),
        ("see AB-1234-XY.", "1234", "identifier", "see «AB-1234-XY»."),
    ],
)
def test_a_models_edges_are_mended(text, guess, label, mended):
    assert (
        mark(text, list(fix_boundaries(NormalizedView(text), [span_of(text, guess, label)])), labelled=False) == mended
    )


@pytest.mark.parametrize(
    ("text", "guesses", "trimmed"),
    [
        ("plate 7NJZ 57", {"plate 7NJZ 57": "license_plate"}, "plate «7NJZ 57»"),
        ("SWIFT: CHASUS33", {"SWIFT": "city"}, "SWIFT: CHASUS33"),
        ("Swift 555 0126", {"Swift": "person"}, "«Swift» 555 0126"),
        ("ask the Council", {"the Council": "organization"}, "ask the Council"),
        ("University of Leeds", {"University": "organization", "Leeds": "organization"}, "«University of Leeds»"),
        ("a director of it", {"director of": "occupation"}, "a «director» of it"),
        ("Salem, OR", {"OR": "state"}, "Salem, «OR»"),
    ],
)
def test_words_that_identify_nobody_are_trimmed_from_a_models_spans(text, guesses, trimmed):
    spans = [span_of(text, value, label) for value, label in guesses.items()]
    assert mark(text, list(trim_generic_words(NormalizedView(text), spans)), labelled=False) == trimmed


def test_a_guess_makes_room_for_an_exact_value_and_keeps_the_rest():
    text = "Nora, n@example.com"
    sure = SpanIndex([span_of(text, "n@example.com", "email")])
    assert list(resolve_conflicts(text, [span_of(text, text, "person")], sure, Scope())) == [Span(0, 4, "person")]


@pytest.mark.parametrize(("scope", "label"), [(Scope(), "account_number"), (Scope(("username",)), "username")])
def test_a_recognizer_corrects_a_label_unless_that_would_unmask_it(scope, label):
    [span] = resolve_conflicts("shawn01", [Span(0, 7, "username")], SpanIndex([Span(0, 7, "account_number")]), scope)
    assert span.label == label

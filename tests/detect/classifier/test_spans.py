import re

import numpy as np
import pytest

from leakgauge.detect.classifier.checkpoint import TagSet
from leakgauge.detect.classifier.spans import Prediction, SpanBuilder, extend_edges
from leakgauge.detect.classifier.words import Window, Word
from leakgauge.model.spans import Span

TAGS = TagSet(["O", "B-PER", "I-PER", "B-city", "I-city", "B-state", "I-state"])


def spans(text, *opinions, threshold=0.5):
    """An opinion is a tag, or each tag's probability."""
    words = [Word(*match.span(), (1,), 0, 0) for match in re.finditer(r"\w+|\S", text)]
    rows = [{opinion: 1} if isinstance(opinion, str) else opinion for opinion in opinions]
    logits = np.log(np.array([[row.get(tag, 1e-9) for tag in TAGS.names] for row in rows], np.float32))
    builder = SpanBuilder(text, TAGS, threshold)
    builder.add(Window([], [], words, []), logits)
    return [(text[span.start : span.end], span.label) for span in builder.finish().found]


def test_near_misses_and_ignored_labels_stay_apart_from_what_is_found():
    text, opinions = "Ann Lee Rome Utah", [{"B-PER": 1}, {"I-PER": 0.1, "O": 0.9}, {"B-city": 1}]
    opinions.append({"B-city": 0.6, "B-state": 0.4})
    words = [Word(*match.span(), (1,), 0, 0) for match in re.finditer(r"\w+", text)]
    builder = SpanBuilder(text, TAGS, 0.3, ignored=["city"])
    builder.add(Window([], [], words, []), np.log([[row.get(tag, 1e-9) for tag in TAGS.names] for row in opinions]))
    assert [[(text[span.start : span.end], span.label) for span in kind] for kind in builder.finish()] == [
        *([("Ann", "person"), ("Utah", "state")], [("Lee", "person")], [("Rome", "city")]),
    ]


def test_a_near_miss_joins_only_a_span_beside_it_and_only_if_it_is_sure_enough():
    faint, far = Span(0, 2, "city", 0.05), Span(20, 24, "city", 0.2)
    extended = extend_edges("x" * 24, Prediction([Span(3, 6, "city")], [faint, Span(7, 9, "date", 0.2), far], []), 0.1)
    assert extended == ([Span(3, 9, "city")], [faint, far], [])
    after_a_comma = Prediction([Span(4, 7, "person")], [Span(0, 3, "person", 0.2)], [])
    assert extend_edges("so, ann", after_a_comma, 0.1) == after_a_comma


def test_an_opening_tag_parts_neighbours_of_one_label():
    assert spans("Ann Lee Bo", "B-PER", "I-PER", "B-PER") == [("Ann Lee", "person"), ("Bo", "person")]


def test_a_continuation_without_an_opening_is_still_masked():
    assert spans("to Ann Rome", "O", "I-PER", "I-city") == [("Ann", "person"), ("Rome", "city")]


def test_the_threshold_applies_to_all_labels_together():
    unsure = {"O": 0.6, "B-PER": 0.25, "B-city": 0.15}
    assert spans("Ann", unsure, threshold=0.5) == []
    assert spans("Ann", unsure, threshold=0.35) == [("Ann", "person")]


def test_a_vote_split_among_siblings_beats_a_single_stranger():
    assert spans("York", {"B-PER": 0.4, "B-city": 0.35, "B-state": 0.25}) == [("York", "city")]


def test_punctuation_alone_is_no_span():
    assert spans("a , b", "O", "B-PER", "O") == []


def test_an_output_that_is_not_a_number_never_reads_as_clean():
    with pytest.raises(FloatingPointError):
        spans("Ann", {"O": np.nan})


def test_other_tagging_schemes_and_label_names_are_understood():
    assert TagSet(["O", "S-PER", "L_LOC", "EMAIL_ADDRESS", "B-Ship Name"]).labels == (
        *("email", "location", "person", "ship_name"),
    )

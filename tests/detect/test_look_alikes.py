import pytest

from leakgauge.detect.corrections.look_alikes import drop_look_alikes
from leakgauge.detect.policy import add_qualifiers, find_facts
from leakgauge.detect.thresholds import drop_unlikely_names
from leakgauge.model.spans import Span
from leakgauge.text.view import NormalizedView


def guess(text, value, label, score):
    return [Span(text.index(value), text.index(value) + len(value), label, score)]


@pytest.mark.parametrize(
    ("text", "value", "label", "score", "stays"),
    [
        ("The Norton scale was 12.", "Norton", "person", 0.5, False),
        ("The Norton scale was 12.", "Norton", "person", 0.9, True),
        ("Hx of CHF and CKD, seen in the ED.", "ED", "city", 0.6, False),
        ("She moved to LA for work.", "LA", "city", 0.6, True),
        ("Thanks, sent while reading", "reading", "city", 0.9, False),
        ("7 | positive", "positive", "postcode", 0.9, False),
        ("i live in reading", "reading", "city", 0.9, True),
        ("Thanks, ask will", "will", "person", 0.5, True),
    ],
)
def test_only_a_doubtful_look_alike_is_dropped(text, value, label, score, stays):
    assert bool(list(drop_look_alikes(NormalizedView(text), guess(text, value, label, score)))) == stays


@pytest.mark.parametrize(
    ("text", "value", "stays"),
    [
        ("saw kwabena today", "kwabena", True),
        ("saw kwabena today" + " and so on" * 50, "kwabena", False),
        ("Payment is due.", "Payment", False),
        ("see the Workbook", "Workbook", False),
        ("items = ['kumquat']", "kumquat", False),
        ("see CHANGES.md", "CHANGES", False),
        ("use -q here", "q", False),
    ],
)
def test_a_faint_name_counts_only_in_a_short_text_and_if_it_is_no_ordinary_word(text, value, stays):
    assert bool(drop_unlikely_names(NormalizedView(text), guess(text, value, "person", 0.05), 0.25)) == stays
    assert drop_unlikely_names(NormalizedView(text), guess(text, value, "person", 0.3), 0.25)


@pytest.mark.parametrize(
    ("text", "value", "label", "whole"),
    [
        ("a 41-year-old nurse", "41", "age", "41-year-old"),
        ("she is 41 years old now", "41 years", "age", "41 years old"),
        ("at 41 you know", "41", "age", "41"),
        ("900 € im Monat", "900 €", "amount", "900 € im Monat"),
        ("an Irish citizen", "Irish", "nationality", "Irish citizen"),
    ],
)
def test_the_strict_policy_takes_the_words_that_complete_a_value(text, value, label, whole):
    [span] = add_qualifiers(NormalizedView(text), guess(text, value, label, 1))
    assert text[span.start : span.end] == whole


def test_the_strict_policy_finds_durations_of_weeks_and_more_and_unmistakable_words():
    text = "Pregnant, married 10+ years, ill for drei Monate, back in 2 days"
    assert [text[span.start : span.end] for span in find_facts(NormalizedView(text))] == [
        "10+ years",
        "drei Monate",
        "Pregnant",
    ]

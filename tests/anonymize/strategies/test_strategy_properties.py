import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from leakgauge.model.labels import LABELS
from leakgauge.text.normalization import fold
from support.replacing import KEY, anonymized, compose, replacements, restore_text
from support.values import VALUES

HIDING = ["redact", "placeholder", "hash", "substitute", "encrypt"]
ALL = [*HIDING, "annotate", "mask"]

any_text = st.text(st.characters(exclude_characters="\0"), min_size=1, max_size=20)
labels = st.sampled_from([*LABELS, "badge_colour"])
values = any_text | st.sampled_from(list(VALUES.values())) | st.text("0123456789 -/.:+@aXé", min_size=1, max_size=20)
mentions = st.tuples(labels, values) | st.sampled_from(list(VALUES.items()))
records = st.lists(any_text | mentions, max_size=10)


@pytest.mark.parametrize("strategy", ALL)
@given(records)
def test_text_outside_the_spans_is_unchanged(strategy, pieces):
    fixed = {"kind": "substitute", "date_shift": "key"} if strategy == "substitute" else strategy
    inserts = iter(replacements(fixed, *(piece for piece in pieces if isinstance(piece, tuple))))
    expected = "".join(next(inserts) if isinstance(piece, tuple) else piece for piece in pieces)
    assert anonymized(fixed, *pieces) == expected


@pytest.mark.parametrize("strategy", HIDING)
@given(st.lists(mentions, min_size=1, max_size=8))
def test_no_replaced_value_survives(strategy, found):
    inserts = [fold(insert) for insert in replacements(strategy, *found)]
    for _, value in found:
        folded = fold(value)
        # A value of a character or two may turn up in any number or template.
        if sum(map(str.isalnum, folded)) > 2:
            assert not any(re.search(rf"(?<!\w){re.escape(folded)}(?!\w)", insert) for insert in inserts)
        assert not folded or folded not in inserts


@given(records)
@example([("person", "\ud800 lone"), "[", ("größe", "]")])
def test_restore_inverts_encrypt(pieces):
    assert restore_text(anonymized("encrypt", *pieces), KEY) == compose(*pieces)[0]


@pytest.mark.parametrize("strategy", ALL)
@settings(max_examples=20)
@given(records)
def test_a_second_run_gives_the_same_text(strategy, pieces):
    assert anonymized(strategy, *pieces) == anonymized(strategy, *pieces)


@given(values, st.integers(0, 30))
def test_mask_keeps_the_length_and_hides_at_least_half(value, keep_last):
    masked = anonymized({"kind": "mask", "keep_last": keep_last}, ("other", value))
    assert len(masked) == len(value)
    assert sum(map(str.isalnum, masked)) == min(keep_last, sum(map(str.isalnum, value)) // 2)


@pytest.mark.parametrize("label", LABELS)
def test_any_value_gets_a_surrogate_under_any_label(label):
    odd = [
        "-",
        " ",
        "0",
        "²",
        "٣٤٥",
        "+",
        "+0",
        "00",
        "a@",
        "@",
        "::",
        "ß",
        "İ",
        "ǅ",
        "\u0301",
        "x1",
        "1" * 5000,
        "0x",
        "999",
    ]
    for value in [*VALUES.values(), *odd]:
        assert anonymized("substitute", (label, value)) != value

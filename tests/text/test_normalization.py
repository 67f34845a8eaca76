import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.text.normalization import fold, fold_same_length, lower_same_length, plain_characters


@pytest.mark.parametrize(("variants", "plain"), [("‐‑‒–−﹣", "-"), ("‘’ʼ", "'"), ("\x85\u2028\u2029", "\n")])
def test_a_variant_is_read_and_compared_as_its_plain_character(variants, plain):
    for variant in variants:
        assert plain_characters(f"a{variant}b") == f"a{plain}b"
        assert fold(f"a{variant}b") == fold(f"a{plain}b")


@pytest.mark.parametrize(("similar", "plain"), [("—―", "-"), ('“”«»`"', "'")])
def test_a_similar_character_is_compared_as_the_plain_one_but_read_as_itself(similar, plain):
    for character in similar:
        assert plain_characters(f"a{character}b") == f"a{character}b"
        assert fold(f"a{character}b") == f"a{plain}b"


@given(st.text() | st.text("İßﬁe\u0301—1\u200b"))
def test_the_forms_that_share_offsets_with_the_original_keep_its_length(text):
    assert {len(form(text)) for form in (plain_characters, lower_same_length, fold_same_length)} == {len(text)}

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.detect.classifier.checkpoint import InferenceSettings
from leakgauge.detect.classifier.model import read_tokenizer
from leakgauge.detect.classifier.sources import BUNDLED
from leakgauge.detect.classifier.words import SHAPE_COUNT, Windower

READING = InferenceSettings(window=32, margin=6, word_pieces=5, word_shapes=True)
WINDOWER = Windower(read_tokenizer(BUNDLED), READING)
TEXTS = st.lists(st.text(max_size=12) | st.sampled_from([" ", "\n", "Nora", "x7Qz" * 30, "...", "\ud800"]), max_size=80)


def words_of(text):
    return [text[word.start : word.end] for window in WINDOWER.windows(text) for word in window.words]


@given(TEXTS.map("".join))
def test_each_word_is_decided_once_in_a_window_that_fits(text):
    done = 0
    for window in WINDOWER.windows(text):
        assert len(window.tokens) == len(window.shapes) <= READING.window
        assert max(window.shapes) < SHAPE_COUNT
        for word, position in zip(window.words, window.positions, strict=True):
            assert done <= word.start < word.end
            assert not any(sign.isascii() and sign.isalnum() for sign in text[done : word.start])
            assert tuple(window.tokens[position : position + len(word.pieces)]) == word.pieces
            done = word.end
    assert not any(sign.isascii() and sign.isalnum() for sign in text[done:])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("jo.k@x.io", ["jo", ".", "k", "@", "x", ".", "io"]),
        ("Zoe\u0308 No\u200bra", ["Zoe\u0308", "No\u200bra"]),
        ("wait..... 王伟", ["wait", ".....", "王", "伟"]),
        (" \n\t", []),
    ],
)
def test_words_keep_their_marks_and_part_at_symbols(text, words):
    assert words_of(text) == words


def test_letter_case_and_line_breaks_change_the_shapes_but_not_the_tokens():
    windows = [next(WINDOWER.windows(text)) for text in ("a will", "a Will", "a WILL", "a\nwill")]
    assert len({tuple(window.tokens) for window in windows}) == 1
    assert len({tuple(window.shapes) for window in windows}) == 4


def test_a_word_at_a_cut_is_read_with_context_on_both_sides():
    first, second, *_ = WINDOWER.windows("word " * 100)
    assert len(first.tokens) - 2 - first.positions[-1] == READING.margin
    assert second.positions[0] - 1 == READING.margin

"""Letters, as a model might read them, against ink that is drawn as blocks."""

import numpy as np
import pytest

from leakgauge.formats.documents.pages.ocr.handwriting import are_printed
from leakgauge.formats.documents.pages.ocr.ink import ink_of, without_borders
from leakgauge.formats.documents.pages.ocr.words import Letter, box_of, split_words, sure_words

pytestmark = pytest.mark.live

PITCH = 20


def strip_of(printed, waver=0):
    strip = np.full((72, PITCH * (len(printed) + 2), 3), 240, np.uint8)
    for number, letter in enumerate(printed, 1):
        if letter != " ":
            top, left = 20 + waver * (number % 2), PITCH * number
            strip[top : top + 27, left : left + 16] = 30
            strip[top + 3 : top + 24, left + 3 : left + 13] = 240
    return strip


def words_of(ink, read, confidence=0.99):
    """A star stands where the model gave nothing."""
    letters = [Letter(one, PITCH * number + 8, confidence) for number, one in enumerate(read, 1) if one != "*"]
    return split_words(letters, ink)


@pytest.mark.parametrize(
    ("printed", "read", "kept"),
    [
        ("ANNA LEE", "ANNA LEE", ["ANNA", "LEE"]),
        ("12  34", "12**34", ["12", "34"]),
        ("TEL 5550", "TEL 5*50", ["TEL"]),
        ("SEE ABCDEF", "SEE AB***F", ["SEE"]),
        ("SEE ABC NOW", "SEE *** NOW", ["SEE", "NOW"]),
        ("SEE    ", "SEE ANN", ["SEE"]),
        ("SEE AB", "SEE 山田", ["SEE"]),
        ("SEE ABCD BEPA", "SEE **** BEPA", ["SEE"]),
    ],
)
def test_a_word_stays_only_where_letters_and_ink_agree(printed, read, kept):
    ink = ink_of(strip_of(printed))
    assert [word.text for word in sure_words(words_of(ink, read), ink)] == kept


def test_a_doubtful_word_is_left_out():
    ink = ink_of(strip_of("ANNA"))
    assert not sure_words(words_of(ink, "ANNA", confidence=0.7), ink)


@pytest.mark.parametrize("is_dark", [False, True])
def test_a_box_holds_its_own_ink_and_no_other(is_dark):
    strip = strip_of("AB CD")
    strip[:8, 20:90:4] = 30  # the line above
    ink = ink_of(255 - strip if is_dark else strip)
    one, two = (box_of(word, ink, 1) for word in words_of(ink, "AB CD"))
    assert one.left < 20 < 56 < one.right < two.left < 80 < 116 < two.right
    assert 8 <= one.top < 20 < 47 < one.bottom


def test_a_note_between_the_lines_is_not_taken_for_accents():
    strip = strip_of("ANNA")
    strip[6:16, 24:90:3] = strip[6:16, 25:90:3] = 30
    (word,) = words_of(ink := ink_of(strip), "ANNA")
    assert box_of(word, ink, 1).top > 11


def test_a_word_is_left_out_where_a_note_would_fit_into_its_box():
    strip = strip_of("Hann")
    strip[:33, 40:] = 240
    assert sure_words(words_of(ink := ink_of(strip), "Hann"), ink)
    strip[20:30, 44:90:8] = strip[20:30, 45:90:8] = 30
    assert not sure_words(words_of(ink := ink_of(strip), "Hann"), ink)


def test_a_rule_is_wiped_before_the_line_is_read():
    ruled = (strip := strip_of("AB  CD")).copy()
    ruled[:, 78:80] = 110
    assert (without_borders(ruled, ink_of(ruled)) == strip).all()


@pytest.mark.parametrize(
    ("read", "confidence", "spelt"),
    [("0livia", 0.9, "Olivia"), ("Wi1son", 0.9, "Wilson"), ("user1", 0.99, "user1"), ("10mg", 0.9, "10mg")],
)
def test_a_doubtful_digit_among_letters_is_a_letter(read, confidence, spelt):
    assert [word.text for word in words_of(ink_of(strip_of(read)), read, confidence)] == [spelt]


@pytest.mark.parametrize(("waver", "is_printed"), [(0, True), (1, True), (2, False)])
def test_letters_that_waver_are_handwriting(waver, is_printed):
    ink = ink_of(strip_of("ANNA KELLER", waver))
    assert are_printed(words_of(ink, "ANNA KELLER"), ink.size, 1) == [is_printed] * 2


@pytest.mark.parametrize(("small", "is_printed"), [(19, True), (13, False)])
def test_tall_letters_that_tower_over_the_small_ones_are_handwriting(small, is_printed):
    strip = strip_of("Hann")
    strip[: 47 - small, 40:] = 240
    ink = ink_of(strip)
    assert are_printed(words_of(ink, "Hann"), ink.size, 1) == [is_printed]

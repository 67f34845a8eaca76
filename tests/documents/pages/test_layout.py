import random
import re
import textwrap
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.formats.documents.draft import ENCODED
from leakgauge.formats.documents.pages.layout import arrange
from leakgauge.formats.documents.pages.page import Box, Page, Place, Word

LETTER, HEIGHT, PITCH = 10, 20, 24
FIRST = (
    "The claim was lodged by a British national, Mr Robert Murray, who was born in Leeds and has lived there since "
    "the war, and it was heard on 3 May 2021 by a court of three judges who had all read the file."
)
SECOND = (
    "His sister was represented by Margaret Anne Henderson of the Foreign Office, who wrote to the court that she had "
    "no wish to be heard, and that her brother could speak for both of them in this matter."
)


def typed(text, left=0, top=0, angle=0, size=1):
    """As on a typewriter, line by line."""
    words = []
    for row, line in enumerate(text.split("\n")):
        for word in re.finditer(r"[^\s|]+", line):
            start, end = (left + at * LETTER * size for at in word.span())
            above = top + row * PITCH * size
            words.append(Word(word[0], Place(Box(start, above, end, above + HEIGHT * size, angle))))
    return words


def paper():
    return np.full((400, 900, 3), 255, np.uint8)


def text_of(words, picture=None, **page):
    arranged = arrange(Page(paper() if picture is None else picture, 150, words, **page))
    return "".join(word.text + after for word, after in arranged)


@pytest.fixture(params=["drawn", "scanned"])
def read(request):
    def scanned(words, picture=None):
        chance = random.Random(1)
        shaken = [
            Word(text, Place(Box(*(side + chance.uniform(-1, 1) for side in place.box[:4]), place.box.angle)))
            for text, place in chance.sample(words, len(words))
        ]
        return text_of(shaken, picture, has_ocr=True)

    return text_of if request.param == "drawn" else scanned


@pytest.mark.parametrize("lower", [0, 7, 12])
def test_columns_are_read_in_turn_under_their_heading(read, lower):
    heading = "A heading that is long enough to span both columns"
    words = typed(heading) + typed(textwrap.fill(FIRST, 32), 0, 50) + typed(textwrap.fill(SECOND, 32), 350, 50 + lower)
    assert read(words) == f"{heading}\n\n{FIRST}\n\n{SECOND}"


def test_a_sentence_runs_on_into_the_next_column(read):
    lines = textwrap.wrap(f"{FIRST} {SECOND}", 32)
    assert read(typed("\n".join(lines[:9])) + typed("\n".join(lines[9:]), 350)) == f"{FIRST} {SECOND}"


@pytest.mark.parametrize("row", [0, 2])
def test_a_second_column_of_one_line_follows_the_first(read, row):
    words = typed(f"{textwrap.fill(FIRST, 32)}\n\n{textwrap.fill(SECOND, 32)}") + typed("See page 4.", 350, row * PITCH)
    assert read(words) == f"{FIRST}\n\n{SECOND}\n\nSee page 4."


def test_stretched_spaces_are_no_gutters(read):
    words = []
    for row, line in enumerate(lines := textwrap.wrap(FIRST, 24)):
        stretch = (24 - len(line)) * LETTER / max(line.count(" "), 1) if row < len(lines) - 1 else 0
        for at, word in enumerate(re.finditer(r"\S+", line)):
            words += typed(word[0], word.start() * LETTER + at * stretch, row * PITCH)
    assert read(words) == FIRST


def test_real_line_ends_and_paragraphs_stay(read):
    head = "Nora Vance\n12 Harbour Street\nLeeds\n\nBorn: 4 May 1970\nPhone: 0113 496 0000"
    assert read(typed(f"{head}\n\n{textwrap.fill(FIRST, 60)}")) == f"{head}\n\n{FIRST}"


def test_a_table_is_read_by_rows_with_each_cell_whole(read):
    table = """\
Name             Address            Paid
Margaret Anne    12 Long Meadow     1,200
Henderson        Road
Bob Li           4 Elm Street       35
Carla Diaz                          7"""
    assert read(typed(table)).split("\n") == [
        "Name\tAddress\tPaid",
        "Margaret Anne Henderson\t12 Long Meadow Road\t1,200",
        "Bob Li\t4 Elm Street\t35",
        "Carla Diaz\t7",
    ]


def test_ruling_lines_part_tight_cells_and_rows(read):
    picture = paper()
    picture[:, 84:86] = picture[[22, 70, 118], :] = 0
    table = "Customer|Town\nMargaret|Little\nKowalski|Marlow\nJonathan|Milton\nAnderson|Keynes"
    rows = ["Customer\tTown", "Margaret Kowalski\tLittle Marlow", "Jonathan Anderson\tMilton Keynes"]
    assert read(typed(table), picture).split("\n") == rows


def test_a_caption_across_two_columns_does_not_merge_them(read):
    rows = "Margaret Anne  12 Long Meadow   1,200\nHenderson      Road\nBob Li         4 Elm Street     35"
    text = read(typed(f"{rows}\nCarla Diaz     Mill Lane        9\nThe same for the last year\n{rows}"))
    assert text.count("Margaret Anne Henderson\t12 Long Meadow Road\t1,200") == 2


def test_rows_of_figures_do_not_wrap(read):
    figures = "13 4410 2931 39 2203 3029 192 39\n14 9599 9438 41 4820 2303 302 13"
    assert read(typed(figures)) == figures


def test_a_form_keeps_values_by_their_labels_though_they_are_drawn_last(read):
    words = typed("Full name:\nYour notes:\nDate of birth:") + typed("Nora Vance\n\n4 May 1970", 250)
    assert read(words) == "Full name:\tNora Vance\nYour notes:\nDate of birth:\t4 May 1970"


def test_the_blocks_of_a_letter_head_are_not_interleaved(read):
    sender, recipient = "Anna Meyer\n12 Harbour Street\nLeeds LS1 4AB", "John Smith\n4 Elm Road\nYork YO1 7HH"
    words = typed(sender) + typed(recipient, 400) + typed("Dear John,", 0, 100)
    assert read(words) == f"{sender}\n\n{recipient}\n\nDear John,"


def test_line_numbers_stay_out_of_sentences(read):
    numbered = [f"{number:2}   {line}" for number, line in enumerate(textwrap.wrap(FIRST, 36), 1)]
    assert read(typed("\n\n".join(numbered))).endswith(f"6\n\n{FIRST}")


def test_a_hyphen_keeps_its_line_end_which_the_detector_reads_across(read):
    text = "The letter of the court was sent to Margaret Hender-\nson on Monday."
    assert read(typed(text)) == text


def test_encoded_lines_keep_their_ends(read):
    block = "\n".join(["TWFyZ2FyZXQg" * 6] * 3 + ["SGVuZA=="])
    assert ENCODED.fullmatch(read(typed(block)))


def test_scripts_without_spaces_are_joined():
    words = [one for at, sign in enumerate("山田太郎です") for one in typed(sign, at * LETTER)]
    assert text_of(words) == "山田太郎です"


def test_right_to_left_lines_are_read_from_the_right(read):
    assert read(typed("בחיפה 12 ברחוב גר John Smith שלום")) == "שלום John Smith גר ברחוב 12 בחיפה"


def test_a_superscript_stays_on_its_line(read):
    words = typed("As Smith", 0, 30) + typed("1", 81, 27, size=0.6) + typed("says", 96, 30)
    assert read(words) == "As Smith 1 says"


@pytest.mark.parametrize("stamp", [{"angle": 45}, {"size": 3}])
def test_a_watermark_follows_the_body(read, stamp):
    assert read(typed("DRAFT COPY", 60, 10, **stamp) + typed(textwrap.fill(FIRST, 50))) == f"{FIRST}\n\nDRAFT COPY"


TEXTS = st.sampled_from(["word", "Name:", "1", "2", "3", "end.", "hy-", "•", "山", "שלום", ""])
ON_A_GRID = st.builds(
    lambda column, row, width, height: Box(column * 25, row * 12, column * 25 + width, row * 12 + height),
    st.integers(0, 12),
    st.integers(0, 16),
    st.sampled_from([0, 20, 45, 90]),
    st.sampled_from([0, 10, 20, 60]),
)
ANYWHERE = st.builds(Box, st.floats(), st.floats(), st.floats(), st.floats(), st.sampled_from([0, 1.5, 90, np.nan]))


@given(st.lists(st.tuples(TEXTS, ON_A_GRID), max_size=60) | st.lists(st.tuples(TEXTS, ANYWHERE)), st.booleans())
def test_every_word_comes_back_once_and_none_is_glued(placed, has_ocr):
    words = [Word(text, Place(box)) for text, box in placed]
    picture = paper()
    picture[::40] = picture[:, 22::50] = 0
    arranged = arrange(Page(picture, 150, words, has_ocr=has_ocr))
    assert sorted(id(word) for word, _ in arranged) == sorted(map(id, words))
    assert all(after == "" for _, after in arranged[-1:])
    for (one, after), (two, _) in pairwise(arranged):
        assert after in (" ", "\t", "\n", "\n\n") or (after == "" and "山" in one.text + two.text)


@given(st.lists(st.text("abcdefgh", min_size=1, max_size=9), min_size=1, max_size=80), st.integers(40, 80))
def test_a_wrapped_paragraph_comes_back_as_it_was(words, width):
    assert text_of(typed(textwrap.fill(" ".join(words), width))) == " ".join(words)


def test_line_numbers_stay_together_and_a_typed_rule_does_not_wrap(read):
    body = f"{textwrap.fill(FIRST, 32)}\n{'- ' * 16}x\nLeeds".split("\n")
    rows = [f"{number:2}    {line}" for number, line in enumerate([*body, "", "", ""], 1)]
    text = read(typed("\n\n".join(rows)))
    assert text.split()[: len(rows)] == [row.split()[0] for row in rows]
    assert "x\nLeeds" in text

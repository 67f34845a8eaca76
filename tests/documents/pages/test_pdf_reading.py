"""The words, the picture and the notes of a PDF's page."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from support import documents as d

SENTENCE = "Judy Hopkins paid a bill"
NOISE = random.Random(0).randbytes(40 * 12).hex()


def read(content, annotations="", entries=d.STRIP, **more):
    """A second page keeps the file readable."""
    second = "BT /G 12 Tf 50 700 Td (1) Tj ET"
    pages, skipped = d.pdf_pages(d.pdf_file([content, second], annotations, page_entries=entries, **more))
    return pages[0], skipped


def texts(page):
    return [word.text for word in page.words]


def line(content):
    return f"BT /F 12 Tf 50 700 Td {content} ET"


def ink_outside_words(page):
    picture = Image.fromarray(page.picture).convert("L")
    for word in page.words:
        if not word.place.typeset:
            ImageDraw.Draw(picture).polygon(word.place.box.corners, fill=255)
    return int((np.asarray(picture) < 200).sum())


def mapped(pairs, name="Helvetica"):
    """A font that says of each first letter that it is the second."""
    names = "".join(f"<{ord(shown):02x}> <{said.encode('utf-16-be').hex()}> " for shown, said in pairs.items())
    cmap = f"1 begincodespacerange <00> <ff> endcodespacerange {len(pairs)} beginbfchar {names}endbfchar"
    return {"font": f"/Subtype/Type1/BaseFont/{name}", "to_unicode": cmap}


WORDS = {
    "kerned": (line("[(A) 120 (V) -60 (A 1) 30 (2)] TJ"), "AVA 12"),
    "letter-spaced": (line("3 Tc (Nora 2024) Tj"), "Nora 2024"),
    "one word letter-spaced": (line("(written by ) Tj 3 Tc (NORA) Tj"), "written by NORA"),
    "glyph with replacement text": (line(r"(of) Tj /Span<</ActualText(fi)>>BDC (\256) Tj EMC (ce) Tj"), "office"),
    "gaps for spaces": (line("[(Nora) -250 (Vance)] TJ"), "Nora Vance"),
    "digits with gaps": (line("[(1) -330 (2) -330 (3) -330 (4)] TJ"), "1 2 3 4"),
    "cells by spacing": (line("20 Tc (123) Tj"), "1 2 3"),
    "change of size": (line("(12) Tj /F 10 Tf (34) Tj"), "1234"),
    "raised": (line("(10) Tj 5 Ts /F 8 Tf (2) Tj"), "10 2"),
    "cells at a border": (line("(12) Tj 13.6 0 Td (34) Tj") + " 0.5 w 63.5 690 m 63.5 720 l S", "12 34"),
    "cells that nearly touch": (line("(12) Tj 14.6 0 Td (34) Tj"), "12 34"),
    "cells that overlap": (line("(Vance) Tj 28 0 Td (100) Tj"), "Vance 100"),
    "ligature": (line(r"(of\256ce) Tj"), "office"),
    "accent before": (line(r"[(Ren) -110 (\302) 443 (ee)] TJ"), "Renée"),
    "accent after": (line(r"[(Mu) 443 (\310) -110 (ller)] TJ"), "Müller"),
    "hyphen at the end": (line("(Van-) Tj 0 -14 Td (ce) Tj"), "Van- ce"),
    "drawn out of order": (line("9 0 Td (ora) Tj 30 0 Td (V) Tj -38.7 0 Td (N) Tj"), "V Nora"),
    "twice for bold": (line("(Nora) Tj 0.4 0 Td (Nora) Tj"), "Nora"),
    "with a shadow": (line("(Nora) Tj 1.5 1 Td (Nora) Tj"), "Nora"),
}


@pytest.mark.parametrize("case", WORDS)
def test_words_end_where_a_reader_sees_them_end(case):
    content, expected = WORDS[case]
    assert texts(read(content)[0]) == expected.split()


@settings(max_examples=12, deadline=None)
@given(st.integers(0, 359), st.sampled_from([0, 90, 180, 270]))
def test_boxes_follow_the_text_and_hold_all_its_ink(slant, turn):
    cos, sin = np.cos(np.radians(slant)), np.sin(np.radians(slant))
    content = f"BT /F 12 Tf {cos:.5f} {sin:.5f} {-sin:.5f} {cos:.5f} 100 100 Tm (Judy Wolf) Tj ET"
    page, _ = read(content, entries=f"/MediaBox[0 0 612 792]/CropBox[30 20 170 180]/Rotate {turn}")
    assert [(word.text, word.place.box.angle) for word in page.words] == [
        (one, (turn - slant) % 360) for one in ("Judy", "Wolf")
    ]
    assert ink_outside_words(page) == 0
    assert 750 < (255 - page.picture[:, :, 0].astype(int)).sum() / 255 < 1100


@pytest.mark.parametrize(
    ("entries", "size", "points", "dpi"),
    [(d.STRIP, 12, (80, 200), 200), (d.STRIP, 3, (80, 200), 300), (f"{d.STRIP}/UserUnit 2", 12, (160, 400), 200)],
)
def test_a_page_keeps_its_size_and_small_print_gets_more_pixels(entries, size, points, dpi):
    page, _ = read(d.shown("Nora").replace("12 Tf", f"{size} Tf"), entries=entries)
    assert page.dpi == pytest.approx(dpi)
    assert np.array(page.picture.shape[:2]) * 72 / page.dpi == pytest.approx(points, abs=0.2)


@pytest.mark.parametrize("name", ["Helvetica", "Times-Italic", "Courier-Bold"])
@pytest.mark.parametrize("shift", [0, 1, 13, -32])
def test_a_font_that_says_other_letters_than_it_shows_is_not_read(name, shift):
    said = {
        one: chr(ord(one) + shift if shift < 0 else 97 + (ord(one) - 97 + shift) % 26)
        for one in SENTENCE
        if one.islower()
    }
    page, skipped = read(d.shown(SENTENCE), **mapped(said, name))
    assert (texts(page), "SCANNED_PAGE" in skipped) == (([], True) if shift else (SENTENCE.split(), False))
    assert ink_outside_words(page) == 0


@pytest.mark.parametrize(("said", "is_read"), [("WILMA HOPKS", True), ("wilma hopks", True), ("XJMNB IPQLT", False)])
def test_capitals_are_checked_by_their_widths_and_small_capitals_pass(said, is_read):
    page, _ = read(d.shown("WILMA HOPKS"), **mapped(dict(zip("WILMA HOPKS", said, strict=True))))
    assert texts(page) == said.split() * is_read


def test_a_word_with_an_unknown_glyph_is_blanked_and_a_bullet_is_not():
    page, skipped = read(d.shown("* Dear Jexrey Smith"), **mapped({"x": "\ue001", "*": "\uf0b7"}))
    assert (texts(page), skipped["SCANNED_PAGE"]) == (["•", "Dear", "Smith"], 1)
    assert ink_outside_words(page) == 0


@pytest.mark.parametrize("said", [" ", "\u200b"])
def test_a_word_is_blanked_if_one_of_its_glyphs_is_said_to_be_nothing(said):
    page, _ = read(d.shown("Dear Jexrey Smith"), **mapped({"x": said}))
    assert (texts(page), ink_outside_words(page)) == (["Dear", "Smith"], 0)


def type_3(glyphs, to_unicode=""):
    """A page in a font that has its own units and no names for its letters, as TeX's bitmap fonts do."""
    names = "".join(f"{code}/a{code} " for code in glyphs)
    shapes = "".join(f"/a{code} {9 + at} 0 R" for at, code in enumerate(glyphs))
    font = f"/Subtype/Type3/FontMatrix[1 0 0 1 0 0]/FontBBox[0 -20 60 70]/FirstChar 0/Widths[{'50 ' * 128}]"
    font += f"/Encoding<</Differences[{names}]>>/CharProcs<<{shapes}>>"
    return {"font": font, "streams": glyphs.values(), "to_unicode": to_unicode}


@pytest.mark.parametrize(("shift", "expected"), [(0, ["handy", "file"]), (1, [])])
def test_codes_are_taken_for_letters_where_the_shapes_bear_them_out(shift, expected):
    glyphs = {}
    for letter in "handy\x0cle":
        low, top = -20 * (letter == "y"), 70 if letter in "hd\x0cl" else 45
        glyphs[ord(letter) + shift] = f"50 0 5 {low} 45 {top} d1 5 {low} 40 {top - low} re f"
    codes = bytes(glyphs).hex()
    content = f"BT /F 0.12 Tf 50 700 Td [<{codes[:10]}> -30000 <{codes[10:]}>] TJ ET"
    assert texts(read(content, **type_3(glyphs))[0]) == expected


def test_neither_a_large_lone_glyph_nor_a_barcode_font_shows_its_ink():
    glyphs = {65: "50 0 0 0 45 70 d1 0 0 10 70 re 20 0 5 70 re 35 0 10 70 re f"}
    content = "BT /F 0.5 Tf 40 670 Td (A) Tj /F 0.2 Tf 50 0 Td (AAAAA) Tj ET"
    page, _ = read(content, **type_3(glyphs, mapped({"A": "A"})["to_unicode"]))
    assert [(word.text, word.place.typeset) for word in page.words] == [("A", (0, 0, 0))]
    assert ink_outside_words(page) == 0


def test_only_the_last_of_many_corrections_is_read():
    covered = (f"1 g 45 690 90 25 re f 0 g {d.shown(word)}" for word in ("Ada", "Bea", "Cem", "Dan", "Eve", "Nobody"))
    assert texts(read(" ".join(covered))[0]) == ["Nobody"]


def test_mirrored_text_does_not_discredit_its_font():
    page, _ = read(d.shown(SENTENCE) + " BT /F 12 Tf -1 0 0 1 150 670 Tm (Judy Hopkins) Tj ET")
    assert texts(page) == SENTENCE.split()


def test_replacement_text_is_typeset_in_place_of_what_it_replaces():
    page, _ = read(f"/Span<</ActualText(Someone)>>BDC {d.shown('Nora Vance')} EMC")
    assert [(word.text, word.place.typeset) for word in page.words] == [("Someone", (0, 0, 0))]
    assert page.picture.min() == 255


def test_a_watermark_over_text_is_typeset_and_the_text_keeps_its_colour():
    page, _ = read(f"0.8 g BT /F 40 Tf 50 690 Td (DRAFT) Tj ET 1 0 0 rg {d.shown('Nora Vance')}")
    assert [word.place.typeset for word in page.words] == [(204, 204, 204), None, None]
    assert page.picture[:, :, 0].min() == 255
    assert page.picture[:, :, 1].min() == 0


def test_white_text_stays_legible_where_its_photograph_is_blanked():
    dark = bytes(one // 2 for one in bytes.fromhex(NOISE)).hex()
    page, skipped = read(
        f"q 120 0 0 36 45 688 cm BI /W 40 /H 12 /CS /G /BPC 8 /F /AHx ID {dark}> EI Q 1 g {d.shown('Nora')}"
    )
    left, top, right, bottom = map(int, page.words[0].place.box[:4])
    assert np.ptp(page.picture[top:bottom, left:right]) > 120
    assert skipped["PICTURE"] == 1


def test_fields_and_typed_notes_have_places_and_a_password_is_left_out():
    page, skipped = read(
        d.shown("Form"),
        "<</Subtype/Widget/FT/Tx/Rect[90 690 200 710]/T(name)/V(Nora)/DA(/F 10 Tf)>>"
        "<</Subtype/Widget/FT/Tx/Ff 8192/Rect[90 665 200 685]/T(pin)/V(4711)>>"
        "<</Subtype/FreeText/Rect[90 715 200 735]/Contents(Call her)>>",
    )
    assert [(note.caption, note.text, len(note.places)) for note in page.notes if note.text] == [
        ("name", "Nora", 1),
        ("Note", "Call her", 1),
    ]
    assert (ink_outside_words(page), skipped) == (0, {"HIDDEN_TEXT": 1})


def test_a_check_box_shows_whether_it_is_ticked():
    box = "<</Subtype/Widget/FT/Btn/Rect[100 700 112 712]/T(agreed)/AS/{}>>"
    ticked, empty = (ink_outside_words(read(d.shown("Form"), box.format(state))[0]) for state in ("Yes", "Off"))
    assert ticked > 2 * empty > 0


@pytest.mark.parametrize(("last", "expected"), [(0, ["Nora", "Vance"]), (78, ["Vance"])])
def test_the_layer_of_a_scan_is_not_read_where_the_scan_was_scribbled_out(last, expected):
    scan = f"q 200 0 0 80 30 660 cm BI /W 200 /H 1 /CS /G /BPC 8 /F /AHx ID {'00ffffff' * 50}> EI Q"
    scribble = "".join(f"{left} 695 1.2 18 re f " for left in range(48, last, 4))
    assert texts(read(f"{scan} {scribble} 3 Tr {d.shown('Nora Vance')}")[0]) == expected


def test_without_ocr_a_scan_comes_back_blank():
    page, skipped = read(f"q 200 0 0 80 30 660 cm BI /W 40 /H 12 /CS /G /BPC 8 /F /AHx ID {NOISE}> EI Q")
    assert (page.picture.min(), page.blanked_share, skipped["SCANNED_PAGE"]) == (255, 1, 1)

import io
import re
from itertools import pairwise

import numpy as np
import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageSequence
from pypdf import PdfReader

from leakgauge.formats.documents.pages.page import Box, Place
from leakgauge.formats.documents.pages.paint import COVER, paint
from leakgauge.formats.documents.pages.sheet import EditedPage, Placed, Sheet
from leakgauge.formats.documents.pdf.write import write
from leakgauge.formats.documents.picture.write import write_jpeg, write_png, write_tiff
from leakgauge.model.document import Edit

ROWS, COLUMNS = 200, 420
TOKEN = "<PERSON:" + "AAb7-x_Q" * 14 + ">"
quick = settings(max_examples=40, deadline=None, derandomize=True)


def inside(box, margin=0):
    """The pixels whose middle is in the box."""
    y, x = np.arange(ROWS)[:, None] + 0.5, np.arange(COLUMNS) + 0.5
    cos, sin = np.cos(np.radians(box.angle)), np.sin(np.radians(box.angle))
    x, y = x * cos + y * sin, y * cos - x * sin
    return (box.left - margin <= x) & (x <= box.right + margin) & (box.top - margin <= y) & (y <= box.bottom + margin)


def page_of(text, replacements=(), *, angle=0, typeset=None):
    """Each character is 10 pixels wide, and each word that is in the picture is a dark bar."""
    picture, placed = np.full((ROWS, COLUMNS, 3), 255, np.uint8), []
    x, y, *_ = Box.around([(COLUMNS / 2, ROWS / 2)], angle)
    for word in re.finditer(r"\S+", text):
        left = x - 90 + 10 * (word.start() - text.rfind("\n", 0, word.start()) - 1)
        top = y - 40 + 26 * text.count("\n", 0, word.start())
        box = Box(left, top, left + 10 * len(word[0]), top + 20, angle)
        placed.append(Placed(*word.span(), Place(box, typeset)))
        picture[inside(box)] = 255 if typeset else 40
    edits = [
        Edit(text.index(old), text.index(old) + len(old), "person", new) for old, new in dict(replacements).items()
    ]
    return EditedPage(Sheet(picture, 144, placed), text, edits)


def words(page):
    return [run.text for run in paint(page).runs]


def pixels(page):
    return np.array(paint(page).picture.convert("RGB"))


def written(writer, *pages):
    writer(stream := io.BytesIO(), iter(pages))
    return stream.getvalue()


def texts(pdf):
    by_pdfium = pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_range()
    return by_pdfium, PdfReader(io.BytesIO(pdf), strict=True).pages[0].extract_text()


def test_what_is_left_of_a_word_stands_around_its_replacements():
    page = page_of("to (Ann/Bob), now", {"Ann": "[A]", "Bob": "[B]"})
    assert words(page) == ["to", "([A]/[B]),", "now"]


def test_a_value_on_two_lines_is_written_once_where_it_has_most_room():
    page = page_of("by (Al\nBergmann) now", {"Al\nBergmann": "[NAME]"})
    assert words(page) == ["by", "(", "[NAME])", "now"]


@pytest.mark.parametrize("between", ["nothing", "rule", "word"])
def test_the_words_of_a_value_share_a_cover_unless_something_is_between_them(between):
    page = page_of("Ann Berg x", {"Ann Berg": ""})
    if between == "rule":
        page.sheet.picture[:, 155] = 0
    if between == "word":
        page.sheet.placed[2] = Placed(9, 10, Place(Box(154, 60, 156, 80)))
    assert tuple(pixels(page)[70, 155]) == {"nothing": COVER, "rule": (0, 0, 0), "word": (255, 255, 255)}[between]


def test_a_long_label_takes_free_room_up_to_a_rule():
    page = page_of("to Al", {"Al": "[REDACTED_PERSON]"})
    page.sheet.picture[:, 250] = 0
    assert 220 < paint(page).runs[1].box.right < 250
    assert not pixels(page)[:, 250].any()


def test_an_empty_stretch_is_covered():
    page = page_of("data")
    page.sheet.placed[0] = page.sheet.placed[0]._replace(end=0)
    assert (pixels(page)[inside(page.sheet.placed[0].place.box, -1)] == COVER).all()
    assert words(page) == []


def test_typeset_text_has_its_colour_and_wipes_nothing():
    page = page_of("DRAFT Berg", {"Berg": "X"}, typeset=(200, 0, 0))
    page.sheet.picture[61] = 0
    assert not pixels(page)[61].any()
    assert (abs(pixels(page).astype(int) - (200, 0, 0)).max(axis=2) < 30).any()


def test_each_place_of_a_field_shows_its_text_wrapped_inside_it():
    boxes = Box(10, 10, 130, 80), Box(200, 10, 300, 40)
    text = "Ann lives in a small house\nby the sea"
    sheet = Sheet(page_of("").sheet.picture, 144, [Placed(0, len(text), Place(box, (0, 0, 0), 20)) for box in boxes])
    page = EditedPage(sheet, text, [Edit(0, 3, "person", "Zoë")])
    assert words(page) == 2 * text.replace("Ann", "Zoë").split()
    assert (pixels(page)[~inside(boxes[0], 2) & ~inside(boxes[1], 2)] == 255).all()


def test_letters_of_other_alphabets_have_glyphs_of_their_own():
    drawn = [pixels(page_of(letter, typeset=(0, 0, 0))).tobytes() for letter in "éñßãœłőžΩжệ\U000f0000"]
    assert len(set(drawn)) == len(drawn)


angles = st.sampled_from([0, 90, 180, 270]) | st.floats(-180, 180)


@quick
@given(angles, st.integers(0, 24), st.integers(1, 12), st.text(max_size=30))
def test_no_pixel_of_a_touched_word_survives_and_other_words_stay(angle, start, length, new):
    page = page_of("one two three\nfour five, x\nsix seven", angle=angle)
    page = page._replace(edits=[Edit(start, start + length, "person", new)])
    before, kept = pixels(page), np.zeros((ROWS, COLUMNS), bool)
    for word in page.sheet.placed:
        if word.start < start + length and start < word.end:
            page.sheet.picture[inside(word.place.box, 0.5)] = (255, 0, 0)
        else:
            kept |= inside(word.place.box)
    assert (pixels(page) == before).all()
    assert (before[kept] == 40).all()


edges = st.floats(-50, 450) | st.floats(-1e9, 1e9)
places = st.builds(
    Place,
    st.builds(Box, edges, edges, edges, edges, angles),
    st.none() | st.just((0, 0, 200)),
    st.none() | st.floats(0, 500),
)


@quick
@given(places, places, st.text(st.characters()) | st.sampled_from(["", " ", "\ud800)\\", TOKEN * 20, "a " * 300]))
def test_no_text_or_box_makes_a_writer_fail(one, other, new):
    sheet = Sheet(page_of("").sheet.picture, 144, [Placed(0, 3, one), Placed(4, 8, other)])
    page = EditedPage(sheet, "Ann Berg", [Edit(0, 6, "person", new)])
    pdf = written(write, page)
    assert "rg" in texts(pdf)[1]
    assert pypdfium2.PdfDocument(pdf)[0].render().width == COLUMNS / 2
    assert Image.open(io.BytesIO(written(write_png, page))).size == (COLUMNS, ROWS)


@pytest.mark.parametrize("angle", [0, 2, -2, 90, 270])
def test_a_pdf_gives_whole_words_and_lines_in_order(angle):
    page = page_of("to Al or Bo, now\nand Cyril too", {"Al": TOKEN, "Bo": "Łucja 王𠮷", "Cyril": "***"}, angle=angle)
    for text in texts(written(write, page)):
        lines = [line.split() for line in text.splitlines()]
        assert lines == [["to", TOKEN, "or", "Łucja", "王𠮷,", "now"], ["and", "***", "too"]]


@pytest.mark.parametrize("angle", [0, 2, 30, 90])
def test_a_word_of_the_text_layer_lies_on_its_ink(angle):
    page = page_of("one two", angle=angle)
    (shown,) = pypdfium2.PdfDocument(written(write, page))
    left, bottom, right, top = shown.get_textpage().get_charbox(5)
    x, y = shown.render(2).get_posconv(shown).to_bitmap((left + right) / 2, (top + bottom) / 2)
    assert inside(page.sheet.placed[1].place.box, -4)[y, x]


@pytest.mark.parametrize("colours", [0, 3, 400])
def test_a_pdf_shows_the_painted_pixels_and_holds_nothing_else(colours):
    page = page_of("to Berg", {"Berg": "X"})
    page.sheet.picture[0, :colours] = np.random.default_rng(0).integers(256, size=(colours, 3))
    pdf = written(write, page, page)
    reader = PdfReader(io.BytesIO(pdf), strict=True)
    assert [list(one.mediabox) for one in reader.pages] == 2 * [[0, 0, COLUMNS / 2, ROWS / 2]]
    assert (set(reader.trailer), set(reader.root_object)) == ({"/Size", "/Root"}, {"/Type", "/Pages"})
    assert (pypdfium2.PdfDocument(pdf)[1].render(2, rev_byteorder=True).to_numpy() == pixels(page)).all()
    assert pdf == written(write, page, page)


def test_a_pdf_is_written_page_by_page():
    stream, lengths = io.BytesIO(), []
    write(stream, (lengths.append(stream.tell()) or page_of("one") for _ in range(3)))
    assert all(before < after for before, after in pairwise(lengths))


@pytest.mark.parametrize(("writer", "count"), [(write_png, 1), (write_jpeg, 1), (write_tiff, 3)])
def test_a_picture_keeps_its_size_and_resolution(writer, count):
    pages = [page_of("to Berg", {"Berg": "X" * number}) for number in range(count)]
    picture = Image.open(io.BytesIO(written(writer, *pages)))
    for frame, page in zip(ImageSequence.Iterator(picture), pages, strict=True):
        assert [round(float(dpi)) for dpi in frame.info["dpi"]] == [144, 144]
        assert not {"exif", "icc_profile", "comment", "xmp"} & set(frame.info)
        assert abs(np.array(frame.convert("RGB"), int) - pixels(page)).max() <= (30 if writer is write_jpeg else 0)


def test_a_value_shares_a_cover_at_the_edge_of_a_shaded_cell():
    page = page_of("Al Li", {"Al Li": ""})
    page.sheet.picture[60:80, 120:300] = 90
    assert tuple(pixels(page)[70, 145]) == COVER


def test_a_grainy_page_is_stored_in_fewer_shades():
    page = page_of("")
    page.sheet.picture[:] = np.random.default_rng(0).integers(200, 256, (ROWS, COLUMNS, 1))
    pdf = written(write, page)
    assert len(pdf) < len(written(write_png, page)) / 2
    assert abs(pypdfium2.PdfDocument(pdf)[0].render(2).to_numpy() - page.sheet.picture.astype(int)).max() <= 8

"""Only plain lines and backgrounds, and the words that were read, stay on a page."""

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from PIL import Image, ImageColor, ImageDraw, ImageFilter, ImageFont

from leakgauge.formats.documents.pages.ground import keep_plain
from leakgauge.formats.documents.pages.page import Box, Place, Word
from leakgauge.formats.documents.pages.unread import with_words

DPI = 200
quick = settings(max_examples=15, deadline=None, derandomize=True, phases=[Phase.generate])


def sheet(colour="white", size=(1000, 700)):
    picture = Image.new("RGB", size, colour)
    return picture, ImageDraw.Draw(picture)


def write(draw, at, text, size=28, colour="black"):
    font = ImageFont.load_default(size)
    draw.text(at, text, colour, font)
    left, top, right, bottom = draw.textbbox(at, text, font)
    return Box(left - 2, top - 2, right + 2, bottom + 2)


def grid(draw, colour="black"):
    for y in range(100, 401, 60):
        draw.line((100, y, 900, y), colour, 2)
    for x in range(100, 901, 200):
        draw.line((x, 100, x, 400), colour, 2)


def scanned(picture, angle, shadow=0.0):
    turned = picture.rotate(-angle, Image.Resampling.BICUBIC, center=(0, 0), fillcolor="white")
    lit = np.asarray(turned.filter(ImageFilter.GaussianBlur(0.6))) * np.linspace(1, 1 - shadow, picture.width)[:, None]
    return (lit + np.random.default_rng(0).normal(0, 8, (*lit.shape[:2], 1))).clip(0, 255).astype(np.uint8)


def differing(one, other, by=60):
    return np.abs(np.asarray(one, int) - np.asarray(other, int)).max(axis=2) > by


def shows_no_shape(picture):
    """At most pale rectangles, however much the contrast is stretched."""
    return len(np.unique(picture[..., 0])) <= 2 and len({row.tobytes() for row in picture}) <= 8


PLAIN = {
    "grid": grid,
    "shaded cells": lambda draw: (draw.rectangle((100, 100, 900, 160), "lightblue"), grid(draw)),
    "banner": lambda draw: draw.rectangle((0, 0, 1000, 120), "navy"),
    "redaction bars": lambda draw: [draw.rectangle((100, y, 400 + y, y + 30), "black") for y in (100, 144, 188)],
    "first row and column": lambda draw: [draw.rectangle((100, 100, *to), "grey") for to in ((900, 160), (300, 400))],
    "rounded box": lambda draw: draw.rounded_rectangle((100, 100, 600, 300), 24, "orange"),
    "rounded frame": lambda draw: draw.rounded_rectangle((100, 100, 600, 300), 24, None, "black", 2),
    "check box": lambda draw: draw.rectangle((100, 100, 127, 127), None, "black", 2),
    "underline": lambda draw: draw.line((100, 100, 140, 100), "blue", 2),
    "bullet": lambda draw: draw.ellipse((100, 100, 111, 111), "black"),
    "hollow bullet": lambda draw: draw.circle((100, 100), 6, None, "black", 2),
    "radio buttons": lambda draw: [
        *(draw.circle((100, y), 14, None, "black", 2) for y in (100, 140, 180)),
        draw.circle((100, 140), 7, "black"),
    ],
}


@pytest.mark.parametrize("name", PLAIN)
def test_a_plain_shape_stays_where_it_was(name):
    picture, draw = sheet()
    PLAIN[name](draw)
    plain = keep_plain(np.asarray(picture), DPI)
    assert plain.areas == 0
    assert not plain.blanked.any()
    blurred = [one.filter(ImageFilter.BoxBlur(4)) for one in (picture, Image.fromarray(plain.picture))]
    assert differing(*blurred).sum() <= 0.02 * differing(picture, sheet()[0]).sum()
    assert plain.picture.min() <= np.min(picture) + 60


@quick
@given(
    text=st.sampled_from(["Ellen Hill", "HELLO", "0171 4471", "FIT", "Otto", "D4"]),
    size=st.integers(14, 400),
    colours=st.sampled_from([("white", "black"), ("white", "#e8e8e8"), ("#181818", "white"), ("ivory", "red")]),
    turn=st.sampled_from([0, 3, 90]),
)
def test_unread_text_goes_and_is_marked(text, size, colours, turn):
    picture, draw = sheet(colours[0], (5 * size + 300, size + 400))
    write(draw, (100, 150), text, size, colours[1])
    picture = picture.rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor=colours[0])
    ink = differing(picture, sheet(colours[0], picture.size)[0], 12)
    plain = keep_plain(np.asarray(picture), DPI)
    assert plain.areas
    assert plain.blanked[ink].mean() > 0.95
    assert differing(plain.picture, sheet(colours[0], picture.size)[0], 30).sum() < 0.1 * ink.sum()


def test_text_too_faint_to_notice_goes_too():
    picture, draw = sheet()
    write(draw, (100, 100), "Ellen Hill", 120, "#fcfcfc")
    assert (keep_plain(np.asarray(picture), DPI).picture == 255).all()


def test_print_that_shows_through_goes_from_a_word_that_was_read():
    picture, draw = sheet()
    write(draw, (90, 104), "Ellen Hill", 60, "#e0ffe0")
    box = write(draw, (100, 100), "Paying", 60)
    plain = keep_plain(np.asarray(picture), DPI, [box])
    assert not (plain.picture == (0xE0, 0xFF, 0xE0)).all(axis=2).any()
    assert not differing(plain.picture, picture).any()


@pytest.mark.parametrize("colours", [("white", "black"), ("navy", "white")])
@pytest.mark.parametrize("small_print", ["", "Ellen Hill"])
def test_a_headline_is_typeset_if_its_box_holds_print_that_was_not_read(colours, small_print):
    picture, draw = sheet(colours[0])
    box = write(draw, (100, 100), "Lately", 160, colours[1])
    write(draw, (120, box.bottom - 26), small_print, 20, colours[1])
    page = with_words(np.asarray(picture), DPI, [Word("Lately", Place(box))])
    assert page.words[0].place.typeset == (ImageColor.getrgb(colours[1]) if small_print else None)
    assert bool(page.blanked_areas) == bool(small_print)
    assert not differing(page.picture, sheet(colours[0])[0] if small_print else picture).any()


def test_a_lone_round_letter_and_a_grid_of_bubbles_are_no_radio_buttons():
    picture, draw = sheet()
    for at, letter in enumerate("CGQDec0869@"):
        write(draw, (50 + 80 * at, 50), letter)
    for x, y in np.ndindex(6, 6):
        draw.circle((100 + 44 * x, 200 + 44 * y), 14, "black" if x == y else None, "black", 2)
    assert keep_plain(np.asarray(picture), DPI).picture.min() > 200


def test_letters_built_of_separate_tiles_go():
    picture, draw = sheet()
    for row, tiles in enumerate(["### #  ", "#   #  ", "##  #  ", "#   #  ", "### ###"]):
        for x in (100 + 50 * column for column, tile in enumerate(tiles) if tile == "#"):
            draw.rectangle((x, 100 + 50 * row, x + 44, 144 + 50 * row), "black")
    assert keep_plain(np.asarray(picture), DPI).picture.min() > 200


@quick
@given(module=st.integers(2, 10), height=st.integers(60, 500), turn=st.sampled_from([0, 90]), seed=st.integers(0, 99))
def test_a_barcode_goes(module, height, turn, seed):
    picture, draw = sheet(size=(400 + 110 * module, 900))
    edges = 100 + module * np.random.default_rng(seed).integers(1, 5, 40).cumsum()
    for left, right in edges.reshape(-1, 2):
        draw.rectangle((left, 100, right - 1, 100 + height), "black")
    picture = np.asarray(picture.rotate(turn, expand=True))
    plain = keep_plain(picture, DPI)
    assert plain.areas
    assert (plain.picture < 200).sum() < 0.1 * (picture < 200).sum()


@pytest.mark.parametrize("module", [3, 8, 24])
def test_a_square_code_goes(module):
    picture, _ = sheet(size=(1200, 1000))
    picture.paste(Image.fromarray(np.random.default_rng(0).random((21, 21)) > 0.5).resize((21 * module,) * 2), (99, 99))
    plain = keep_plain(np.asarray(picture), DPI)
    assert plain.areas == 1
    assert shows_no_shape(plain.picture)


def test_a_portrait_goes_with_its_outline():
    picture, draw = sheet()
    draw.ellipse((300, 100, 560, 440), "tan")
    draw.pieslice((220, 420, 640, 800), 180, 360, "navy")
    for x in (370, 460):
        draw.ellipse((x, 220, x + 30, 240), "black")
    plain = keep_plain(np.asarray(picture.filter(ImageFilter.GaussianBlur(3))), DPI)
    assert plain.areas == 1
    assert shows_no_shape(plain.picture)


def test_a_signature_goes_and_the_grid_beneath_it_stays():
    picture, draw = sheet()
    grid(draw)
    bare, t = picture.copy(), np.linspace(0, 40, 500)
    draw.line(list(zip(250 + 9 * t + 22 * np.cos(t), 220 + 40 * np.sin(1.1 * t), strict=True)), "blue", 3)
    plain = keep_plain(np.asarray(picture), DPI)
    assert plain.areas == 1
    assert differing(plain.picture, bare, 128).sum() < 0.02 * differing(bare, sheet()[0]).sum()
    assert (plain.picture[..., 0] == plain.picture[..., 2]).all()


@pytest.mark.parametrize(("angle", "shadow"), [(0, 0), (2, 0), (-3, 0.4)])
def test_a_scan_keeps_the_words_that_were_read_and_loses_its_noise(angle, shadow):
    picture, draw = sheet()
    grid(draw)
    boxes = [write(draw, (120, y), "Paying")._replace(angle=angle) for y in (115, 175, 235)]
    scan = scanned(picture, angle, shadow)
    assert keep_plain(scan, DPI).areas == 3
    plain = keep_plain(scan, DPI, boxes)
    assert plain.areas == 0
    assert (plain.picture[500:] == plain.picture[-1, -1]).all()
    clean = scanned(picture, angle)
    assert differing(plain.picture, clean, 128).sum() < 0.03 * (clean[..., 0] < 128).sum()


@quick
@given(
    height=st.integers(1, 80),
    width=st.integers(1, 80),
    grain=st.integers(1, 30),
    dpi=st.sampled_from([1, 72, 200, 600, 10_000]),
)
def test_any_picture_comes_back_in_its_size(height, width, grain, dpi):
    tiles = np.random.default_rng(grain).integers(0, 256, (80, 80, 3), np.uint8)
    picture = tiles.repeat(grain, axis=0)[:height].repeat(grain, axis=1)[:, :width]
    before = picture.copy()
    plain = keep_plain(picture, dpi, [Box(-5, -5, 9, 9)])
    assert plain.picture.shape == picture.shape
    assert plain.blanked.shape == (height, width)
    assert (picture == before).all()

"""What poppler and Tesseract read in a PDF that was written here."""

import os
import re
import subprocess

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFont

from leakgauge.formats.documents.pages.page import Box, Place
from leakgauge.formats.documents.pages.sheet import EditedPage, Placed, Sheet
from leakgauge.formats.documents.pdf.write import write
from leakgauge.model.document import Edit, apply_edits

pytestmark = pytest.mark.live

TEXT = """The judge asked Quillon about the property and the agency in July
but (Zorvath Yevgen), who kept the books, had already left the country
and nobody at the meeting could say when the money would be paid"""
TOKEN = "[PERSON:enc1:" + "MWFV2HPT" * 8 + "]"
EDITS = [
    Edit(*re.search(old, TEXT).span(), "person", new)
    for old, new in [("Quillon", TOKEN), ("Zorvath Yevgen", "Łucja Ødegård")]
]


def written(path, angle):
    picture, font, placed = Image.new("RGB", (1200, 1100), "white"), ImageFont.load_default(30), []
    x, y, *_ = Box.around([(600, 550)], angle)
    for word in re.finditer(r"\S+", TEXT):
        before = TEXT[: word.start()].split("\n")
        left, top = 100 + font.getlength(before[-1]) * 1.05, 460 + 37 * len(before)
        ImageDraw.Draw(picture).text((left, top), word[0], "black", font)
        left, top = left + x - 600, top + y - 550
        placed.append(Placed(*word.span(), Place(Box(left, top, left + font.getlength(word[0]), top + 36, angle))))
    turned = picture.rotate(-angle, Image.Resampling.BICUBIC, fillcolor="white")
    with path.open("wb") as stream:
        write(stream, [EditedPage(Sheet(np.array(turned), 200, placed), TEXT, EDITS)])
    return path


def run(*command):
    return subprocess.run(
        command, capture_output=True, text=True, check=True, env=os.environ | {"OMP_THREAD_LIMIT": "1"}
    )


@pytest.mark.parametrize("angle", [0, -1, 2, 90, 181, 270])
@pytest.mark.parametrize("options", [[], ["-layout"]])
def test_pdftotext_gives_the_anonymized_lines(tmp_path, angle, options):
    result = run("pdftotext", *options, written(tmp_path / "a.pdf", angle), "-")
    lines = [line.split() for line in result.stdout.splitlines() if line.strip()]
    assert lines == [line.split() for line in apply_edits(TEXT, EDITS).splitlines()]
    assert not result.stderr


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_turned_page_is_shown_as_it_was(tmp_path, angle):
    (page,), (upright,) = (pdfium.PdfDocument(written(tmp_path / f"{one}.pdf", one)) for one in (angle, 0))
    shown, expected = (one.render(200 / 72, grayscale=True).to_pil() for one in (page, upright))
    inked = [ImageChops.invert(one).getbbox() for one in (shown, expected.rotate(-angle, fillcolor=255))]
    assert inked[0] == pytest.approx(inked[1], abs=8)


def test_tesseract_reads_the_neighbours_of_a_cover_and_nothing_under_it(tmp_path):
    assert not run("pdftoppm", "-r", "200", "-singlefile", written(tmp_path / "a.pdf", 1), tmp_path / "a").stderr
    seen = set(re.findall(r"\w+", run("tesseract", tmp_path / "a.ppm", "-").stdout))
    assert set(re.findall(r"\w+", TEXT)) - seen == {"Quillon", "Zorvath", "Yevgen"}

"""Pictures read by the real engine."""

import os
import random
import subprocess
import sys

import fontpkg_roboto
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps, ImageSequence

from support.documents import anonymize

pytestmark = pytest.mark.live

FONT = fontpkg_roboto.ROOT / "files" / "Roboto[wdth,wght].ttf"
LETTER = "Please write to nora@example.org\nbefore the 5550 boxes arrive."


def printed(text, size=28):
    picture = Image.new("L", (620, 60 + 40 * len(text.splitlines())), 255)
    ImageDraw.Draw(picture).text((30, 25), text, 0, ImageFont.truetype(FONT, size), spacing=12)
    return picture


def read(picture, within=None):
    from leakgauge.formats.documents.pages.ocr import read_words

    return read_words(np.array(picture.convert("RGB")), 200, np.array(within or Image.new("1", picture.size, 1)))


def texts(words):
    return [word.text for word in words]


@pytest.mark.parametrize("angle", [0, 2, -5, 90, 181.5, 270])
def test_a_turned_page_is_read_and_its_boxes_hold_all_its_ink(angle):
    picture = printed(LETTER).rotate(-angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    words = read(picture)
    assert texts(words) == LETTER.split()
    (found,) = {word.place.box.angle for word in words}
    assert abs((found - angle + 180) % 360 - 180) < 0.6
    for word in words:
        ImageDraw.Draw(picture).polygon(word.place.box.corners, 255)
    assert np.array(picture).min() > 200


@pytest.mark.parametrize(("blur", "noise", "specks"), [(1.2, 8, 0), (0.6, 25, 0), (0, 0, 0.01)])
def test_a_poor_scan_loses_no_word(blur, noise, specks):
    text, chance = "On 14 May 2021, I did say it was\na minimum (see page 57).", np.random.default_rng(0)
    picture = printed(text, 26).rotate(1.5, Image.Resampling.BICUBIC, fillcolor=255)
    grey = np.array(picture.filter(ImageFilter.GaussianBlur(blur))) + chance.normal(0, noise, picture.size[::-1])
    grey = np.where(chance.random(grey.shape) < specks, 255 - grey, grey)
    assert texts(read(Image.fromarray(grey.clip(0, 255).astype(np.uint8)))) == text.split()


def test_accents_are_read_light_on_dark():
    text = "Größe für Bücher, señor Muñoz\nFrançois a été à la città\ncoördinatie, ação não"
    assert texts(read(ImageOps.invert(printed(text)))) == text.split()


def test_other_scripts_are_left_out():
    assert texts(read(printed("Иванов Сергей, Москва\nΓιώργος Παπαδόπουλος\nKind regards"))) == ["Kind", "regards"]


def test_wavering_letters_are_left_out():
    picture, chance, x = printed("Filled in by\n\n\n"), random.Random(1), 30
    for letter in "Maria Keller 0171 534":
        font = ImageFont.truetype(FONT, chance.randint(34, 42))
        ImageDraw.Draw(picture).text((x, 140 + chance.randint(-3, 3)), letter, 0, font, "ls")
        x += font.getlength(letter) + 1
    assert texts(read(picture)) == ["Filled", "in", "by"]


def test_a_line_across_two_tiles_of_the_search_is_read_whole():
    picture = Image.new("L", (2800, 140), 255)
    picture.paste(printed(LETTER), (2100, 0))
    assert texts(read(picture)) == LETTER.split()


def test_only_the_marked_lines_are_read():
    within = Image.new("1", (picture := printed(LETTER)).size)
    within.paste(1, (0, 66, 620, 96))
    assert texts(read(picture, within)) == LETTER.splitlines()[1].split()


@pytest.mark.parametrize(
    ("name", "kind", "written"),
    [("a.png", "PNG", "PNG"), ("a.jpeg", "JPEG", "JPEG"), ("a.png", "JPEG", "PNG"), ("a.tiff", "TIFF", "TIFF")],
)
def test_a_picture_comes_back_upright_without_its_address_or_its_exif(tmp_path, name, kind, written):
    exif, picture = Image.Exif(), printed(LETTER).rotate(90, expand=True)
    exif.update({274: 6, 315: "Zorvath"})
    more = {"save_all": True, "append_images": [picture]} if kind == "TIFF" else {}
    picture.save(tmp_path / name, kind, exif=exif, dpi=(200, 200), **more)
    _, skipped = anonymize(tmp_path / name, tmp_path / "out")

    (path,) = (one for one in (tmp_path / "out" / "anonymized").iterdir() if one.suffix != ".txt")
    with Image.open(path) as output:
        assert output.format == written
        assert [page.size for page in ImageSequence.Iterator(output)] == [picture.size[::-1]] * (2 if more else 1)
    assert b"Zorvath" not in path.read_bytes()
    assert skipped["metadata"]
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    seen = subprocess.run(["tesseract", path, "-"], env=environment, capture_output=True, text=True, check=True).stdout
    assert "boxes arrive" in seen
    assert "nora" not in seen
    assert "rapidocr" not in sys.modules  # its code can download models


def test_a_picture_past_the_limit_fails_alone(tmp_path):
    (folder := tmp_path / "in").mkdir()
    Image.new("1", (7100, 7100)).save(folder / "large.png")
    (folder / "note.txt").write_text("Write to nora@example.org")
    large, note = anonymize(folder, tmp_path / "out")[0].outcomes
    assert "limit of 50,000,000 pixels" in large.document.error
    assert "nora" not in note.output.text

"""What a picture's file shows, before anything is read in it."""

import io
import struct
import zlib
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageOps, PngImagePlugin

from leakgauge.formats.documents.picture import read as reader
from leakgauge.formats.skipped import Skip
from leakgauge.formats.table import RowError
from leakgauge.model import limits

CORNER = Image.new("L", (64, 32), 255)
CORNER.paste(0, (0, 0, 16, 16))


def saved(picture, kind, **options):
    picture.save(content := io.BytesIO(), kind, **options)
    return content.getvalue()


@pytest.fixture
def shown(monkeypatch):
    """Each page's pixels and dpi as they are handed on, and the skipped counts."""
    monkeypatch.setattr(reader, "read_picture", lambda *given: given)

    def read(content):
        found, skipped = [], Counter()
        reader.read(content, SimpleNamespace(add=found.append, skipped=skipped))
        return found, +skipped

    return read


def looks_like(pixels, picture):
    expected = np.array(picture.convert("RGB"), int)
    return pixels.shape == expected.shape and np.abs(pixels - expected).mean() < 3


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        *(("PNG", mode) for mode in ("1", "L", "P", "LA", "RGBA")),
        *(("JPEG", mode) for mode in ("L", "RGB", "CMYK")),
        *(("TIFF", mode) for mode in ("1", "P", "RGBA", "CMYK", "F")),
    ],
)
def test_each_kind_of_pixel_shows_the_same(shown, kind, mode):
    ((pixels, _),), skipped = shown(saved(CORNER.convert(mode), kind))
    assert looks_like(pixels, CORNER)
    assert not skipped


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
@pytest.mark.parametrize("white", [4095, 65535])
def test_deep_greys_are_scaled(shown, kind, white):
    deep = Image.fromarray(np.array([[0, white // 2, white]], np.uint16))
    assert shown(saved(deep, kind))[0][0][0][0, :, 0].tolist() == [0, 127, 255]


def test_transparent_pixels_become_white(shown):
    clear = CORNER.convert("RGBA")
    clear.putalpha(0)
    for content in (saved(clear, "PNG"), saved(clear, "TIFF"), saved(CORNER.convert("P"), "PNG", transparency=0)):
        assert shown(content)[0][0][0].min() == 255


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_the_orientation_is_applied_once(shown, kind, orientation):
    exif = Image.Exif()
    exif.update({274: orientation, 315: "Zorvath"})
    tagged = CORNER.copy()
    tagged.info["exif"] = exif.tobytes()
    ((pixels, _),), skipped = shown(saved(CORNER, kind, exif=exif))
    assert looks_like(pixels, ImageOps.exif_transpose(tagged))
    assert skipped == {Skip.METADATA: 1}


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
@pytest.mark.parametrize("exif", [b"Exif\0\0nonsense", b"Exif\0\0II*\0\x08\0\0\0\x09\0cut"])
def test_damaged_exif_is_passed_over_in_silence(shown, recwarn, kind, exif):
    assert looks_like(shown(saved(CORNER, kind, exif=exif))[0][0][0], CORNER)
    assert not recwarn


def test_a_fax_gets_square_pixels_on_each_page(shown):
    page = CORNER.convert("1")
    found, _ = shown(saved(page, "TIFF", compression="group4", dpi=(200, 100), save_all=True, append_images=[page]))
    assert [(pixels.shape, dpi) for pixels, dpi in found] == [((64, 64, 3), 200)] * 2


@pytest.mark.parametrize("kind", ["PNG", "MPO"])
def test_further_frames_are_left_out_and_counted(shown, kind):
    found, skipped = shown(saved(CORNER, kind, save_all=True, append_images=[ImageOps.invert(CORNER)]))
    assert len(found) == skipped[Skip.PICTURE] == 1
    assert looks_like(found[0][0], CORNER)


def test_a_pngs_texts_are_counted(shown):
    texts = PngImagePlugin.PngInfo()
    texts.add_text("Author", "Zorvath")
    assert shown(saved(CORNER, "PNG", pnginfo=texts))[1] == {Skip.METADATA: 1}


@pytest.mark.parametrize(
    ("size", "stated", "taken"), [((827, 1170), 300, 300), ((1654, 2339), 72, 200), ((80, 60), 1, 96)]
)
def test_an_implausible_resolution_is_guessed(shown, size, stated, taken):
    assert shown(saved(Image.new("1", size), "PNG", dpi=(stated, stated)))[0][0][1] == taken


def test_other_formats_are_not_opened(shown):
    with pytest.raises(RowError, match="not a PNG, JPEG or TIFF"):
        shown(saved(CORNER, "GIF"))


@pytest.mark.parametrize("size", [(7100, 7100), (30_000, 30_000), (40_000, 10)])
def test_a_large_picture_is_refused_from_its_header(shown, recwarn, size):
    content = saved(CORNER, "PNG")
    header = b"IHDR" + struct.pack(">II", *size) + content[24:29]
    with pytest.raises(RowError, match="limit of 50,000,000 pixels"):
        shown(content[:12] + header + zlib.crc32(header).to_bytes(4) + content[33:])
    assert not recwarn


def test_pages_are_limited(shown, monkeypatch):
    monkeypatch.setattr(limits, "PAGES", 2)
    assert len(shown(saved(CORNER, "TIFF", save_all=True, append_images=[CORNER]))[0]) == 2
    with pytest.raises(RowError, match="limit of 2 pages"):
        shown(saved(CORNER, "TIFF", save_all=True, append_images=[CORNER] * 2))

"""A picture whose text is not known: OCR reads what it can, and the rest is blanked."""

import unicodedata
from statistics import median

import numpy as np
from PIL import Image

from leakgauge.formats.documents import extra
from leakgauge.formats.documents.pages.ground import keep_plain
from leakgauge.formats.documents.pages.ground.survey import distance, pieces, typical
from leakgauge.formats.documents.pages.page import Box, Page, Pixels, Word

_ROOMY_INCHES = 0.25
"""A higher box has room for small print beside its own letters."""
_IN_TWO_PIECES = 'ij:;!?="%'


def read_picture(picture: Pixels, dpi: float) -> Page:
    plain = keep_plain(picture, dpi)
    if plain.areas and extra.ocr_version():
        from leakgauge.formats.documents.pages.ocr import read_words

        if words := read_words(picture, dpi, plain.blanked):
            return with_words(picture, dpi, words)
    return Page(plain.picture, dpi, blanked_areas=plain.areas, blanked_share=float(plain.blanked.mean()))


def with_words(picture: Pixels, dpi: float, words: list[Word]) -> Page:
    """A headline's or a stamp's box may hold print that was not read. Such a word is blanked, and typeset instead."""
    usual = median(word.place.box.height for word in words)
    roomy = (word for word in words if word.place.box.height > _ROOMY_INCHES * dpi)
    doubted = {word for word in roomy if word.place.box.height > 3 * usual or _is_crowded(picture, word)}
    plain = keep_plain(picture, dpi, [word.place.box for word in words if word not in doubted])
    words = [_typeset(plain.picture, word) if word in doubted else word for word in words]
    return Page(plain.picture, dpi, words, [], plain.areas, float(plain.blanked.mean()), has_ocr=True)


def _is_crowded(picture: Pixels, word: Word) -> bool:
    """Whether its box holds more pieces of ink than its letters, dots and accents make."""
    inside = _inside(picture, word.place.box)
    contrast = distance(inside, typical(np.concatenate([inside[0], inside[-1]])))
    own = len(unicodedata.normalize("NFD", word.text)) + sum(map(word.text.count, _IN_TWO_PIECES))
    return sum(1 for _ in pieces(contrast > 40, 4)) > own + 1


def _typeset(ground: Pixels, word: Word) -> Word:
    shade = 0 if _inside(ground, word.place.box).mean() > 110 else 255
    return Word(word.text, word.place._replace(typeset=(shade, shade, shade)))


def _inside(picture: Pixels, box: Box) -> Pixels:
    """Turned upright."""
    corners = np.array(box.corners)
    left, top = corners.min(axis=0).clip(0, np.array(picture.shape[1::-1]) - 1).astype(int)
    right, bottom = corners.max(axis=0).clip(0).astype(int) + 1
    around = Image.fromarray(picture[top:bottom, left:right])
    size, quad = (int(box.width) + 1, int(box.height) + 1), (corners[[0, 3, 2, 1]] - (left, top)).ravel().tolist()
    return np.asarray(around.transform(size, Image.Transform.QUAD, quad, fillcolor=around.getpixel((0, 0))))

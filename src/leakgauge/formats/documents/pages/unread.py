"""A picture whose text is not known: OCR reads what it can, and the rest is blanked."""

from dataclasses import replace

from leakgauge.formats.documents import extra
from leakgauge.formats.documents.pages.ground import keep_plain
from leakgauge.formats.documents.pages.page import Page, Pixels


def read_picture(picture: Pixels, dpi: float) -> Page:
    plain = keep_plain(picture, dpi)
    words = []
    if plain.areas and extra.ocr_version():
        from leakgauge.formats.documents.pages.ocr import read_words

        if words := read_words(picture, dpi, plain.blanked):
            plain = keep_plain(picture, dpi, [word.place.box for word in words])
    page = Page(plain.picture, dpi, words, blanked_areas=plain.areas, blanked_share=float(plain.blanked.mean()))
    return replace(page, has_ocr=bool(words))

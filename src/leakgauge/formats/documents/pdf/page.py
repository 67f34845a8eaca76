"""One page of a PDF, as a picture of the words that a reader sees on it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np
from pypdfium2 import raw
from scipy.spatial import KDTree

from leakgauge.formats.documents import extra
from leakgauge.formats.documents.colours import LEAST_CONTRAST
from leakgauge.formats.documents.pages.page import Box, Page, Pixels, Place, Word
from leakgauge.formats.documents.pages.paint.letters import BASELINE, SIZE
from leakgauge.formats.documents.pages.unread import read_picture
from leakgauge.formats.documents.pdf.canvas import Canvas, Region
from leakgauge.formats.documents.pdf.characters import Character, box_of, is_slanted, read_characters
from leakgauge.formats.documents.pdf.fonts import lying_fonts
from leakgauge.formats.documents.pdf.ink import colour_on, is_barcode, lay_ink
from leakgauge.formats.documents.pdf.objects import Rect
from leakgauge.formats.documents.pdf.sight import STAMP_CHARACTERS, Sight
from leakgauge.formats.documents.pdf.words import Letters, joined, spell, split_words
from leakgauge.formats.skipped import Skip

_NO_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffd\ue000-\uf8ff\U000f0000-\U0010ffff]")
_BULLETS = ("\uf0b7", "\uf0a7")  # in Symbol and Wingdings, as Word writes them
_SHAPES_OF_A_BLANK_PAGE = 5
_WIDEST_GLYPH = 2.5  # ems
_WIDEST_LONE_GLYPH = 0.2  # inches


class _Read(NamedTuple):
    letters: Letters
    text: str
    is_doubted: bool
    """Its ink may say something else than its text, so it is typeset."""


def own_page(canvas: Canvas) -> Page:
    """Of a run's output, where the invisible layer says what the picture shows."""
    words = []
    characters = sorted(read_characters(canvas), key=lambda one: (one.drawing.order, one.start))
    for (_, is_space), run in groupby(characters, lambda one: (one.drawing, one.is_space)):
        if not is_space:
            box = box_of(letters := list(run))
            top = letters[0].baseline - BASELINE * (height := letters[0].size / SIZE)
            words.append(Word(joined(one.text for one in letters), Place(box._replace(top=top, bottom=top + height))))
    return Page(canvas.picture(set(canvas.drawings)), canvas.dpi, words)


class DrawnPage:
    """It needs PDFium only while it is made, so that other files need not wait for its OCR."""

    def __init__(self, canvas: Canvas, covers: Sequence[tuple[Rect, bool]], typed: Sequence[Rect]) -> None:
        """`covers` are as `undrawn_covers` gives them. `typed` are the places of fields and of notes that show text."""
        characters = read_characters(canvas)
        self.sight = sight = Sight(canvas, characters, [rect for rect, _ in covers])
        self._dpi, self._has_ocr = canvas.dpi, bool(extra.ocr_version())
        self._pictures = [canvas.box(one.box) for one in canvas.pictures]
        self._ground = _without_typed(canvas, sight, typed)
        self._covers = [(canvas.region(rect), 0 if is_mark else 255) for rect, is_mark in covers]
        left_out = sight.hidden | sight.recognized if self._has_ocr else sight.hidden
        shown = [one for one in characters if not (one.is_space or one in sight.hidden or one in sight.recognized)]
        liars = lying_fonts(characters, (one for one in shown if one not in sight.fontless))
        doubted = sight.recognized | sight.fontless | _may_show_more(shown, canvas)
        self._read: list[_Read] = []
        self._unread: list[Letters] = []
        for word in split_words(characters, left_out, sight.bare):
            text = spell(word)
            if text in _BULLETS:
                self._read.append(_Read(word, "•", is_doubted=True))
            elif _NO_CHARACTER.search(text) or any(one.font in liars for one in word) or is_barcode(sight, word):
                self._unread.append(word)
            elif text:
                self._read.append(_Read(word, text, not doubted.isdisjoint(word)))
        self._is_scan = canvas.is_scan and len(shown) < STAMP_CHARACTERS
        read, lost = sum(len(one.text) + 1 for one in self._read), sum(map(len, self._unread))
        is_drawn = self._pictures or len(canvas.of_kind(raw.FPDF_PAGEOBJ_PATH)) > _SHAPES_OF_A_BLANK_PAGE
        self._is_unread = lost > read or (self._is_scan and read < STAMP_CHARACTERS) or bool(is_drawn and not read)
        self._has_lost_words = any(len(word) > 2 for word in self._unread)

    def finish(self, skipped: Counter[Skip]) -> tuple[Page, bool]:
        """Returns also whether the page is readable."""
        page = self._read_ground()
        recognized = page.words
        words, inked = self._words(page.picture)
        lay_ink(page.picture, self.sight, inked)
        is_unread = self._is_unread and not self._has_ocr
        skipped[Skip.HIDDEN_TEXT] += len(self.sight.pieces)
        skipped[Skip.SCANNED_PAGE] += is_unread or (self._has_lost_words and not self._has_ocr)
        middles = np.array([np.mean(one.place.box.corners, axis=0) for one in recognized]).reshape(-1, 2)
        skipped[Skip.PICTURE] += 0 if is_unread else sum(not _holds(box, middles).any() for box in self._pictures)
        return replace(page, words=words + recognized), bool(words or recognized) and not is_unread

    def _read_ground(self) -> Page:
        if self._is_scan and not self._has_ocr:
            return Page(np.full_like(self._ground, 255), self._dpi, blanked_areas=1, blanked_share=1)
        lay_ink(self._ground, self.sight, self._unread)
        for region, shade in self._covers:
            self._ground[region] = shade
        page = read_picture(self._ground, self._dpi)
        return replace(page, picture=np.array(page.picture))

    def _words(self, picture: Pixels) -> tuple[list[Word], list[Letters]]:
        """Also those whose own ink is shown. Covering a watermark would wipe the words beneath it, so it is typeset."""
        if not self._read:
            return [], []
        boxes = [box_of(one.letters) for one in self._read]
        middles = np.array([box.corners for box in boxes]).mean(axis=1)
        heights, tree = np.array([box.height for box in boxes]), KDTree(middles)
        least, angles = heights.min(), np.array([box.angle for box in boxes])
        words, inked = [], []
        for number, ((letters, text, is_typeset), box) in enumerate(zip(self._read, boxes, strict=True)):
            near = tree.query_ball_point(middles[number], box.height / 5)
            if any(other > number and self._read[other].text == text for other in near):
                continue  # drawn again, for bold or a shadow
            if not is_typeset and (box.height > 1.5 * least or is_slanted(box.angle)):
                near = tree.query_ball_point(middles[number], (box.width + box.height) / 2)
                are_unlike = (1.5 * heights[near] < box.height) | (angles[near] != box.angle)
                is_typeset = bool((_holds(box, middles[near]) & are_unlike).any())
            colour = colour_on(picture, self.sight.bare, letters) if is_typeset else None
            words.append(Word(text, Place(box, (0, 0, 0) if letters[0] in self.sight.recognized else colour)))
            inked += [] if is_typeset else [letters]
        return words, inked


def _may_show_more(shown: Sequence[Character], canvas: Canvas) -> set[Character]:
    """Those with replacement text, which may say anything, and glyphs with room for a signature or a logo."""
    kinds = Counter(font for font, _ in {(one.font, one.text) for one in shown})
    return {
        one
        for one in shown
        # The replacement text of a single glyph, such as a ligature, is checked with its font.
        if (one.drawing.has_replacement_text and one.drawing.box.longer_side > 1.5 * one.drawing.em[2])
        or one.ink.width > _WIDEST_GLYPH * one.size
        or (kinds[one.font] < 4 and one.ink.width > _WIDEST_LONE_GLYPH * canvas.dpi)
    }


def _holds(box: Box, points: np.typing.NDArray[np.float64]) -> np.typing.NDArray[np.bool]:
    turned = (points[:, 0] + 1j * points[:, 1]) * np.exp(-1j * np.radians(box.angle))
    across, down = turned.real, turned.imag
    return np.asarray((box.left <= across) & (across <= box.right) & (box.top <= down) & (down <= box.bottom))


def _without_typed(canvas: Canvas, sight: Sight, typed: Sequence[Rect]) -> Pixels:
    """How a field looks may differ from its value, so it is not drawn. What it covers stays covered."""
    if not canvas.hide_annotations((raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT)):
        return sight.bare.copy()
    ground = canvas.picture(sight.ground)
    covering = [region for region in map(canvas.region, typed) if _is_covered(ground, sight.bare, region)]
    for region in covering:
        ground[region] = np.median(sight.bare[region], axis=(0, 1))
    return ground


def _is_covered(ground: Pixels, shown: Pixels, region: Region) -> bool:
    if not (beneath := ground[region].astype(np.int16)).size:
        return False
    is_changed = (beneath != shown[region]).any(axis=2)
    is_print = np.abs(beneath - np.median(beneath, axis=(0, 1))).max(axis=2) > LEAST_CONTRAST
    return bool(is_changed.mean() > 0.5 or 4 * (is_changed & is_print).sum() > is_print.sum())

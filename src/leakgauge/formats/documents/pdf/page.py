"""One page of a PDF: the text that a reader sees on it, and whether there is more to see.

A reader can see the characters that change the picture of the page when they are drawn. One test so finds every cover,
and text that is clipped, transparent or in the colour of its ground.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from leakgauge.formats.documents.colours import LEAST_CONTRAST, look_alike
from leakgauge.formats.documents.pdf.canvas import GAP, Canvas, Character, Drawing, Pixels
from leakgauge.formats.documents.pdf.objects import Box

_NO_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1f\ufffd\ue000-\uf8ff]")
_SHAPES_OF_A_BLANK_PAGE = 5
_STAMP_CHARACTERS = 80
"""A scanner's stamp or a page number has fewer."""
_BLOCKS = frozenset("█▇▉▊■▮▬")
_SMALLEST_LETTER = 1.2  # points
_MOST_LAYERS = 4
_LAST_LATIN = "\u024f"
_Texts = dict[Drawing, list[Character]]


@dataclass(repr=False)
class Page:
    text: str = ""
    pictures: int = 0
    is_unread: bool = False
    """A scan, text drawn as outlines, or a font that does not say which letters it shows."""
    hidden: list[list[Character]] = field(default_factory=list)
    """The pieces of text that were left out."""


def read_page(page: pdfium.PdfPage, covers: Sequence[Box]) -> Page:
    canvas = Canvas(page)
    pictures = canvas.of_kind(raw.FPDF_PAGEOBJ_IMAGE)
    is_scan = 2 * sum(one.box.area for one in pictures) > canvas.area
    hidden = _pieces(canvas.characters, _find_unseen(canvas, covers, is_scan=is_scan))
    left_out = {character for piece in hidden for character in piece}
    text = _text(canvas.characters_without(left_out) if left_out else canvas.characters)
    if 10 * len(_NO_CHARACTER.findall(text)) > len(text):
        return Page(is_unread=True, hidden=hidden)
    if not text:
        is_blank = not pictures and len(canvas.of_kind(raw.FPDF_PAGEOBJ_PATH)) <= _SHAPES_OF_A_BLANK_PAGE
        return Page(is_unread=not is_blank, hidden=hidden)
    return Page(text, len(pictures), is_scan and len(text) < _STAMP_CHARACTERS, hidden)


def _pieces(characters: Sequence[Character], unseen: set[Character]) -> list[list[Character]]:
    """Punctuation alone is no piece: a comma may be lost in a table's line, and its number must not change."""
    pieces: list[list[Character]] = [[]]
    for character in characters:
        if character.drawing and character in unseen:
            pieces[-1].append(character)
        elif character.drawing and pieces[-1]:
            pieces.append([])
    return [piece for piece in pieces if any(unicodedata.category(one.text[0])[0] in "LNS" for one in piece)]


def _text(characters: Sequence[Character]) -> str:
    """A space stands for each hidden piece, so that its neighbours do not join into a new word."""
    shown = "".join("\0" if one.text == GAP else one.text.replace("\0", "\ufffd") for one in characters)
    text = re.sub(r" ?\0[ \0]*", " ", shown).replace("\r\n", "\n")
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()


def _find_unseen(canvas: Canvas, covers: Sequence[Box], *, is_scan: bool) -> set[Character]:
    texts: _Texts = defaultdict(list)
    for character in canvas.characters:
        if character.drawing:
            texts[character.drawing].append(character)
    if not texts:
        return set()
    # PDFium lists text that is drawn twice only once. Such a copy stays switched on beside the others.
    copies = {one for one in canvas.of_kind(raw.FPDF_PAGEOBJ_TEXT) if one not in texts}
    texts = {one: own for one, own in texts.items() if not _BLOCKS.issuperset(character.text for character in own)}
    ground = {one for one in canvas.drawings if one not in texts and one not in copies}
    bare = canvas.picture(ground)
    painted = {one: own for one, own in texts.items() if not one.is_unpainted_text}
    unseen: set[Character] = set()
    for layer in _layers(canvas, painted):
        unseen.update(_unseen_in(canvas, layer, bare, canvas.picture({*ground, *copies, *layer})))
    # OCR puts its text over or under the scan, where it shows nothing. The scan's own ink shows the words.
    recognized = {character for one, own in texts.items() if one not in painted for character in own}
    if is_scan and sum(map(len, painted.values())) - len(unseen) < min(_STAMP_CHARACTERS, len(unseen)):
        recognized, unseen = recognized | unseen, set()
    for is_recognized, characters in groupby(canvas.characters, recognized.__contains__):
        if is_recognized and not _is_inked(canvas, bare, word := list(characters)):
            unseen.update(word)
    return unseen | {one for cover in covers for one in canvas.characters if cover.holds_middle_of(one.box)}


def _layers(canvas: Canvas, texts: _Texts) -> list[_Texts]:
    """Texts that overlap are drawn apart, or the label on a black box would pass for the letters beneath it."""
    layers: list[_Texts] = [{} for _ in range(_MOST_LAYERS)]
    taken = np.zeros((_MOST_LAYERS, *canvas.shape), bool)
    for drawing, characters in texts.items():
        regions = [canvas.region(one.box) for one in characters]
        free = (number for number, its in enumerate(taken) if not any(_is_much_of(its[one]) for one in regions))
        number = next(free, _MOST_LAYERS - 1)
        layers[number][drawing] = characters
        for region in regions:
            taken[number][region] = True
    return [layer for layer in layers if layer]


def _is_much_of(taken: NDArray[np.bool]) -> bool:
    """More than the edge that two neighbouring letters share."""
    return bool(5 * np.count_nonzero(taken) > taken.size)


def _unseen_in(canvas: Canvas, layer: _Texts, bare: Pixels, shown: Pixels) -> Iterator[Character]:
    """A character is seen if more than half of its ink stands out from the ground."""
    fills = {drawing: drawing.fill for drawing in layer}
    ink = canvas.ink(layer)
    change = np.maximum(shown, bare) - np.minimum(shown, bare)
    change = np.maximum(np.maximum(change[:, :, 0], change[:, :, 1]), change[:, :, 2])
    seen = ink * (change * np.uint16(255) >= ink * np.uint16(LEAST_CONTRAST))
    for drawing, characters in layer.items():
        size = max(max(one.box.right - one.box.left, one.box.top - one.box.bottom) for one in characters)
        for one in characters:
            region = canvas.region(one.box)
            if size < _SMALLEST_LETTER:
                yield one
            elif one.text > _LAST_LATIN and not drawing.has_own_font and not ink[region].any():
                yield from [] if _would_show(canvas, one.box, drawing, fills[drawing], bare[region]) else [one]
            elif 2 * int(seen[region].sum()) <= int(ink[region].sum()):
                yield one


def _would_show(canvas: Canvas, box: Box, text: Drawing, fill: list[int], ground: Pixels) -> bool:
    """For a script that this machine has no font for."""
    if not ground.size or not fill[3] or look_alike((fill[0], fill[1], fill[2]), tuple(np.median(ground, (0, 1)))):
        return False
    return not any(one.box.holds_middle_of(box) for one in canvas.fills if one.order > text.order)


def _is_inked(canvas: Canvas, page: Pixels, word: Sequence[Character]) -> bool:
    """Whether its place looks like print: paper with strokes of ink, and no dark bar."""
    place = page[canvas.region(Box.around([edge for one in word for edge in one.box]))].mean(axis=2)
    if len(word) > 2 and place.shape[0] > place.shape[1]:
        place = place.T
    height, width = place.shape
    margin = min(height // 6, width // 4)
    band = place[height // 4 : height - height // 4, margin : width - margin]
    if not band.size:
        return False
    paper = np.percentile(band, 90)
    is_ink = band < paper - 2 * LEAST_CONTRAST
    longest_bar = max((len(list(run)) for is_dark, run in groupby(is_ink.all(axis=0)) if is_dark), default=0)
    return bool(is_ink.any() and (band > paper - LEAST_CONTRAST).mean() > 0.25 and longest_bar < height)

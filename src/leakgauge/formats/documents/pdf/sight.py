"""Which of a page's characters a reader sees.

A reader can see the characters that change the picture of the page when they are drawn. One test so finds every cover,
and text that is clipped, transparent or in the colour of its ground.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from leakgauge.formats.documents.colours import LEAST_CONTRAST, look_alike
from leakgauge.formats.documents.pages.page import Pixels
from leakgauge.formats.documents.pdf.canvas import Canvas, Drawing
from leakgauge.formats.documents.pdf.characters import UNMAPPED, WITHOUT_WIDTH, Character, is_slanted
from leakgauge.formats.documents.pdf.objects import Rect

STAMP_CHARACTERS = 80
"""A scanner's stamp or a page number has fewer."""
_BLOCKS = frozenset("█▇▉▊■▮▬")
_SMALLEST_LETTER = 1.2  # points
_MOST_LAYERS = 4
_SCRIBBLE_CONTRAST, _MOST_SCRIBBLE = 100, 0.2
_LAST_LATIN = "\u024f"
Texts = dict[Drawing, list[Character]]


class Sight:
    def __init__(self, canvas: Canvas, characters: Sequence[Character], covers: Sequence[Rect]) -> None:
        self._canvas = canvas
        letters = [one for one in characters if not one.is_space or _is_shaped_blank(one)]
        texts: Texts = defaultdict(list)
        for one in letters:
            texts[one.drawing].append(one)
        # PDFium lists text that is drawn twice only once. Such a copy stays switched on beside the others.
        self._copies = _copies(canvas, texts)
        texts = {one: own for one, own in texts.items() if not _BLOCKS.issuperset(letter.text for letter in own)}
        self.ground = {one for one in canvas.drawings if one not in texts and one not in self._copies}
        self.bare = canvas.picture(self.ground)
        """The page without its text."""
        self.inks: list[tuple[Texts, Pixels]] = []
        """Each layer of texts, and how much of each pixel its letters fill."""
        self.fontless: set[Character] = set()
        """In a script that this machine has no font for."""
        painted = {one: own for one, own in texts.items() if not one.is_unpainted_text}
        *layers, buried = _layers(canvas, painted)
        unseen = {one for layer in layers if layer for one in self._unseen_in(layer)}.union(*buried.values())
        for one in letters:
            if one not in unseen and one not in self.fontless and _is_shaped_blank(one):
                one.text = UNMAPPED
        self.recognized = {letter for one, own in texts.items() if one not in painted for letter in own}
        """OCR puts its text over or under the scan, where it shows nothing. The scan's own ink shows the words."""
        if canvas.is_scan and sum(map(len, painted.values())) - len(unseen) < min(STAMP_CHARACTERS, len(unseen)):
            self.recognized, unseen = self.recognized | unseen, set()
        unseen.update(self._unseen_on_scan(letters) if self.recognized else ())
        marked = {one for cover in covers for one in letters if cover.holds_middle_of(one.rect)}
        unseen |= marked
        # Punctuation alone is no piece: a comma may be lost in a table's line, and its number must not change.
        pieces = (list(piece) for is_unseen, piece in groupby(letters, unseen.__contains__) if is_unseen)
        self.pieces = [piece for piece in pieces if any(unicodedata.category(one.text)[0] in "LNS" for one in piece)]
        """Of text that is left out."""
        self.hidden = marked.union(*self.pieces)

    def _unseen_on_scan(self, letters: Sequence[Character]) -> Iterator[Character]:
        """The recognized words that have no print in their place, or that were scribbled out."""
        scan = self._canvas.scan()
        for word in _runs(letters, self.recognized):
            region = self._canvas.region(Rect.around([edge for one in word for edge in one.rect]))
            shown, scanned = self.bare[region], scan[region].max(axis=2).astype(int)
            is_added = scanned - shown.max(axis=2) > _SCRIBBLE_CONTRAST
            if not _looks_printed(shown, len(word)) or (np.ptp(scanned) and is_added.mean() > _MOST_SCRIBBLE):
                yield from word

    def _unseen_in(self, layer: Texts) -> Iterator[Character]:
        """A character is seen if more than half of its ink stands out from the ground."""
        canvas = self._canvas
        shown = canvas.picture({*self.ground, *self._copies, *layer})
        self.inks.append((layer, ink := canvas.ink(layer)))
        inked = np.flatnonzero(ink > 0)
        change = np.abs(shown.reshape(-1, 3)[inked].astype(np.int32) - self.bare.reshape(-1, 3)[inked]).max(axis=1)
        filled = ink.ravel()[inked].astype(np.int32)
        balance = np.zeros(ink.shape, np.int16)
        balance.ravel()[inked] = np.where(change * 255 >= filled * LEAST_CONTRAST, filled, -filled)
        for drawing, characters in layer.items():
            size = max(one.rect.longer_side for one in characters)
            for one in characters:
                if size * canvas.scale / canvas.dpi * 72 < _SMALLEST_LETTER:
                    yield one
                elif one.text > _LAST_LATIN and not drawing.has_own_font and not ink[one.region].any():
                    self.fontless.add(one)
                    if not _would_show(canvas, one.rect, drawing, self.bare[one.region]):
                        yield one
                elif balance[one.region].sum() <= 0:
                    yield one


def _is_shaped_blank(one: Character) -> bool:
    """A glyph that is said to be a space or nothing, and yet may show something."""
    is_blank = one.has_shape and (one.is_space or WITHOUT_WIDTH.match(one.text)) and one.ink.height > one.size / 4
    return bool(is_blank and not is_slanted(one.ink.angle) and not one.drawing.has_replacement_text)


def _copies(canvas: Canvas, texts: Texts) -> set[Drawing]:
    """Other texts without characters belong to the ground, like any shape."""
    if not (unlisted := [one for one in canvas.of_kind(raw.FPDF_PAGEOBJ_TEXT) if one not in texts]):
        return set()
    taken = np.zeros(canvas.shape, bool)
    for text in texts:
        taken[canvas.region(text.box)] = True
    return {one for one in unlisted if taken[canvas.region(one.box)].any()}


def _runs(letters: Sequence[Character], chosen: set[Character]) -> list[list[Character]]:
    runs: list[list[Character]] = [[]]
    for one in letters:
        if runs[-1] and (one.follows_gap or one not in chosen):
            runs.append([])
        if one in chosen:
            runs[-1].append(one)
    return [run for run in runs if run]


def _layers(canvas: Canvas, texts: Texts) -> list[Texts]:
    """Texts that overlap are drawn apart, or the label on a black box would pass for the letters beneath it.

    The last layer holds those that lie under too many others to be read.
    """
    layers: list[Texts] = [{} for _ in range(_MOST_LAYERS + 1)]
    taken = np.zeros((_MOST_LAYERS, *canvas.shape), bool)
    for drawing in sorted(texts, key=lambda one: -one.order):
        regions = [one.region for one in texts[drawing]]
        free = (number for number, its in enumerate(taken) if not any(_is_much_of(its[one]) for one in regions))
        number = next(free, _MOST_LAYERS)
        layers[number][drawing] = texts[drawing]
        for region in regions if number < _MOST_LAYERS else ():
            taken[number][region] = True
    return layers


def _is_much_of(taken: NDArray[np.bool]) -> bool:
    """More than the edge that two neighbouring letters share."""
    return bool(5 * np.count_nonzero(taken) > taken.size)


def _would_show(canvas: Canvas, box: Rect, text: Drawing, ground: Pixels) -> bool:
    """For a script that this machine has no font for."""
    red, green, blue, opacity = text.fill
    if not ground.size or not opacity or look_alike((red, green, blue), tuple(np.median(ground, (0, 1)))):
        return False
    return not any(one.box.holds_middle_of(box) for one in canvas.fills if one.order > text.order)


def _looks_printed(picture: Pixels, letters: int) -> bool:
    """Whether a word's place shows paper with strokes of ink, and no dark bar."""
    place = picture.mean(axis=2)
    if letters > 2 and place.shape[0] > place.shape[1]:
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

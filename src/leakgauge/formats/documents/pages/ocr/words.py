"""Matches the letters that were read in a line with its ink. A word stays only where the two agree."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate, compress, pairwise
from statistics import fmean, median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from leakgauge.formats.documents.pages.ocr.ink import Ink, Mark
from leakgauge.formats.documents.pages.page import Box

_LEAST_CONFIDENCE = 0.5
_LEAST_MEAN_CONFIDENCE = 0.88
"""With one sure letter added, since a lone 0 or 1 has no neighbours to tell it from O or l."""
_WIDE = "mwMW@%…—æœÆŒ"
_LOOKS_CYRILLIC = re.compile(r"\W*[ABCEHKMOPTX][ABCEHKMOPTXaceopxy]{2,}\W*")
_LOW = set("fgjpqyJQ34579,;_@$/|()[]{}")
_RULES = "_|-–—"


class Letter(NamedTuple):
    text: str
    x: float
    """Roughly its middle."""
    confidence: float
    space_before: float = 0
    """The chance of one."""


class Match(NamedTuple):
    letters: list[Letter]
    marks: list[Mark]

    @property
    def text(self) -> str:
        """The model mixes in the wide forms of Chinese punctuation."""
        narrow = (unicodedata.normalize("NFKC", one.text) if one.text > "\uff00" else one.text for one in self.letters)
        return "".join("".join(narrow).split())


def split_words(letters: list[Letter], ink: Ink) -> list[Match]:
    """At the gaps in the ink. All the ink and all the letters are given out, whether they agree or not."""
    letters = [letter for letter in _spaced(letters) if letter.text not in _RULES or _on_ink(letter, ink)]
    if not letters or not ink.marks:
        return []
    words, first_letter, first_mark = [], 0, 0
    for letter, mark in [*_cuts(letters, ink), (len(letters), len(ink.marks))]:
        word = Match(_spelt(letters[first_letter:letter]), ink.marks[first_mark:mark])
        words.append(_without_dust(word, ink.size))
        first_letter, first_mark = letter, mark
    return [word for word in words if word.letters or any(mark.extent > ink.size / 2 for mark in word.marks)]


def _cuts(letters: list[Letter], ink: Ink) -> list[tuple[int, int]]:
    """The number of each further word's first letter, and of its first mark."""
    ends = np.maximum.accumulate([mark.right for mark in ink.marks])
    starts = np.array([*(mark.left for mark in ink.marks[1:]), ends[-1]])
    widths, middles = (starts - ends) / ink.size, (starts + ends) / 2
    places, cuts = [letter.x for letter in letters], {}
    gaps = {}
    for number, (one, two) in enumerate(pairwise(letters), 1):
        if two.space_before > 0.02:
            distances = np.maximum(one.x - middles, middles - two.x).clip(0) / ink.size
            gaps[number] = int(np.argmax(widths.clip(max=0.6) - 0.6 * distances - 9 * (distances > 0.8)))
    spaces = [widths[gap] for number, gap in gaps.items() if letters[number].space_before > 0.5]
    usual = max(median(spaces), 0.3) if spaces else 0.45
    for number, gap in gaps.items():
        if widths[gap] < 0.6 * usual and "@" in letters[number - 1].text + letters[number].text:
            continue  # the model may see a space there, and half an address would not be found
        if letters[number].space_before > 0.5 or (widths[gap] >= 0.85 * usual and gap + 1 not in cuts):
            cuts[gap + 1] = number
    # The model leaves spaces out. In a typewriter's font, there are wide gaps inside words too.
    wide = min(max(1.15 * usual, 0.55), 1) if spaces else 0.9
    for gap in np.flatnonzero(widths >= min(0.85 * usual, wide)).tolist():
        after = bisect(places, middles[gap])
        borders_unread = 0 < after < len(places) and places[after] - places[after - 1] > 2.5 * ink.size
        if widths[gap] > wide or borders_unread:
            cuts.setdefault(gap + 1, after)
    for column in ink.borders:
        cuts[sum(mark.left < column for mark in ink.marks)] = bisect(places, column)
    marks = sorted(cuts)
    return list(zip(accumulate((cuts[mark] for mark in marks), max), marks, strict=True))


def sure_words(words: list[Match], ink: Ink) -> list[Match]:
    """Beside a word in an unknown script, one that only looks Latin is taken to be in that script too."""
    sure = [_is_sure(word, ink.size) and not _is_under_a_note(word, ink) for word in words]
    has_unread = any(len(word.marks) > len(word.letters) + 1 and not one for word, one in zip(words, sure, strict=True))
    return [word for word in compress(words, sure) if not (has_unread and _LOOKS_CYRILLIC.fullmatch(word.text))]


def _is_sure(word: Match, size: float) -> bool:
    if not word.letters or not word.marks or not _is_latin(word.text):
        return False
    # Doubt between two kinds of quotation mark or dash hides nothing.
    confidences = [one.confidence for one in word.letters if one.text.isalnum()] or [
        one.confidence + 0.45 for one in word.letters
    ]
    if min(confidences) < _LEAST_CONFIDENCE or fmean([*confidences, 1]) < _LEAST_MEAN_CONFIDENCE:
        return False
    places = np.array([letter.x for letter in word.letters])
    if places[0] < word.marks[0].left - 0.5 * size or places[-1] > max(one.right for one in word.marks) + 0.5 * size:
        return False
    # The model may read two equal digits as one, and each stands so near the other that neither seems skipped.
    tall = sum(mark.bottom - mark.top > 0.85 * size and mark.right - mark.left > 0.3 * size for mark in word.marks)
    if tall > len(word.letters) and any(map(str.isdigit, word.text)) and set(word.text).isdisjoint(_WIDE):
        return False
    reaches = np.array([0.4 * size if letter.text in _WIDE else 0 for letter in word.letters])
    return not any(_was_skipped(mark, places, reaches, size) for mark in word.marks)


def _is_under_a_note(word: Match, ink: Ink) -> bool:
    """More ink floats over it than its accents and signs account for."""
    floating = sum(
        mark.bottom < ink.baseline - 0.45 * ink.size and mark.top < ink.baseline - 0.85 * ink.size
        for mark in word.marks
        if mark.bottom - mark.top > 0.3 * ink.size
    )
    return floating > 1 + sum(2 if one in '"“”' else not one.isascii() or one in "'`*^%?!" for one in word.text)


def box_of(word: Match, ink: Ink, pixel: float) -> Box:
    """In the strip, where one pixel of the picture is `pixel` wide. It stops short of other lines and of rules.

    It reaches no further than its letters can, so that a note between the lines does not pass for their accents.
    """
    highest = ink.baseline - ink.size * (1.5 if any(map(_has_high_accent, word.text)) else 1.22)
    lowest = ink.baseline + ink.size * (0.2 if word.text.isascii() and _LOW.isdisjoint(word.text) else 0.45)
    left, top, right, bottom = Mark.around([one for one in word.marks if one.bottom > highest + 3] or word.marks)
    top, bottom = max(top, round(highest)), min(bottom, round(lowest))
    blur = max(1.2 * pixel, 0.07 * ink.size)
    taken = np.flatnonzero(ink.foreign[:, left:right].any(axis=1))
    ceiling = max((row + 1 for row in taken if row < top), default=-np.inf)
    floor = min((row for row in taken if row >= bottom), default=np.inf)
    upper = max(min(top, ink.baseline - 1.08 * ink.size) - blur, min(ceiling + blur, (ceiling + top) / 2))
    lower = min(max(bottom, ink.baseline + 0.27 * ink.size) + blur, max(floor - blur, (floor + bottom) / 2))
    return Box(left - blur, float(upper), right + blur, float(lower))


def _has_high_accent(letter: str) -> bool:
    return not letter.isascii() and unicodedata.normalize("NFD", letter)[0] not in "aceinorsuyzß‘’“”–—"


def _spaced(letters: list[Letter]) -> Iterator[Letter]:
    for previous, letter in pairwise([Letter("", 0, 0), *letters]):
        if not letter.text.isspace():
            yield letter._replace(space_before=1) if previous.text.isspace() else letter


def _spelt(letters: list[Letter]) -> list[Letter]:
    """Among letters, a doubtful 0 or 1 is an O or an l. No detector would know the name "0livia"."""
    for run in re.finditer(r"[^\W_]+(?:['’][^\W_]+)?", "".join(letter.text[0] for letter in letters)):
        digits = [number for number in range(*run.span()) if letters[number].text.isdigit()]
        if len(run[0]) - len(digits) < 3 or not all(letters[number].confidence < 0.98 for number in digits):
            continue
        if all(letters[number].text in ("0" if run[0].isupper() else "01") for number in digits):
            for number in digits:
                twin = "l" if letters[number].text == "1" else "O" if run[0].isupper() or number == run.start() else "o"
                letters[number] = letters[number]._replace(text=twin)
    return letters


def _on_ink(letter: Letter, ink: Ink) -> bool:
    """A form's lines and a table's rules are no part of the ink, but the model may read them as letters."""
    return any(mark.left - 0.3 * ink.size <= letter.x <= mark.right + 0.3 * ink.size for mark in ink.marks)


def _without_dust(word: Match, size: float) -> Match:
    if not word.letters:
        return word
    start, end = word.letters[0].x - 0.5 * size, word.letters[-1].x + 0.5 * size
    return word._replace(
        marks=[one for one in word.marks if one.extent > 0.3 * size or (start < one.right and one.left < end)]
    )


def _was_skipped(mark: Mark, places: NDArray[np.float64], reaches: NDArray[np.float64], size: float) -> bool:
    """No letter was read on it, or on a stretch of it."""
    if mark.extent < 0.5 * size:
        return False
    distances = (np.abs(np.arange(mark.left, mark.right)[:, None] - places) - reaches).min(axis=1)
    return bool(distances.min() > 0.35 * size or distances.max() > 1.0 * size)


def _is_latin(text: str) -> bool:
    """The model's Greek lacks the accents, and it takes unknown scripts for Chinese. One sign may be a unit."""
    others = [one for one in text if one.isalpha() and one > "\u02ff" and "LATIN" not in unicodedata.name(one, "")]
    return bool(text) and (not others or others in (["μ"], ["β"], ["Ω"]))

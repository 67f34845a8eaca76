"""Finds fonts that show other letters than they say. The shapes of true ones rise and descend as their letters do."""

import unicodedata
from collections.abc import Iterable
from itertools import groupby
from statistics import correlation, median
from typing import NamedTuple

from leakgauge.formats.documents.pdf.characters import UNMAPPED, Character, Font, is_slanted

_SHORT, _TALL, _DESCENDING = frozenset("acemnorsuvwx"), frozenset("bdhkl"), frozenset("gpqy")
_CAPITALS, _LOW = frozenset("ABCDEFGHIKLMNOPRSTUVWXYZ"), frozenset(".,-_")
_ACCENTED = frozenset("àáâãäåèéêëìíîïñòóôõöùúûü")
_WIDTHS = {
    letter: width
    for letters, width in (("I", 3), ("J", 4), ("BEFLPSTZ", 6), ("ACDGHKNOQRUVXY", 7), ("MW", 9))
    for letter in letters
}
"""Of capitals in most fonts, in tenths of an em."""
_DEPTH = 0.12  # ems


class _Shape(NamedTuple):
    letter: str
    top: float
    depth: float
    width: float
    advance: float


def lying_fonts(characters: Iterable[Character], shown: Iterable[Character]) -> set[Font]:
    """A font is judged by the glyphs that are `shown`."""
    fonts: dict[Font, set[_Shape]] = {one.font: set() for one in characters}
    for _, (one, *ligature) in groupby(shown, lambda one: (one.start, one.baseline)):
        if not ligature and one.size and not is_slanted(one.ink.angle):
            sizes = one.baseline - one.ink.top, one.ink.bottom - one.baseline, one.ink.width, one.end - one.start
            fonts[one.font].add(_Shape(one.text, *(round(size / one.size, 2) for size in sizes)))
    return {font for font, shapes in fonts.items() if _lies(shapes) or (font.is_guessed and not _is_proven(shapes))}


def _is_proven(shapes: set[_Shape]) -> bool:
    """A wrong guess is the text in a simple cipher, in which no detector finds anything."""
    wrong, letters = _small_letters(shapes), {one.letter for one in shapes}
    is_varied = bool(letters & _SHORT and letters & (_TALL | _DESCENDING)) and len({one.top for one in shapes}) > 1
    return is_varied and len(wrong) >= 4 and 10 * sum(wrong) <= len(wrong)


def _lies(shapes: set[_Shape]) -> bool:
    if 2 * sum(one.letter == UNMAPPED for one in shapes) > len(shapes) or _have_wrong_widths(shapes):
        return True
    wrong = [*_small_letters(shapes), *_capitals(shapes)]
    wrong += [one.top > 0.6 for one in shapes if one.letter in _LOW]
    wrong += [one.top < 0.58 for one in shapes if one.letter in _ACCENTED]
    wide = [one.width for one in shapes if one.letter.isalpha() and unicodedata.east_asian_width(one.letter) == "W"]
    return (sum(wrong) >= 2 and 4 * sum(wrong) >= len(wrong)) or (len(wide) > 3 and max(wide) < 0.7 > median(wide))


def _have_wrong_widths(shapes: set[_Shape]) -> bool:
    """Capitals are all of one height, so only their widths tell them apart."""
    letters = [one for one in shapes if one.letter.upper() in _WIDTHS]
    if len(letters) < 8:
        return False
    tops, advances = [one.top for one in letters], [one.advance for one in letters]
    if max(tops) > 1.15 * min(tops) or max(advances) <= 1.7 * min(advances):
        return False
    expected = [_WIDTHS[one.letter.upper()] for one in letters]
    return len(set(expected)) == 1 or correlation(expected, advances) < 0.5


def _small_letters(shapes: set[_Shape]) -> list[bool]:
    """For each, whether its shape is wrong."""
    letters = [one for one in shapes if one.letter in _SHORT | _TALL | _DESCENDING]
    if not letters:
        return []
    tops, usual_width = [one.top for one in letters], median(one.width for one in letters)
    depths = [one.depth for one in letters if one.letter != "q"] or [0]
    are_capitals = max(tops) < 1.15 * min(tops) and max(depths) - min(depths) < _DEPTH
    middle = (max(tops) + min(tops)) / 2 if max(tops) > 1.2 * min(tops) else None
    return [
        (one.letter in "mw" and one.width < 0.7 * usual_width)
        or (one.letter == "l" and one.width > 1.3 * usual_width)
        or (not are_capitals and (one.depth > _DEPTH) != (one.letter in _DESCENDING))
        or (middle is not None and (one.top > middle) != (one.letter in _TALL))
        for one in letters
    ]


def _capitals(shapes: set[_Shape]) -> list[bool]:
    """Short ones may be small capitals, unless others descend."""
    letters = [one for one in shapes if one.letter in _CAPITALS]
    if not any(one.depth > _DEPTH for one in letters):
        return [False] * (len(letters) // 2)
    tallest = max(one.top for one in letters)
    return [one.top < 0.8 * tallest for one in letters]

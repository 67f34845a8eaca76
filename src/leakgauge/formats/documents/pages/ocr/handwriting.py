"""Tells print from handwriting, which the model may read just as surely.

Printed letters stand apart on one line, and those of one kind are equally high. A hand joins them, or wavers.
"""

from collections.abc import Iterator, Sequence
from statistics import fmean
from string import ascii_uppercase, digits

from leakgauge.formats.documents.pages.ocr.ink import Mark
from leakgauge.formats.documents.pages.ocr.words import Match

_SMALL, _TALL, _HANGING = "acemnorsuvwxzgpqy", "bdhkl", "gjpqyfJQ"
_LINING = (_SMALL, _TALL, ascii_uppercase, digits), _HANGING
_OLD_STYLE = (_SMALL + "01234579", _TALL, ascii_uppercase, "68"), _HANGING + "34579"
_ENOUGH_STEPS = 8
_MOST_WAVER = 0.022
"""Of the letters' size. Coarse pixels allow for more."""
_LARGEST_STEP = 0.12
"""One step may be a change of font, so it must not decide alone."""


def are_printed(words: Sequence[Match], size: float, pixel: float) -> list[bool]:
    """For each word of a line, in which one pixel of the picture is `pixel` wide."""
    limit = max(_MOST_WAVER, 0.012 + 0.3 * pixel / size)
    wavers = list(map(min, *(_wavers(words, size, *style) for style in (_LINING, _OLD_STYLE))))
    is_sharp = size > 18 * pixel  # in small print, letters run together too
    by_hand = [waver > 1.2 * limit or (is_sharp and _is_joined(words, number)) for number, waver in enumerate(wavers)]
    # Beside handwriting, only a word that is plainly even counts as print.
    return [
        not by_hand[number] and waver <= limit * (0.6 if any(by_hand[max(number - 1, 0) : number + 2]) else 1)
        for number, waver in enumerate(wavers)
    ]


def _is_joined(words: Sequence[Match], number: int) -> bool:
    def joined(some: Sequence[Match], ratio: float) -> bool:
        letters = sum(letter.text.isalpha() for word in some for letter in word.letters)
        return letters > ratio * sum(mark.bottom - mark.top > 9 for word in some for mark in word.marks)

    word, before, after = words[number], words[max(number - 1, 0) : number], words[number + 1 : number + 2]
    return joined([word], 1.9) and (joined([*before, word], 2.4) or joined([word, *after], 2.4))


def _wavers(words: Sequence[Match], size: float, kinds: Sequence[str], hanging: str) -> Iterator[float]:
    """The mean step between letters that print would make level. A short word is judged with its neighbours."""
    steps: list[list[float]] = [[] for _ in words]
    last: dict[str, tuple[int, int]] = {}
    for number, word in enumerate(words):
        for mark, text in _lettered(word, size):
            edges = {kind: mark.top for kind in kinds if set(text) <= set(kind)}
            if set(text).isdisjoint(hanging):
                edges["baseline"] = mark.bottom
            for kind, edge in edges.items():
                if kind in last and mark.left - last[kind][1] < 4 * size:
                    steps[number].append(min(abs(edge - last[kind][0]) / size, _LARGEST_STEP))
                last[kind] = edge, mark.right
    for number in range(len(words)):
        for reach in range(5):
            near = [step for some in steps[max(number - reach, 0) : number + reach + 1] for step in some]
            if len(near) >= _ENOUGH_STEPS:
                break
        yield fmean(near) if len(near) > 2 else _MOST_WAVER  # with nothing to go by, it passes narrowly


def _lettered(word: Match, size: float) -> Iterator[tuple[Mark, str]]:
    """The marks that are whole letters, with their text."""
    for mark in word.marks:
        text = "".join(one.text for one in word.letters if mark.left - 0.1 * size <= one.x <= mark.right + 0.1 * size)
        if text.isalnum() and text.isascii() and mark.bottom - mark.top > 0.5 * size:
            yield mark, text

"""Tells print from handwriting, which the model may read just as surely.

Printed letters stand apart on one line, and those of one kind are equally high. A hand joins them, or wavers.
Evidence is the logarithm of the odds for a hand. One word holds too little, so the words of a line pool theirs.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from string import ascii_uppercase, digits

from leakgauge.formats.documents.pages.ocr.ink import Mark
from leakgauge.formats.documents.pages.ocr.words import Match

_SMALL, _TALL, _HANGING = "acemnorsuvwxzgpqy", "bdhkl", "gjpqyfJQ"
_LINING = (_SMALL, _TALL, ascii_uppercase, digits), _HANGING
_OLD_STYLE = (_SMALL + "01234579", _TALL, ascii_uppercase, "68"), _HANGING + "34579"
_HAND_STEP = 0.07
"""The mean step between letters that print would make level, as a share of their size."""
_STRAY = 0.08
"""The share of such steps in print, where a letter is broken or touches dust."""
_CURSIVE, _DOUBTFUL, _MOST_LEVEL = 10, 1, -3
"""The evidence of a word in a running hand, of one that is hard to read, and of a level one. Digits say less."""
_CHANGE, _CHANGE_AT_A_BLANK = 4, 1
"""The evidence that it takes to change between print and hand within a line."""


def are_printed(words: Sequence[Match], size: float, pixel: float) -> list[bool]:
    """For each word of a line, in which one pixel of the picture is `pixel` wide."""
    evidence = min((_wavering(words, size, pixel, *style) for style in (_LINING, _OLD_STYLE)), key=sum)
    is_sharp = size > 18 * pixel  # in small print, letters run together too
    for number, word in enumerate(words):
        evidence[number] = max(evidence[number], _MOST_LEVEL if word.text.isalpha() else _MOST_LEVEL / 2)
        evidence[number] += _CURSIVE * ((is_sharp and _is_joined(words, number)) or _is_looped(word, size))
        evidence[number] += _DOUBTFUL * any(one.confidence < 0.9 and one.text.isalnum() for one in word.letters)
    changes = [_CHANGE_AT_A_BLANK if _is_blank_between(*pair, size) else _CHANGE for pair in pairwise(words)]
    before, after = _carried(evidence, changes), _carried(evidence[::-1], changes[::-1])[::-1]
    return [sum(parts) <= _DOUBTFUL for parts in zip(before, evidence, after, strict=False)]


def _carried(evidence: Sequence[float], changes: Sequence[int]) -> list[float]:
    """What the words before each one say about it."""
    carried = [0.0]
    for own, change in zip(evidence, changes, strict=False):
        carried.append(min(max(carried[-1] + own, -change), change))
    return carried


def _is_blank_between(one: Match, two: Match, size: float) -> bool:
    """As where a form is filled in."""
    return one.text.endswith(":") or not (one.marks and two.marks) or two.marks[0].left - one.marks[-1].right > 2 * size


def _is_joined(words: Sequence[Match], number: int) -> bool:
    def joined(some: Sequence[Match], ratio: float) -> bool:
        letters = sum(letter.text.isalpha() for word in some for letter in word.letters)
        return letters > ratio * sum(mark.bottom - mark.top > 9 for word in some for mark in word.marks)

    word, before, after = words[number], words[max(number - 1, 0) : number], words[number + 1 : number + 2]
    return joined([word], 1.9) and (joined([*before, word], 2.4) or joined([word, *after], 2.4))


def _is_looped(word: Match, size: float) -> bool:
    """In print, the small letters are three fifths as high as the tall ones, or more."""
    heights = [(mark.bottom - mark.top, set(text)) for mark, text in _lettered(word, size)]
    small = [height for height, text in heights if text <= set(_SMALL) - set(_HANGING)]
    tall = [height for height, text in heights if text & set(_TALL + ascii_uppercase) and text.isdisjoint(_HANGING)]
    return bool(small and tall) and max(small) < 0.58 * max(tall)


def _wavering(words: Sequence[Match], size: float, pixel: float, kinds: Sequence[str], hanging: str) -> list[float]:
    """Each word's evidence from its steps. Those of print come from rounding to pixels, and from round letters."""
    by_print = math.hypot(0.016 * size, 0.6 * pixel)
    by_hand = max(_HAND_STEP * size, 1.5 * by_print)
    evidence = [0.0] * len(words)
    last: dict[str, tuple[int, int]] = {}
    for number, word in enumerate(words):
        for mark, text in _lettered(word, size):
            edges = {kind: mark.top for kind in kinds if set(text) <= set(kind)}
            if set(text).isdisjoint(hanging):
                edges["baseline"] = mark.bottom
            for kind, edge in edges.items():
                if kind in last and mark.left - last[kind][1] < 4 * size:
                    step = abs(edge - last[kind][0])
                    # A normal distribution for print, against Laplace's for a hand.
                    odds = math.exp(step / by_hand - (step / by_print) ** 2 / 2) * 0.8 * by_hand / by_print
                    evidence[number] -= math.log(_STRAY + (1 - _STRAY) * odds)
                last[kind] = edge, mark.right
    return evidence


def _lettered(word: Match, size: float) -> Iterator[tuple[Mark, str]]:
    """The ink of whole letters, with their text. A faint letter falls into several marks."""
    pieces: dict[tuple[int, ...], list[Mark]] = {}
    for mark in word.marks:
        if mark.bottom - mark.top > 0.3 * size:
            left, right = mark.left - 0.1 * size, mark.right + 0.1 * size
            held = tuple(number for number, one in enumerate(word.letters) if left <= one.x <= right)
            pieces.setdefault(held, []).append(mark)
    for held, marks in pieces.items():
        whole, text = Mark.around(marks), "".join(word.letters[number].text for number in held)
        if text.isalnum() and text.isascii() and whole.bottom - whole.top > 0.38 * size:
            yield whole, text

"""Reads the printed words of a picture. What is in doubt is left out, and so is blanked."""

import os
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import compress

import cv2
import numpy as np
from numpy.typing import NDArray

from leakgauge.formats.documents.pages.ocr.engine import recognize
from leakgauge.formats.documents.pages.ocr.handwriting import are_printed
from leakgauge.formats.documents.pages.ocr.ink import LINE, ink_of, without_borders
from leakgauge.formats.documents.pages.ocr.lines import Line, find_lines
from leakgauge.formats.documents.pages.ocr.words import box_of, split_words, sure_words
from leakgauge.formats.documents.pages.page import Box, Pixels, Place, Word

_THREADS = min(os.cpu_count() or 1, 4)
_MOST_SLANT = 8
"""In degrees from the page's other lines. A photograph's perspective stays within it."""
_FORM_LABEL = re.compile(r"[^\W\d][\w-]{2,}:")
_SPECKLED = 0.001
_LONGEST = 200
"""Of a line, in its own heights."""


def read_words(picture: Pixels, dpi: float, within: NDArray[np.bool]) -> list[Word]:
    """Of the lines that touch `within`."""
    picture = _without_specks(np.ascontiguousarray(picture))
    lines = [line for line in find_lines(picture, dpi, within) if line.length < _LONGEST * line.height]
    if not lines:
        return []
    upright = _direction(picture, lines)
    lines.sort(key=lambda line: Box.around([(line.x, line.y)], upright)[1::-1])
    with ThreadPoolExecutor(_THREADS) as threads:
        read = threads.map(partial(_read_any_way, picture, upright), lines)
        return list(_each_once((word for words in read for word in words), within.shape))


def _without_specks(picture: Pixels) -> Pixels:
    """Only where single pixels stand out all over it, since in a screenshot such a pixel is a full stop."""
    ring = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], np.uint8)
    clean = cv2.dilate(picture, ring)
    cv2.max(cv2.min(picture, clean, clean), cv2.erode(picture, ring), clean)
    specks = np.count_nonzero(cv2.absdiff(picture, clean) > 100)
    return np.asarray(clean, np.uint8) if specks > _SPECKLED * picture.size else picture


def _direction(picture: Pixels, lines: list[Line]) -> float:
    """The angle of most of the text."""
    longest = sorted(lines, key=lambda line: line.length / line.height, reverse=True)
    weights = np.array([(line.length / line.height - 1) ** 2 + 1e-6 for line in longest])
    angles = np.array([line.angle for line in longest])
    mean = np.degrees(np.angle(np.sum(weights * np.exp(4j * np.radians(angles))))) / 4
    skew = round(
        float(np.quantile((angles - mean + 45) % 90 - 45, 0.5, weights=weights, method="inverted_cdf") + mean), 1
    )
    if abs(skew) < 0.15 or longest[0].length < 3 * longest[0].height:  # too short to show a skew
        skew = 0
    votes = dict.fromkeys((0, 90, 180, 270), 0.0)
    votes[0] = 0.1
    for line in longest[:5]:
        for turn in votes:
            if (turned := line.towards(skew + turn)).length > 0.8 * turned.height:
                sample = turned._replace(length=min(turned.length, 8 * turned.height))
                votes[turn] += max(recognize(sample.strip(picture)).weight, 0)
        second, first = sorted(votes.values())[-2:]
        if first > 2 * second + 1.5:
            break
    return skew + max(votes, key=votes.__getitem__)


def _read_any_way(picture: Pixels, upright: float, line: Line) -> list[Word]:
    along = line.towards(upright)
    turns = (0, 180) if along.length > 2.5 * along.height else (90, 270) if along.height > 1.7 * along.length else (0,)
    best: list[Word] = []
    for turn in turns:
        words, share = _read(picture, line, round((upright + turn + 180) % 360 - 180, 1))
        best = max(best, words, key=lambda some: sum(len(word.text) for word in some))
        if share > 0.7:
            break
    if not best and 0 not in turns and along.height < 3 * along.length:  # one narrow letter
        return _read(picture, line, round((upright + 180) % 360 - 180, 1))[0]
    return best


def _read(picture: Pixels, line: Line, angle: float) -> tuple[list[Word], float]:
    """The sure, printed words, and the share of the line's ink that could be read."""
    line = line.towards(angle)
    if line.length < 4 * line.height or abs(line.angle - angle) * line.length < 6 * line.height:
        line = line._replace(angle=angle)  # the page's angle is known better than this line's
    if abs(line.angle - angle) > _MOST_SLANT or not (rough := ink_of(line.strip(picture))):
        return [], 0
    line = line.fitted(rough)
    if not (ink := ink_of(strip := line.strip(picture))):
        return [], 0
    matches = split_words(recognize(without_borders(strip, ink)).letters, ink)
    sure = sure_words(matches, ink)
    widths = [sum(mark.right - mark.left for match in some for mark in match.marks) for some in (sure, matches)]
    # In a line that is mostly unreadable, the rest was read by chance, as where Cyrillic looks like Latin.
    if (share := widths[0] / max(widths[1], 1)) < 0.5:
        sure = [match for match in sure if _FORM_LABEL.fullmatch(match.text)]
    printed = list(compress(matches, are_printed(matches, ink.size, LINE / line.height)))
    sure = [match for match in sure if match in printed]
    boxes = (box_of(match, ink, LINE / line.height) for match in sure)
    places = (Place(Box.around([line.point(*corner) for corner in box.corners], angle)) for box in boxes)
    return [Word(match.text, place) for match, place in zip(sure, places, strict=True)], share


def _each_once(words: Iterable[Word], shape: tuple[int, ...]) -> Iterator[Word]:
    """Where two lines overlap, ink that was read twice could be covered as one word and stay as the other."""
    taken = np.zeros(shape, np.uint8)
    for word in words:
        corners = np.array(word.place.box.corners)
        x, y = corners.mean(axis=0).astype(int).clip(0, (shape[1] - 1, shape[0] - 1))
        if not taken[y, x]:
            cv2.fillConvexPoly(taken, corners.round().astype(np.int32), 1)
            yield word

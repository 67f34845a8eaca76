"""Lines under each other: which of them merely wrapped, and where a paragraph ends."""

import re
from itertools import pairwise
from statistics import median

from leakgauge.formats.documents.pages.layout.flow import Flow
from leakgauge.formats.documents.pages.layout.lines import Item, Line, is_unspaced, joined, read_line

_BULLET = re.compile(r"[•◦▪■●○‣*\uf000-\uf0ff]|[-–] ")
_NUMBERED = re.compile(r"\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4})[.)] ")
_KEY = re.compile(r"[^\W\d][^\s:,]*(?: [^\s:,]+){0,3} ?:(?: |$)")
_CLOSED = re.compile(r"[.!?:;。][\"'”’)]?$")
_TOKEN = re.compile(r"[> ]*[A-Za-z0-9+/=]{40,}$|(?:[-_=*] ?){5}|begin [0-7]{3} |M[!-`]{60}$")
_WORD = re.compile(r"[^\W\d]{2}|[^\W\x00-\xff]")
_BROKEN = re.compile(r"[^\W_][-‐\xad@]$")
_WIDEST_SPACING = 1.7


def is_prose(lines: list[Line]) -> bool:
    if len(lines) < 3:
        return False
    margin = max(line.right for line in lines)
    full = [one for one, two in pairwise(lines) if not one.has_room(two, margin) and one.width > 6 * one.height]
    mid_sentence = sum(line.text[:1].isalpha() and not line.text[0].isupper() for line in lines)
    is_wordy = len(full) >= max(2, 0.4 * len(lines)) and median(len(line.items) for line in full) >= 3
    return is_wordy and mid_sentence >= 0.2 * len(lines)


def unjustified(lines: list[Line]) -> list[Line]:
    """Closes the stretched spaces of justified text, which would otherwise pass for gutters."""
    left, right = median(line.left for line in lines), max(line.right for line in lines)
    stretched = [
        line
        for line in lines
        if line.gaps
        and max(line.left - left, right - line.right, max(line.gaps) - min(line.gaps)) < 0.35 * line.height
        and not any(item.is_walled for item in line.items)
        and any(item.text.isalpha() for item in line.items)
    ]
    if sum(len(line.gaps) > 1 and line.gaps[0] < line.height for line in stretched) < max(2, len(lines) / 4):
        return lines
    for line in stretched:
        for one, two in pairwise(line.items):
            one.right = max(one.right, two.left - 0.25 * line.height)
    return [Line(line.items) for line in lines]


def read_prose(lines: list[Line], flow: Flow, margins: tuple[float, float], *, is_narrow: bool = False) -> list[Item]:
    """`is_narrow` says that short lines wrap here too, as in a cell. Elsewhere they are an address or a list."""
    spaces = [one.space_to(two) for one, two in pairwise(lines)]
    usual = min(sorted(spaces)[len(spaces) // 4], _WIDEST_SPACING) if spaces else 0
    parts = [read_line(line, flow.gutter, flow.forward) for line in lines]
    whole = joined(parts, "\n")
    for at, (one, two) in enumerate(pairwise(lines)):
        # An indented quotation has a margin of its own.
        first = at if two.text[:1].islower() else max(at - 1, 0)
        near = max(line.right for line in lines[first : at + 3])
        is_open = one.width > 15 * one.height and len(one.items) > 3 and not _CLOSED.search(one.text)
        margin = (margins[0], near if is_open else margins[1])
        is_close = spaces[at] < min(min(spaces[max(at - 1, 0) : at + 2]) + 0.3, _WIDEST_SPACING)
        is_apart = spaces[at] > usual + 0.3
        if (not is_apart or (is_close and is_open)) and wraps(one, two, margin, is_narrow=is_narrow):
            parts[at][-1].after = at_wrap(parts[at][-1], parts[at + 1][0])
        elif is_apart:
            parts[at][-1].after = "\n\n"
    return whole


def wraps(one: Line, two: Line, margins: tuple[float, float], *, is_narrow: bool) -> bool:
    if _TOKEN.match(one.text) or _TOKEN.match(two.text) or _BULLET.match(two.text):
        return False
    if max(one.height, two.height) > 1.3 * min(one.height, two.height):
        return False
    is_closed = _CLOSED.search(one.text)
    if any(start.match(two.text) and (is_closed or start.match(one.text)) for start in (_KEY, _NUMBERED)):
        return False
    if not is_narrow and not _WORD.search(one.text + two.text):  # rows of figures
        return False
    left, right = margins
    needed = one.width + two.items[0].width
    if not is_narrow and needed < max(14 * one.height, (right - left) / 2):
        return False
    share = 0.75 if two.text[:1].islower() else 0.9
    runs_on = not is_closed and needed > max(share * (right - left), 14 * one.height)
    return runs_on or not one.has_room(two, right)


def at_wrap(one: Item, two: Item) -> str:
    """The detector reads across a line end after a hyphen, but not across a space."""
    return "\n" if _BROKEN.search(one.text) else "" if is_unspaced(one, two) else " "

"""Words side by side."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import regex

_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}、-〿・ー！-｠]")

Stretch = tuple[float, float]
"""From left to right."""


@dataclass(slots=True, eq=False, repr=False)
class Item:
    """A word while it is being arranged."""

    number: int
    """In the order of drawing."""
    text: str
    left: float
    top: float
    right: float
    bottom: float
    is_walled: bool = False
    """A ruling line parts it from the next word."""
    after: str = ""

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def width(self) -> float:
        return self.right - self.left


class Line:
    def __init__(self, items: Iterable[Item]) -> None:
        self.items = sorted(items, key=lambda item: item.left)
        self.left, self.right = self.items[0].left, max(item.right for item in self.items)
        self.width = self.right - self.left
        self.height = median(item.height for item in self.items)
        self.middle = median(item.top + item.bottom for item in self.items) / 2
        self.text = " ".join(item.text for item in self.items)
        self.gaps = [two.left - one.right for one, two in pairwise(self.items)]

    def space_to(self, below: "Line") -> float:
        """In heights of the smaller line."""
        return (below.middle - self.middle - (self.height + below.height) / 2) / min(self.height, below.height)

    def is_parted(self, at: int, least: float) -> bool:
        """Whether a gap is more than a space. Those of a justified line are wide, but all alike."""
        gap, beside = self.gaps[at], self.gaps[max(at - 1, 0) : at] + self.gaps[at + 1 : at + 2]
        one, two, least = self.items[at], self.items[at + 1], max(least, 0.6 * self.height)
        if one.is_walled or gap > 4 * self.height or (gap > least and (one.text[-1:] + two.text[:1]).isdigit()):
            return True
        return gap > least and (gap > 1.5 * min(beside) if beside else gap > 2 * least)

    def has_room(self, below: "Line", margin: float) -> bool:
        """For the first word of the next line, in which case this one did not wrap."""
        return self.right + 0.6 * self.height + below.items[0].width < margin


def lines_of(items: Sequence[Item]) -> list[Line]:
    """A line is led by its word of the most usual height, so that superscripts and initials do not move it."""
    usual = median(item.height for item in items)
    ordered = sorted(items, key=lambda item: item.top + item.bottom)
    lines: list[list[Item]] = [[]]
    lead = ordered[0]
    for item in ordered:
        if min(item.bottom, lead.bottom) - max(item.top, lead.top) < 0.55 * min(item.height, lead.height):
            lines.append([])
            lead = item
        elif abs(item.height - usual) < abs(lead.height - usual) - 0.15 * usual:
            lead = item
        lines[-1].append(item)
    return [Line(line) for line in lines]


def items_of(lines: Iterable[Line]) -> list[Item]:
    return [item for line in lines for item in line.items]


def openings(items: Iterable[Item], least: float) -> list[Stretch]:
    """Where one can look down between the words."""
    ordered = sorted(items, key=lambda item: item.left)
    found, reached = [], ordered[0].right
    for item in ordered:
        if item.left - reached >= least:
            found.append((reached, item.left))
        reached = max(reached, item.right)
    return found


def joined(parts: Iterable[list[Item]], space: str) -> list[Item]:
    whole: list[Item] = []
    for part in parts:
        if whole:
            whole[-1].after = space
        whole += part
    return whole


def is_unspaced(one: Item, two: Item) -> bool:
    return bool(_UNSPACED.match(one.text[-1:]) and _UNSPACED.match(two.text))


def direction(item: Item) -> int:
    """1 from the left, -1 from the right, and 0 without letters."""
    letter = next(filter(str.isalpha, item.text), None)
    return 0 if letter is None else -1 if unicodedata.bidirectional(letter) in ("R", "AL") else 1


def read_line(line: Line, least: float, forward: int) -> list[Item]:
    phrases = [line.items[:1]]
    for at, item in enumerate(line.items[1:]):
        if line.is_parted(at, max(least, 1.3 * line.height)):
            phrases.append([])
        phrases[-1].append(item)
    return joined((_read_phrase(phrase, forward) for phrase in phrases), "\t")


def _read_phrase(items: list[Item], forward: int) -> list[Item]:
    if (own := sum(map(direction, items))) * forward < 0:
        items, forward = items[::-1], 1 if own > 0 else -1
    # Words of the other direction are turned round, with the numbers between them. Numbers alone run from the left.
    start = end = None
    for at, way in enumerate([*(direction(item) or int(forward < 0) for item in items), forward]):
        if way == -forward:
            start, end = at if start is None else start, at + 1
        elif way and start is not None:
            items[start:end], start = items[start:end][::-1], None
    for one, two in pairwise(items):
        gap = max(two.left - one.right, one.left - two.right) / one.height
        is_mixed = _UNSPACED.search(one.text[-1:] + two.text[:1])
        one.after = "" if gap < (0.5 if is_unspaced(one, two) else 0.1) and is_mixed else " "
    return items

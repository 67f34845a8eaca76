"""Finds the gutters that run down through lines, and tells columns from tables."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import mean

from leakgauge.formats.documents.pages.layout.flow import Flow
from leakgauge.formats.documents.pages.layout.lines import Item, Line, Stretch, items_of, joined, lines_of, openings
from leakgauge.formats.documents.pages.layout.prose import at_wrap, is_prose, read_prose, unjustified, wraps
from leakgauge.formats.documents.pages.layout.tables import Grid, clear_stops, read_table

# These three keep the time linear.
_DEEPEST = 5
_MOST_GUTTERS = 40
_MOST_RETRIED_LINES = 12
_WIDEST_SPACE = 2.2
"""No gutter runs on across more, so that a page's head and foot stay out of its columns."""


def read_region(items: list[Item], flow: Flow, depth: int = 0) -> list[Item]:
    lines = unjustified(lines_of(items))
    margins = min(line.left for line in lines), max(line.right for line in lines)
    is_narrow = len(lines) > 6 and is_prose(lines)
    parts, done = [], 0
    for start, end, gutters in _grids(lines, flow) if depth < _DEEPEST else ():
        if done < start:
            parts.append(read_prose(lines[done:start], flow, margins, is_narrow=is_narrow))
        parts.append(_read_grid(Grid(lines[start:end], gutters, flow), depth))
        done = end
    if done < len(lines):
        parts.append(read_prose(lines[done:], flow, margins, is_narrow=is_narrow))
    return joined(parts, "\n\n")


def _grids(lines: list[Line], flow: Flow) -> Iterator[tuple[int, int, list[Stretch]]]:
    start = done = 0
    while start < len(lines):
        end = _end_of_gutters(lines, start, flow.gutter)
        if end > start and (gutters := _gutters(lines[start:end], flow.gutter)):
            start, end = _start_of_grid(lines, done, start, gutters), _end_of_grid(lines, start, end, gutters)
            if gutters := _gutters(lines[start:end], flow.gutter):
                yield start, end, gutters
                done = end
            start = end
        else:
            start = end if end - start > _MOST_RETRIED_LINES else start + 1


def _end_of_gutters(lines: list[Line], start: int, least: float) -> int:
    found = openings(lines[start].items, least)
    if start + 1 < len(lines) and lines[start].space_to(lines[start + 1]) < 0:  # columns whose lines are not level
        found = openings(items_of(lines[start : start + 2]), least) or found
    end = start
    while end < len(lines) and (end == start or lines[end - 1].space_to(lines[end]) < _WIDEST_SPACE):
        line, widest = lines[end], sorted(found, key=lambda one: one[0] - one[1])[:_MOST_GUTTERS]
        free = [(float("-inf"), line.left), *openings(line.items, least), (line.right, float("inf"))]
        shared = ((max(one[0], two[0]), min(one[1], two[1])) for one in widest for two in free)
        if not (found := [(left, right) for left, right in shared if right - left >= least]):
            break
        end += 1
    return end


def _gutters(lines: list[Line], least: float) -> list[Stretch]:
    """Without the spaces that stand under each other by chance."""
    found = openings(items_of(lines), least)
    parted = Counter[int]()
    for line in lines:
        for at, (one, two) in enumerate(pairwise(line.items)):
            if line.is_parted(at, least):
                first, last = (bisect(found, item.left, key=lambda gutter: gutter[1]) for item in (one, two))
                parted.update(dict.fromkeys({first, last - 1} if first < last else (), 1 + one.is_walled))
    lefts, rights = sorted(line.left for line in lines), sorted(line.right for line in lines)
    return [
        (left, right)
        for at, (left, right) in enumerate(found)
        if parted[at] >= (1 if right - left > 2.5 * least else 2)
        or (parted[at] and bisect(rights, left) - bisect(rights, left - 4 * least) >= 4)  # beside a column's margin
        or min(bisect(lefts, left), len(lines) - bisect(rights, left)) >= (2 if right - left > 6 * least else 6)
    ]


def _start_of_grid(lines: list[Line], done: int, start: int, gutters: list[Stretch]) -> int:
    """A column may begin above the others. The end of the paragraph before them is no part of it."""
    best, widest = start, float("-inf")
    for at in range(start, done - 1, -1):
        space = lines[at - 1].space_to(lines[at]) if at else _WIDEST_SPACE
        if space > widest + 0.1:
            best, widest = at, space
        if space >= _WIDEST_SPACE or not _is_in_one_column(lines[at - 1], gutters):
            break
    return best


def _is_in_one_column(line: Line, gutters: list[Stretch]) -> bool:
    first, last = (bisect(gutters, side, key=lambda one: sum(one) / 2) for side in (line.left, line.right))
    return first == last


def _end_of_grid(lines: list[Line], start: int, end: int, gutters: list[Stretch]) -> int:
    """A short line below, such as a salutation, is part of the first column only under prose or line numbers."""
    last = max(at for at in range(start, end) if lines[at].right > gutters[0][0])
    first_column = [item for item in items_of(lines[start:end]) if item.left <= gutters[0][0]]
    if first_column and (is_prose(own := lines_of(first_column)) or _are_line_numbers(own)):
        return end
    return next((at for at in range(last + 1, end) if lines[at - 1].space_to(lines[at]) > 0.5), end)


def _read_grid(grid: Grid, depth: int) -> list[Item]:
    cuts = [at + 1 for at in range(min(len(grid.gutters), _MOST_GUTTERS)) if _parts_columns(grid, at)]
    if not cuts:
        return _read_tables(grid, depth)
    parts = [
        read_region([item for column in grid.columns[start:end] for item in items_of(column)], grid.flow, depth + 1)
        for start, end in pairwise([0, *cuts, len(grid.columns)])
    ]
    whole = joined(parts, "\n\n")
    for cut, (one, two) in zip(cuts, pairwise(parts), strict=True):
        before, after = grid.columns[cut - 1 : cut + 1]
        is_open = (is_prose(before) or is_prose(after)) and len(before[-1].items) > 2 and before[-1].text[-1:] != "."
        if is_open and wraps(before[-1], after[0], grid.margins[cut - 1], is_narrow=True):
            one[-1].after = at_wrap(one[-1], two[0])
    return whole


def _read_tables(grid: Grid, depth: int) -> list[Item]:
    """Tables and captions under each other can share a gutter by chance. Apart, each shows its others."""
    stops, least = grid.tab_stops(), grid.flow.gutter
    spaces = [one.space_to(two) for one, two in pairwise(grid.lines)]
    wide = max(0.8 * max(spaces, default=0), 0.5)
    parts = _split(grid.lines, [space > wide for space in spaces])
    are_clear = [clear_stops(line, stops, least) for line in grid.lines]
    if stops and (len(parts) == 1 or mean(are_clear) > 0.8):
        parts = _split(grid.lines, [one != two for one, two in pairwise(are_clear)])
    if depth + 1 < _DEEPEST and (stops or any(len(_gutters(part, least)) > len(grid.gutters) for part in parts)):
        return joined((read_region(items_of(part), grid.flow, depth + 1) for part in parts), "\n\n")
    return read_table(grid)


def _split(lines: list[Line], are_cuts: list[bool]) -> list[list[Line]]:
    cuts = [at for at, is_cut in enumerate(are_cuts, 1) if is_cut]
    return [lines[start:end] for start, end in pairwise([0, *cuts, len(lines)])]


def _parts_columns(grid: Grid, at: int) -> bool:
    """Whether all that is left of a gutter is read before what is right of it."""
    left, right = grid.columns[at : at + 2]
    if len(grid.columns) == 2 and len(right) == 1 and len(right[0].items) > 1 and is_prose(left):
        return not any(grid.rules(at))  # the last line of an article, or a note in the margin
    if min(len(left), len(right)) < 2 or 2 * sum(line.text.endswith(":") for line in left) >= len(left):
        return False
    is_numbered = all(map(_are_line_numbers, grid.columns[:-1:2])) and len(grid.columns) % 2 == 0
    pairs = [(cells[at], cells[at + 1]) for cells in grid.cells if at in cells and at + 1 in cells]
    level = sum(abs(one.middle - two.middle) < 0.2 * one.height for one, two in pairs)
    is_level = level >= 0.7 * min(len(left), len(right))
    are_phrases = all(mean(len(line.items) for line in side) >= 2 for side in (left, right))
    # In a table, a row begins in all its cells at once.
    out_of_step = sum(one.text[:1].islower() != two.text[:1].islower() for one, two in pairs)
    are_unrelated = not is_level or (are_phrases and out_of_step >= max(3, 0.3 * len(pairs)))
    return (
        is_numbered
        or (grid.is_drawn_apart[at] and (are_phrases or not is_level))
        or (is_prose(left) and is_prose(right) and all(map(is_prose, grid.columns[:at])))
        or (len(grid.columns) == 2 and are_unrelated and (is_prose(left) or is_prose(right)))
        or (len(grid.columns) == 2 and are_phrases and _is_address(left) and len(right) <= 8)
    ) and sum(grid.rules(at)) < 2


def _are_line_numbers(lines: list[Line]) -> bool:
    numbers = [int(line.text) for line in lines if re.fullmatch(r"\d{1,4}", line.text)]
    steps = sum(two - one in (1, 5) for one, two in pairwise(numbers))
    return steps >= max(4, 0.6 * len(lines))


def _is_address(lines: list[Line]) -> bool:
    """A few lines with a number in some. Labels have none, and a table's dates or amounts have one in each."""
    has_number = [bool(re.search(r"\d", line.text)) for line in lines]
    return len(lines) <= 8 and any(has_number) and not all(has_number[1:] if len(lines) > 4 else has_number)

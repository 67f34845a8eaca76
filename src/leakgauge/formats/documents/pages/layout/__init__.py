"""Puts a page's words in reading order, with columns and cells apart.

Words that run the same way and do not cover each other are a flow. `regions` splits a flow at the gutters that run down
through its `lines`, and hands each part to `tables` or `prose`. Distances are measured in heights of a line.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise

import numpy as np
from scipy.spatial import KDTree

from leakgauge.formats.documents.pages.layout.flow import Flow
from leakgauge.formats.documents.pages.layout.lines import Item, joined
from leakgauge.formats.documents.pages.layout.regions import read_region
from leakgauge.formats.documents.pages.page import Page, Word

_MOST_LAYERS = 3
_FARTHEST = 1e7


def arrange(page: Page) -> list[tuple[Word, str]]:
    """Every word once, each with the white space that follows it. The last has none."""
    by_angle = defaultdict(list)
    for number, word in enumerate(page.words):
        left, top, right, bottom, angle = (one if abs(one) < _FARTHEST else 0 for one in word.place.box)
        by_angle[angle].append(Item(number, word.text, left, top, max(right, left), max(bottom, top + 1)))
    flows = [
        read_region(layer, Flow.of(page, angle, layer))
        for angle, items in sorted(by_angle.items(), key=lambda flow: -len(flow[1]))
        for layer in _layers(items)
    ]
    return [(page.words[item.number], item.after) for item in joined(flows, "\n\n")]


def _layers(items: list[Item]) -> Iterator[list[Item]]:
    """The body, and then what is printed across it."""
    for _ in range(_MOST_LAYERS - 1):
        runs = list(accumulate((not _runs_on(*pair) for pair in pairwise(items)), initial=0))
        across = {runs[one] for one, two in _overlaps(items) if runs[one] != runs[two]}
        if not across or len(across) > runs[-1]:
            break
        yield [item for item, run in zip(items, runs, strict=True) if run not in across]
        items = [item for item, run in zip(items, runs, strict=True) if run in across]
    yield items


def _runs_on(one: Item, two: Item) -> bool:
    near = min(one.height, two.height)
    is_level = abs(one.top - two.top) + abs(one.bottom - two.bottom) < 0.6 * near
    return is_level and one.left <= two.left < one.right + 1.5 * near


def _overlaps(items: list[Item]) -> Iterator[tuple[int, int]]:
    """The first of each pair is the intruder: the far taller one, or else the one that is drawn later."""
    if len(items) < 2:
        return
    boxes = np.array([(item.left, item.top, item.right, item.bottom) for item in items], float)
    starts, ends = boxes[:, :2], boxes[:, 2:]
    # The tree is slow on points that are all the same.
    centres = (starts + ends) / 2 + np.linspace(0, 0.1, len(items))[:, None]
    near = np.asarray(KDTree(centres).query(centres, min(6, len(items)))[1])
    shared = np.minimum(ends[:, None], ends[near]) - np.maximum(starts[:, None], starts[near])
    smaller = np.minimum((ends - starts)[:, None], (ends - starts)[near])
    for one, rank in np.argwhere((shared > (0.5, 0.7) * smaller).all(axis=2)).tolist():
        first, last = sorted((one, int(near[one, rank])))
        yield (first, last) if items[first].height > 1.4 * items[last].height else (last, first)

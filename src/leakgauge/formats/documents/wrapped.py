"""An encrypted value that runs over a line break, and how `restore` finds that break again.

The token stands where the value began. Each later line of the value gets a mark such as `[K7QA+2]`: two words of
the token that ends in K7QA belong here.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from leakgauge.anonymize.tokens import TOKEN
from leakgauge.model.document import Edit

_MARK = re.compile(r"\[([A-Z2-7]{4})\+([1-9][0-9]{0,3})\]")


def marks(text: str, edit: Edit, slots: Sequence[tuple[int, int]]) -> dict[int, str]:
    """By their start, the marks for those of the edit's slots that follow a break."""
    gaps = [(end, start) for (_, end), (start, _) in pairwise(slots) if end < start]
    if not gaps or not TOKEN.fullmatch(edit.text) or not all(text[slice(*gap)].isspace() for gap in gaps):
        return {}
    starts = [start for _, start in gaps]
    words = {start: len(text[start:end].split()) for start, end in pairwise([*starts, edit.end])}
    return {start: f"[{edit.text[-5:-1]}+{count}]" for start, count in words.items() if count}


def spread(text: str, edits: Sequence[Edit]) -> list[Edit]:
    """The edits that restore the tokens, with the marked words moved from each value to their marks."""
    numbers = defaultdict(list)
    for number, edit in enumerate(edits):
        numbers[text[edit.start : edit.end][-5:-1]].append(number)
    result = list(edits)
    for mark in reversed(list(_MARK.finditer(text))):
        if before := bisect_right(numbers[mark[1]], mark.start(), key=lambda number: edits[number].end):
            number = numbers[mark[1]][before - 1]
            value = result[number].text
            cut = min((word.start() for word in list(re.finditer(r"\S+", value))[-int(mark[2]) :]), default=0)
            result[number] = replace(edits[number], text=value[:cut].rstrip())
            result.append(Edit(*mark.span(), "", value[cut:]))
    return sorted(result, key=lambda edit: edit.start)

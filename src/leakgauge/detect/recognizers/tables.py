"""A value in a table, under a heading or beside a key that is a cue: Markdown, CSV or tab-separated."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from leakgauge.detect.cues.index import find_phrases
from leakgauge.detect.cues.kinds import CUES, Cue
from leakgauge.model.spans import Span
from leakgauge.text.patterns import LIKELY
from leakgauge.text.view import NormalizedView, Stretch

_LINE = re.compile(r"[^\n]+")
_CELLS = {mark: re.compile(rf'(?:^|[{mark}]) *+("[^"\n]*+"|[^{mark}\n]*+)') for mark in "|\t;,"}
_HEADING = re.compile(r"(?i)([^\W\d][\w './-]{1,32}?)([ _-]?(?:number|num|no\.?|nr|id|#))?:?")
_PADDING = ' \r"*'


class Tables:
    labels = ()

    def find(self, view: NormalizedView) -> Iterator[Span]:
        if "\n" not in view.text:
            return
        lines = list(_LINE.finditer(view.text))
        for mark, pattern in _CELLS.items():
            if mark in view.text:
                for marked, block in groupby(lines, key=lambda line, mark=mark: mark in line[0]):  # type: ignore[misc]
                    rows = list(block)
                    if marked and len(rows) > 1:
                        yield from _find_in_table(view.text, rows, pattern, keyed=mark in "|\t")


def _find_in_table(
    text: str, lines: Sequence[re.Match[str]], pattern: re.Pattern[str], *, keyed: bool
) -> Iterator[Span]:
    headings = _cells(lines[0], pattern)
    # Sentences have commas too, but few whose every part is as short as a heading.
    if any(end - start > 40 for start, end in headings) and not keyed:
        return
    columns = [_cue_in(text[start:end]) for start, end in headings]
    # Under a heading, a plain word is a login too.
    columns = [CUES["username"] if cue == CUES["login"] else cue for cue in columns]
    is_form = keyed and sum(end > start for start, end in headings) == 2 and sum(map(bool, columns)) < 2
    for number, line in enumerate(lines):
        cells = _cells(line, pattern)
        filled = [cell for cell in cells if cell[1] > cell[0]]
        key = _cue_in(text[slice(*filled[0])]) if is_form and len(filled) == 2 else None
        if key and not (number == 0 and "--" in lines[1][0]):
            yield from _span_if_valid(text, filled[1], key)
        elif number and len(cells) == len(columns):
            for cell, cue in zip(cells, columns, strict=True):
                if cue and not _cue_in(text[slice(*cell)]):
                    yield from _span_if_valid(text, cell, cue)


def _cells(line: re.Match[str], pattern: re.Pattern[str]) -> list[Stretch]:
    cells = []
    for match in pattern.finditer(line[0]):
        start = line.start() + match.end(1) - len(match[1].lstrip(_PADDING))
        cells.append((start, start + len(match[1].strip(_PADDING))))
    return cells


def _cue_in(cell: str) -> Cue | None:
    if not (heading := _HEADING.fullmatch(cell)):
        return None
    for start, end, phrases in find_phrases(NormalizedView(cell)):
        if end in (heading.end(1), len(cell.rstrip(":"))):
            for phrase in phrases:
                whole = start == 0 and not heading[2]
                if {"numbered": heading[2], "whole_keys": whole}.get(phrase.position, True):
                    return phrase.cue
    return None


def _span_if_valid(text: str, cell: Stretch, cue: Cue) -> Iterator[Span]:
    if cue.value_format.find_end(text, *cell, field=True) == cell[1]:
        yield Span(*cell, cue.label, LIKELY)

"""Keeps masks inside their lines and cells."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property

from leakgauge.model.labels import root
from leakgauge.model.spans import Span

_BREAK = re.compile(r"\r?\n|[\r\t|,;]")
_LINE = re.compile(r"[^\r\n]+")
_DELIMITER = re.compile(r"""(?<![^,;])(?:"[^"]*+"|'[^']*+')(?![^,;])|([,;])(?! )""")
_BESIDE_A_WORD = re.compile(r"""[^\W\d]["']?[,;](?! )|[,;]["']?[^\W\d]""")
_WITHOUT_OUTER_SPACE = re.compile(r"\S(?:.*\S)?", re.DOTALL)
# A wrapped value runs on from the end of a line of words, or opens a line of them.
_WORDS_BEFORE = re.compile(r"[^\W\d]{2}:? \Z")
_WORDS_AFTER = re.compile(r"[.,]? [^\W\d]{2}")
_MAY_HOLD_DELIMITERS = ("credential", "url")


def cut_at_delimiters(text: str, spans: Iterable[Span]) -> Iterator[Span]:
    """Each span, or its part in each line and cell. A wrapped value and a key of several lines stay whole."""
    table = _Table(text)
    for span in spans:
        breaks = () if root(span.label) in _MAY_HOLD_DELIMITERS else list(_BREAK.finditer(text, span.start, span.end))
        cuts = [one.span() for one in breaks if one[0] not in ",;" or table.has_delimiter_at(one.start())]
        if not cuts or (len(cuts) == 1 and _is_wrapped(text, span, cuts[0][1])):
            yield span
            continue
        for start, end in zip(
            [span.start, *(cut[1] for cut in cuts)], [*(cut[0] for cut in cuts), span.end], strict=True
        ):
            if part := _WITHOUT_OUTER_SPACE.search(text, start, end):
                yield Span(*part.span(), span.label, span.score)


def _is_wrapped(text: str, span: Span, after_cut: int) -> bool:
    amid_words = _WORDS_BEFORE.search(text, max(span.start - 4, 0), span.start) or _WORDS_AFTER.match(text, span.end)
    return text[after_cut - 1] == "\n" and bool(amid_words)


class _Table:
    """Commas and semicolons part cells where neighbouring lines have as many, with no space after them."""

    def __init__(self, text: str) -> None:
        self._text = text

    def has_delimiter_at(self, place: int) -> bool:
        index = bisect_left(self._delimiters, place)
        return self._delimiters[index : index + 1] == [place]

    @cached_property
    def _delimiters(self) -> list[int]:
        rows = [_delimiters_in(line) for line in _LINE.finditer(self._text)]
        widths = [0, *map(len, rows), 0]
        return [place for index, row in enumerate(rows) if len(row) in widths[index : index + 3 : 2] for place in row]


def _delimiters_in(line: re.Match[str]) -> list[int]:
    if not _BESIDE_A_WORD.search(line[0]):  # the commas of 1,200 and 3,400 part no cells
        return []
    return [line.start() + one.start() for one in _DELIMITER.finditer(line[0]) if one[1]]

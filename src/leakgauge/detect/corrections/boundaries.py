"""Moves the start and the end of a span: out to the whole value, off generic words, and into its line and cell."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from leakgauge.detect.cues import find_phrases
from leakgauge.model.labels import root
from leakgauge.model.spans import Span
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.name_words import COURTESY_TITLES, SAFE_TITLES
from leakgauge.text.patterns import LETTER, UPPER, any_capitalized, any_of
from leakgauge.text.view import NormalizedView, parts_between

# A line, a cell, or a string of JSON or of code.
_LINE_OR_CELL = re.compile(r"""(?:[^\n\r\t|"']++|["'](?![,:] ?["'])(?<!["'][,:].)(?<!["'][,:] .))++""")
_WITHOUT_OUTER_PUNCTUATION = re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL)
_POSSESSIVE = re.compile(r"'[sS]\Z")
_LONGEST_CONTINUATION = 64

# How a value may go on to the left (read backwards) and to the right of what the model saw of it.
_CODE = re.compile(r"(?:[-_/.]?[A-Za-z0-9]+)*")
_HANDLE = re.compile(r"(?:[-.]?\w+)*", re.ASCII)
_NAME = re.compile(rf"(?:-[{UPPER}][{LETTER}]+)*")
_NAME_BACKWARDS = re.compile(rf"(?:-[{LETTER}]+[{UPPER}]\b|'[OD]\b)*")
_PLACE_PREFIXES_BACKWARDS = [prefix.title()[::-1] for prefix in ALL_LANGUAGES.place_prefixes]
_PLACE_BACKWARDS = re.compile(rf"{_NAME_BACKWARDS.pattern}(?: {any_of(_PLACE_PREFIXES_BACKWARDS)}\b)?")
_CONTINUATIONS = {
    "identifier": (_CODE, _CODE),
    "credential": (_HANDLE, _HANDLE),
    "username": (_HANDLE, _HANDLE),
    "person": (_NAME_BACKWARDS, _NAME),
    "organization": (_NAME_BACKWARDS, _NAME),
    "location": (_PLACE_BACKWARDS, _NAME),
}


def fix_boundaries(view: NormalizedView, spans: Iterable[Span]) -> Iterator[Span]:
    """No span crosses a line, a cell or a string, ends in a possessive, or holds half a code or a double name."""
    text = view.text
    for span in spans:
        for line in _LINE_OR_CELL.finditer(text, span.start, span.end):
            start, end = line.span()
            if line.span() != (span.start, span.end):
                start, end = end - len(line[0].lstrip()), start + len(line[0].rstrip())
            if root(span.label) == "person" and _POSSESSIVE.search(text, start, end):
                end -= 2
            if not _WITHOUT_OUTER_PUNCTUATION.search(text, start, end):
                continue
            if continuation := _CONTINUATIONS.get(root(span.label)):
                start -= _match_length(continuation[0], text[max(start - _LONGEST_CONTINUATION, 0) : start][::-1])
                end += _match_length(continuation[1], text[end : end + _LONGEST_CONTINUATION])
            yield Span(start, end, span.label, span.score)


def parts_outside(text: str, span: Span, others: Sequence[Span]) -> Iterator[Span]:
    """What is left of a span around the sorted, disjoint ones that overlap it, without the punctuation at its ends."""
    return parts_between(text, span, [(other.start, other.end) for other in others], _WITHOUT_OUTER_PUNCTUATION)


def _match_length(pattern: re.Pattern[str], text: str) -> int:
    match = pattern.match(text)
    return match.end() if match else 0


_GENERIC_IN_ORGANIZATIONS = ALL_LANGUAGES.stop_words | ALL_LANGUAGES.organization_kinds
_WORD = re.compile(r"[^\W_]+")
_BEFORE_A_CODE = re.compile(r"(?i)(?: (?:number|no|id|code|is)\b){0,3}[ .:#]{1,4}(?=[a-z]{0,4}[ -]?\d|(?-i:[A-Z]{6}))")
_COURTESY_TITLE = re.compile(rf"{any_capitalized(COURTESY_TITLES & SAFE_TITLES)}\.? (?=\w)")
_INSIDE_A_NAME = re.compile(rf"(?i)[ -]| {any_of(ALL_LANGUAGES.organization_links)} ")
_DANGLING = re.compile(rf"(?: (?:{any_of(ALL_LANGUAGES.dangling_words)}|[(\[“]))+\Z")
# In a name written in lower case, "de" and "van" may be the surname.
_DANGLING_AFTER_A_NAME = re.compile(
    rf"(?: (?:{any_of(ALL_LANGUAGES.dangling_words & ALL_LANGUAGES.stop_words)}|[(\[“]))+\Z"
)


def trim_generic_words(view: NormalizedView, spans: Sequence[Span]) -> Iterator[Span]:
    """Without the name of a code (`IBAN`, `plate`), a generic organization (`the Council`) or a dangling `of`."""
    if not spans:
        return
    text = view.text
    code_after = {
        inside: link.end()
        for start, end, phrases in find_phrases(view)
        if any(root(phrase.cue.label) == "identifier" for phrase in phrases)
        and (link := _BEFORE_A_CODE.match(text, end))
        for inside in range(start, end)
    }
    for span in _join_organization_parts(text, spans):
        start, end, family = span.start, span.end, root(span.label)
        if family != "person":  # Swift and Card are surnames too
            start = code_after.get(start, start)
        elif title := _COURTESY_TITLE.match(text, start, end):
            start = title.end()
        if dangling := (_DANGLING_AFTER_A_NAME if family == "person" else _DANGLING).search(
            text, max(start, end - 24), end
        ):
            end = dangling.start()
        if not _has_only_generic_words(text[start:end], family):
            yield Span(start, end, span.label, span.score)


def _join_organization_parts(text: str, spans: Sequence[Span]) -> list[Span]:
    """A model may read "University of Leeds" in pieces, and the first alone would be dropped as generic."""
    whole = list(spans[:1])
    for span in spans[1:]:
        last = whole[-1]
        if last.label == span.label == "organization" and _INSIDE_A_NAME.fullmatch(text, last.end, span.start):
            whole[-1] = Span(last.start, span.end, span.label, max(last.score, span.score))
        else:
            whole.append(span)
    return whole


def _has_only_generic_words(value: str, family: str) -> bool:
    if family == "organization":
        return all(
            word in ALL_LANGUAGES.articles or word.lower() in _GENERIC_IN_ORGANIZATIONS for word in _WORD.findall(value)
        )
    return ALL_LANGUAGES.stop_words.issuperset(_WORD.findall(value))


_BREAK = re.compile(r"\r?\n|[\r\t|,;]")
_LINE = re.compile(r"[^\r\n]+")
_DELIMITER = re.compile(r"""(?<![^,;])(?:"[^"]*+"|'[^']*+')(?![^,;])|([,;])(?! )""")
_BESIDE_A_WORD = re.compile(r"""[^\W\d]["']?[,;](?! )|[,;]["']?[^\W\d]""")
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
        else:
            yield from parts_between(text, span, cuts)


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

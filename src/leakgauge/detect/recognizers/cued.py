"""A value that a cue announces: in a sentence, a form, a log line, JSON, YAML or XML, or in a table's heading."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from leakgauge.detect.cues import CODE, CUES, Cue, Phrase, find_phrases
from leakgauge.model.labels import root
from leakgauge.model.spans import Span
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.patterns import CUED, LIKELY, any_of
from leakgauge.text.view import NormalizedView, Stretch

_BETWEEN_CUE_AND_VALUE = re.compile(
    rf"(?P<numbered>(?:\.?[ _-]?(?:(?:number|num|no|nr|id|identifier|code|{any_of(ALL_LANGUAGES.number_labels)})"
    r"(?![a-z])\.?|n[°º]|#)){1,2})?"
    r"(?: ?\([^()\n]{1,24}\)|\))?"
    r"(?:(?P<field>(?:[ _]?\d(?=\W?[:=])|\.)?\\{0,3}[\"'*\]]{0,3}[ \t]{0,24}"
    r"(?::=|=>|:(?!:)|=(?!=))\*{0,2}(?<!:/)[ \t]{0,40}"
    r"(?:\r?\n[ \t]{0,16}(?![^\n:]{0,60}:))?|(?P<tag>>))"
    r"|,?\s{0,2}(?P<verbs>(?:(?:is|was|are|as|to|of|now|still|reads|set|changed|updated|corrected|reset|been|has"
    rf"|will be|should be|on file|on|ending|ends|in|with|-|{any_of(ALL_LANGUAGES.cue_verbs)}):?\s){{0,4}}))"
    r"(?:\\{0,3}[\"'`“])?"
)
_BEFORE_KEY = re.compile(r"(?:^|[^\w\s-]|\n|\t|  |- )[ ]?\Z")
_LOOKUP_KEY = re.compile(r"(?:(?<![\w.-])(?<!\w )|(?:sort|primary|foreign|partition|cache|routing|config)[_-]?)key\Z")
_WORDS_IN_CODE = re.compile(r"[a-z]{2,16}(?:(?:[_./:-][a-z]|[A-Z])[a-z]{1,15}|[_.-]v?\d)+")
_PASSPHRASE = re.compile(r"[a-z]+(?:-[a-z]+){3}")
_LAST_DIGITS = re.compile(r"\d{4}\b")
_LONGEST_VALUE = 8192
# A cue for a whole family says less than a recognizer or a model that names the kind.
_GENERIC_CUE_SCORE = 0.8


class Fields:
    labels = tuple(
        cue.label for cue in CUES.values() if root(cue.label) in ("identifier", "credential", "phone_number", "date")
    )

    def find(self, view: NormalizedView) -> Iterator[Span]:
        last_end = 0
        for start, end, phrases in find_phrases(view):
            separator = _BETWEEN_CUE_AND_VALUE.match(view.lower, end)
            if separator is None or separator.end() < last_end:
                continue
            for phrase in phrases:
                value_end = _value_end(view, start, phrase, separator)
                if value_end and not _names_an_entry(view, start, separator, value_end):
                    label = phrase.cue.label
                    value_start = separator.end() - (view.text[separator.end() - 1] == "#")
                    yield Span(value_start, value_end, label, _GENERIC_CUE_SCORE if label == "identifier" else CUED)
                    last_end = value_end
                    break


def _value_end(view: NormalizedView, start: int, phrase: Phrase, separator: re.Match[str]) -> int | None:
    text = view.text
    field = separator["field"] is not None and (not separator["tag"] or _opens_tag(text, start))
    match phrase.position:
        case "numbered" if not separator["numbered"]:
            return None
        case "keys" if not field:
            return None
        case "whole_keys" if (
            not field or separator["numbered"] or not _BEFORE_KEY.search(text[max(start - 3, 0) : start])
        ):
            return None
    if separator["tag"] and not field:
        return None
    if "end" in (separator["verbs"] or "") and (digits := _LAST_DIGITS.match(text, separator.end())):
        return digits.end()
    if separator.end() == separator.start() and not text[separator.end() : separator.end() + 1].isdigit():
        return None
    # "Account no. 1234" is as explicit as a field, and so is a value in quotes.
    is_explicit = (
        field or (phrase.cue.value_format is CODE and bool(separator["numbered"])) or _is_quoted(text, separator)
    )
    return phrase.cue.value_format.find_end(text, separator.end(), separator.end() + _LONGEST_VALUE, field=is_explicit)


def _names_an_entry(view: NormalizedView, start: int, separator: re.Match[str], value_end: int) -> bool:
    """`"key": "dark_mode_v2"` and `sort_key=created_at_desc` hold no secret, nor does a shell's `PWD=/srv`."""
    return view.text.startswith("PWD=/", start) or (
        view.lower[start : separator.start()] == "key"
        and _LOOKUP_KEY.search(view.lower, max(start - 12, 0), separator.start()) is not None
        and _WORDS_IN_CODE.fullmatch(view.text, separator.end(), value_end) is not None
        and _PASSPHRASE.match(view.text, separator.end(), value_end) is None
    )


def _opens_tag(text: str, start: int) -> bool:
    before = text[max(start - 30, 0) : start]
    return re.search(r"<[\w:-]*\Z", before) is not None


def _is_quoted(text: str, separator: re.Match[str]) -> bool:
    return bool(separator["verbs"]) and text[separator.end() - 1] in "\"'`“"


_LINE = re.compile(r"[^\n]+")
_CELLS = {mark: re.compile(rf'(?:^|[{mark}]) *+("[^"\n]*+"|[^{mark}\n]*+)') for mark in "|\t;,"}
_HEADING = re.compile(r"(?i)([^\W\d][\w './-]{1,32}?)([ _-]?(?:number|num|no\.?|nr|id|#))?:?")
_PADDING = ' \r"*'


class Tables:
    """Under a heading, or beside a key: in Markdown, CSV or tab-separated lines."""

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

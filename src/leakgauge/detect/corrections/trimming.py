"""Removes generic words from a model's spans."""

import re
from collections.abc import Iterator, Sequence

from leakgauge.detect.cues.index import find_phrases
from leakgauge.model.labels import root
from leakgauge.model.spans import Span
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.name_words import COURTESY_TITLES, SAFE_TITLES
from leakgauge.text.patterns import any_capitalized, any_of
from leakgauge.text.view import NormalizedView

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

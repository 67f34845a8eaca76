"""Moves the start and the end of a model's span to those of the whole name, in any script."""

import re
from collections.abc import Sequence

import regex

from leakgauge.core.labels import root
from leakgauge.core.overlaps import SpanIndex
from leakgauge.core.records import Span
from leakgauge.text.languages import ALL_LANGUAGES, LANGUAGES, PROFILES
from leakgauge.text.local_rules import reads_as
from leakgauge.text.name_words import COURTESY_TITLES, PARTICLES, TITLES
from leakgauge.text.patterns import LETTER, UPPER, any_of
from leakgauge.text.view import NormalizedView

_REACH = 48
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー]"
_IS_UNSPACED = regex.compile(_UNSPACED)
_WORD = rf"[[\p{{L}}\p{{M}}]--{_UNSPACED}]{{1,24}}+"
_NEXT_PART = regex.compile(rf"[-־]({_WORD})", regex.V1)
_PREVIOUS_PART = regex.compile(rf"(?r)({_WORD})[-־]", regex.V1)
_MOST_PARTS = 3
_LONGEST_SYLLABLE = 5

_COURTESY = re.compile(rf"(?i:{any_of(COURTESY_TITLES & TITLES)}\.? ){{1,2}}(?=\w)")
_PARTICLE = rf"(?:{any_of(ALL_LANGUAGES.surname_particles)} |(?:al|el)-|d')"
_SURNAME = re.compile(rf" {_PARTICLE}(?P<surname>[{UPPER}][{LETTER}]{{1,24}}+)(?![\w:])")
_NOT_SURNAMES = ALL_LANGUAGES.not_names.union(
    ALL_LANGUAGES.organization_kinds, ALL_LANGUAGES.month_names, *ALL_LANGUAGES.weekdays, TITLES
)
_ARTICLE_BEFORE_A_NOUN = {
    code: re.compile(rf" {any_of(LANGUAGES[code].articles)} ")
    for code, profile in PROFILES.items()
    if profile.capitalizes_nouns
}

_RUN_AFTER = regex.compile(rf"(?:[ ・·]?{_UNSPACED}){{0,{_REACH}}}")
_RUN_BEFORE = regex.compile(rf"(?r)(?:{_UNSPACED}[ ・·]?){{0,{_REACH}}}")
# Each script, with the length up to which a run of it is no more than a name.
_SAME_SCRIPT = [
    (regex.compile(rf"(?r){script}*"), regex.compile(rf"{script}*"), longest)
    for script, longest in ((r"\p{Han}", 3), (r"\p{Hangul}", 4), (r"[\p{Katakana}ー・]", 24))
]
_AFTER_A_NAME = re.compile(any_of(ALL_LANGUAGES.after_names))
_SPACED_LETTER = regex.compile(rf"[\p{{L}}--{_UNSPACED}]", regex.V1)
_LONGEST_QUOTED_NAME = 9
_DOUBLE_SURNAME = re.compile(
    "欧阳|歐陽|司马|司馬|诸葛|諸葛|上官|司徒|皇甫|夏侯|令狐|慕容|尉迟|公孙|端木|宇文|长孙|南宫"
)


def complete_names(view: NormalizedView, spans: Sequence[Span]) -> list[Span]:
    """No name ends at a hyphen, before a particle and a surname, or inside a short name in Han, kana or Hangul.

    A courtesy title such as "Herr" is left out.
    """
    if all(root(span.label) != "person" for span in spans):
        return list(spans)
    others = SpanIndex(span for span in spans if root(span.label) != "person")
    return [_complete(view, span, others) if root(span.label) == "person" else span for span in spans]


def end_before_a_noun(view: NormalizedView, name: Span) -> Span:
    """In "gab Dr. Weber das Rezept", "das" is no particle."""
    for code, pattern in _ARTICLE_BEFORE_A_NOUN.items():
        for article in pattern.finditer(view.text, name.start, name.end):
            follows_particle = view.text[name.start : article.start()].rpartition(" ")[2] in PARTICLES
            if not follows_particle and reads_as(code, view, name.start, name.end):
                return Span(name.start, article.start(), name.label, name.score)
    return name


def _complete(view: NormalizedView, name: Span, others: SpanIndex) -> Span:
    text, start, end = view.text, name.start, name.end
    if _IS_UNSPACED.match(text, start) and _IS_UNSPACED.match(text, end - 1):
        start, end = _whole_unspaced_name(text, start, end)
        starts_in_surname = start > 0 and _DOUBLE_SURNAME.match(text, start - 1) is not None
        return Span(start - starts_in_surname, end, name.label, name.score)
    if title := _COURTESY.match(text, start, end):
        start = title.end()
    start, end = _start_of_hyphenated(text, start, end), _end_of_hyphenated(text, start, end)
    found = _SURNAME.match(text, end)
    if (
        found
        and found["surname"].lower() not in _NOT_SURNAMES
        and not others.touching(Span(*found.span("surname"), ""))
    ):
        whole = Span(end, _end_of_hyphenated(text, start, found.end()), name.label)
        end = end_before_a_noun(view, whole).end
    # With its surname, a first name is a whole one.
    return Span(start, end, "person" if found and end >= found.end() else name.label, name.score)


def _end_of_hyphenated(text: str, start: int, end: int) -> int:
    """Min-jun and anne-marie, but not Obama-era or Trump-backed."""
    for _ in range(_MOST_PARTS):
        if not (part := _NEXT_PART.match(text, end)):
            break
        word = part[1]
        is_name = not word.islower() or len(word) <= _LONGEST_SYLLABLE or text[start:end].islower()
        if not is_name or word in ALL_LANGUAGES.not_after_hyphen:
            break
        end = part.end()
    return end


def _start_of_hyphenated(text: str, start: int, end: int) -> int:
    """al-Rashid, but not anti-Trump."""
    for _ in range(_MOST_PARTS):
        if not (part := _PREVIOUS_PART.match(text, max(start - _REACH, 0), start)):
            break
        if part[1].islower() and part[1] not in PARTICLES and not text[start:end].islower():
            break
        start = part.start()
    return start


def _whole_unspaced_name(text: str, start: int, end: int) -> tuple[int, int]:
    first, last = _extent(_RUN_BEFORE, _RUN_AFTER, text, start, end)
    around = text[max(first - 4, 0) : first] + text[last : last + 4]
    # Amid another script, a short run is there only because it is a name.
    is_quoted = _SPACED_LETTER.search(around) and not _IS_UNSPACED.search(around)
    if is_quoted and last - first <= _LONGEST_QUOTED_NAME and not _AFTER_A_NAME.search(text, first, start):
        return first, _before_honorific(text, end, last)
    for before, after, longest in _SAME_SCRIPT:
        if after.fullmatch(text, start, end):
            first, last = _extent(before, after, text, start, end)
            last = _before_honorific(text, end, last)
            if last - first <= longest and not _AFTER_A_NAME.search(text, first, start):
                return first, last
            # A lone character is a surname, and the given name follows.
            if end - start == 1 or last - start <= longest:
                return start, min(last, start + longest)
    return start, end


def _extent(before: regex.Pattern[str], after: regex.Pattern[str], text: str, start: int, end: int) -> tuple[int, int]:
    left, right = before.match(text, max(start - _REACH, 0), start), after.match(text, end, end + _REACH)
    return left.start() if left else start, right.end() if right else end


def _before_honorific(text: str, end: int, last: int) -> int:
    found = _AFTER_A_NAME.search(text, end, last)
    return end + len(text[end : found.start()].rstrip(" ・·")) if found else last

"""Corrects the model in rows whose cells are parted by tabs, where it guesses by the neighbouring cells."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from leakgauge.model.labels import root
from leakgauge.model.spans import Span, SpanIndex
from leakgauge.text.name_words import PARTICLES, common_words
from leakgauge.text.patterns import LETTER, UPPER, any_of
from leakgauge.text.view import NormalizedView

# A tab that indents a line, or follows the mark of a list's item, parts no cells.
_ROW = re.compile(r"(?m)^[ \t]*+(?:(?:[^\w\s]|\w\w?[.)])\t[ \t]*+)?+[^\t\n]++\t[ \t]*+\S.*")
_OPENS, _CLOSES = r"(?<![^\t\n])", r"(?![^\t\r\n])"
# Three digits or more before the cents, since 12.05 may be a day or a time.
_AMOUNT = re.compile(
    rf"{_OPENS}[1-9](?:\d\d[.,]|\d{{0,2}}(?:(?:[,']\d{{3}}){{1,3}}\.|(?:[. ]\d{{3}}){{1,3}},))\d\d{_CLOSES}"
)
_WORD = rf"[{UPPER}][{LETTER}'-]{{1,30}}+"
_PARTICLES = rf"(?:(?i:{any_of(PARTICLES)}) ){{0,2}}"
_INITIAL = rf"(?<!\S)[{UPPER}]\.? {_PARTICLES}"
_BEFORE_A_NAME = re.compile(rf"(?:{_OPENS}{_PARTICLES}(?:{_WORD}, )?|{_INITIAL})\Z")
_AFTER_A_NAME = re.compile(rf"(?: [{UPPER}]\.?){{1,2}}{_CLOSES}")
# A letter after a long word mostly belongs to that word: VITAMIN D DEFICIENCY.
_LIKE_A_NAME = re.compile(
    rf"{_OPENS}{_WORD},?(?: {_WORD}){{1,3}}(?: [{UPPER}]\.?)?{_CLOSES}|(?<![^\W\d]{{5}} ){_INITIAL}{_WORD}"
)
_LONGER_THAN_AN_INITIAL = re.compile(r"\w{2,}|\d")
_LONG_WORD = re.compile(r"\w{9}")
_LONGEST_SURNAME = 48
_SURE_ALONE = 0.75
_IN_DIGITS = ("date", "date_of_birth", "phone_number", "ip_address")


def _rows(text: str) -> list[Span]:
    return [Span(*row.span(), "") for row in _ROW.finditer(text)] if "\t" in text else []


def fit_to_cells(view: NormalizedView, spans: Sequence[Span]) -> Iterator[Span]:
    """A name takes in its initials and the surname that opens its cell. A sum of money is no code, place or date."""
    text, rows = view.text, SpanIndex(_rows(view.text))
    if not rows:
        yield from spans
        return
    amounts = SpanIndex(Span(*cell.span(), "amount") for cell in _AMOUNT.finditer(text))
    for span in spans:
        if not rows.holds(span):
            yield span
        elif amounts.holds(span) and span.label != "health":  # the code of a diagnosis has this form too
            yield replace(amounts.touching(span)[0], score=span.score)
        elif span.label == "person":
            before = _BEFORE_A_NAME.search(text, max(span.start - _LONGEST_SURNAME, 0), span.start)
            after = _AFTER_A_NAME.match(text, span.end)
            yield replace(span, start=before.start() if before else span.start, end=after.end() if after else span.end)
        else:
            yield span


def look_again(text: str, spans: list[Span], read: Callable[[list[str]], list[list[Span]]]) -> list[Span]:
    """Has the model read doubtful words alone, and in title case. `read` gives its every guess, however faint.

    Missed names are added. A date or a number made of common words is dropped, unless it could be a name or a place.
    """
    rows = _rows(text)
    if not rows:
        return spans
    in_rows, found = SpanIndex(rows), SpanIndex(spans)
    wordy = [one for one in spans if one.label in _IN_DIGITS and in_rows.holds(one) and _is_no_name(text, one)]
    places = (match.span() for row in rows for match in _LIKE_A_NAME.finditer(text, row.start, row.end))
    like_names = (Span(*place, "person", _SURE_ALONE) for place in places)
    missed = [one for one in like_names if not found.holds(one) and not _is_plain(text, one)]
    values = {one: text[one.start : one.end].title() for one in (*wordy, *missed)}
    distinct = list(dict.fromkeys(values.values()))
    guesses = dict(zip(distinct, read(distinct), strict=True))
    harmless = {one for one in wordy if all(guess.label == "organization" for guess in guesses[values[one]])}
    names = [one for one in missed if _is_a_name(values[one], guesses[values[one]])]
    return [one for one in (*spans, *names) if one not in harmless]


def _is_plain(text: str, span: Span) -> bool:
    """Whether it is only common words, and initials."""
    words = _LONGER_THAN_AN_INITIAL.findall(text[span.start : span.end].lower())
    return bool(words) and common_words().issuperset(words)


def _is_no_name(text: str, span: Span) -> bool:
    """Short common words are surnames too, which the model may not know alone: Day, Ford, Banks."""
    return _is_plain(text, span) and _LONG_WORD.search(text, span.start, span.end) is not None


def _is_a_name(value: str, guesses: list[Span]) -> bool:
    """After an initial, the faintest guess is enough."""
    needed = 0 if value[1] in ". " else _SURE_ALONE
    return any(root(guess.label) == "person" and guess.score >= needed for guess in guesses)

"""The forms that dates and times take in a record's language."""

from collections.abc import Sequence
from functools import cache

import regex

from leakgauge.anonymize.surrogates.clock import ANY_TIME, HOUR, MINUTE, TIMES
from leakgauge.anonymize.surrogates.locales import Locale
from leakgauge.text.languages import ALL_LANGUAGES, ENGLISH, LANGUAGES
from leakgauge.text.patterns import any_of

Row = tuple[str, ...]

_D = r"(?P<day>3[01]|[12][0-9]|0?[1-9])"
_M = r"(?P<month>1[0-2]|0?[1-9])"
_Y = r"(?P<year>(?:1[5-9]|2[01])[0-9]{2})"
_ANY_Y = rf"(?:{_Y}|(?P<year>[0-9]{{2}})(?!:))"
_OTHER_DAY = r"(?P<other_day>[0-9]{1,2})(?:st|nd|rd|th)?"
_PAIR = r"(?P<first>[0-3]?[0-9])(?P<separator>[-/.])(?P<second>[0-3]?[0-9])"


class Calendar:
    def __init__(self, locale: Locale) -> None:
        own = locale.own
        foreign = [LANGUAGES[code].months[0] for code in ENGLISH.foreign_months]
        any_other = () if locale.code == "en" else ALL_LANGUAGES.months
        self.months = _index([*own.months, *own.short_months, *ENGLISH.months, *foreign, *any_other])
        self.months.setdefault("sept", _index(ENGLISH.months)["sep"])
        self.weekdays = _index([*own.weekdays, *ENGLISH.weekdays])
        self.day_first = None if locale.is_english else True
        """None where the separator has to tell."""
        forms = (rf"(?<![0-9])(?:{form})(?:(?![0-9])|(?<![0-9]))" for form in self._forms(locale))
        self.date_or_time = regex.compile("|".join(forms), regex.IGNORECASE)

    def _forms(self, locale: Locale) -> tuple[str, ...]:
        own = locale.own
        name = rf"(?<!\p{{L}})(?P<name>{any_of(self.months)})(?!\p{{L}})"
        day = rf"{_D}(?:(?P<suffix>{any_of(ENGLISH.day_suffixes)})|(?P<local_suffix>{any_of(own.day_suffixes)}))?"
        links = any_of({*ENGLISH.date_links, *own.day_month_links, *own.month_year_links})
        gap = rf"(?:[\s,./'’-]{{0,3}}|,?\s{links}\s)"
        dot = "" if locale.is_english else r"\.?"
        until = rf"{dot}\s?(?:[-–,]|{any_of(locale.words.day_range_links)})\s?"
        local_times = rf"{HOUR}(?:h{MINUTE}|(?:\.{MINUTE})?(?=\s?{any_of(own.hour_words | {'h'})}\b))"
        return (
            *(() if locale.is_english else (local_times,)),
            *TIMES,
            # The two ends of "Oct 4 03:26:53 PDT 2001".
            rf"{name}{gap}{day}(?=\s{ANY_TIME}\s{_Y}(?![-/.]?[0-9]))",
            rf"{_Y}(?![-/.]?[0-9])(?<={name}{gap}{day}\s{ANY_TIME}\s[0-9]{{4}})",
            rf"{_Y}[-/.年]{_M}[-/.月]{_D}日?",
            rf"{_Y}[-/ ]{name}[-/ ]{_D}",
            rf"{_PAIR}[-/.]{_ANY_Y}",
            rf"(?P<first>[0-3]?[0-9])(?P<separator>\.) ?(?P<second>[01]?[0-9])\. ?{_Y}",
            rf"{day}{gap}{name}(?:{gap}{_ANY_Y}(?![0-9]|{gap}{name}))?",
            rf"{name}{gap}{day}(?![0-9])(?:{gap}{_Y}|,?\s?['’/-](?<!\d-)(?P<year>[0-9]{{2}}))?",
            rf"{name}(?:{gap}{_ANY_Y})?",
            # The 3 of "3 and 5 May 2019", and the 5 of "May 3-5, 2019".
            rf"{day}(?={until}{_OTHER_DAY}{gap}{name}(?:{gap}{_Y})?)",
            rf"{day}(?<={name}\.?\s{_OTHER_DAY}{until}\w{{1,4}})(?:{gap}{_Y})?",
            rf"{_Y}(?P<month>1[0-2]|0[1-9])(?P<day>[0-3][0-9])",
            rf"{_M}[-/.]{_Y}",
            rf"{_Y}[-/年]{_M}月?",
            rf"{_Y}(?P<decade>['’]?s)?",
            _PAIR,
            rf"(?<!\p{{L}})(?P<weekday>{any_of(self.weekdays)})(?!\p{{L}})",
        )


@cache
def calendar_of(locale: Locale) -> Calendar:
    return Calendar(locale)


def _index(rows: Sequence[Row]) -> dict[str, tuple[int, Row]]:
    """Each name's position and its row; the first row wins."""
    return {name: (at, row) for row in reversed(rows) for at, name in enumerate(row)}

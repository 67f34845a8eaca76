"""The forms that dates and times take in a record's language."""

from collections.abc import Sequence
from functools import cache

import regex

from leakgauge.anonymize.surrogates.locales import Locale
from leakgauge.text.languages import ALL_LANGUAGES, ENGLISH, LANGUAGES
from leakgauge.text.patterns import any_of

_HOUR = r"(?P<hour>2[0-3]|[01]?[0-9])"
_MINUTE = r"(?P<minute>[0-5][0-9])"
_HALF = r"\s?(?P<half>[ap])\.?m(?!\p{L})"
_SECONDS = r"(?P<seconds>[0-5][0-9])(?:(?:\.|[,:](?=(?:\d{3})+\b))(?P<fraction>[0-9]{1,12}))?"
# Listed, since any other word in capitals may be a name.
_ZONE_NAME = (
    r"(?-i:Z|UTC?|GMT|(?:[ECMPANH]|AK|A[ECW]|NZ)[SD]T|[ECMP]T|[CEWM]ES?T|MES?Z|[BIJKSG]ST|MSK|SAST|[CEW]AT"
    r"|(?:HK|SG|PH|MY|IC|PK|NP|BR|AR|CL|CO|TR|ID)T|WIB)(?!\p{L})"
)
_HOURS_AHEAD = r"(?:0[0-9]|1[0-4])(?::?[0-5][0-9])?(?!:?[0-9])"
# Without seconds, the -11:00 of 10:00-11:00 ends a range.
_SIGN = r"(?:\+|(?<=:\d\d:\d\d[.,\d]*\s?|T\d\d:\d\d)-|(?<=\d,? \d\d?:\d\d )-|(?<=\s)-(?=\d{4}))"
_OFFSET = rf"(?:(?:GMT|UTC)[+-](?:{_HOURS_AHEAD}|[0-9](?::[0-9]{{2}})?)|{_SIGN}{_HOURS_AHEAD})"
_REGION = r"(?:Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific|Etc|US)(?:/[a-z_-]+){1,2}"
_IN_WORDS = r"(?:[a-z]+\.? ){1,4}(?:Standard|Daylight|Summer|Mean|Universal) Time"
_NAMED = rf"(?:{_ZONE_NAME}|{_REGION}|{_IN_WORDS})"
_COMMENT = rf"\s?\((?:(?-i:[A-Z]{{1,4}}T)|(?:GMT|UTC)?[+-]{_HOURS_AHEAD})\)"
_ZONE = (
    rf"(?:\s?(?:{any_of(ALL_LANGUAGES.hour_words)})\b)?(?:\.?\s?{_OFFSET}(?:{_COMMENT})?)?"
    rf"(?:\.?\s?(?:{_NAMED}|[(\[]{_NAMED}[)\]])){{0,2}}"
)
_TIMES = (
    rf"{_HOUR}:{_MINUTE}(?::{_SECONDS})?(?:{_HALF})?{_ZONE}",
    # As Db2, Oracle and file names have it. Anywhere else it would be a date.
    rf"(?<=\d{{4}}-\d\d-\d\d[-T_ ]|\d-[a-z]{{3}}-\d{{2,4}} ){_HOUR}[.-]{_MINUTE}[.-]{_SECONDS}(?:{_HALF})?{_ZONE}",
    rf"(?<=\d{{4}}-\d\d-\d\dT)(?=\d{{6}}){_HOUR}{_MINUTE}{_SECONDS}{_ZONE}",
    rf"{_HOUR}[時时]{_MINUTE}分(?:{_SECONDS}秒)?",
    rf"(?P<hour>1[0-2]|0?[1-9])(?:\.{_MINUTE})?{_HALF}{_ZONE}",
)
"""A zone is part of the match, and so stays as it is."""
_ANY_TIME = regex.sub(r"\(\?P<\w+>", "(?:", _TIMES[0])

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
        local_times = rf"{_HOUR}(?:h{_MINUTE}|(?:\.{_MINUTE})?(?=\s?{any_of(own.hour_words | {'h'})}\b))"
        return (
            *(() if locale.is_english else (local_times,)),
            *_TIMES,
            # The two ends of "Oct 4 03:26:53 PDT 2001".
            rf"{name}{gap}{day}(?=\s{_ANY_TIME}\s{_Y}(?![-/.]?[0-9]))",
            rf"{_Y}(?![-/.]?[0-9])(?<={name}{gap}{day}\s{_ANY_TIME}\s[0-9]{{4}})",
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


def find_dates(value: str, locale: Locale) -> list[regex.Match[str]]:
    """Its times too."""
    return list(calendar_of(locale).date_or_time.finditer(value))


def _index(rows: Sequence[tuple[str, ...]]) -> dict[str, tuple[int, tuple[str, ...]]]:
    """Each name's position and its row; the first row wins."""
    return {name: (at, row) for row in reversed(rows) for at, name in enumerate(row)}

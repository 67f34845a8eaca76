"""Find the dates and times in a value, and write others in their place in the same format."""

from dataclasses import dataclass
from datetime import date, timedelta

import regex

from leakgauge.strategies.surrogates.attempt import ordinal_suffix
from leakgauge.strategies.surrogates.characters import match_case
from leakgauge.text.languages import ALL_LANGUAGES


def _index(rows: tuple[tuple[str, ...], ...]) -> dict[str, tuple[int, tuple[str, ...]]]:
    """Each name's position and its row; the first row wins."""
    return {name: (at, row) for row in reversed(rows) for at, name in enumerate(row)}


_MONTHS = _index(ALL_LANGUAGES.months)
_MONTHS["sept"] = _MONTHS["sep"]
_WEEKDAYS = _index(ALL_LANGUAGES.weekdays)

_NAME = rf"(?<!\p{{L}})(?P<name>{'|'.join(_MONTHS)})(?!\p{{L}})"
_D = r"(?P<day>3[01]|[12][0-9]|0?[1-9])"
_M = r"(?P<month>1[0-2]|0?[1-9])"
_Y = r"(?P<year>(?:1[5-9]|2[01])[0-9]{2})"
_ANY_Y = rf"(?:{_Y}|(?P<year>[0-9]{{2}})(?!:))"
_DAY = rf"{_D}(?P<suffix>st|nd|rd|th)?"
_GAP = r"(?:[\s,./'’-]{0,3}|,?\s(?:of|de|del)\s)"
_OTHER_DAY = r"(?P<other_day>[0-9]{1,2})(?:st|nd|rd|th)?"
_UNTIL = r"\s?(?:[-–,]|and|to)\s?"
_PAIR = r"(?P<first>[0-3]?[0-9])(?P<separator>[-/.])(?P<second>[0-3]?[0-9])"
_HALF = r"\s?(?P<half>[ap])\.?m(?!\p{L})"
_FORMS = (
    rf"(?P<hour>2[0-3]|[01]?[0-9]):(?P<minute>[0-5][0-9])(?::[0-5][0-9](?:\.[0-9]+)?(?:[+-][0-9]{{2}}:?[0-9]{{2}})?)?"
    rf"(?:{_HALF})?",
    rf"(?P<hour>1[0-2]|0?[1-9])(?:\.(?P<minute>[0-5][0-9]))?{_HALF}",
    rf"{_Y}[-/.年]{_M}[-/.月]{_D}日?",
    rf"{_Y}[-/ ]{_NAME}[-/ ]{_D}",
    rf"{_PAIR}[-/.]{_ANY_Y}",
    rf"{_DAY}{_GAP}{_NAME}(?:{_GAP}{_ANY_Y}(?![0-9]|{_GAP}{_NAME}))?",
    rf"{_NAME}{_GAP}{_DAY}(?![0-9])(?:{_GAP}{_Y}|,?\s?['’/-](?<!\d-)(?P<year>[0-9]{{2}}))?",
    rf"{_NAME}(?:{_GAP}{_ANY_Y})?",
    # The 3 of "3 and 5 May 2019", and the 5 of "May 3-5, 2019".
    rf"{_DAY}(?={_UNTIL}{_OTHER_DAY}{_GAP}{_NAME}(?:{_GAP}{_Y})?)",
    rf"{_DAY}(?<={_NAME}\.?\s{_OTHER_DAY}{_UNTIL}\w{{1,4}})(?:{_GAP}{_Y})?",
    rf"{_Y}(?P<month>1[0-2]|0[1-9])(?P<day>[0-3][0-9])",
    rf"{_M}[-/.]{_Y}",
    rf"{_Y}[-/年]{_M}月?",
    rf"{_Y}(?P<decade>['’]?s)?",
    _PAIR,
    rf"(?<!\p{{L}})(?P<weekday>{'|'.join(_WEEKDAYS)})(?!\p{{L}})",
)
DATE_OR_TIME = regex.compile(
    "|".join(rf"(?<![0-9])(?:{form})(?:(?![0-9])|(?<![0-9]))" for form in _FORMS), regex.IGNORECASE
)
_LEAP_YEAR = 2000
MINUTES_A_DAY = 24 * 60


@dataclass(frozen=True)
class DateDefaults:
    """What the rest of the record says about dates that leave it open."""

    day_first: bool | None
    year: int

    @classmethod
    def of(cls, matches: list[regex.Match[str]]) -> "DateDefaults":
        pairs = [(int(one["first"]), int(one["second"])) for one in matches if one["first"] and one["year"]]
        votes = sum((first > 12) - (second > 12) for first, second in pairs)
        years = (int(one["year"]) for one in matches if len(one["year"] or "") == 4)
        return cls(votes > 0 if votes else None, next(years, _LEAP_YEAR))


def minute_of_day(match: regex.Match[str]) -> int:
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + (12 if match["half"] in "pP" else 0)
    return hour * 60 + int(match["minute"] or 0)


def shift(match: regex.Match[str], defaults: DateDefaults, days: int, minutes: int) -> str | None:
    """The date or time, shifted. None if no calendar has it, or if two days that share a month's name would part."""
    try:
        if match["hour"]:
            fields = _time_fields(match, minutes)
        elif weekday := match["weekday"]:
            at, names = _WEEKDAYS[weekday.lower()]
            fields = {"weekday": match_case(names[(at + days) % 7], weekday)}
        else:
            fields = _date_fields(match, defaults, days)
    except (ValueError, KeyError):
        return None
    text, position = "", match.start()
    for name in sorted(fields, key=match.start):
        if match[name] and match.start() <= match.start(name) < match.end():
            text += match.string[position : match.start(name)] + fields[name]
            position = match.end(name)
    return text + match.string[position : match.end()]


def _time_fields(match: regex.Match[str], minutes: int) -> dict[str, str]:
    hour, minute = divmod((minute_of_day(match) + minutes) % MINUTES_A_DAY, 60)
    padded = match["hour"].startswith("0") or (len(match["hour"]) == 2 and not match["half"])
    return {
        "hour": str((hour % 12 or 12) if match["half"] else hour).zfill(2 if padded else 1),
        "minute": f"{minute:02}",
        "half": match_case("p" if hour >= 12 else "a", match["half"] or ""),
    }


def _day_and_month_groups(match: regex.Match[str], defaults: DateDefaults) -> tuple[str, str]:
    if not match["first"]:
        return "day", "month"
    usual = match["separator"] == "." if defaults.day_first is None else defaults.day_first
    day_first = int(match["first"]) > 12 or (usual and int(match["second"]) <= 12)
    return ("first", "second") if day_first else ("second", "first")


def _date_fields(match: regex.Match[str], defaults: DateDefaults, days: int) -> dict[str, str]:
    day_group, month_group = _day_and_month_groups(match, defaults)
    day, month, year, name = match[day_group], match[month_group], match["year"] or "", match["name"]
    at, names = _MONTHS[name.lower()] if name else (int(month or 7) - 1, ())
    is_terse = "-" in match[0] or "/" in match[0]  # 03-MAY-19
    if name and name.lower() == "may" and is_terse:
        names = _MONTHS["jan"][1]
    full_year = int(year or defaults.year) + (0 if len(year) != 2 else 2000 if int(year) < 50 else 1900)
    if not year and (at, day) == (1, "29"):
        full_year = _LEAP_YEAR
    # A date without a day is shifted from the middle of its month or year.
    moved = date(full_year + (5 if match["decade"] else 0), at + 1, int(day or 15)) + timedelta(days)
    if match["other_day"] and (moved + timedelta(int(match["other_day"]) - int(day))).month != moved.month:
        raise ValueError("the days fall into different months")
    new_year = moved.year // 10 * 10 if match["decade"] else moved.year
    is_loose = bool(name and not is_terse) or any(len(field) == 1 for field in (day, month) if field)

    def number(value: int, example: str | None) -> str:
        return str(value).zfill(2 if (example or "").startswith("0") or not is_loose else 1)

    return {
        day_group: number(moved.day, day),
        month_group: number(moved.month, month),
        "year": f"{new_year:04}"[-len(year) :],
        "name": match_case(names[moved.month - 1], name) if name else "",
        "suffix": match_case(ordinal_suffix(moved.day), match["suffix"] or ""),
    }

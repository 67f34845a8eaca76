"""Write another date or time in the place of one that was found, in the same format."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

import regex

from leakgauge.anonymize.surrogates.attempt import ordinal_suffix
from leakgauge.anonymize.surrogates.calendars import Calendar, calendar_of
from leakgauge.anonymize.surrogates.characters import keyed_random, match_case
from leakgauge.anonymize.surrogates.locales import Locale
from leakgauge.text.languages import ENGLISH

_LEAP_YEAR = 2000
MINUTES_A_DAY = 24 * 60
_SECOND = 1_000_000_000_000
"""In ticks, which are as fine as the longest fraction."""


@dataclass(frozen=True, repr=False)
class Offset:
    days: int = 0
    minutes: int = 0
    ticks: int = 0
    """Under a minute more. Seconds that stayed would link a row to its original."""

    @classmethod
    def of(cls, key: bytes, days: int, minutes: int, topic: object) -> "Offset":
        return cls(days, minutes, keyed_random(key, "seconds", topic).randrange(_SECOND, 59 * _SECOND))

    def add_to(self, seconds: int, fraction: str) -> tuple[int, str]:
        """All but the days. The result is as precise as the value, so equally precise values keep their distance."""
        scale = 10 ** len(fraction)
        moved = (seconds + self.minutes * 60) * scale + int(fraction or 0) + self.ticks * scale // _SECOND
        return moved // scale, fraction and str(moved % scale).zfill(len(fraction))


def minute_of_day(match: regex.Match[str]) -> int:
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + (12 if match["half"] in "pP" else 0)
    return hour * 60 + int(match["minute"] or 0)


def move_time(match: regex.Match[str], offset: Offset) -> tuple[int, dict[str, str]]:
    """The days that it gains or loses by crossing midnight, and its new fields."""
    minutes, second, fraction = minute_of_day(match) + offset.minutes, 0, ""
    if match["seconds"]:
        seconds, fraction = offset.add_to(minute_of_day(match) * 60 + int(match["seconds"]), match["fraction"] or "")
        minutes, second = divmod(seconds, 60)
    days, minutes = divmod(minutes, MINUTES_A_DAY)
    hour, minute = divmod(minutes, 60)
    padded = match["hour"].startswith("0") or (len(match["hour"]) == 2 and not match["half"])
    return days, {
        "hour": str((hour % 12 or 12) if match["half"] else hour).zfill(2 if padded else 1),
        "minute": f"{minute:02}",
        "seconds": f"{second:02}",
        "fraction": fraction,
        "half": match_case("p" if hour >= 12 else "a", match["half"] or ""),
    }


@dataclass(frozen=True)
class DateDefaults:
    """What the rest of the record says about dates that leave it open."""

    calendar: Calendar
    day_first: bool | None
    year: int

    @classmethod
    def of(cls, matches: list[regex.Match[str]], locale: Locale, day_first: bool | None) -> "DateDefaults":
        """Unless `day_first` is given, the dates that can be read in only one order decide."""
        calendar = calendar_of(locale)
        pairs = [(int(one["first"]), int(one["second"])) for one in matches if one["first"] and one["year"]]
        votes = sum((first > 12) - (second > 12) for first, second in pairs)
        if day_first is None:
            day_first = votes > 0 if votes else calendar.day_first
        years = (int(one["year"]) for one in matches if len(one["year"] or "") == 4)
        return cls(calendar, day_first, next(years, _LEAP_YEAR))


def offsets_for(matches: Sequence[regex.Match[str]], offset: Offset) -> list[Offset]:
    """For each date and time of one value. A date follows its time over midnight, so that intervals hold."""
    times = [one for one in matches if one["hour"]]
    if not times or not any(one["day"] or one["first"] or one["weekday"] for one in matches):
        return [offset] * len(matches)

    def time_of(day: regex.Match[str]) -> regex.Match[str]:
        before = [one for one in times if one.start() < day.start()]
        comes_first = matches[0]["hour"] or len(before) == len(times)
        return before[-1] if before and comes_first else times[len(before)]

    return [replace(offset, days=offset.days + move_time(time_of(one), offset)[0]) for one in matches]


def shift(match: regex.Match[str], defaults: DateDefaults, offset: Offset) -> str | None:
    """The date or time, shifted. None if no calendar has it, or if two days that share a month's name would part."""
    try:
        if match["hour"]:
            fields = move_time(match, offset)[1]
        elif weekday := match["weekday"]:
            at, names = defaults.calendar.weekdays[weekday.lower()]
            fields = {"weekday": match_case(names[(at + offset.days) % 7], weekday)}
        else:
            fields = _date_fields(match, defaults, offset.days)
    except (ValueError, KeyError):
        return None
    text, position = "", match.start()
    for name in sorted(fields, key=match.start):
        if match[name] and match.start() <= match.start(name) < match.end():
            text += match.string[position : match.start(name)] + fields[name]
            position = match.end(name)
    return text + match.string[position : match.end()]


def _day_and_month_groups(match: regex.Match[str], defaults: DateDefaults) -> tuple[str, str]:
    if not match["first"]:
        return "day", "month"
    usual = match["separator"] == "." if defaults.day_first is None else defaults.day_first
    day_first = int(match["first"]) > 12 or (usual and int(match["second"]) <= 12)
    return ("first", "second") if day_first else ("second", "first")


def read_date(match: regex.Match[str], defaults: DateDefaults) -> date | None:
    """None unless it names a day of a month."""
    try:
        return _date_of(match, defaults) if match["day"] or match["first"] else None
    except (ValueError, KeyError):
        return None


def _date_of(match: regex.Match[str], defaults: DateDefaults) -> date:
    """A date without a day is the middle of its month or year."""
    day, month = (match[group] for group in _day_and_month_groups(match, defaults))
    year, name = match["year"] or "", match["name"]
    number = defaults.calendar.months[name.lower()][0] + 1 if name else int(month or 7)
    full_year = int(year or defaults.year) + (0 if len(year) != 2 else 2000 if int(year) < 50 else 1900)
    if not year and (number, day) == (2, "29"):
        full_year = _LEAP_YEAR
    return date(full_year + (5 if match["decade"] else 0), number, int(day or 15))


def _date_fields(match: regex.Match[str], defaults: DateDefaults, days: int) -> dict[str, str]:
    day_group, month_group = _day_and_month_groups(match, defaults)
    day, month, year, name = match[day_group], match[month_group], match["year"] or "", match["name"]
    names = defaults.calendar.months[name.lower()][1] if name else ()
    is_terse = "-" in match[0] or "/" in match[0]  # 03-MAY-19
    if name and name.lower() == "may" and is_terse and names == ENGLISH.months[0]:
        names = ENGLISH.months[1]
    moved = _date_of(match, defaults) + timedelta(days)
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
        "local_suffix": match["local_suffix"] if moved.day == int(day or 0) else "",
    }

"""Write another date or time in the place of one that was found, in the same format."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

import regex

from leakgauge.anonymize.surrogates.attempt import ordinal_suffix
from leakgauge.anonymize.surrogates.calendars import Calendar
from leakgauge.anonymize.surrogates.characters import match_case
from leakgauge.anonymize.surrogates.clock import Offset, move_time
from leakgauge.text.languages import ENGLISH

_LEAP_YEAR = 2000


@dataclass(frozen=True)
class DateDefaults:
    """What the rest of the record says about dates that leave it open."""

    calendar: Calendar
    day_first: bool | None
    year: int

    @classmethod
    def of(cls, matches: list[regex.Match[str]], calendar: Calendar) -> "DateDefaults":
        pairs = [(int(one["first"]), int(one["second"])) for one in matches if one["first"] and one["year"]]
        votes = sum((first > 12) - (second > 12) for first, second in pairs)
        years = (int(one["year"]) for one in matches if len(one["year"] or "") == 4)
        return cls(calendar, votes > 0 if votes else calendar.day_first, next(years, _LEAP_YEAR))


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

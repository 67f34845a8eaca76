"""Move all the dates of a record by one number of days, and its times by one length of time."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from random import Random

import regex

from leakgauge.anonymize.surrogates.attempt import Attempt
from leakgauge.anonymize.surrogates.calendars import calendar_of
from leakgauge.anonymize.surrogates.clock import MINUTES_A_DAY, Offset, minute_of_day
from leakgauge.anonymize.surrogates.date_formats import DateDefaults, offsets_for, shift
from leakgauge.anonymize.surrogates.demographics import amount
from leakgauge.anonymize.surrogates.leak_check import LeakCheck

_MAX_SHIFTS = 40


def shift_together(
    values: Sequence[str],
    random: Random,
    leak_check: LeakCheck,
    attempt: Attempt,
    *,
    day_first: bool | None,
    whole_days: Collection[str],
) -> dict[str, str]:
    """Surrogates under the first shift that moves no date onto a value of the record, else under the best one.

    Values that hold no date or time, or that even the best shift turns into a value of the record, are left out.
    """
    calendar = calendar_of(attempt.locale)
    matches = {value: found for value in values if (found := list(calendar.date_or_time.finditer(value)))}
    everything = [match for found in matches.values() for match in found]
    defaults = DateDefaults.of(everything, calendar)
    if day_first is not None:
        defaults = replace(defaults, day_first=day_first)
    movable = {
        value: found
        for value, found in matches.items()
        if all(shift(one, defaults, Offset()) is not None for one in found)
    }
    times = [minute_of_day(match) for match in everything if match["hour"]]
    best: dict[str, str] = {}
    for days, minutes in _shifts(random, times):
        offset = Offset.of(attempt.key, days, minutes, (days, minutes))
        moved: dict[str, str] = {}
        failures_left = len(movable) - len(best)
        for value, found in movable.items():
            offsets = offsets_for(found, Offset(days) if value in whole_days else offset)
            shifted = [shift(one, defaults, by) for one, by in zip(found, offsets, strict=True)]
            surrogate = with_shifted_dates(found, shifted, attempt)
            if surrogate and leak_check.is_safe(surrogate):
                moved[value] = surrogate
            elif (failures_left := failures_left - 1) == 0:
                break
        best = max(best, moved, key=len)
        if len(best) == len(movable):
            break
    return best


def _shifts(random: Random, times: list[int]) -> Iterator[tuple[int, int]]:
    """Up to a year at first; further and further for a record that names many years."""
    options = [minutes for minutes in range(-240, 241, 5) if abs(minutes) >= 60]
    # A time without a date that crossed midnight would change its order with the others.
    earliest, latest = min(times, default=0), max(times, default=0)
    within_day = [minutes for minutes in options if -earliest <= minutes < MINUTES_A_DAY - latest]
    for number in range(_MAX_SHIFTS):
        # Never close to whole years, which would keep a birthday.
        days = round(365.25 * random.randint(0, number + number**2 // 16)) + random.randint(32, 333)
        yield random.choice((-1, 1)) * days, random.choice(within_day or options)


def with_shifted_dates(matches: list[regex.Match[str]], shifted: list[str | None], attempt: Attempt) -> str | None:
    """What stands between the dates is replaced too: it may be anything."""
    value, position, text = matches[0].string, 0, ""
    for match, new in zip(matches, shifted, strict=True):
        if new is None:
            return None
        text += _replace_other_text(value[position : match.start()], attempt) + new
        position = match.end()
    return text + _replace_other_text(value[position:], attempt)


def _replace_other_text(text: str, attempt: Attempt) -> str:
    return amount(text, attempt) if any(map(str.isalnum, text)) else text

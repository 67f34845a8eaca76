"""Move all the dates of a record or a subject by one number of days, and their times by one length of time."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

import regex

from leakgauge.anonymize.surrogates.attempt import Attempt, LeakCheck
from leakgauge.anonymize.surrogates.calendars import find_dates
from leakgauge.anonymize.surrogates.characters import keyed_random
from leakgauge.anonymize.surrogates.dates import (
    MINUTES_A_DAY,
    DateDefaults,
    Offset,
    minute_of_day,
    offsets_for,
    read_date,
    shift,
)
from leakgauge.anonymize.surrogates.demographics import amount
from leakgauge.model.document import Trait

_MAX_SHIFTS = 40
# Never close to a year, which would keep a birthday, and never whole weeks, which would keep a weekday.
_DAYS = [days for days in range(-333, 334) if abs(days) >= 32 and days % 7]
_MINUTES = [minutes for minutes in range(-240, 241, 5) if abs(minutes) >= 60]
_UNIX_TIME = re.compile(r"(1[0-9]{9})(\.?)((?<=\.)[0-9]+|(?:[0-9]{3}){0,3})")
_COMPACT_TIMESTAMP = re.compile(
    r"([0-9]{8})([T_ -]?)([01][0-9]|2[0-3])([0-5][0-9])(?:([0-5][0-9])(\.[0-9]+|[0-9]{3})?)?(Z|[+-][0-9]{4})?"
)
_WITHOUT_A_DAY = (366, 3653)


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
    matches = {value: found for value in values if (found := find_dates(value, attempt.locale))}
    everything = [match for found in matches.values() for match in found]
    defaults = DateDefaults.of(everything, attempt.locale, day_first)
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
            surrogate = _with_shifted_dates(found, shifted, attempt)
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
    # A time without a date that crossed midnight would change its order with the others.
    earliest, latest = min(times, default=0), max(times, default=0)
    within_day = [minutes for minutes in _MINUTES if -earliest <= minutes < MINUTES_A_DAY - latest]
    for number in range(_MAX_SHIFTS):
        # Never close to whole years, which would keep a birthday.
        days = round(365.25 * random.randint(0, number + number**2 // 16)) + random.randint(32, 333)
        yield random.choice((-1, 1)) * days, random.choice(within_day or _MINUTES)


def _with_shifted_dates(matches: list[regex.Match[str]], shifted: list[str | None], attempt: Attempt) -> str | None:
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


@dataclass(frozen=True, repr=False)
class Shift:
    """One shift for all dates of a subject, which no record can rule out."""

    offset: Offset
    day_first: bool | None
    """How to read 03/05/2019."""

    @classmethod
    def of(cls, key: bytes, topic: object, *, day_first: bool | None) -> "Shift":
        random = keyed_random(key, "stable shift", topic)
        return cls(Offset.of(key, random.choice(_DAYS), random.choice(_MINUTES), topic), day_first)

    def for_cell(self, traits: Trait) -> "Shift":
        offset = Offset(self.offset.days) if Trait.WHOLE_DAY in traits else self.offset
        return Shift(offset, self.day_first if traits.day_first is None else traits.day_first)

    def move(self, value: str, attempt: Attempt, others: Sequence[str] = ()) -> str | None:
        """None if it holds no date or time. `others` are the dates that tell how to read it."""
        if found := _UNIX_TIME.fullmatch(value):
            seconds, fraction = self.offset.add_to(int(found[1]), found[3])
            return f"{seconds + self.offset.days * MINUTES_A_DAY * 60}{found[2]}{fraction}"
        if (found := _COMPACT_TIMESTAMP.fullmatch(value)) and (moved := self._move_compact(found, attempt)):
            return moved
        return self._move(find_dates(value, attempt.locale), self._defaults([value, *others], attempt), attempt)

    def _move_compact(self, found: re.Match[str], attempt: Attempt) -> str | None:
        day, link, hour, minute, second, fraction, zone = found.groups("")
        time = ":".join(filter(None, (hour, minute, second))) + (fraction and f".{fraction.lstrip('.')}")
        matches = find_dates(f"{day} {time}", attempt.locale)
        moved = self._move(matches, self._defaults((), attempt), attempt) if len(matches) == 2 else None
        return moved and re.sub(":" if "." in fraction else "[:.]", "", moved).replace(" ", link) + zone

    def move_like(self, form: str, known: str, known_attempt: Attempt, attempt: Attempt) -> str | None:
        """To the day that the known date moves to, whichever of its two readings the form has."""
        matches, defaults = find_dates(form, attempt.locale), self._defaults([form], attempt)
        known_defaults = self._defaults([known], known_attempt)
        known_days = (read_date(one, known_defaults) for one in find_dates(known, known_attempt.locale))
        day = next(filter(None, known_days), None)
        if day is None:
            return self._move(matches, defaults, attempt)
        readings = [
            (reading, written)
            for first in (defaults.day_first, True, False)
            for reading in [replace(defaults, day_first=first, year=day.year)]
            for match in matches
            if (written := read_date(match, reading))
        ]
        for reading, written in readings:
            if (written.month, written.day) == (day.month, day.day):
                return self._move(matches, reading, attempt)
        for reading, written in readings:
            if (written.day, written.month) == (day.month, day.day):  # the cell was read the other way round
                return self._move(matches, reading, attempt, (day - written.replace(day.year)).days)
        return self._move(matches, replace(defaults, year=day.year), attempt)

    def _defaults(self, values: Sequence[str], attempt: Attempt) -> DateDefaults:
        matches = [match for value in values for match in find_dates(value, attempt.locale)]
        return DateDefaults.of(matches, attempt.locale, self.day_first)

    def _move(
        self, matches: list[regex.Match[str]], defaults: DateDefaults, attempt: Attempt, more_days: int = 0
    ) -> str | None:
        def moved(match: regex.Match[str], offset: Offset) -> str | None:
            if any(match[field] for field in ("hour", "day", "first", "weekday")):
                return shift(match, defaults, offset)
            # A year or a decade that the shift leaves as it is becomes the next one.
            further = (Offset(length if offset.days > 0 else -length) for length in _WITHOUT_A_DAY)
            options = (shift(match, defaults, one) for one in (offset, *further))
            return next((new for new in options if new != match[0]), None)

        offsets = offsets_for(matches, replace(self.offset, days=self.offset.days + more_days))
        return _with_shifted_dates(matches, list(map(moved, matches, offsets)), attempt) if matches else None

"""One shift for all dates of a subject, which no record can rule out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import regex

from leakgauge.strategies.surrogates.attempt import Attempt
from leakgauge.strategies.surrogates.calendars import calendar_of
from leakgauge.strategies.surrogates.characters import keyed_random
from leakgauge.strategies.surrogates.date_formats import MINUTES_A_DAY, DateDefaults, read_date, shift
from leakgauge.strategies.surrogates.dates import with_shifted_dates

# Never close to a year, which would keep a birthday, and never whole weeks, which would keep a weekday.
_DAYS = [days for days in range(-333, 334) if abs(days) >= 32 and days % 7]
_MINUTES = [minutes for minutes in range(-240, 241, 5) if abs(minutes) >= 60]
_UNIX_TIME = re.compile(r"(1[0-9]{9})([0-9]{3}|\.[0-9]+)?")
_COMPACT_TIMESTAMP = re.compile(r"([0-9]{8})(T?[0-2][0-9][0-5][0-9](?:[0-5][0-9])?(?:\.[0-9]+)?(?:Z|[+-][0-9]{4})?)")
_WITHOUT_A_DAY = (366, 3653)


@dataclass(frozen=True, repr=False)
class Shift:
    days: int
    minutes: int
    day_first: bool | None
    """The user's word on 03/05/2019."""

    @classmethod
    def of(cls, key: bytes, topic: object, *, day_first: bool | None) -> "Shift":
        random = keyed_random(key, "stable shift", topic)
        return cls(random.choice(_DAYS), random.choice(_MINUTES), day_first)

    def move(self, value: str, attempt: Attempt, others: Sequence[str] = ()) -> str | None:
        """None if it holds no date or time. `others` are the dates that tell how to read it."""
        if found := _UNIX_TIME.fullmatch(value):
            return f"{int(found[1]) + self.days * MINUTES_A_DAY * 60}{found[2] or ''}"
        if (found := _COMPACT_TIMESTAMP.fullmatch(value)) and (day := self.move(found[1], attempt)):
            return day + found[2]
        return self._move(_find(value, attempt), self._defaults([value, *others], attempt), self.days, attempt)

    def move_like(self, form: str, known: str, known_attempt: Attempt, attempt: Attempt) -> str | None:
        """To the day that the known date moves to, whichever of its two readings the form has."""
        matches, defaults = _find(form, attempt), self._defaults([form], attempt)
        known_defaults = self._defaults([known], known_attempt)
        day = next(filter(None, (read_date(one, known_defaults) for one in _find(known, known_attempt))), None)
        if day is None:
            return self._move(matches, defaults, self.days, attempt)
        readings = [
            (reading, written)
            for first in (defaults.day_first, True, False)
            for reading in [replace(defaults, day_first=first, year=day.year)]
            for match in matches
            if (written := read_date(match, reading))
        ]
        for reading, written in readings:
            if (written.month, written.day) == (day.month, day.day):
                return self._move(matches, reading, self.days, attempt)
        for reading, written in readings:
            if (written.day, written.month) == (day.month, day.day):  # the cell was read the other way round
                return self._move(matches, reading, self.days + (day - written.replace(day.year)).days, attempt)
        return self._move(matches, replace(defaults, year=day.year), self.days, attempt)

    def _defaults(self, values: Sequence[str], attempt: Attempt) -> DateDefaults:
        matches = [match for value in values for match in _find(value, attempt)]
        defaults = DateDefaults.of(matches, calendar_of(attempt.locale))
        return defaults if self.day_first is None else replace(defaults, day_first=self.day_first)

    def _move(self, matches: list[regex.Match[str]], defaults: DateDefaults, days: int, attempt: Attempt) -> str | None:
        # A timestamp keeps its time of day. Crossing midnight would change its distance to other dates.
        minutes = self.minutes if all(match["hour"] for match in matches) else 0

        def moved(match: regex.Match[str]) -> str | None:
            # A year or a decade that the shift leaves as it is becomes the next one.
            further = (length if days > 0 else -length for length in _WITHOUT_A_DAY)
            options = (shift(match, defaults, one, minutes) for one in (days, *further))
            return next((new for new in options if new != match[0] or match["hour"]), None)

        return with_shifted_dates(matches, list(map(moved, matches)), attempt) if matches else None


def _find(value: str, attempt: Attempt) -> list[regex.Match[str]]:
    return list(calendar_of(attempt.locale).date_or_time.finditer(value))

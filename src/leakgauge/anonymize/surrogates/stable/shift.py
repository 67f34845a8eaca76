"""One shift for all dates of a subject, which no record can rule out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import regex

from leakgauge.anonymize.surrogates.attempt import Attempt
from leakgauge.anonymize.surrogates.calendars import calendar_of
from leakgauge.anonymize.surrogates.characters import keyed_random
from leakgauge.anonymize.surrogates.clock import MINUTES_A_DAY, Offset
from leakgauge.anonymize.surrogates.date_formats import DateDefaults, offsets_for, read_date, shift
from leakgauge.anonymize.surrogates.dates import with_shifted_dates
from leakgauge.model.document import Trait

# Never close to a year, which would keep a birthday, and never whole weeks, which would keep a weekday.
_DAYS = [days for days in range(-333, 334) if abs(days) >= 32 and days % 7]
_MINUTES = [minutes for minutes in range(-240, 241, 5) if abs(minutes) >= 60]
_UNIX_TIME = re.compile(r"(1[0-9]{9})(\.?)((?<=\.)[0-9]+|(?:[0-9]{3}){0,3})")
_COMPACT_TIMESTAMP = re.compile(
    r"([0-9]{8})([T_ -]?)([01][0-9]|2[0-3])([0-5][0-9])(?:([0-5][0-9])(\.[0-9]+|[0-9]{3})?)?(Z|[+-][0-9]{4})?"
)
_WITHOUT_A_DAY = (366, 3653)


@dataclass(frozen=True, repr=False)
class Shift:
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
        return self._move(_find(value, attempt), self._defaults([value, *others], attempt), attempt)

    def _move_compact(self, found: re.Match[str], attempt: Attempt) -> str | None:
        day, link, hour, minute, second, fraction, zone = found.groups("")
        time = ":".join(filter(None, (hour, minute, second))) + (fraction and f".{fraction.lstrip('.')}")
        matches = _find(f"{day} {time}", attempt)
        moved = self._move(matches, self._defaults((), attempt), attempt) if len(matches) == 2 else None
        return moved and re.sub(":" if "." in fraction else "[:.]", "", moved).replace(" ", link) + zone

    def move_like(self, form: str, known: str, known_attempt: Attempt, attempt: Attempt) -> str | None:
        """To the day that the known date moves to, whichever of its two readings the form has."""
        matches, defaults = _find(form, attempt), self._defaults([form], attempt)
        known_defaults = self._defaults([known], known_attempt)
        day = next(filter(None, (read_date(one, known_defaults) for one in _find(known, known_attempt))), None)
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
        matches = [match for value in values for match in _find(value, attempt)]
        defaults = DateDefaults.of(matches, calendar_of(attempt.locale))
        return defaults if self.day_first is None else replace(defaults, day_first=self.day_first)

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
        return with_shifted_dates(matches, list(map(moved, matches, offsets)), attempt) if matches else None


def _find(value: str, attempt: Attempt) -> list[regex.Match[str]]:
    return list(calendar_of(attempt.locale).date_or_time.finditer(value))

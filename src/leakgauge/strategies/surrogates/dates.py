"""Move all the dates of a record by one number of days, and its times by one number of minutes."""

from collections.abc import Iterator, Sequence
from random import Random

import regex

from leakgauge.strategies.surrogates.date_formats import MINUTES_A_DAY, MOMENT, Reading, minute_of_day, shift
from leakgauge.strategies.surrogates.draw import Draw
from leakgauge.strategies.surrogates.guard import Guard
from leakgauge.strategies.surrogates.traits import amount

_SHIFTS = 40


def shift_together(values: Sequence[str], random: Random, guard: Guard, draw: Draw) -> dict[str, str]:
    """Surrogates under the first shift that moves no date onto a value of the record, else under the best one.

    Values that hold no date or time, or that even the best shift does not serve, are left out.
    """
    moments = {value: found for value in values if (found := list(MOMENT.finditer(value)))}
    everything = [moment for found in moments.values() for moment in found]
    reading = Reading.of(everything)
    movable = {
        value: found for value, found in moments.items() if all(shift(one, reading, 0, 0) is not None for one in found)
    }
    times = [minute_of_day(moment) for moment in everything if moment["hour"]]
    best: dict[str, str] = {}
    for days, minutes in _shifts(random, times):
        moved: dict[str, str] = {}
        spare = len(movable) - len(best)
        for value, found in movable.items():
            surrogate = _move(found, [shift(one, reading, days, minutes) for one in found], draw)
            if surrogate and guard.admits(surrogate):
                moved[value] = surrogate
            elif (spare := spare - 1) == 0:
                break
        best = max(best, moved, key=len)
        if len(best) == len(movable):
            break
    return best


def _shifts(random: Random, times: list[int]) -> Iterator[tuple[int, int]]:
    """Up to a year at first; further and further for a record that names many years."""
    options = [minutes for minutes in range(-240, 241, 5) if abs(minutes) >= 60]
    # A time that crossed midnight would change its order with the others.
    earliest, latest = min(times, default=0), max(times, default=0)
    within_day = [minutes for minutes in options if -earliest <= minutes < MINUTES_A_DAY - latest]
    for attempt in range(_SHIFTS):
        # Never close to whole years, which would keep a birthday.
        days = round(365.25 * random.randint(0, attempt + attempt**2 // 16)) + random.randint(32, 333)
        yield random.choice((-1, 1)) * days, random.choice(within_day or options)


def _move(moments: list[regex.Match[str]], shifted: list[str | None], draw: Draw) -> str | None:
    """What stands between the dates is replaced too: it may be anything."""
    value, position, text = moments[0].string, 0, ""
    for moment, new in zip(moments, shifted, strict=True):
        if new is None:
            return None
        text += _between(value[position : moment.start()], draw) + new
        position = moment.end()
    return text + _between(value[position:], draw)


def _between(text: str, draw: Draw) -> str:
    return amount(text, draw) if any(map(str.isalnum, text)) else text

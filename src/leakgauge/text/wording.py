"""Numbers and lists as they read in a sentence, and text that is safe to print."""

import math
import re
from collections.abc import Iterable, Sequence

# Control characters but tab and line feed, and the marks that reorder text.
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MOST_ROWS = 20


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    *first, last = items
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def percent(share: float) -> str:
    """Only all reads as 100%, and only none as 0%."""
    if 0 < share < 0.01 or 0.99 < share < 1:
        return f"{min(max(share, 0.001), 0.999):.1%}"
    return f"{share:.0%}"


def percent_range(interval: Sequence[float]) -> str:
    """Rounded outwards, so that it is never narrower than the interval."""
    low, high = (round(100 * end, 6) for end in interval)
    return f"{math.floor(low)}% to {math.ceil(high)}%"


def rows_named(rows: Sequence[int]) -> str:
    named = [*map(str, rows[:_MOST_ROWS]), *["others"] * (len(rows) > _MOST_ROWS)]
    return f"row{'s' * (len(rows) > 1)} {listed(named)}"


def share(value: float | None, interval: Sequence[float] | None = None) -> str:
    if value is None:
        return "n/a"
    shown = f"{min(value, 0.999) if value < 1 else value:.3f}"  # one leak must not round to none
    return f"{shown} (95%: {share(interval[0])} to {share(interval[1])})" if interval else shown


def printable(text: str) -> str:
    """Spell out each character that a terminal would obey."""
    return _CONTROL_CHARACTER.sub(lambda match: match[0].encode("unicode_escape").decode(), text)

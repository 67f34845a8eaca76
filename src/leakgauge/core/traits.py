"""What a typed cell cannot tell alone, and its row or its column does."""

from enum import IntFlag


class Trait(IntFlag):
    """Run folders store the numbers."""

    NONE = 0
    MISSING = 1
    """A marker such as NULL. It is copied."""
    DAY_FIRST = 2
    MONTH_FIRST = 4
    OPEN_ORDER = 8
    """A date such as 03/05/2019 has one of these three."""
    WHOLE_DAY = 16
    """Its midnight is no time of day."""
    EXACT_CASE = 32
    """Another id of the input differs from it only in letter case."""

    @property
    def day_first(self) -> bool | None:
        return Trait.DAY_FIRST in self if self & (Trait.DAY_FIRST | Trait.MONTH_FIRST) else None

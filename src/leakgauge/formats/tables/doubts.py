"""The parts of an input that could be read in two ways. They are read in the likelier one, with a warning."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum

from leakgauge.formats.tables.skipped import Skip


class Doubt(Enum):
    """Each value is the warning, with a place for the count."""

    HEADER = (
        "Lines that were read as rows, but may be another table's header: {:,}. "
        "If they are, save each table as a file of its own."
    )
    ROWS_IN_CELL = "Rows with a cell of several lines that may be rows of their own: {:,}. Check for stray quotes."
    TABLE_IN_TEXT = "Files that were read as one text, but hold a table: {:,}. To read its rows, give --format csv."


@dataclass(frozen=True)
class Tally:
    """What one pass over a table finds besides its rows."""

    skipped: Counter[Skip] = field(default_factory=Counter)
    doubts: Counter[Doubt] = field(default_factory=Counter)


def doubt_warnings(counts: Counter[Doubt]) -> list[str]:
    return [doubt.value.format(counts[doubt]) for doubt in Doubt if counts[doubt]]

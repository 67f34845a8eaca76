"""Counts the ids and kept cells that hold personal data. They are published as they are."""

from collections import Counter, defaultdict

from leakgauge.core.outcomes import Outcome


class PersonalCells:
    def __init__(self, id_column: str | None) -> None:
        """`id_column` is None where rows are published by their numbers."""
        self._id_column = id_column
        self._cells: Counter[str] = Counter()
        self._labels: dict[str, set[str]] = defaultdict(set)
        self._last_row = 0

    def add(self, outcome: Outcome) -> None:
        """Takes the records in order. Those of one row share their cells."""
        if outcome.record.row == self._last_row:
            return
        self._last_row = outcome.record.row
        found = [(column, label) for column, label in outcome.personal_cells if column or self._id_column]
        self._cells.update({column for column, _ in found})
        for column, label in found:
            self._labels[column].add(label)

    def warnings(self) -> list[str]:
        return [self._warning(column) for column in sorted(self._cells)]

    def _warning(self, column: str) -> str:
        count, labels = self._cells[column], ", ".join(sorted(self._labels[column]))
        place = f"the kept column {column!r}" if column else f"the id column {self._id_column!r}"
        remedy = "Anonymize it as a text column, or leave it out." if column else "Take the ids from another column."
        cells = "1 cell" if count == 1 else f"{count:,} cells"
        return f"Personal data ({labels}) is published in {cells} of {place}, and no figure counts it. {remedy}"

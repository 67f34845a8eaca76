"""Counts the kept cells that hold personal data. They are published as they are."""

from collections import Counter, defaultdict

from leakgauge.model.outcomes import ID_CELL, Outcome


class PersonalCells:
    def __init__(self) -> None:
        self._cells: Counter[str] = Counter()
        self._labels: dict[str, set[str]] = defaultdict(set)
        self._last_row = 0

    def add(self, outcome: Outcome) -> None:
        """Takes the records in order. Those of one row share their cells."""
        if outcome.document.row == self._last_row:
            return
        self._last_row = outcome.document.row
        found = [(column, label) for column, label in outcome.personal_cells if column != ID_CELL]
        self._cells.update({column for column, _ in found})
        for column, label in found:
            self._labels[column].add(label)

    def warnings(self) -> list[str]:
        return [self._warning(column) for column in sorted(self._cells)]

    def _warning(self, column: str) -> str:
        count, labels = self._cells[column], ", ".join(sorted(self._labels[column]))
        cells = "1 cell" if count == 1 else f"{count:,} cells"
        return (
            f"Personal data ({labels}) is published in {cells} of the kept column {column!r}, and no figure counts it. "
            "Anonymize it as a text column, or leave it out."
        )

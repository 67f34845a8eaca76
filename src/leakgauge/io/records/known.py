"""Gives each record the mentions of its row's typed cells, and of those in its subject's other rows."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from leakgauge.core.records import Cell, Record
from leakgauge.io.storage.hashing import digest
from leakgauge.text.known.search import SearchedText, keys_of

_FEW_CELLS = 30


@dataclass(slots=True)
class _Subject:
    first_row: int
    cells: set[Cell] = field(default_factory=set)
    by_key: dict[str, list[Cell]] | None = None
    """Only for a subject with many cells, which would be too slow to try one by one."""

    def candidates(self, text: SearchedText) -> Iterable[Cell]:
        if len(self.cells) <= _FEW_CELLS:
            return self.cells
        if self.by_key is None:
            self.by_key = {}
            for cell in self.cells:
                for key in keys_of(cell):
                    self.by_key.setdefault(key, []).append(cell)
        return {cell for key in text.keys() & self.by_key.keys() for cell in self.by_key[key]}


class KnownValues:
    def __init__(self, rows: Iterable[tuple[int, str, Iterable[Cell]]] = ()) -> None:
        """Takes each row's number, subject and cells. It keeps the distinct cells of each subject."""
        self._subjects: dict[str, _Subject] = {}
        for number, subject, cells in rows:
            if subject:
                self._subjects.setdefault(subject, _Subject(number)).cells.update(cells)

    def attach(self, record: Record) -> Record:
        subject = self._subjects.get(record.subject or "")
        if subject:
            record = replace(record, subject_row=subject.first_row)
        elif record.subject == "":  # rows without a subject must not pass for one person
            record = replace(record, subject=digest([record.id, [cell.value for cell in record.cells]]))
        if not (record.text and (record.cells or subject)):
            return record
        text = SearchedText(record.text)
        others = set(subject.candidates(text)).difference(record.cells) if subject else ()
        in_order = sorted(others, key=lambda cell: (cell.column, cell.value))
        return replace(record, known=text.mentions([*record.cells, *in_order]))

"""Gives each record the mentions of its row's typed cells, and of those in its subject's other rows."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from leakgauge.detect.known.fields import mentions_in_fields
from leakgauge.detect.known.search import CellIndex, SearchedText
from leakgauge.formats.records.typed import ColumnTraits
from leakgauge.formats.records.typed_paths import typed_places
from leakgauge.model.document import Cell, Document, KnownMention
from leakgauge.storage.hashing import digest

_FEW_CELLS = 30


@dataclass(slots=True)
class _Subject:
    first_row: int
    cells: set[Cell] = field(default_factory=set)
    index: CellIndex | None = None
    """Only for a subject with many cells, which would be too slow to try one by one."""

    def candidates(self, text: SearchedText) -> Iterable[Cell]:
        if len(self.cells) <= _FEW_CELLS:
            return self.cells
        self.index = self.index or CellIndex(self.cells)
        return self.index.candidates(text)


class KnownValues:
    """What the typed cells of all rows show: each column's traits, and the distinct cells of each subject."""

    def __init__(self, rows: Iterable[tuple[int, Sequence[Cell], str | None]]) -> None:
        """Takes each row's number, cells and subject."""
        self._traits = ColumnTraits()
        self._subjects: dict[str, _Subject] = {}
        for number, cells, subject in rows:
            for cell in cells:
                self._traits.add(cell)
            if subject:
                self._subjects.setdefault(subject, _Subject(number)).cells.update(_present(cells))
        for one in self._subjects.values():
            one.cells = set(map(self._traits.settle, one.cells))

    def attach(self, document: Document) -> Document:
        document = replace(document, cells=tuple(map(self._traits.settle, document.cells)))
        subject = self._subjects.get(document.subject or "")
        if subject:
            document = replace(document, subject_row=subject.first_row)
        elif document.subject == "":  # rows without a subject must not pass for one person
            document = replace(document, subject=digest([document.id, [cell.value for cell in document.cells]]))
        if not (document.text and (document.cells or subject)):
            return document
        search = _search(_present(document.cells), subject)
        if document.body.is_structured:
            places = typed_places(document)  # the missing ones too, as a detector may take a None for a name
            typed = tuple(one for one in places if one.certain)
            return replace(document, known=mentions_in_fields(document.body, search, places), typed=typed)
        return replace(document, known=search(document.text))


def _present(cells: Iterable[Cell]) -> list[Cell]:
    return [cell for cell in cells if not cell.is_missing]


def _search(cells: Sequence[Cell], subject: _Subject | None) -> Callable[[str], tuple[KnownMention, ...]]:
    """The row's own cells come first. A nested row may have very many."""
    order, own = {cell: number for number, cell in enumerate(cells)}, _Subject(0, set(cells))

    def search(written: str) -> tuple[KnownMention, ...]:
        text = SearchedText(written)
        found = {*own.candidates(text), *(subject.candidates(text) if subject else ())}
        return text.mentions(sorted(found, key=lambda cell: (order.get(cell, len(cells)), cell.column, cell.value)))

    return search

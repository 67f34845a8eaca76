"""What the cells of each column look like, to tell whether a line is a row of the same table."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from enum import Enum, auto

from leakgauge.formats import names
from leakgauge.formats.header import Header, stripped

_SAMPLED_ROWS = 100
_DIGIT = re.compile(r"\d")


class Shape(Enum):
    EMPTY = auto()
    CODE = auto()
    """One word with a digit in it."""
    WORD = auto()
    PHRASE = auto()
    """Two words, or an email address."""
    PROSE = auto()


def shape_of(cell: object) -> Shape:
    words = stripped(cell).split(maxsplit=2)
    if not words:
        return Shape.EMPTY
    if len(words) > 2:
        return Shape.PROSE
    if len(words) == 2 or "@" in words[0]:
        return Shape.PHRASE
    return Shape.CODE if _DIGIT.search(words[0]) else Shape.WORD


class ColumnShapes:
    """Learned from a table's first rows, by column name."""

    def __init__(self) -> None:
        self._counts: dict[str, Counter[Shape]] = defaultdict(Counter)
        self._rows = 0
        self.usual_id: Shape | None = None
        self.usual_text: Shape | None = None

    @property
    def is_learning(self) -> bool:
        return self._rows < _SAMPLED_ROWS

    def learn(self, header: Header, cells: Sequence[object]) -> None:
        self._rows += 1
        for index, shape in enumerate(map(shape_of, cells[: len(header.columns)])):
            if shape is not Shape.EMPTY:
                counts = self.seen_in(header, index)
                counts[shape] += 1
                if index == header.id_index:
                    self.usual_id = counts.most_common(1)[0][0]
                elif index == header.text_index:
                    self.usual_text = counts.most_common(1)[0][0]

    def seen_in(self, header: Header, index: int) -> Counter[Shape]:
        return self._counts[names.fold(header.columns[index])]

    def fit(self, header: Header, cells: Sequence[object]) -> int:
        """A point for each cell that suits its column, less one for each that has no business there."""
        shapes = list(map(shape_of, cells))
        points = -any(shape is not Shape.EMPTY for shape in shapes[len(header.columns) :])
        for index, (name, shape) in enumerate(zip(header.columns, shapes, strict=False)):
            seen = self._counts.get(names.fold(name), ())
            if shape in seen or (index in header.text_indexes and shape in (Shape.PHRASE, Shape.PROSE)):
                points += 1
            elif seen and shape is not Shape.EMPTY and (index == header.id_index or shape is Shape.PROSE):
                points -= 1
        return points

"""Tells a row from the rest of a text whose line break lacks quotes. Read as a row, its start would become an id."""

from collections.abc import Sequence

FRAGMENT = "seems to continue the text of the line before; if it does not, put quotes around its first cell"


class FirstCells:
    """What the first cells of a table's rows look like. Only a line that starts unlike all of them is doubted."""

    def __init__(self, sample: Sequence[Sequence[str]], *, are_ids: bool) -> None:
        """`sample` starts with the first row, which continues nothing, and holds [] for a broken one."""
        self._are_ids = are_ids
        self._rows_look_like_prose = bool(sample) and _looks_like_prose(sample[0])
        plain = [
            cells for cells in sample[1:] if len(cells) > 1 and not (_has_words(cells) or _looks_like_prose(cells))
        ]
        self._shapes: set[frozenset[str]] = set()
        for cells in (*sample[:1], *plain):
            self.note(cells)

    def note(self, cells: Sequence[str]) -> None:
        if cells and cells[0].strip():
            self._shapes.add(_shape(cells[0]))

    def doubt(self, cells: Sequence[str], *, near_a_break: bool) -> bool:
        """`near_a_break` says that this line or the one before is broken, or short of cells."""
        if not cells[0].strip() or _shape(cells[0]) in self._shapes:
            return False
        words, prose = _has_words(cells), _looks_like_prose(cells) and not self._rows_look_like_prose
        if words and (prose or near_a_break) and not any(" " in shape for shape in self._shapes):
            return True
        all_numbered = bool(self._shapes) and all("9" in shape and " " not in shape for shape in self._shapes)
        return self._are_ids and all_numbered and (words or prose)


def _shape(cell: str) -> frozenset[str]:
    """The characters that are no letters, with 9 for any digit."""
    return frozenset("9" if one.isdigit() else one for one in set(cell.strip()) if not one.isalpha())


def _has_words(cells: Sequence[str]) -> bool:
    return " " in cells[0].strip()


def _looks_like_prose(cells: Sequence[str]) -> bool:
    """In a sentence, a space follows each comma."""
    return any(cells[1:]) and all(cell[:1] in ("", " ") for cell in cells[1:])

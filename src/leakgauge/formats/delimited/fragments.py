"""Finds lines that continue a text with an unquoted line break. Read as a row, such a line would give a raw id."""

from collections.abc import Sequence

FRAGMENT = "seems to continue the text of the line before; if it does not, put quotes around its first cell"
_DIGITS_ONLY = frozenset("9")


class FirstCells:
    """What the first cells of a table's rows look like. Only a line that starts unlike all of them is a fragment."""

    def __init__(self, sample: Sequence[Sequence[str]], *, are_ids: bool) -> None:
        """`sample` holds the first rows, with [] for a broken one. The very first cannot be a fragment."""
        self._are_ids = are_ids
        self._rows_look_like_prose = bool(sample) and _looks_like_prose(sample[0])
        plain = [
            cells for cells in sample[1:] if len(cells) > 1 and not (_has_words(cells) or _looks_like_prose(cells))
        ]
        self._character_sets: set[frozenset[str]] = set()
        for cells in (*sample[:1], *plain):
            self.learn(cells)

    def learn(self, cells: Sequence[str]) -> None:
        if cells and cells[0].strip():
            self._character_sets.add(_non_letters(cells[0]))

    def is_fragment(self, cells: Sequence[str], *, near_broken_row: bool) -> bool:
        """`near_broken_row` says that this line or the one before is broken, or short of cells."""
        if not cells[0].strip() or _non_letters(cells[0]) in self._character_sets:
            return False
        words, prose = _has_words(cells), _looks_like_prose(cells) and not self._rows_look_like_prose
        if words and (prose or near_broken_row) and not any(" " in one for one in self._character_sets):
            return True
        all_numbered = bool(self._character_sets) and all("9" in one and " " not in one for one in self._character_sets)
        return self._are_ids and all_numbered and (words or prose)


def _non_letters(cell: str) -> frozenset[str]:
    """The characters that are no letters, with 9 for any digit."""
    if cell.isdigit():
        return _DIGITS_ONLY
    return frozenset(["9" if one.isdigit() else one for one in set(cell.strip()) if not one.isalpha()])


def _has_words(cells: Sequence[str]) -> bool:
    return " " in cells[0].strip()


def _looks_like_prose(cells: Sequence[str]) -> bool:
    """In a sentence, a space follows each comma."""
    return any(cells[1:]) and all(cell[:1] in ("", " ") for cell in cells[1:])

"""Finds the mentions of cells' values in a text, and the few cells among many that a text may mention."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import islice, pairwise, product

from leakgauge.detect.known.forms import DateForms, PhoneForms, ValueForms, date_keys, phone_keys
from leakgauge.detect.known.names import NameForms
from leakgauge.detect.known.tokens import Forms, Key, Tokens
from leakgauge.model.document import Cell, KnownMention
from leakgauge.model.labels import root
from leakgauge.model.spans import Span
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.values import is_marker, may_differ_by_case
from leakgauge.text.view import NormalizedView

_LONGEST_VALUE = 500
_MOST_FULL_NAMES = 8
_BETWEEN_VALUES = re.compile(r"[;|\n]")
_BETWEEN_CONTACTS = re.compile(r"[;|\n,]| / ")
_INTEGER_AS_FLOAT = re.compile(r"(\d+)\.0")


class SearchedText:
    def __init__(self, text: str) -> None:
        self._view = NormalizedView(text)
        self._tokens = Tokens(self._view.text)

    def keys(self, lengths: Collection[int]) -> set[str]:
        """A cell can be mentioned only if `keys_of` it seeks one of these. All that is sought has one of `lengths`."""
        return self._tokens.stretches(lengths) | date_keys(self._tokens) | phone_keys(self._tokens)

    def mentions(self, cells: Collection[Cell]) -> tuple[KnownMention, ...]:
        """Where two overlap, the longer stays. Between equals a name does, an id in its case, or the first."""
        found = [
            KnownMention(*match[:2], cell, match.certain)
            for cell in cells
            for forms in _forms_of(cell.label, cell.value)
            for match in forms.find(self._tokens)
        ]
        found += self._in_full_names(cells)
        found.sort(
            key=lambda one: (not one.certain, one.start - one.end, not _is_name(one), not self._is_exact_id(one))
        )
        return tuple(
            KnownMention(part.start, part.end, mention.cell, mention.certain)
            for mention in self._join_name_columns(sorted(_without_overlaps(found), key=lambda one: one.start))
            for part in self._view.to_original_parts(Span(mention.start, mention.end, ""))
        )

    def _is_exact_id(self, mention: KnownMention) -> bool:
        cell = mention.cell
        return self._view.text[mention.start : mention.end] == cell.value and may_differ_by_case(cell.label, cell.value)

    def _in_full_names(self, cells: Collection[Cell]) -> Iterator[KnownMention]:
        """The forms that take two columns to know, such as "W. Summer" and wsummer. Each word keeps its own cell."""
        columns = ([cell for cell in cells if cell.label == label] for label in ("first_name", "last_name"))
        for first, last in islice(product(*columns), _MOST_FULL_NAMES):
            if _forms_of(first.label, first.value) and _forms_of(last.label, last.value):
                given = Tokens(first.value).letters
                forms = _forms_of("person", f"{first.value} {last.value}")
                for start, end, certain in (match for one in forms for match in one.find(self._tokens)):
                    for word in Tokens(self._view.text[start:end]).all if certain else ():
                        owner = first if given.startswith(word.plain) else last
                        yield KnownMention(start + word.start, start + word.end, owner)

    def _join_name_columns(self, mentions: list[KnownMention]) -> Iterator[KnownMention]:
        """A first and a last name from two columns are sure of each other: "will summer"."""
        sure: set[KnownMention] = set()
        for one, other in pairwise(mentions):
            between = self._view.text[one.end : other.start]
            if _is_name(one) and _is_name(other) and one.cell != other.cell and between in (" ", ", ", ".", "_"):
                sure |= {one, other}
        return (KnownMention(one.start, one.end, one.cell) if one in sure else one for one in mentions)


def keys_of(cell: Cell) -> set[Key]:
    return {key for forms in _forms_of(cell.label, cell.value) for key in forms.keys()}  # noqa: SIM118 (no mapping)


@lru_cache(maxsize=1024)
def _forms_of(label: str, written: str) -> tuple[Forms, ...]:
    value = NormalizedView(written).text.strip()
    if len(value) > _LONGEST_VALUE or is_marker(value):
        return ()
    if root(label) == "person":  # Null, Na and Blank are surnames
        return (NameForms(value),)
    return tuple(forms for one in _values_in(label, value) for forms in _forms_of_one(label, one))


def _values_in(label: str, cell: str) -> Iterable[str]:
    """A cell may list several, and pandas writes the ids of a column that has an empty cell as 4711.0."""
    between = _BETWEEN_CONTACTS if root(label) in ("email", "phone_number") else _BETWEEN_VALUES
    values = [cell, *map(str.strip, between.split(cell))]
    if number := _INTEGER_AS_FLOAT.fullmatch(cell):
        values.append(number[1])
    return dict.fromkeys(one for one in values if one and one.lower() not in ALL_LANGUAGES.empty_values)


def _forms_of_one(label: str, value: str) -> tuple[Forms, ...]:
    whole = ValueForms(label, value)
    if root(label) == "date":
        return whole, DateForms(value)
    return (whole, PhoneForms(value)) if root(label) == "phone_number" else (whole,)


def _is_name(mention: KnownMention) -> bool:
    return root(mention.cell.label) == "person"


def _without_overlaps(best_first: Iterable[KnownMention]) -> Iterator[KnownMention]:
    taken: set[int] = set()
    for mention in best_first:
        if taken.isdisjoint(places := range(mention.start, mention.end)):
            taken.update(places)
            yield mention


class CellIndex:
    """Where a column's cells share a form, as a thousand Annas do, the first stands for all: it would win anyway."""

    def __init__(self, cells: Iterable[Cell]) -> None:
        self._cells: dict[str, list[Cell]] = defaultdict(list)
        taken: dict[str, set[Key]] = defaultdict(set)
        for cell in sorted(cells, key=lambda one: (one.column, one.value)):
            for key in keys_of(cell) - taken[cell.column]:
                taken[cell.column].add(key)
                self._cells[key.sought].append(cell)
        self._lengths = set(map(len, self._cells))

    def candidates(self, text: SearchedText) -> set[Cell]:
        return {cell for sought in text.keys(self._lengths) for cell in self._cells.get(sought, ())}

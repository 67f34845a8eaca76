"""Find the mentions of some cells' values in a text."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from leakgauge.core.labels import root
from leakgauge.core.records import Cell, KnownMention, Span
from leakgauge.text.known.base import Forms
from leakgauge.text.known.dates import DateForms, date_keys
from leakgauge.text.known.names import NameForms
from leakgauge.text.known.phones import PhoneForms, phone_keys
from leakgauge.text.known.tokens import Tokens
from leakgauge.text.known.values import ValueForms
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.view import NormalizedView

_LONGEST_VALUE = 500


class SearchedText:
    def __init__(self, text: str) -> None:
        self._view = NormalizedView(text)
        self._tokens = Tokens(self._view.text)

    def keys(self) -> set[str]:
        """A cell can be mentioned only if `keys_of` it has one of these."""
        return self._tokens.keys_of_stretches() | date_keys(self._tokens) | phone_keys(self._tokens)

    def mentions(self, cells: Iterable[Cell]) -> tuple[KnownMention, ...]:
        """Where two overlap, the longer stays. Between equals a name does, then the earlier cell."""
        found = [
            KnownMention(*match[:2], cell, match.certain)
            for cell in cells
            for forms in _forms_of(cell.label, cell.value)
            for match in forms.find(self._tokens)
        ]
        found.sort(key=lambda one: (not one.certain, one.start - one.end, not _is_name(one)))
        return tuple(
            KnownMention(part.start, part.end, mention.cell, mention.certain)
            for mention in self._join_name_columns(sorted(_without_overlaps(found), key=lambda one: one.start))
            for part in self._view.to_original_parts(Span(mention.start, mention.end, ""))
        )

    def _join_name_columns(self, mentions: list[KnownMention]) -> Iterator[KnownMention]:
        """A first and a last name from two columns are sure of each other: "will summer"."""
        sure: set[KnownMention] = set()
        for one, other in pairwise(mentions):
            between = self._view.text[one.end : other.start]
            if _is_name(one) and _is_name(other) and one.cell != other.cell and between in (" ", ", ", ".", "_"):
                sure |= {one, other}
        return (KnownMention(one.start, one.end, one.cell) if one in sure else one for one in mentions)


def keys_of(cell: Cell) -> set[str]:
    return {key for forms in _forms_of(cell.label, cell.value) for key in forms.keys()}  # noqa: SIM118 (no mapping)


@lru_cache(maxsize=1024)
def _forms_of(label: str, written: str) -> tuple[Forms, ...]:
    value = NormalizedView(written).text.strip()
    if len(value) > _LONGEST_VALUE or value.lower() in ALL_LANGUAGES.empty_values:
        return ()
    if root(label) == "person":
        return (NameForms(value),)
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

"""Names the columns and paths that have no role, and so are missing from the output."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from leakgauge.formats import names
from leakgauge.formats.records.columns import Columns
from leakgauge.formats.records.paths import Address, find
from leakgauge.formats.table import Row, Table
from leakgauge.model.labels import resolve
from leakgauge.model.metrics import LeftOutColumns
from leakgauge.model.paths import first_key
from leakgauge.model.policies import is_fact
from leakgauge.text.fields.words import holds_a_name, is_common, singular, words_of
from leakgauge.text.name_words import common_words

_ROWS_UNDER_A_HEADER = 100
_MOST_COUNTED = 10_000
_MOST_NAMED = 30
_PLAIN = re.compile(r"(?!(?:.*\d){5})[\w .()\[\]/%#$?-]{1,60}")
_COLUMN_WORDS = frozenset(
    """active admission admitted allergy annotation annotator app approved archived assigned attachment avg balance
    barcode batch bic billing bmi branch browser budget campaign cancelled carrier checksum claim clinic closed
    cohort complaint completed confidence consent contract conversation county coupon credit csat currency dataset
    deadline deleted delivery device diagnosis discharge discharged discount district division dob dosage dose due
    employer encounter escalated ethnicity expiry external extra fee filename flag flagged folder geo hash height
    hired hospital icd idx income insurance insurer internal inventory invoice ip iso lang lat latitude lng locale
    lon longitude marital medication membership misc modified mrn nps num occupation opened origin os outcome paid
    payer payload payment pct percent permission phase platform policy postal premium procedure project provenance
    provider qty quantity queue rating referrer refund region remark resolution resolved revenue risk room salary
    sale segment sentiment severity sex shipping sku sla slug specialty split ssn stage stars submitted subscription
    supplier survey symptom tax thread tier timestamp timezone topic tracking transaction treatment ts tz uid
    urgency utc utm vat vendor verified visit warehouse weight zone""".split()  # noqa: SIM905
)


def describe_left_out(found: Mapping[str, str | None]) -> LeftOutColumns | None:
    shown = list(dict.fromkeys(filter(None, found.values())))[:_MOST_NAMED]
    return LeftOutColumns(count=len(found), shown=shown) if found else None


class LeftOut:
    """Of one table."""

    def __init__(self, table: Table, columns: Columns) -> None:
        self._table = table
        self._used = None if table.is_document else _used(columns)
        self._found: dict[str, None] = {}
        self._last_is_filled = False
        self.needs_every_row = self._used is not None and table.columns is None
        """Each row names its own columns, so the caller has to `add` them all."""

    def add(self, row: Row) -> None:
        if self._used is not None and not row.problem and len(self._found) < _MOST_COUNTED:
            self._found |= dict.fromkeys(_unused(row.cells, self._used))
            self._last_is_filled |= row.cells.get("") not in (None, "")

    def names(self) -> Iterator[tuple[str, str | None]]:
        """Each name, with what a shared report may call it."""
        table = self._table
        if self._used is None:
            return
        for row in () if self.needs_every_row else islice(table.rows(), _ROWS_UNDER_A_HEADER):
            self.add(row)
        places = {name: f"column {number}" for number, name in enumerate(table.columns or (), 1)}
        for name in self._found:
            is_safe = names.is_usual_column_name(name) or (table.header_is_sure and _is_impersonal(name))
            yield name, repr(name) if is_safe else places.get(name)
        yield from ((place, place) for place in _unnamed(table.columns or (), last_is_filled=self._last_is_filled))


def _unnamed(header: Sequence[str], *, last_is_filled: bool) -> list[str]:
    """Empty ones at the end come from a delimiter too many."""
    width = len(header) if last_is_filled else max((number for number, name in enumerate(header) if name), default=0)
    return [f"column {number}" for number, name in enumerate(header[:width], 1) if not name]


def _used(columns: Columns) -> list[str] | None:
    """None where all is."""
    if not columns.nested:
        in_part = {name for path in columns.kept_paths for name in names.matches(columns.keep, first_key(path))}
        gold = (one.column for one in columns.gold_formats)
        kept = [*(name for name in columns.keep if name not in in_part), *columns.kept_paths]
        return [*filter(None, [columns.id]), *columns.texts, *columns.typed, *columns.also, *kept, *gold]
    chosen = columns.nested.selection
    if chosen.texts is None:
        return None
    return [*filter(None, [columns.id]), *chosen.texts, *chosen.typed, *chosen.keep, *chosen.audited]


def _unused(cells: Mapping[str, object], used: list[str]) -> Iterator[str]:
    row = dict(cells)
    ends = {address for path in used for address in find(row, path)}
    on_the_way = {address[:length] for address in ends for length in range(len(address))}

    def walk(value: object, address: Address, path: str) -> Iterator[str]:
        if address in ends:
            return
        if address and address not in on_the_way:
            is_empty_here = any(one.startswith((f"{path}.", f"{path}[")) for one in used)
            if path and isinstance(address[-1], str) and not is_empty_here:
                yield path
        elif isinstance(value, dict):
            for key, item in value.items():
                yield from walk(item, (*address, key), f"{path}.{key}" if path else str(key))
        elif isinstance(value, list):
            for number, item in enumerate(value):
                yield from walk(item, (*address, number), f"{path}[]")

    return walk(row, (), "")


def _is_impersonal(name: str) -> bool:
    """A header or a key may be someone's name, as in a pivot table, so only everyday words are shown."""
    words = words_of(name)
    if not (words and _PLAIN.fullmatch(name)) or holds_a_name(words):
        return False
    return all(_is_everyday(word) or _is_everyday(singular(word)) for word in words)


def _is_everyday(word: str) -> bool:
    is_a_label = resolve(word) or is_fact(word)
    is_listed = word in _COLUMN_WORDS or word in common_words()
    return bool(is_a_label or is_listed or is_common(word) or names.is_usual_column_name(word))

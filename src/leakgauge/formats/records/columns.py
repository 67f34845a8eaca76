"""Picks a table's id, text, kept and gold columns."""

import datetime
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from leakgauge.errors import InputError
from leakgauge.formats import gold, names
from leakgauge.formats.encodings import without_surrogates
from leakgauge.formats.gold.tools import ANNOTATIONS, PREDICTIONS, GoldFormat
from leakgauge.formats.records.nested import Selection
from leakgauge.formats.records.nested_columns import (
    SAMPLED_ROWS,
    SEARCHED_ROWS,
    NestedColumns,
    choose_nested,
    find_kept_paths,
    is_nested,
)
from leakgauge.formats.records.typed_paths import TypedPaths
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.table import Row, Table
from leakgauge.model.document import JSON_COLUMN
from leakgauge.model.paths import first_key, fold_name


@dataclass
class Survey:
    """What a table's first rows show, gathered in one pass that keeps none of them. The sets hold folded names."""

    is_empty: bool = True
    keys: dict[str, None] = field(default_factory=dict)
    broken: Row | None = None
    with_integers: set[str] = field(default_factory=set)
    with_dates: set[str] = field(default_factory=set)
    with_spans: set[str] = field(default_factory=set)
    with_other_values: set[str] = field(default_factory=set)
    """Columns that have a gold format's name and hold something else."""
    has_nesting: bool = False
    """Some cell holds a list or an object, other than gold."""

    def add(self, row: Row, paths: Sequence[str]) -> None:
        self.is_empty = False
        self.broken = self.broken or (row if row.problem else None)
        nested = {path: value for path in paths if (value := names.cell(row.cells, path)) is not names.MISSING}
        for name, value in {**row.cells, **nested}.items():
            self.keys[name] = None
            if type(value) is int:
                self.with_integers.add(fold_name(name))
            elif isinstance(value, datetime.date):
                self.with_dates.add(fold_name(name))
            if (is_gold := gold.holds_spans(name, value)) is not None:
                (self.with_spans if is_gold else self.with_other_values).add(fold_name(name))
            elif isinstance(value, list | dict):
                self.has_nesting = True


def survey(table: Table, asked: Sequence[str]) -> Survey:
    """Where each row names its own columns, reads on for a while to find those that were asked for."""
    found = Survey()
    paths = [name for name in (*asked, *gold.TEXT_COLUMNS, *gold.ID_COLUMNS) if "." in name]
    for count, row in enumerate(islice(table.rows(), SEARCHED_ROWS), 1):
        found.add(row, paths)
        if count % SAMPLED_ROWS == 0 and (
            table.columns is not None or (found.keys and all(names.matches(found.keys, name) for name in asked))
        ):
            break
    return found


@dataclass(frozen=True)
class Columns:
    """Named as the input spells them. Only `also`, the columns that an audit reads, keeps the caller's spelling."""

    id: str | None
    texts: tuple[str, ...]
    keep: tuple[str, ...]
    also: tuple[str, ...]
    gold_formats: tuple[GoldFormat, ...]
    may_have_gold: bool
    has_spans: bool
    """Some of the first rows have spans."""
    has_predictions: bool
    """Some rows may have a model's spans in place of gold."""
    integer_ids: bool
    dates: tuple[str, ...]
    kept_paths: tuple[str, ...] = ()
    """These select the part of a kept column that is kept."""
    nested: NestedColumns | None = None
    typed: Mapping[str, str] = field(default_factory=dict)
    """The label of each typed column."""
    subject: str | None = None
    order: tuple[str, ...] = ()
    """Of a table with typed columns: those that follow the id in the output, as the input orders them."""

    @property
    def has_text(self) -> bool:
        return self.nested.selection.texts != () if self.nested else bool(self.texts)

    @property
    def is_typed(self) -> bool:
        return bool(self.nested.typed if self.nested else self.typed or self.subject)


def choose_columns(
    table: Table, file: str, settings: InputSettings, also: Sequence[str], *, is_gold_file: bool = False
) -> Columns | None:
    """None for a table without rows."""
    if is_nested(table, file, settings):
        if settings.gold_column:
            raise InputError("Nested records carry no gold spans; leave out --gold-column.")
        nested = choose_nested(table, file, settings, also)
        return nested and _of_nested_rows(nested)
    kept_paths = find_kept_paths(table, file, settings)
    kept = [first_key(name) if name in kept_paths else name for name in settings.keep]
    single = filter(None, [settings.id_column, settings.subject_column, settings.gold_column])
    asked = [*settings.text_column, *kept, *also, *settings.column_labels, *single]
    seen = Survey(is_empty=False) if table.is_document else survey(table, asked)
    if seen.is_empty and not table.columns:
        return None
    if table.columns is None and not seen.keys and seen.broken:
        raise InputError(f"{file} has no readable record: {seen.broken.place.lower()} {seen.broken.problem}.")
    present = list(seen.keys) if table.columns is None else table.columns

    def find(wanted: str, option: str) -> str:
        found = names.matches(present, wanted)
        if not found:
            other_causes = "" if table.header_is_sure else ", or set --header-row or --delimiter"
            if option == "--text-column" and seen.has_nesting:
                other_causes = ", which takes paths such as 'messages[].content', or use --whole-record"
            raise names.missing_column(file, wanted, present, option + other_causes)
        if len(found) > 1 and table.columns is not None:
            raise InputError(f"{file} has {len(found)} columns named {wanted!r}; rename all but one.")
        return without_surrogates(found[0])

    typed = {find(name, "--column"): label for name, label in settings.column_labels.items()}
    texts = tuple(dict.fromkeys(find(name, "--text-column") for name in _text_names(settings, present, typed)))
    id_name = settings.id_column or _first_listed(gold.ID_COLUMNS, present, but=texts)
    id_column = find(id_name, "--id-column") if id_name else None
    keep = tuple(name for name in dict.fromkeys(find(name, "--keep") for name in kept) if name != id_column)
    for name in also:
        find(name, "--anonymized-column")
    subject = settings.subject_column and find(settings.subject_column, "--subject-column")
    if subject and subject not in (*texts, *keep, settings.id_column and id_column):
        typed.setdefault(subject, settings.subject_label)
    _refuse_second_roles(typed, texts, keep)
    _refuse_copies_of_the_original((*texts, *typed.keys() - {id_column}), id_column, keep, seen)
    if seen.is_empty:
        return None
    named_gold = settings.gold_column and find(settings.gold_column, "--gold-column")
    formats = _gold_formats(named_gold, seen, (*texts, *keep, *typed, id_column), is_gold_file=is_gold_file)
    return Columns(
        id_column,
        texts,
        keep,
        tuple(also),
        gold_formats=tuple(formats),
        may_have_gold=table.columns is None or any(names.matches(present, one.column) for one in formats),
        has_spans=any(fold_name(one.column) in seen.with_spans for one in formats if not one.is_tool_output),
        has_predictions=PREDICTIONS in formats and bool(names.matches(present, PREDICTIONS.column)),
        integer_ids=id_column is None or (fold_name(id_column) in seen.with_integers and id_column not in typed),
        dates=tuple(name for name in keep if fold_name(name) in seen.with_dates),
        kept_paths=tuple(path for path in kept_paths if not names.matches(settings.keep, first_key(path))),
        typed=typed,
        subject=subject,
        order=_in_order_of(present, {*texts, *typed, *keep} - {id_column}) if typed else (),
    )


def _gold_formats(
    named: str | None, seen: Survey, other_roles: Collection[str | None], *, is_gold_file: bool
) -> list[GoldFormat]:
    not_gold = seen.with_other_values - seen.with_spans
    if named and named in other_roles:
        raise InputError(f"--gold-column {named!r} has another role too; choose one.")
    if named and fold_name(named) in not_gold:
        raise InputError(f"--gold-column {named!r} holds no spans in a format that leakgauge knows.")
    if not named and fold_name(ANNOTATIONS.column) in seen.with_spans:
        not_gold.add(fold_name(PREDICTIONS.column))  # nobody has checked the other tasks yet
    formats = gold.formats_to_read(named, is_gold_file=is_gold_file)
    return [one for one in formats if fold_name(one.column) not in not_gold]


def _in_order_of(present: Collection[str], chosen: Collection[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for name in map(without_surrogates, present) if name in chosen))


def _text_names(settings: InputSettings, present: Collection[str], typed: Collection[str]) -> Sequence[str]:
    """A table with typed columns or quasi-identifiers needs no text."""
    usual = _first_listed(gold.TEXT_COLUMNS, present, but=typed)
    return settings.text_column or ([usual or "text"] if usual or not (typed or settings.quasi_identifier) else [])


def _refuse_second_roles(typed: Collection[str], texts: Collection[str], keep: Collection[str]) -> None:
    for name in typed:
        if name in texts or name in keep:
            raise InputError(
                f"The column {name!r} has a label, and is {'kept' if name in keep else 'text'} too; choose one."
            )


def columns_of_unseen_records(settings: InputSettings) -> Columns:
    """For whole records that come one by one. No path can be checked beforehand, and no id against the others."""
    labels, subject = dict(settings.column_labels), settings.subject_column
    if subject and subject not in settings.keep:
        labels.setdefault(subject, settings.subject_label)
    typed = TypedPaths(labels, subject, settings.keep) if labels or subject else None
    selection = Selection(None, tuple(dict.fromkeys(settings.keep)), typed=tuple(labels))
    return _of_nested_rows(NestedColumns(selection, None, integer_ids=True, hides_id=True, typed=typed))


def _of_nested_rows(nested: NestedColumns) -> Columns:
    """They have no gold, whose offsets would have to say which string they count in."""
    return Columns(
        nested.id,
        (JSON_COLUMN,),
        nested.selection.keep,
        nested.selection.audited,
        gold_formats=(),
        may_have_gold=False,
        has_spans=False,
        has_predictions=False,
        integer_ids=nested.integer_ids,
        dates=(),
        nested=nested,
    )


def _first_listed(usual: Sequence[str], present: Collection[str], but: Collection[str]) -> str | None:
    free = [name for name in present if name not in but]
    return next((name for name in usual if names.matches(free, name)), None)


def _refuse_copies_of_the_original(
    texts: Sequence[str], id_column: str | None, keep: Sequence[str], seen: Survey
) -> None:
    copies = [("--keep", name) for name in keep] + ([("--id-column", id_column)] if id_column else [])
    for option, name in copies:
        folded = fold_name(name)
        if any(f"{fold_name(text)}.".startswith(f"{folded}.") for text in texts):
            raise InputError(f"{option} {name!r} would copy the text to be anonymized into the output; leave it out.")
        if folded in seen.with_spans or folded == "spans":
            raise InputError(f"{option} {name!r} would copy gold spans, which point into the original; leave it out.")

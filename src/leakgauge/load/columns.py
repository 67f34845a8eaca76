"""Settles which of a table's columns play which part."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice

from leakgauge.config.input import InputSettings
from leakgauge.errors import InputError
from leakgauge.load import gold, names
from leakgauge.load.encodings import without_surrogates
from leakgauge.load.table import Row, Table

_SAMPLED_ROWS = 100
_SEARCHED_ROWS = 10_000


@dataclass(frozen=True)
class Columns:
    """Named as the input spells them, but for `also`, which is named as the caller did."""

    id: str | None
    texts: tuple[str, ...]
    keep: tuple[str, ...] = ()
    also: tuple[str, ...] = ()


def choose_columns(table: Table, file: str, settings: InputSettings, also: Sequence[str]) -> Columns:
    asked = [*settings.text_column, *settings.keep, *also, *filter(None, [settings.id_column])]
    present = table.columns if table.columns is not None else _keys_of_first_rows(table, file, asked)

    def find(wanted: str, option: str) -> str:
        found = names.matches(present, wanted)
        if not found:
            other_causes = "" if table.header_is_sure else ", or set --header-row or --delimiter"
            raise names.missing_column(file, wanted, present, option + other_causes)
        if len(found) > 1 and table.columns is not None:
            raise InputError(
                f"{file} has {len(found)} columns named {wanted!r}; rename one, or settle it with {option}."
            )
        return without_surrogates(found[0])

    text_names = settings.text_column or [_first_present(present, gold.TEXT_COLUMNS) or "text"]
    texts = tuple(dict.fromkeys(find(name, "--text-column") for name in text_names))
    id_name = settings.id_column or _first_present([name for name in present if name not in texts], gold.ID_COLUMNS)
    id_column = find(id_name, "--id-column") if id_name else None
    keep = tuple(column for column in dict.fromkeys(find(name, "--keep") for name in settings.keep))
    for name in also:
        find(name, "--anonymized-column")
    _refuse_copies_of_the_original(texts, id_column, keep)
    return Columns(id_column, texts, tuple(name for name in keep if name != id_column), tuple(also))


def _first_present(present: Collection[str], usual: Sequence[str]) -> str | None:
    return next((name for name in usual if names.matches(present, name)), None)


def _keys_of_first_rows(table: Table, file: str, asked: Sequence[str]) -> list[str]:
    keys: dict[str, None] = {}
    broken: Row | None = None
    for count, row in enumerate(islice(table.rows(), _SEARCHED_ROWS), 1):
        broken = broken or (row if row.problem else None)
        keys |= dict.fromkeys(row.cells)
        paths = (name for name in (*asked, *gold.TEXT_COLUMNS) if "." in name)
        keys |= {path: None for path in paths if names.cell(row.cells, path) is not names.MISSING}
        if count % _SAMPLED_ROWS == 0 and keys and all(names.matches(keys, name) for name in asked):
            break
    if keys:
        return list(keys)
    if broken:
        raise InputError(f"{file} has no readable record: {broken.place.lower()} {broken.problem}.")
    return [*asked, "text"]


def _refuse_copies_of_the_original(texts: Sequence[str], id_column: str | None, keep: Sequence[str]) -> None:
    for option, copied in [*(("--keep", name) for name in keep), ("--id-column", id_column)]:
        if copied and any(f"{names.fold(text)}.".startswith(f"{names.fold(copied)}.") for text in texts):
            raise InputError(f"{option} {copied!r} would copy the text to be anonymized into the output; leave it out.")

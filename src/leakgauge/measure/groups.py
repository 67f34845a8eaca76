"""Groups people by the published values of their quasi-identifiers. Of each cell, only a number stays in memory."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np
import pandas as pd
from pandera.pandas import Check, Column, DataFrameSchema

from leakgauge.anonymize.generalize import generalize
from leakgauge.anonymize.mentions import Mention
from leakgauge.formats.records.published import published_row, value_in
from leakgauge.formats.settings import GroupSettings
from leakgauge.measure.figures.groups import NOT_ASKED, Remedy, TableRisk
from leakgauge.model.document import Cell
from leakgauge.model.labels import resolve
from leakgauge.model.outcomes import Outcome
from leakgauge.model.paths import fold_name
from leakgauge.model.policies import POLICIES, STANDARD
from leakgauge.model.validation import validate_frame
from leakgauge.text.fields.words import words_of

_PERSON, _SENSITIVE = "person", "sensitive"
_MISSING = hash("")
_GENERALIZED = ("date_of_birth", "date", "age", "postcode")
_SCHEMA = DataFrameSchema(
    {
        _PERSON: Column("int64", Check.ge(1)),
        _SENSITIVE: Column("int64", required=False),
        r"(published|coarser) \d+": Column("int64", regex=True),
    },
    strict=True,
)


def measure_groups(outcomes: Iterable[Outcome], settings: GroupSettings) -> TableRisk:
    """Takes the outcomes in input order. A missing value is a value of its own, and matches no other."""
    columns, sensitive = settings.quasi_identifier, settings.sensitive_column
    # `policy` is a field of DetectorSettings, with which the run's settings combine this model.
    safe_harbor = POLICIES[getattr(settings, "policy", STANDARD.name)].safe_harbor
    if not columns:
        return TableRisk(reason=NOT_ASKED)
    quasi = [_QuasiIdentifier(number, name, safe_harbor) for number, name in enumerate(columns)]
    rows = _encode(outcomes, quasi, sensitive)
    if rows.empty:
        return TableRisk(columns=list(columns), sensitive_column=sensitive, reason="no row was published")
    validate_frame("groups", rows, _SCHEMA)
    members = _members(rows, [one.published for one in quasi])
    k, unique = _k_and_unique(members)
    fewest, disclosed = _diversity(members, rows[_SENSITIVE]) if sensitive else (None, None)
    return TableRisk(
        columns=list(columns),
        k=k,
        unique=unique,
        l=fewest,
        reason=None if sensitive else "l needs --sensitive-column",
        people=members[_PERSON].nunique(),
        groups=members["group"].nunique(),
        unique_across_rows=_unique_across_rows(members),
        sensitive_column=sensitive,
        disclosed=disclosed,
        remedies=sorted(_remedies(rows, quasi), key=lambda one: (one.unique, -one.k, one.change)),
    )


class _QuasiIdentifier:
    """One column, with what `generalize` would make of it."""

    def __init__(self, number: int, name: str, safe_harbor: bool) -> None:
        self.name, self.published, self.coarser = name, f"published {number}", f"coarser {number}"
        self._label, self._safe_harbor = _label_by_name(name), safe_harbor
        self._could_be_read = Counter[bool]()
        self._generalize = lru_cache(maxsize=4096)(self._generalized)

    @property
    def label(self) -> str | None:
        """None unless most of its values can be generalized."""
        return self._label if self._could_be_read[True] > self._could_be_read[False] else None

    def coarsen(self, published: str, cells: Sequence[Cell]) -> str:
        """A typed column would be generalized from its originals, in place of its present strategy."""
        own = [cell for cell in cells if fold_name(cell.column) == fold_name(self.name) and not cell.is_missing]
        if own:
            self._label = own[0].label
        values = [cell.value for cell in own] or [published] * bool(published)
        coarser = [self._generalize(self._label, value) for value in values]
        self._could_be_read.update(map(bool, coarser))
        return "\n".join(one or "redacted" for one in coarser)

    def _generalized(self, label: str, value: str) -> str | None:
        return generalize(Mention(label, value, value), "", safe_harbor=self._safe_harbor)


def _label_by_name(name: str) -> str:
    """Dates are the one kind that shows in the values themselves."""
    words = words_of(name)
    labels = (resolve("_".join(part)) for part in (words, words[-2:], *([word] for word in words)))
    return next((label for label in labels if label in _GENERALIZED), "date")


def _encode(outcomes: Iterable[Outcome], quasi: Sequence[_QuasiIdentifier], sensitive: str | None) -> pd.DataFrame:
    """A line for each published row. Its hashes are stored nowhere, since a guess would reverse them."""
    codes: dict[str, array[int]] = defaultdict(lambda: array("q"))
    for number, group in groupby(outcomes, key=lambda outcome: outcome.document.row):
        records = list(group)
        if (row := published_row([(one.document, one.output) for one in records])) is None:
            continue
        document = next((one.document for one in records if not one.document.error), records[0].document)
        codes[_PERSON].append(document.subject_row or number)
        for column in quasi:
            value = value_in(row, column.name)
            codes[column.published].append(hash(value))
            codes[column.coarser].append(hash(column.coarsen(value, document.cells)))
        if sensitive:
            codes[_SENSITIVE].append(hash(value_in(row, sensitive)))
    return pd.DataFrame({name: np.frombuffer(own, dtype="int64") for name, own in codes.items()})


def _members(rows: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Each row's person and group. A person whose rows differ is in several groups."""
    return rows[[_PERSON]].assign(group=rows.groupby(columns, sort=False).ngroup() if columns else 0)


def _k_and_unique(members: pd.DataFrame) -> tuple[int, float]:
    sizes = members.groupby("group")[_PERSON].transform("nunique")
    return int(sizes.min()), _share_of_people(members, sizes == 1)


def _diversity(members: pd.DataFrame, sensitive: "pd.Series[int]") -> tuple[int, float]:
    values = sensitive.astype("Int64").mask(sensitive == _MISSING).groupby(members["group"]).transform("nunique")
    return int(values.min()), _share_of_people(members, values == 1)


def _share_of_people(members: pd.DataFrame, chosen: "pd.Series[bool]") -> float:
    return members[_PERSON][chosen].nunique() / members[_PERSON].nunique()


def _unique_across_rows(members: pd.DataFrame) -> float | None:
    distinct = members.drop_duplicates()
    if distinct[_PERSON].is_unique:
        return None
    # A sum of hashes stands for a set of groups.
    sets = pd.util.hash_pandas_object(distinct["group"] + 1, index=False).groupby(distinct[_PERSON]).sum()
    return float((~sets.duplicated(keep=False)).mean())


def _remedies(rows: pd.DataFrame, quasi: Sequence[_QuasiIdentifier]) -> Iterator[Remedy]:
    for column in quasi:
        others = [one.published for one in quasi if one is not column]
        k, unique = _k_and_unique(_members(rows, others))
        yield Remedy(column=column.name, change="leave out", k=k, unique=unique)
        if column.label and rows[column.coarser].nunique() < rows[column.published].nunique():
            k, unique = _k_and_unique(_members(rows, [*others, column.coarser]))
            yield Remedy(column=column.name, change="generalize", label=column.label, k=k, unique=unique)

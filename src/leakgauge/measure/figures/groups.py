"""The risk of a table: how many people look alike in the published values of its quasi-identifiers."""

from collections.abc import Iterator
from typing import Literal, Self

from pydantic import Field

from leakgauge.measure.figures.figure import Figure, Reading, Run, Table, TableRow, rounded
from leakgauge.model.metrics import MetricsModel
from leakgauge.text.wording import counted, listed, percent

NOT_ASKED = "no column is named with --quasi-identifier"


class Remedy(MetricsModel):
    """What the figures would be after one change to one column."""

    column: str
    change: Literal["generalize", "leave out"]
    label: str | None = None
    """The type under which the column is generalized."""
    k: int
    unique: float


class TableRisk(MetricsModel):
    columns: list[str] = Field(default_factory=list)
    k: int | None = None
    """The people in the smallest group."""
    unique: float | None = None
    """The share of the people who are alone in a group."""
    l: int | None = None  # noqa: E741 (its name in the literature)
    """The fewest distinct values of the sensitive column in a group. A missing one is none."""
    reason: str | None = None
    """Why `k` is null, or else `l`."""
    people: int = 0
    groups: int = 0
    unique_across_rows: float | None = None
    """With all of a person's rows taken together. None unless someone has rows in several groups."""
    sensitive_column: str | None = None
    disclosed: float | None = None
    """The share of the people in a group that has just one sensitive value."""
    remedies: list[Remedy] = Field(default_factory=list)
    """The most helpful first."""
    is_increment: bool = False
    failed: bool = False

    @classmethod
    def of_failure(cls, cause: str) -> Self:
        return cls(reason=f"the grouping failed ({cause.rstrip('.')})", failed=True)

    @property
    def headline(self) -> str:
        """For a table that was measured."""
        columns = listed(map(repr, self.columns))
        if self.unique:
            return f"By {columns}, {percent(self.unique)} of {_people(self.people)} can be singled out (k is 1)"
        return f"By {columns}, each of {_people(self.people)} is in a group of at least {self.k:,} (k is {self.k:,})"


def _people(number: int) -> str:
    return "1 person" if number == 1 else f"{number:,} people"


def _warnings(table: TableRisk) -> Iterator[str]:
    if table.failed:
        yield f"The table's k is unknown, and may be 1: {table.reason}."


def _reservations(table: TableRisk, _: object) -> Iterator[str]:
    if table.k and table.is_increment:
        yield (
            "Only this run's rows were grouped, and the whole table's k may be higher or lower. "
            "To measure that, run it without --incremental."
        )
    if table.unique:
        alone = round(table.unique * table.people)
        yield f"Whoever knows their quasi-identifiers can pick out the rows of {_people(alone)}."
    if table.unique_across_rows and table.unique_across_rows > (table.unique or 0):
        share = percent(table.unique_across_rows)
        yield f"Whoever can link a person's rows, as by a pseudonym, can single out {share} of the people."
    if table.disclosed:
        share = percent(table.disclosed)
        yield f"For {share} of the people, their group gives {table.sensitive_column!r} away, as it has just one value."


def _statements(table: TableRisk, run: Run) -> Iterator[tuple[str, str]]:
    if table.k is None:
        return
    if run.has_text:  # or it is the verdict's headline
        yield "Groups", f"{table.headline}."
    yield (
        "Groups",
        f"The people form {counted(table.groups, 'group')}. What other columns give away is not counted.",
    )
    if run.is_audit:
        yield "Groups", "These are the columns that the audit wrote. The audited tool may have published others."
    if table.l:
        yield "Groups", f"The least varied group has {counted(table.l, 'value')} of {table.sensitive_column!r}."
    elif table.l == 0:
        yield "Groups", f"In some group, {table.sensitive_column!r} is missing for everyone, so l is 0."
    if advice := _advice(table):
        yield "Groups", advice


def _advice(table: TableRisk) -> str:
    helpful = [one for one in table.remedies if (one.unique, -one.k) < (table.unique or 0, -(table.k or 0))]
    if not helpful:
        return "No change to a single column would help." if table.unique and table.people > 1 else ""
    best = helpful[0]
    advice = [f"It would help most to {_describe(best)}."]
    if best.change == "leave out":  # which costs the most, so the best gentler change stands beside it
        advice += [f"Or {_describe(one)}." for one in helpful if one.change == "generalize"][:1]
    return " ".join(advice)


def _describe(remedy: Remedy) -> str:
    how = f" (label {remedy.label}, strategy `generalize`)" if remedy.label else ""
    alone = f"{percent(remedy.unique)} alone" if remedy.unique else "nobody alone"
    return f"{remedy.change} {remedy.column!r}{how}: k would be {remedy.k:,}, with {alone}"


def _readings(table: TableRisk, _: object) -> Iterator[Reading]:
    if table.k is not None:
        meaning = "The fewest people who share their published quasi-identifiers."
        yield Reading("Smallest group (k)", f"{table.k:,}", None, meaning, f", of {_people(table.people)}")
        yield Reading("People who are unique", table.unique, None, "The share who are alone in a group.")
    if table.l is not None:
        meaning = "The fewest distinct values of the sensitive column in a group."
        yield Reading("Sensitive values in a group (l)", f"{table.l:,}", None, meaning)


def _rows(table: TableRisk) -> list[TableRow]:
    if table.k is None:
        return []
    changed = [(f"{one.change} {one.column!r}", one.k, one.unique) for one in table.remedies]
    return [
        {"change": change, "smallest group": k, "unique": rounded(unique)}
        for change, k, unique in [("none: as published", table.k, table.unique), *changed]
    ]


TABLE_RISK = Figure[TableRisk](
    # Counts go into the history, where a person's values must not. So `measure/groups.py` measures it from outcomes.
    pool=lambda _: TableRisk(reason=NOT_ASKED),
    warnings=_warnings,
    reservations=_reservations,
    statements=_statements,
    readings=_readings,
    tables=[Table("groups", "Groups of people who look alike, and what a change to one column would do", _rows)],
)

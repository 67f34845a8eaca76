"""From outcomes to figures: each batch is reduced to counts, and the counts of all batches are pooled."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import pandas as pd
import pandera.pandas as pa

from leakgauge.measure.figures.figure import CountedRecord, Counts, Frame, Pooled, typed
from leakgauge.measure.figures.risk import Risk
from leakgauge.measure.figures.table import FIGURES, Figures
from leakgauge.measure.scores.mapping import LabelMapping
from leakgauge.model.labels import Scope
from leakgauge.model.outcomes import Outcome
from leakgauge.model.validation import validate_frame

_FRAMES = {name: frame for figure in FIGURES.values() for name, frame in figure.frames.items()}
# Every record of a published run, for the history: its place in an order that follows from the originals alone.
_FRAMES["originals"] = Frame(typed("int32", "rank"))
COLUMNS = {name: {"key": "int64", **frame.columns} for name, frame in _FRAMES.items()}
COLUMNS["totals"] = typed("str", "topic name detail") | {"count": "int64"}


def count_outcomes(outcomes: Iterable[Outcome], mapping: LabelMapping, scope: Scope) -> dict[str, pd.DataFrame]:
    run_labels = {*scope.named, *map(mapping.canonical_label, (*mapping.gold, *mapping.predicted))}
    rows: dict[str, list[Mapping[str, object]]] = {name: [] for name in COLUMNS}
    totals = Counter[tuple[str, str, str]]()
    for outcome in outcomes:
        record = CountedRecord(outcome, mapping, scope, run_labels, rows, totals)
        for figure in FIGURES.values():
            figure.count(record)
    rows["totals"] = [
        dict(zip(COLUMNS["totals"], (*names, count), strict=True)) for names, count in sorted(totals.items())
    ]
    return {name: build_frame(name, own) for name, own in rows.items()}


def summarize(counts: Iterable[Counts], mapping: LabelMapping) -> Figures:
    """Batch size and order do not change the result."""
    pooled = Pooled(concatenate(counts), mapping)
    values = {name: figure.pool(pooled) for name, figure in FIGURES.items()}
    risk = Risk(**{name: values.pop(f"risk.{name}") for name in Risk.model_fields})
    return Figures(**values, risk=risk)


def build_frame(name: str, rows: Sequence[Mapping[str, object]]) -> pd.DataFrame:
    """A count that a row lacks is 0."""
    return pd.DataFrame(
        {column: pd.Series([row.get(column, 0) for row in rows], dtype=kind) for column, kind in COLUMNS[name].items()}
    )


def concatenate(counts: Iterable[Counts]) -> dict[str, pd.DataFrame]:
    """The batches' frames as one set."""
    batches = list(counts) or [{name: build_frame(name, []) for name in COLUMNS}]
    if len(batches) == 1:
        return dict(batches[0])
    return {name: pd.concat([batch[name] for batch in batches], ignore_index=True) for name in COLUMNS}


def validate_counts(counts: Counts) -> None:
    for name, frame in counts.items():
        validate_frame(name, frame, COUNT_SCHEMAS[name])


def _column(kind: str) -> pa.Column:
    if kind == "str":
        return pa.Column(str)
    if kind == "float64":
        return pa.Column(kind, pa.Check.in_range(0, 1), nullable=True)
    return pa.Column(kind, pa.Check.ge(0))


def _at_most(part: str, whole: str) -> pa.Check:
    return pa.Check(lambda frame: frame[part] <= frame[whole], name=f"{part} is at most {whole}")


def _schema(name: str) -> pa.DataFrameSchema:
    frame = _FRAMES.get(name, Frame({}))
    checks = [_at_most(*pair) for pair in frame.parts_of_wholes]
    if states := list(frame.states):
        checks.append(pa.Check(lambda rows: rows[states].sum(axis=1) == 1, name="one state for each record"))
    return pa.DataFrameSchema(
        {column: _column(kind) for column, kind in COLUMNS[name].items()},
        checks=checks,
        unique=[column for column in ("key", "label") if column in COLUMNS[name]] or None,
        strict=True,
        name=f"{name} counts",
    )


COUNT_SCHEMAS = {name: _schema(name) for name in COLUMNS}

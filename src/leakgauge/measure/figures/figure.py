"""What a figure is made of: what it counts in a record, how the counts are pooled, and how it is shown."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

import pandas as pd

from leakgauge.measure.scores.exposure import Exposure, exposure_in_scope
from leakgauge.measure.scores.mapping import LabelMapping
from leakgauge.model.labels import OTHER, Scope, resolve
from leakgauge.model.metrics import Interval
from leakgauge.model.outcomes import Coverage, Outcome

T = TypeVar("T")
Counts = Mapping[str, pd.DataFrame]
"""The count frames: flat, additive across batches, and free of personal data, so the history may keep them."""
TableRow = dict[str, object]
"""Cells by their column's heading."""
Shares = Mapping[str | None, tuple[float | None, int]]
"""A share and the number of values behind it: by label, and overall under None."""
LABEL = {"label": "str"}


class Frame(NamedTuple):
    """A count frame. It has a row for a record, under its `key`, or one for each of a record's labels."""

    columns: Mapping[str, str]
    """With their types. A `float64` is a share."""
    parts_of_wholes: Sequence[tuple[str, str]] = ()
    """Pairs of columns of which the first is never the larger."""
    states: Sequence[str] = ()
    """Columns of which exactly one is 1 in each row."""


def typed(kind: str, names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), kind)


@dataclass(frozen=True, repr=False)
class CountedRecord:
    """One record, with the counts of its batch, to which each figure adds."""

    outcome: Outcome
    mapping: LabelMapping
    scope: Scope
    run_labels: Container[str]
    rows: Mapping[str, list[Mapping[str, object]]]
    totals: Counter[tuple[str, str, str]]
    """By topic, name and detail. What needs no interval is summed over the batch, and needs no frame."""

    @property
    def state(self) -> str:
        if self.outcome.anonymized_text is None:
            return "failed"
        if self.outcome.coverage is not None:
            return "judged"
        return "unjudged" if self.outcome.failures else "not_sampled"

    @property
    def coverage(self) -> Coverage | None:
        return self.outcome.coverage if self.state == "judged" else None

    @cached_property
    def exposure(self) -> Exposure | None:
        """None without gold."""
        return None if self.outcome.document.gold is None else exposure_in_scope(self.outcome, self.mapping, self.scope)

    def known_label(self, judged_label: str) -> str:
        """An LLM judge writes its labels freely and may put a value into one, so only known labels are kept."""
        kind = self.mapping.canonical_label(judged_label)
        return kind if kind in self.run_labels or resolve(kind) else OTHER

    def add(self, frame: str, row: Mapping[str, object]) -> None:
        """A count that the row lacks is 0."""
        self.rows[frame].append({"key": self.outcome.document.key, **row})

    def add_by_label(self, frame: str, rows: Mapping[str, Mapping[str, object]]) -> None:
        for label in sorted(rows):
            self.add(frame, {"label": label, **rows[label]})


class Pooled(dict[str, pd.DataFrame]):
    """The counts of a whole run, with the mapping that they were counted under."""

    def __init__(self, counts: Counts, mapping: LabelMapping) -> None:
        super().__init__(counts)
        self.mapping = mapping


class Run(NamedTuple):
    """What a figure may know of its run, to word itself."""

    is_audit: bool
    strategy: str
    policy: str
    is_judged: bool
    entity_coverage: float | None
    verified_coverage: float | None
    before_repair: str
    """For the title of a figure that was measured before a repair. Empty if nothing was repaired."""
    has_text: bool = True


class Reading(NamedTuple):
    """A line of the summary, in the terminal, the log and the artifact."""

    title: str
    value: float | str | None
    """A number is a share."""
    interval: Interval | None = None
    meaning: str = ""
    """With one, it is a card at the top of the report too."""
    suffix: str = ""
    """What follows the value in the summary."""


@dataclass(frozen=True)
class Table(Generic[T]):
    """An artifact, and a section of the report unless the figure has a template."""

    key: str
    title: str
    rows: Callable[[T], list[TableRow]]
    is_in_every_run: bool = False
    """It is published as empty where the figure is null."""


@dataclass(frozen=True)
class Trend(Generic[T]):
    """A share that the chart over time draws, and `leakgauge history` lists."""

    name: str
    title: str
    share: Callable[[T], float | None]
    is_drawn: bool = True
    """False for one that lies near 0 when all is well, as it would flatten the other lines."""


@dataclass(frozen=True)
class Watched(Generic[T]):
    """A share that `leakgauge compare` and the regression gate test for a fall, record by record."""

    name: str
    title: str
    frame: str
    frame_by_label: str | None
    part: str
    whole: tuple[str, ...]
    """The share is the column `part` over the sum of these."""
    shares: Callable[[T], Shares]
    """The same from the figure, to find the series' best run without opening any counts."""
    needs_judge: bool = False


def _nothing(*_: object) -> tuple[()]:
    return ()


@dataclass(frozen=True, kw_only=True)
class Figure(Generic[T]):
    """Only `pool` is required. What shows the figure is not called where it is null."""

    frames: Mapping[str, Frame] = field(default_factory=dict)
    count: Callable[[CountedRecord], object] = _nothing
    pool: Callable[[Pooled], T | None]
    warnings: Callable[[T], Iterable[str]] = _nothing
    """For `metrics.json` and the Python result. Each is a reservation too."""
    reservations: Callable[[T, Run], Iterable[str]] = _nothing
    """Each keeps the verdict from being green."""
    statements: Callable[[T, Run], Iterable[tuple[str, str]]] = _nothing
    """Sentences of the verdict, each after the caption that it stands under."""
    readings: Callable[[T, Run], Iterable[Reading]] = _nothing
    tables: Sequence[Table[T]] = ()
    template: str | None = None
    """Its section of the report, where plain tables will not do."""
    trends: Sequence[Trend[T]] = ()
    watched: Sequence[Watched[T]] = ()


def totals(counts: Counts, topic: str) -> dict[tuple[str, str], int]:
    frame = counts["totals"]
    sums = frame[frame["topic"] == topic].groupby(["name", "detail"], as_index=False)[["count"]].sum()
    return {(name, detail): int(count) for name, detail, count in sums.itertuples(index=False)}


def totals_by_name(counts: Counts, topic: str) -> dict[str, int]:
    """For a topic whose rows have no detail."""
    return {name: count for (name, _), count in totals(counts, topic).items()}


def sums(frame: pd.DataFrame) -> dict[str, int]:
    """The total of each count column."""
    return {name: int(frame[name].sum()) for name in frame.columns if name != "key" and frame[name].dtype.kind == "i"}


def by_label(frame: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return {str(label): rows for label, rows in frame.groupby("label")}


def rounded(figure: float | None) -> float | None:
    """One error among many must not round to none."""
    if figure is None:
        return None
    return round(min(figure, 0.9999) if figure < 1 else figure, 4)

"""Unaided recall: the typed columns' values are gold that nobody had to label."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from leakgauge.detect.known.spans import is_hidden
from leakgauge.measure.calibration import PARTS, Part
from leakgauge.measure.figures.figure import (
    LABEL,
    CountedRecord,
    Counts,
    Figure,
    Frame,
    Reading,
    Shares,
    Table,
    TableRow,
    Watched,
    by_label,
    rounded,
    typed,
)
from leakgauge.measure.figures.intervals import interval
from leakgauge.model.labels import is_direct, root
from leakgauge.model.metrics import Interval, MetricsModel
from leakgauge.model.outcomes import ratio
from leakgauge.model.spans import Span, SpanIndex
from leakgauge.text.wording import counted

FEWEST_MENTIONS = 10
"""With fewer, their recall says too little to move the estimate."""


class UnaidedRecall(MetricsModel):
    mentions: int
    found_unaided: int
    """Those that detection, or the audited tool, masked entirely."""
    recall: float | None
    interval: Interval | None


class KnownValues(UnaidedRecall):
    by_label: dict[str, UnaidedRecall]


class KnownEvidence(NamedTuple):
    """What the known values say of the direct or of the indirect identifiers."""

    leaked: int = 0
    """Mentions that are still readable, as they may be in an audit."""
    implied_leaks: float = 0
    """Other values of the same kinds, if detection misses them as often as it missed the known ones."""


def _count(record: CountedRecord) -> None:
    outcome, mapping, document = record.outcome, record.mapping, record.outcome.document
    if not (document.cells or document.known):
        return
    counts: dict[str, Counter[str]] = defaultdict(Counter, {cell.label: Counter() for cell in document.cells})
    is_shared = outcome.shareable_text is not None
    masks = SpanIndex([*outcome.entities, *outcome.repaired_spans])
    for span, found in outcome.unaided:
        leaked = is_shared and not found and not is_hidden(document.text, span, masks)
        counts[span.label].update(mentions=1, found=found, leaked=leaked)
    known = SpanIndex(Span(one.start, one.end, "") for one in document.known)
    for span in outcome.entities if is_shared else ():
        counts[mapping.canonical_label(span.label)]["others"] += not known.touching(span)
    for label, row in counts.items():
        row["in_gold"] = document.gold is not None and mapping.gold_has(label)
        row["subject"] = document.subject_row or document.row
    record.add_by_label("known", counts)


def summarize_known_values(counts: Counts) -> KnownValues | None:
    """None without typed columns."""
    if counts["known"].empty:
        return None
    rows = counts["known"].query("mentions > 0")
    return KnownValues(**dict(_recall(rows)), by_label={label: _recall(one) for label, one in by_label(rows).items()})


def weigh_known_values(rows: pd.DataFrame) -> dict[Part, KnownEvidence]:
    totals = rows.groupby("label")[["mentions", "found", "leaked", "others"]].sum()
    families = totals.groupby(lambda label: root(str(label))).sum()
    misses_per_find = (families["mentions"] - families["found"]) / (families["found"] + 1)
    is_enough = totals["mentions"].sum() >= FEWEST_MENTIONS
    evidence = {}
    for part in PARTS:
        own = totals[[is_direct(label) == (part == "direct") for label in totals.index]] if len(totals) else totals
        implied = sum(others * misses_per_find[root(str(label))] for label, others in own["others"].items())
        evidence[part] = KnownEvidence(int(own["leaked"].sum()), float(implied) if is_enough else 0)
    return evidence


def _recall(rows: pd.DataFrame) -> UnaidedRecall:
    """A subject's mentions tend to be found or missed together."""
    subjects = rows.groupby("subject")[["found", "mentions"]].sum()
    mentions, found = int(rows["mentions"].sum()), int(rows["found"].sum())
    return UnaidedRecall(
        mentions=mentions,
        found_unaided=found,
        recall=ratio(found, mentions),
        interval=interval(subjects["found"], subjects["mentions"], fewest_groups=1),
    )


def _statements(known: KnownValues, _: object) -> Iterator[tuple[str, str]]:
    if known.mentions:
        mentions = counted(known.mentions, "mention")
        yield "Evidence", f"Of {mentions} of the typed columns' values, {known.found_unaided:,} had been found unaided."


def _readings(known: KnownValues, _: object) -> Iterator[Reading]:
    meaning = (
        f"Of {counted(known.mentions, 'mention')} of the typed columns' values, the share found without their help."
    )
    yield Reading(
        "Known values found unaided", known.recall, known.interval, meaning, f", of {known.mentions:,} mentions"
    )


def _rows(known: KnownValues) -> list[TableRow]:
    """The unaided recall of each label, then of all. Empty where no known value is mentioned."""
    return [
        {"label": label, "mentions": row.mentions, "found unaided": row.found_unaided, "recall": rounded(row.recall)}
        | {"low": rounded(row.interval[0]), "high": rounded(row.interval[1])}
        for label, row in [*known.by_label.items(), ("all", known)]
        if row.interval
    ]


def _shares(known: KnownValues) -> Shares:
    return {label: (one.recall, one.mentions) for label, one in [(None, known), *known.by_label.items()]}


# A record's known mentions, and its `others` detections. `subject` is that one's first row.
# With `in_gold`, the record's gold speaks for the label.
_KNOWN = Frame(
    LABEL | typed("int32", "subject mentions found leaked others in_gold"),
    [("found", "mentions"), ("leaked", "mentions")],
)
KNOWN_VALUES = Figure[KnownValues](
    frames={"known": _KNOWN},
    count=_count,
    pool=summarize_known_values,
    statements=_statements,
    readings=_readings,
    tables=[Table("known-values", "Typed columns' values found unaided", _rows)],
    template="known_values.html.j2",
    watched=[Watched("unaided_recall", "unaided recall", "known", "known", "found", ("mentions",), _shares)],
)

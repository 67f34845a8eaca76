"""Figures as rows of native types, for artifacts, the terminal and the report."""

from collections.abc import Iterator, Mapping, Sequence

from leakgauge.measure.figures.figure import Reading, TableRow, rounded
from leakgauge.measure.figures.scores import Scores
from leakgauge.measure.metrics import RankedMetrics, RunMetrics
from leakgauge.model.metrics import FailureGroup, Gates, GateVerdict, LlmUsage
from leakgauge.text.wording import share

NOTHING = "(none)"
_ROWS_SHOWN = 10


def headline_rows(scores: Scores) -> list[TableRow]:
    """The headline figures against gold, each with its 95% interval."""
    micro, intervals = scores.micro, scores.intervals
    headlines = [
        ("entity F1", micro.f1, intervals.f1),
        ("entity precision", micro.precision, intervals.precision),
        ("entity recall", micro.recall, intervals.recall),
        ("hidden", scores.hidden, intervals.hidden),
        ("character precision", scores.precision, intervals.character_precision),
        ("token-level F1 (gives partial credit)", scores.token_level.f1, None),
    ]
    return [
        {"figure": name, "value": rounded(value), "low": rounded(low), "high": rounded(high)}
        for name, value, interval in headlines
        for low, high in [interval or (None, None)]
    ]


def error_rows(scores: Scores) -> list[TableRow]:
    """The four kinds of error, then the gold spans that were left out of the count."""
    rows: list[TableRow] = [{"kind": kind.replace("_", " "), "count": count} for kind, count in scores.errors.items()]
    uncounted = scores.not_counted
    for reason, left_out in (("outside the scope", uncounted.out_of_scope), ("needs no masking", uncounted.no_mask)):
        rows += [{"kind": f"not counted: {label} {reason}", "count": count} for label, count in left_out.items()]
    return rows


def confusion_rows(scores: Scores) -> list[TableRow]:
    """How often each gold label was predicted as each label, most often first."""
    return [
        {"gold": cell.gold or NOTHING, "predicted": cell.predicted or NOTHING, "count": cell.count}
        for cell in scores.confusion
    ]


def mapping_rows(scores: Scores) -> list[TableRow]:
    """One row for each scored label, with the names that each side has for it."""
    sides = {"gold": scores.mapping.gold, "predicted": scores.mapping.predicted}
    return [
        {"scored as": label}
        | {side: ", ".join(name for name in names if names[name] == label) or NOTHING for side, names in sides.items()}
        for label in sorted({label for names in sides.values() for label in names.values()})
    ]


def as_text(rows: Sequence[Mapping[str, object]]) -> str:
    """Aligned columns for a log."""
    lines = [list(rows[0]), *([cell_text(value) for value in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines)


def cell_text(value: object) -> str:
    if value is None:
        return "n/a"
    return f"{rounded(value):.4f}" if isinstance(value, float) else str(value)


def summary_rows(metrics: RunMetrics) -> list[TableRow]:
    if metrics.has_nothing_new:
        return [{"figure": "Records", "value": "0: no row is new or changed"}]
    rows: list[TableRow] = []
    for one in _all_readings(metrics):
        value = one.value if isinstance(one.value, str) else share(one.value, one.interval)
        rows.append({"figure": one.title, "value": value + one.suffix})
    return rows


def _all_readings(metrics: RunMetrics) -> Iterator[Reading]:
    if rows := metrics.incremental:
        yield Reading("Incremental", f"{rows.processed:,} of {rows.processed + rows.unchanged:,} rows are covered")
    yield from metrics.readings
    if "entity_coverage_judge" in metrics.llm:
        yield Reading("Invented by the judge", metrics.coverage.invented_share)
    for role, usage in metrics.llm.items():
        yield Reading(role.replace("_", " ").capitalize(), _describe_usage(usage))
    if retries := sum(retry.count for retry in metrics.retries):
        yield Reading("Retries", f"{retries:,}")


def verdict_word(result: Gates | GateVerdict) -> str:
    return "not settled" if result.is_open else {True: "passed", False: "FAILED", None: "not checked"}[result.passed]


def gate_rows(gates: Gates) -> list[TableRow]:
    rows: list[TableRow] = []
    for one in gates.verdicts:
        detail, *items = one.detail.split("\n")
        rows.append({"gate": one.gate, "verdict": verdict_word(one), "detail": detail})
        rows += [{"gate": "", "verdict": "", "detail": item} for item in items]
    return rows


def ranking_rows(metrics: RankedMetrics) -> list[TableRow]:
    rows: list[TableRow] = []
    for row in metrics.ranking:
        gates = metrics.outputs[row.output].gates
        gold = {"gold hidden": share(row.hidden), "f1": share(row.f1)}
        rows.append(
            {
                "rank": row.rank,
                "output": row.output,
                **({"verdict": verdict_word(gates)} if metrics.gates.verdicts else {}),
                "estimated hidden": share(row.estimated_hidden),
                "precision": share(row.precision),
                "text masked": share(row.masked_share),
                "linkage": share(row.linkage),
                "verified coverage": share(row.verified_coverage),
                "leaked": "n/a" if row.leaked is None else row.leaked,
                "failed or unjudged": row.unjudged,
                **(gold if metrics.outputs[row.output].scores else {}),
            }
        )
    return rows


def failure_rows(metrics: RunMetrics, rows_shown: int = _ROWS_SHOWN) -> list[TableRow]:
    return [group.to_dict() | {"rows": row_numbers(group, rows_shown)} for group in metrics.failures]


def retry_rows(metrics: RunMetrics) -> list[TableRow]:
    return [retry.to_dict() for retry in metrics.retries]


def row_numbers(group: FailureGroup, rows_shown: int = _ROWS_SHOWN) -> str:
    shown = group.rows[:rows_shown]
    return ", ".join(map(str, shown)) + (", …" if group.records > len(shown) else "")


def _describe_usage(usage: LlmUsage) -> str:
    parts = [f"{usage.requests:,} requests", f"{usage.cached:,} cached"]
    if usage.tokens is not None:
        parts.append(f"{usage.tokens:,} tokens")
    if usage.cost is not None:
        parts.append(f"cost {usage.cost:.4f}")
    return ", ".join(parts)

"""Figures as rows of native types, for artifacts, the terminal and the report."""

from collections.abc import Iterator, Mapping, Sequence

from leakgauge.model.labels import is_direct
from leakgauge.model.metrics.figures import CoverageDetails
from leakgauge.model.metrics.gates import Gates
from leakgauge.model.metrics.known_values import KnownValues
from leakgauge.model.metrics.run import FailureGroup, RankedMetrics, RunMetrics
from leakgauge.model.metrics.scores import ClassificationReport, Scores
from leakgauge.model.metrics.work import LlmUsage
from leakgauge.report.surrogates import describe_surrogates
from leakgauge.text.wording import share

TableRow = dict[str, object]
"""Cells by their column's heading."""
NOTHING = "(none)"
_ROWS_SHOWN = 10


def score_rows(report: ClassificationReport | None) -> list[TableRow]:
    """One row for each label, then the three averages. Empty without gold."""
    if report is None:
        return []
    averages = [("micro avg", report.micro), ("macro avg", report.macro), ("weighted avg", report.weighted)]
    return [
        {"label": label, **{name: _rounded(value) for name, value in score.measures.items()}, "support": score.support}
        for label, score in [*report.labels.items(), *averages]
    ]


def leak_rows(coverage: CoverageDetails) -> list[TableRow]:
    """The values that the judge listed, under its own labels. Most leaks first, and a repaired one is no leak."""
    remaining = coverage.remaining_leaks.by_label
    listed = {label: row for label, row in coverage.by_label.items() if row.covered or row.leaked}
    return [
        {
            "label": label,
            "kind": "direct" if is_direct(label) else "indirect",
            "leaked": remaining.get(label, 0),
            **({"repaired": listed[label].leaked - remaining.get(label, 0)} if coverage.repaired else {}),
            "covered": listed[label].covered,
            "verified_coverage": _rounded(listed[label].verified_coverage),
        }
        for label in sorted(listed, key=lambda label: (-remaining.get(label, 0), -listed[label].covered, label))
    ]


def detection_rows(coverage: CoverageDetails) -> list[TableRow]:
    """What was masked, under the detector's own labels. Most first."""
    rows = sorted(coverage.by_label.items(), key=lambda item: (-item[1].detected, item[0]))
    return [{"label": label, "detected": row.detected} for label, row in rows if row.detected]


def known_value_rows(known: KnownValues | None) -> list[TableRow]:
    """The unaided recall of each label, then of all. Empty where no known value is mentioned."""
    return [
        {"label": label, "mentions": row.mentions, "found unaided": row.found_unaided, "recall": _rounded(row.recall)}
        | {"low": _rounded(row.interval[0]), "high": _rounded(row.interval[1])}
        for label, row in ([*known.by_label.items(), ("all", known)] if known else [])
        if row.interval
    ]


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
        {"figure": name, "value": _rounded(value), "low": _rounded(low), "high": _rounded(high)}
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
    return f"{_rounded(value):.4f}" if isinstance(value, float) else str(value)


def _rounded(figure: float | None) -> float | None:
    """One error among many must not round to none."""
    if figure is None:
        return None
    return round(min(figure, 0.9999) if figure < 1 else figure, 4)


def summary_rows(metrics: RunMetrics) -> list[TableRow]:
    if metrics.has_nothing_new:
        return [{"figure": "Records", "value": "0: no row is new or changed"}]
    figures = (*_overall_figures(metrics), *_measured_figures(metrics), *_other_figures(metrics))
    return [{"figure": figure, "value": value} for figure, value in figures]


def gate_rows(gates: Gates) -> list[TableRow]:
    words = {True: "passed", False: "FAILED", None: "not checked"}
    rows: list[TableRow] = []
    for one in gates.verdicts:
        detail, *items = one.detail.split("\n")
        rows.append({"gate": one.gate, "verdict": words[one.passed], "detail": detail})
        rows += [{"gate": "", "verdict": "", "detail": item} for item in items]
    return rows


def ranking_rows(metrics: RankedMetrics) -> list[TableRow]:
    rows: list[TableRow] = []
    for row in metrics.ranking:
        gold = {"gold hidden": share(row.hidden), "precision": share(row.precision), "f1": share(row.f1)}
        rows.append(
            {
                "rank": row.rank,
                "output": row.output,
                "estimated hidden": share(row.estimated_hidden),
                "text masked": share(row.masked_share),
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


def _overall_figures(metrics: RunMetrics) -> Iterator[tuple[str, str]]:
    records = metrics.records
    states = records.model_dump(exclude={"total", "labelled"})
    counted = ", ".join(f"{count:,} {state.replace('_', ' ')}" for state, count in states.items() if count)
    if rows := metrics.incremental:
        yield "Incremental", f"{rows.processed:,} of {rows.processed + rows.unchanged:,} rows are covered"
    yield "Records", f"{records.total:,}: {counted}"
    if estimate := metrics.estimate:
        yield "Hidden, estimated", share(estimate.hidden, estimate.interval)
        for kind, part in (("Direct", estimate.direct), ("Indirect", estimate.indirect)):
            if part.hidden is not None:
                yield f"{kind} identifiers hidden", share(part.hidden, part.interval)
    if known := metrics.known_values:
        yield "Known values found unaided", f"{share(known.recall, known.interval)}, of {known.mentions:,} mentions"
    yield "Text masked", share(metrics.masking.share)


def _measured_figures(metrics: RunMetrics) -> Iterator[tuple[str, str]]:
    records, coverage, scores = metrics.records, metrics.coverage, metrics.scores
    when = " before repair" if coverage.repaired else ""
    yield f"Verified coverage{when}", share(metrics.verified_coverage, coverage.intervals.verified_coverage)
    yield f"Entity coverage{when}", share(metrics.entity_coverage, coverage.intervals.entity_coverage)
    remaining = coverage.remaining_leaks
    leaks = f"{remaining.total:,} in {remaining.records:,} of the judged records"
    yield "Leaked values", leaks if records.judged else "n/a"
    if coverage.repairs.total:
        yield "Repairs", f"{coverage.repairs.total:,} in {coverage.repairs.records:,} of the records"
    if scores:
        yield "Entity F1 (strict)", share(scores.micro.f1, scores.intervals.f1)
        yield f"Gold spans hidden{when}", share(scores.hidden, scores.intervals.hidden)
        if coverage.repaired:
            yield "Gold spans hidden after repair", share(scores.hidden_after_repair)
        yield "Masking precision", share(scores.precision, scores.intervals.character_precision)
    if judge := metrics.judge_quality:
        if corrected := judge.corrected:
            yield f"Hidden{when}, corrected for all records", share(corrected.coverage, corrected.interval)
        found, right = _as_count(judge.leaks_found, judge.leaks), _as_count(judge.flag_precision, judge.flags)
        yield "Judge against gold", f"true leaks found: {found}; flags right: {right}"


def _other_figures(metrics: RunMetrics) -> Iterator[tuple[str, str]]:
    if metrics.validity:
        yield "Valid detections", share(metrics.validity.valid_share)
    if metrics.surrogates:
        yield "Surrogates", describe_surrogates(metrics.surrogates)
    if metrics.ratings:
        yield "Rewrite ratings", ", ".join(f"{name} {rating.mean:.1f}" for name, rating in metrics.ratings.items())
    if "entity_coverage_judge" in metrics.llm:
        yield "Invented by the judge", share(metrics.coverage.invented_share)
    for role, usage in metrics.llm.items():
        yield role.replace("_", " ").capitalize(), _describe_usage(usage)
    if retries := sum(retry.count for retry in metrics.retries):
        yield "Retries", f"{retries:,}"


def _as_count(fraction: float | None, whole: int) -> str:
    return f"{round((fraction or 0) * whole):,} of {whole:,}"


def _describe_usage(usage: LlmUsage) -> str:
    parts = [f"{usage.requests:,} requests", f"{usage.cached:,} cached"]
    if usage.tokens is not None:
        parts.append(f"{usage.tokens:,} tokens")
    if usage.cost is not None:
        parts.append(f"cost {usage.cost:.4f}")
    return ", ".join(parts)

"""A run's results as short tables, for the terminal and for Prefect's artifacts."""

from collections.abc import Iterator

from leakgauge.model.metrics.gates import Gates
from leakgauge.model.metrics.run import FailureGroup, RankedMetrics, RunMetrics
from leakgauge.model.metrics.work import LlmUsage
from leakgauge.report.surrogates import describe_surrogates
from leakgauge.report.tables import TableRow
from leakgauge.text.wording import share

_ROWS_SHOWN = 10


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

"""A run's results as short tables, for the terminal and for Prefect's artifacts."""

from collections.abc import Iterator, Sequence

from leakgauge.core.figures import Json

_ROWS_SHOWN = 10


def share(value: float | None, interval: Sequence[float] | None = None) -> str:
    if value is None:
        return "n/a"
    shown = f"{min(value, 0.999) if value < 1 else value:.3f}"  # one leak must not round to none
    return f"{shown} (95%: {share(interval[0])} to {share(interval[1])})" if interval else shown


def summary_rows(metrics: Json) -> list[Json]:
    return [{"figure": figure, "value": value} for figure, value in _figures(metrics)]


def gate_rows(metrics: Json) -> list[Json]:
    words = {True: "passed", False: "FAILED", None: "not checked"}
    return [
        {"gate": verdict["gate"], "verdict": words[verdict["passed"]], "detail": verdict["detail"]}
        for verdict in metrics["gates"]["verdicts"]
    ]


def ranking_rows(metrics: Json) -> list[Json]:
    return [
        {
            name.replace("_", " "): share(value) if isinstance(value, float | None) else value
            for name, value in row.items()
        }
        for row in metrics["ranking"]
    ]


def failure_rows(metrics: Json, rows_shown: int = _ROWS_SHOWN) -> list[Json]:
    def listed(group: Json) -> str:
        shown = group["rows"][:rows_shown]
        return ", ".join(map(str, shown)) + (", …" if group["records"] > len(shown) else "")

    return [group | {"rows": listed(group)} for group in metrics["failures"]]


def _figures(metrics: Json) -> Iterator[tuple[str, str]]:
    records, coverage, scores = metrics["records"], metrics["coverage"], metrics["scores"]
    states = ("judged", "unjudged", "failed", "not_sampled", "needs_human_review")
    counted = ", ".join(f"{records[state]:,} {state.replace('_', ' ')}" for state in states if records[state])
    yield "Records", f"{records['total']:,}: {counted}"
    for name in ("verified_coverage", "entity_coverage"):
        yield name.replace("_", " ").capitalize(), share(metrics[name], coverage["intervals"][name])
    counts = coverage["counts"]
    leaks = f"{counts['leaked']:,} in {counts['records_with_leaks']:,} of the judged records"
    yield "Leaked values", leaks if records["judged"] else "n/a"
    if coverage["repairs"]["total"]:
        yield "Repairs", f"{coverage['repairs']['total']:,} in {coverage['repairs']['records']:,} of the records"
    if scores:
        yield "Entity F1 (strict)", share(scores["micro"]["f1"], scores["intervals"]["f1"])
        yield "Gold spans hidden", share(scores["hidden"], scores["intervals"]["hidden"])
        yield "Masking precision", share(scores["precision"], scores["intervals"]["character_precision"])
    if judge := metrics["judge_quality"]:
        if corrected := judge["corrected"]:
            yield "Hidden, corrected for all records", share(corrected["coverage"], corrected["interval"])
        found, right = _part(judge["leaks_found"], judge["leaks"]), _part(judge["flag_precision"], judge["flags"])
        yield "Judge against gold", f"true leaks found: {found}; flags right: {right}"
    if validity := metrics["validity"]:
        yield "Valid detections", share(validity["valid_share"])
    if ratings := metrics["ratings"]:
        yield "Rewrite ratings", ", ".join(f"{name} {rating['mean']:.1f}" for name, rating in ratings.items())
    if "entity_coverage_judge" in metrics["llm"]:
        yield "Invented by the judge", share(coverage["invented_share"])
    for role, usage in metrics["llm"].items():
        yield role.replace("_", " ").capitalize(), _usage(usage)
    if retries := sum(retry["count"] for retry in metrics["retries"]):
        yield "Retries", f"{retries:,}"


def _part(fraction: float | None, whole: int) -> str:
    return f"{round((fraction or 0) * whole):,} of {whole:,}"


def _usage(usage: Json) -> str:
    parts = [f"{usage['requests']:,} requests", f"{usage['cached']:,} cached"]
    if usage["prompt_tokens"] is not None:
        parts.append(f"{usage['prompt_tokens'] + usage['completion_tokens']:,} tokens")
    if usage["cost"] is not None:
        parts.append(f"cost {usage['cost']:.4f}")
    return ", ".join(parts)

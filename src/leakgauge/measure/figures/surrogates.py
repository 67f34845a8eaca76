"""Pool the checks of the surrogates."""

from collections.abc import Mapping
from typing import get_args

from leakgauge.measure.counts.frames import Counts, totals, totals_by_name
from leakgauge.model.metrics.surrogates import CheckCounts, CheckFailure, JudgedSurrogates, SurrogateQuality
from leakgauge.model.outcomes import Rule, SurrogateProblem, ratio


def summarize_surrogates(counts: Counts) -> SurrogateQuality | None:
    overall = totals_by_name(counts, "surrogates")
    failures = sorted(totals(counts, "surrogate_failure").items())
    if not (overall or failures):
        return None
    checks, labels = totals(counts, "surrogate_check"), totals(counts, "surrogate_label")
    return SurrogateQuality(
        records=overall.get("records", 0),
        surrogates=overall.get("surrogates", 0),
        unchecked=overall.get("unchecked", 0),
        checks={name: _counts(checks, name) for name in get_args(Rule)},
        by_label={label: _counts(labels, label) for label, _ in sorted(labels)},
        llm=_judged(counts, overall["judged_records"]) if "judged_records" in overall else None,
        failures=[CheckFailure(step=step, reason=why, records=records) for (step, why), records in failures],
    )


def _counts(results: Mapping[tuple[str, str], int], name: str) -> CheckCounts:
    passed, failed = (results.get((name, result), 0) for result in ("passed", "failed"))
    return CheckCounts(checked=passed + failed, passed=passed, rate=ratio(passed, passed + failed))


def _judged(counts: Counts, records: int) -> JudgedSurrogates:
    verdicts = totals_by_name(counts, "surrogate_verdict")
    problems = {problem: verdicts.get(problem, 0) for problem in get_args(SurrogateProblem)}
    checked = sum(verdicts.values())
    passed = checked - sum(problems.values())
    return JudgedSurrogates(
        records=records, checked=checked, passed=passed, rate=ratio(passed, checked), problems=problems
    )

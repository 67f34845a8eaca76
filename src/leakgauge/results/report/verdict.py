"""What a report says first. Only a complete run that passed its gates may look clean."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from leakgauge.core.metrics.run import Metrics, RunMetrics
from leakgauge.results.report.render import counted


@dataclass(frozen=True)
class Assessment:
    tone: Literal["failed", "doubtful", "neutral", "passed"]
    headline: str
    reservations: list[str]


def assess(metrics: Metrics) -> Assessment:
    missing = [
        f"{name}: {note}" if name else note
        for name, output in metrics.outputs.items()
        for note in _missing_evidence(output)
    ]
    reservations, gates = [*missing, *metrics.warnings], metrics.gates
    results = [verdict.passed for verdict in gates.verdicts]
    if gates.failed:
        return Assessment("failed", f"Failed {results.count(False)} of {counted(len(results), 'gate')}", reservations)
    if missing:
        return Assessment("doubtful", "Incomplete: this run is no evidence of a clean output", reservations)
    if gates.passed is None:
        headline = "No verdict: no gate could be checked" if results else "No verdict: no gate was set"
        return Assessment("doubtful" if reservations else "neutral", headline, reservations)
    headline = f"Passed {results.count(True)} of {counted(len(results), 'gate')}"
    if reservations or None in results:
        return Assessment("doubtful", f"{headline}, with reservations", reservations)
    return Assessment("passed", headline, reservations)


def _missing_evidence(metrics: RunMetrics) -> Iterator[str]:
    records = metrics.records
    if records.failed:
        yield f"{counted(records.failed, 'record')} failed, with no output."
    if records.unjudged:
        yield f"{counted(records.unjudged, 'record')} went unjudged: the output is there, but was not checked."
    if metrics.failures and not records.failed_or_unjudged:
        yield "A step failed on some records, which are listed under Failures."
    if records.needs_human_review:
        yield f"{counted(records.needs_human_review, 'record')} had to be withheld for a person to review."
    if metrics.verified_coverage is None:
        yield f"Verified coverage is undefined: {metrics.why_coverage_is_undefined}."

"""What a report says first. Only a complete run that passed its gates may look clean."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from leakgauge.core.figures import Json
from leakgauge.results.ranking import count_unjudged, each_output
from leakgauge.results.report.render import counted


@dataclass(frozen=True)
class Standing:
    tone: Literal["failed", "doubtful", "neutral", "passed"]
    headline: str
    doubts: list[str]


def assess(metrics: Json) -> Standing:
    """Takes the metrics of one output, or of an audit of several."""
    gaps = [f"{name}: {gap}" if name else gap for name, output in each_output(metrics).items() for gap in _gaps(output)]
    doubts, gates = [*gaps, *metrics["warnings"]], metrics["gates"]
    results = [verdict["passed"] for verdict in gates["verdicts"]]
    if gates["passed"] is False:
        return Standing("failed", f"Failed {results.count(False)} of {counted(len(results), 'gate')}", doubts)
    if gaps:
        return Standing("doubtful", "Incomplete: this run is no evidence of a clean output", doubts)
    if gates["passed"] is None:
        headline = "No verdict: no gate could be checked" if results else "No verdict: no gate was set"
        return Standing("doubtful" if doubts else "neutral", headline, doubts)
    headline = f"Passed {results.count(True)} of {counted(len(results), 'gate')}"
    if doubts or None in results:
        return Standing("doubtful", f"{headline}, with reservations", doubts)
    return Standing("passed", headline, doubts)


def _gaps(metrics: Json) -> Iterator[str]:
    records = metrics["records"]
    if records["failed"]:
        yield f"{counted(records['failed'], 'record')} failed, with no output."
    if records["unjudged"]:
        yield f"{counted(records['unjudged'], 'record')} went unjudged: the output is there, but was not checked."
    if metrics["failures"] and not count_unjudged(metrics):
        yield "A step failed on some records, which are listed under Failures."
    if records["needs_human_review"]:
        yield f"{counted(records['needs_human_review'], 'record')} had to be withheld for a person to review."
    if metrics["verified_coverage"] is None:
        why = "the judge found no value to check" if records["judged"] else "no record was judged"
        yield f"Verified coverage is undefined: {why}."

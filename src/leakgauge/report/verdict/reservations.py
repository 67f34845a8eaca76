"""Each reason for which a run that failed no gate is still not green."""

from collections.abc import Iterator

from leakgauge.measure.gates.baseline import REGRESSION
from leakgauge.measure.gates.limits import leak_floor
from leakgauge.model.labels import OTHER, TREE, Scope
from leakgauge.model.metrics.run import RunMetrics
from leakgauge.model.policies import POLICIES
from leakgauge.text.wording import counted, percent, percent_range, rows_named

# With fewer, even a flawless result leaves room for one leak in thirty.
_FEWEST_IDENTIFIERS = 100
_FEWEST_SAMPLED_RECORDS = 30


def missing_evidence(metrics: RunMetrics) -> Iterator[str]:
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


def known_leaks_beyond_gate(metrics: RunMetrics) -> Iterator[str]:
    if metrics.gates.passed and metrics.known_leaks and leak_floor(metrics.gates) is None:
        yield f"{counted(metrics.known_leaks, 'identifier')} stayed readable for certain, and no gate allows for that."


def thin_evidence(metrics: RunMetrics) -> Iterator[str]:
    records, counts, scores = metrics.records, metrics.coverage.counts, metrics.scores
    in_gold = scores.gold_spans if scores else 0
    checked = max(in_gold, counts.covered + counts.leaked)
    if checked < _FEWEST_IDENTIFIERS:
        yield f"Only {counted(checked, 'identifier')} could be checked. A verdict needs {_FEWEST_IDENTIFIERS}."
    if records.not_sampled and records.judged < _FEWEST_SAMPLED_RECORDS:
        yield f"The judged sample has only {counted(records.judged, 'record')}. It needs {_FEWEST_SAMPLED_RECORDS}."


def limits_of_the_result(metrics: RunMetrics) -> Iterator[str]:
    if _has_narrow_scope(metrics):
        yield "The scope is narrow: any other kind of identifier may still be readable, and is in no figure."
    if metrics.run.flow == "audit" and (unchanged := metrics.unchanged) and unchanged.records:
        rows, them = rows_named(unchanged.rows), "it" if unchanged.records == 1 else "them"
        yield f"{counted(unchanged.records, 'record')} came back unchanged, with identifiers in {them}: {rows}."
    if metrics.masking.is_excessive:
        yield f"{percent(metrics.masking.share or 0)} of the text is masked, most of its harmless words too."
    for verdict in metrics.gates.verdicts:
        if verdict.passed is None:
            yield "The run was not compared with an earlier one, so it may have got worse."
    if metrics.gates.passed:
        yield from _limits_of_the_pass(metrics)


def _has_narrow_scope(metrics: RunMetrics) -> bool:
    labels, policy = metrics.setup.labels, POLICIES[metrics.setup.policy]
    kinds = filter(Scope(policy=policy).admits, (*TREE, *policy.facts))
    return labels is not None and any(kind not in labels for kind in kinds if kind != OTHER)


def _limits_of_the_pass(metrics: RunMetrics) -> Iterator[str]:
    floor, interval = leak_floor(metrics.gates), metrics.estimated_interval
    if floor is None:
        if any(verdict.gate == REGRESSION and verdict.passed for verdict in metrics.gates.verdicts):
            yield "The pass means only that this run is no worse than an earlier one, which may have leaked too."
        else:
            yield "The pass does not say how much may leak: no gate limits that."
    elif not interval:
        yield "The pass rests on what the judge saw, with no estimate of what it missed."
    elif interval[0] < floor:
        yield f"Likely {percent_range(interval)} is really hidden, which may be less than the gate's {100 * floor:g}%."

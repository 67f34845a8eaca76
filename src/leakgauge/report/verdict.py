"""What the terminal, the summary artifact and the report say first. It follows from the metrics alone.

It is green only for a complete run that passed its gates, on enough evidence, with no reservation.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from leakgauge.measure.gates import leak_floor, limit_text
from leakgauge.measure.history.regression import REGRESSION
from leakgauge.measure.metrics import Metrics, RankedMetrics, RunMetrics
from leakgauge.model.labels import OTHER, TREE, Scope
from leakgauge.model.metrics import Gates, GateVerdict, IncrementCounts
from leakgauge.model.policies import POLICIES
from leakgauge.report import sentences
from leakgauge.text.wording import counted, percent_range

Tone = Literal["failed", "caution", "neutral", "passed"]
# With fewer, even a flawless result leaves room for one leak in thirty.
_FEWEST_IDENTIFIERS = 100
_FEWEST_SAMPLED_RECORDS = 30


@dataclass(frozen=True)
class Assessment:
    tone: Tone
    status: str
    headline: str
    """The estimate."""
    statements: dict[str, str]
    """By their captions. A command or a name stands between backticks."""
    reservations: list[str]


@dataclass(frozen=True)
class _Reservations:
    """Each reason for which a run that failed no gate is still not green."""

    incomplete: list[str]
    known_leaks: list[str]
    thin: list[str]
    others: list[str]


def assess(metrics: Metrics) -> Assessment:
    """Of several outputs, the sentences describe the best, and the reservations cover all."""
    if metrics.incremental and metrics.has_nothing_new:
        headline = "No record was processed, so there is no figure and no limit was checked"
        covers = {"Covers": sentences.covers(metrics)}
        return Assessment(*_status_without_rows(metrics.incremental), headline, covers, metrics.warnings)
    reservations = _Reservations(
        incomplete=_for_each_output(metrics, _missing_evidence),
        known_leaks=_for_each_output(metrics, _known_leaks_beyond_gate),
        thin=_for_each_output(metrics, _thin_evidence),
        others=[*_for_each_output(metrics, _limits_of_the_result), *metrics.warnings],
    )
    name = metrics.ranking[0].output if isinstance(metrics, RankedMetrics) else ""
    best = metrics.outputs[name]
    headline = sentences.headline(best)
    statements = {
        "Covers": sentences.covers(best),
        "Looked for": sentences.looked_for(best),
        "Still readable": sentences.still_readable(best),
        "Left on purpose": sentences.left_on_purpose(best),
        "Not in the output": best.left_out.sentence if best.left_out else "",
        "Evidence": sentences.evidence(best),
    }
    if best.table_alone:
        statements = {caption: statements[caption] for caption in ("Covers", "Not in the output")}
    for caption, sentence in best.statements:
        if not _repeats_the_estimate(caption, sentence, best):
            statements[caption] = f"{statements.get(caption, '')} {sentence}".lstrip()
    statements["Next"] = sentences.next_step(best, folder=f"the folder of {name}" if name else "this run's folder")
    return Assessment(
        *_status(metrics, reservations),
        headline=f"Of {len(metrics.outputs)} outputs, {name} comes first. {headline}" if name else headline,
        statements={caption: text for caption, text in statements.items() if text},
        reservations=[*reservations.incomplete, *reservations.known_leaks, *reservations.thin, *reservations.others],
    )


def _repeats_the_estimate(caption: str, sentence: str, metrics: RunMetrics) -> bool:
    """Once a sample is the estimate, the headline gives its interval and the evidence its size."""
    interval = metrics.estimate.interval if metrics.estimate.basis == "review" else None
    return bool(caption == "Review" and interval and percent_range(interval) in sentence)


def _for_each_output(metrics: Metrics, notes_of: Callable[[RunMetrics], Iterable[str]]) -> list[str]:
    """A note that holds for every output is given once."""
    notes = {name: list(notes_of(output)) for name, output in metrics.outputs.items()}
    named = (
        note if all(note in others for others in notes.values()) else f"{name}: {note}"
        for name in notes
        for note in notes[name]
    )
    return list(dict.fromkeys(named))


def _status_without_rows(rows: IncrementCounts) -> tuple[Tone, str]:
    if not rows.deleted:
        return ("neutral", "Nothing new") if rows.unchanged else ("caution", "The input is empty")
    gone = f"{counted(rows.deleted, 'row')} {'is' if rows.deleted == 1 else 'are'} gone"
    return ("neutral", f"{gone} from the input") if rows.unchanged else ("caution", f"The input is empty: {gone}")


def _status(metrics: Metrics, reservations: _Reservations) -> tuple[Tone, str]:
    gates = metrics.gates
    if gates.is_open:
        is_read = all(one.review and one.review.sample for one in metrics.outputs.values() if one.gates.is_open)
        opening = "Not enough read yet" if is_read else "Not settled"
        return "caution", f"{opening}: not shown to meet {_agreed(gates.failed_verdicts, gates)}"
    if gates.failed:
        missed = [one for one in gates.failed_verdicts if not one.is_open]
        return "failed", f"Failed: does not meet {_agreed(missed, gates)}"
    passed = f"Passed: meets {_agreed([one for one in gates.verdicts if one.passed], gates)}"
    if reservations.incomplete:
        return "caution", "Incomplete: this run is no evidence of a clean output"
    if reservations.known_leaks:
        return "caution", f"{passed}, but known leaks remain"
    if reservations.thin:
        return "caution", "Too little evidence to say"
    if gates.passed is None:
        status = "No verdict: no limit could be checked" if gates.verdicts else "No verdict: no limit was set"
        return "caution" if reservations.others else "neutral", status
    return ("caution", f"{passed}, with reservations") if reservations.others else ("passed", passed)


def _agreed(some: list[GateVerdict], gates: Gates) -> str:
    """The floor on what is hidden is named, and any other limit is counted."""
    floor = leak_floor(Gates.from_verdicts(some))
    if floor is not None:
        others = f" and {counted(len(some) - 1, 'other limit')}" if len(some) > 1 else ""
        return f"the agreed floor of {limit_text(floor)}{others}"
    return "the agreed limit" if len(gates.verdicts) == 1 else f"{len(some)} of {len(gates.verdicts)} agreed limits"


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
    if metrics.table_alone:
        return
    if not metrics.setup.has_text and metrics.verified_coverage is None:
        table = metrics.risk.table
        if table and (table.columns or table.failed):
            yield "The table has no text to check, and its groups could not be measured."
        else:
            yield "The table has no text to check. To measure its risk, name columns with --quasi-identifier."
    elif metrics.verified_coverage is None:
        yield f"Verified coverage is undefined: {metrics.why_coverage_is_undefined}."


def _known_leaks_beyond_gate(metrics: RunMetrics) -> Iterator[str]:
    known = metrics.estimate.known_leaks
    if metrics.gates.passed and known and leak_floor(metrics.gates) is None:
        yield f"{counted(known, 'identifier')} stayed readable for certain, and no agreed floor allows for that."


def _thin_evidence(metrics: RunMetrics) -> Iterator[str]:
    if metrics.table_alone:  # its groups are counted, and not estimated
        return
    records, counts, scores = metrics.records, metrics.coverage.counts, metrics.scores
    in_gold = scores.gold_spans if scores else 0
    checked = max(in_gold, counts.covered + counts.leaked)
    if checked < _FEWEST_IDENTIFIERS:
        yield f"Only {counted(checked, 'identifier')} could be checked. A verdict needs {_FEWEST_IDENTIFIERS}."
    if records.not_sampled and records.judged < _FEWEST_SAMPLED_RECORDS:
        yield f"The judged sample has only {counted(records.judged, 'record')}. It needs {_FEWEST_SAMPLED_RECORDS}."


def _limits_of_the_result(metrics: RunMetrics) -> Iterator[str]:
    if _has_narrow_scope(metrics) and not metrics.table_alone:
        yield "The scope is narrow: any other kind of identifier may still be readable, and is in no figure."
    yield from metrics.reservations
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
    floor, interval = leak_floor(metrics.gates), metrics.estimate.interval
    if metrics.table_alone:
        if not sentences.limits_groups(metrics):
            yield "The pass does not say how small a group may be: no limit was set for that."
    elif floor is None:
        if any(verdict.gate == REGRESSION and verdict.passed for verdict in metrics.gates.verdicts):
            yield "The pass means only that this run is no worse than an earlier one, which may have leaked too."
        else:
            yield "The pass does not say how much may leak: no limit was set for that."
    elif not interval:
        yield "The pass rests on what a second check saw, with no estimate of what it missed."
    elif interval[0] < floor:
        agreed = f"the agreed floor of {limit_text(floor)}"
        yield f"Likely {percent_range(interval)} is really hidden, which may be less than {agreed}."

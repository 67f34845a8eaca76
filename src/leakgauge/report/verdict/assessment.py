"""The verdict. It is green only for a complete run that passed its gates, on enough evidence, with no reservation."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from leakgauge.model.metrics.gates import Gates
from leakgauge.model.metrics.provenance import IncrementCounts
from leakgauge.model.metrics.run import Metrics, RankedMetrics, RunMetrics
from leakgauge.report.verdict import reservations, sentences
from leakgauge.text.wording import counted

Tone = Literal["failed", "doubtful", "neutral", "passed"]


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
class _Doubts:
    incomplete: list[str]
    known_leaks: list[str]
    thin: list[str]
    others: list[str]


def assess(metrics: Metrics) -> Assessment:
    """Of several outputs, the sentences describe the best, and the reservations cover all."""
    if metrics.incremental and metrics.has_nothing_new:
        headline = "No record was processed, so there is no figure and no gate was checked"
        covers = {"Covers": sentences.covers(metrics)}
        return Assessment(*_status_without_rows(metrics.incremental), headline, covers, metrics.warnings)
    doubts = _Doubts(
        incomplete=_for_each_output(metrics, reservations.missing_evidence),
        known_leaks=_for_each_output(metrics, reservations.known_leaks_beyond_gate),
        thin=_for_each_output(metrics, reservations.thin_evidence),
        others=[*_for_each_output(metrics, reservations.limits_of_the_result), *metrics.warnings],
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
        "Next": sentences.next_step(best, folder=f"the folder of {name}" if name else "this run's folder"),
    }
    return Assessment(
        *_status(metrics.gates, doubts),
        headline=f"Of {len(metrics.outputs)} outputs, {name} comes first. {headline}" if name else headline,
        statements={caption: text for caption, text in statements.items() if text},
        reservations=[*doubts.incomplete, *doubts.known_leaks, *doubts.thin, *doubts.others],
    )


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
        return ("neutral", "Nothing new") if rows.unchanged else ("doubtful", "The input is empty")
    gone = f"{counted(rows.deleted, 'row')} {'is' if rows.deleted == 1 else 'are'} gone"
    return ("neutral", f"{gone} from the input") if rows.unchanged else ("doubtful", f"The input is empty: {gone}")


def _status(gates: Gates, doubts: _Doubts) -> tuple[Tone, str]:
    results = [verdict.passed for verdict in gates.verdicts]
    passed = f"Passed {results.count(True)} of {counted(len(results), 'gate')}"
    if gates.failed:
        return "failed", f"Failed {results.count(False)} of {counted(len(results), 'gate')}"
    if doubts.incomplete:
        return "doubtful", "Incomplete: this run is no evidence of a clean output"
    if doubts.known_leaks:
        return "doubtful", f"{passed}, but known leaks remain"
    if doubts.thin:
        return "doubtful", "Too little evidence to say"
    if gates.passed is None:
        status = "No verdict: no gate could be checked" if results else "No verdict: no gate was set"
        return "doubtful" if doubts.others else "neutral", status
    return ("doubtful", f"{passed}, with reservations") if doubts.others else ("passed", passed)

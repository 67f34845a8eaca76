"""What a reader is told before and after a sitting, in the same words on the page and in the terminal."""

from typing import Literal, NamedTuple

from leakgauge.measure.figures.review import reading_time
from leakgauge.model.metrics import GateVerdict
from leakgauge.review.folder import ReviewedRun
from leakgauge.review.measurement import MIN_HIDDEN, Measurement
from leakgauge.text.wording import counted, percent_range


class Standing(NamedTuple):
    tone: Literal["passed", "caution", "failed", "neutral"]
    sentence: str


def size_to_plan(run: ReviewedRun, measurement: Measurement, more: int | None) -> int:
    """`more` is the number of further passages that the reader asked for."""
    return min(measurement.drawn + more, len(run.index)) if more else measurement.next_size()


def effort(passages: int, noun: str = "passage") -> str:
    return f"{counted(passages, noun)}, about {reading_time(passages)}"


def describe_plan(run: ReviewedRun, measurement: Measurement, more: int | None) -> str:
    if measurement.planned:
        left = effort(measurement.planned - measurement.drawn)
        return f"The sample of {measurement.planned:,} that was planned goes on. Still to read: {left}."
    size = size_to_plan(run, measurement, more) - measurement.drawn
    if not size:
        return "No passage is left to draw."
    plan = f"The plan is to read {effort(size, 'more passage' if measurement.drawn else 'passage')}."
    return f"{plan} {what_the_gate_needs(measurement)}".rstrip()


def what_the_gate_needs(measurement: Measurement) -> str:
    """Empty without a gate, and once the sample has settled it."""
    gate = measurement.outlook(measurement.estimate(with_parts=False))
    if gate is None or gate.passed is not None or measurement.is_whole_run:
        return ""
    if gate.passages_needed is None:
        return f"The run may be too close to {_floor(gate.limit)} for any sample to settle it."
    more = effort(gate.passages_needed - measurement.read, "more passage" if measurement.read else "passage")
    return f"Settling {_floor(gate.limit)} should take {more}."


def standing(run: ReviewedRun, measurement: Measurement) -> Standing | None:
    """Of the published run, so that the report says the same. None without a floor."""
    verdict = next((one for one in run.metrics.gates.verdicts if one.gate == MIN_HIDDEN), None)
    if verdict is None or verdict.limit is None or verdict.figure is None:
        return None
    estimate, floor = run.metrics.estimate, _floor(verdict.limit)
    if verdict.passed:
        if estimate.basis in ("review", "gold"):
            return Standing("passed", f"The run meets {floor}.")
        unconfirmed = f"By its own estimate the run meets {floor}, but not enough is read yet to confirm it."
        return Standing("neutral", f"{unconfirmed} {what_the_gate_needs(measurement)}".rstrip())
    low, high = estimate.interval or (0, 0)
    if not (verdict.is_open or verdict.figure == low < verdict.limit <= high):
        return Standing("failed", f"The run leaks too much for {floor}.")
    if measurement.is_whole_run:
        return Standing("caution", f"Every passage is read, and the run is too close to {floor} to pass.")
    return Standing("caution", f"Not enough is read yet. {what_the_gate_needs(measurement)}".rstrip())


def describe_precision(run: ReviewedRun) -> str:
    """Empty until the sample has measured it."""
    masking = run.metrics.masking
    if masking.basis != "review" or masking.interval is None:
        return ""
    return f"By the masks that were checked, {percent_range(masking.interval)} of the masking was needed."


def describe_unmet(verdict: GateVerdict) -> str:
    return f"The gate {verdict.gate} {'is still open' if verdict.is_open else 'fails'}. {verdict.detail}"


def unwritten_marks(run: ReviewedRun) -> int:
    """Another tool's output cannot be corrected, and that of `annotate` hides nothing."""
    return 0 if run.metrics.run.flow == "audit" or run.reveals_values else run.log.unapplied_marks()


def _floor(limit: float) -> str:
    return f"the agreed floor of {100 * limit:g}%"

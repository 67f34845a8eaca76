"""Writes what a review found into `metrics.json`, the report and the history."""

from pathlib import Path

from leakgauge.measure.figures.estimate import Estimate
from leakgauge.measure.figures.masking import Masking
from leakgauge.measure.figures.review import Review
from leakgauge.measure.gates import check_bound
from leakgauge.measure.history import load_run, save_run
from leakgauge.measure.metrics import RankedMetrics, RunMetrics
from leakgauge.model.metrics import Gates, Provenance
from leakgauge.report.page import write_ranking, write_report
from leakgauge.report.ranking import rank_outputs
from leakgauge.review.folder import ReviewedRun, read_metrics, read_run
from leakgauge.review.harmless import reviewed_masking
from leakgauge.review.measurement import MIN_HIDDEN, Measurement
from leakgauge.review.precision import measured_masking
from leakgauge.storage.run_folder import write_metrics
from leakgauge.text.wording import counted, percent, percent_range

_REVIEWED_GATES = (MIN_HIDDEN, "min_precision")


def publish_measurement(run: ReviewedRun) -> str:
    """Returns what became of it, in a sentence or two."""
    with run.locked():
        measurement, metrics = Measurement(run), read_run(run.folder)
        own, measured = run.index.summary.estimate, measurement.estimate()
        why_kept = _why_own_estimate_stays(measurement, measured, own, metrics) if measured else None
        estimate = own if why_kept or measured is None else measured
        review = Review(sample=measurement.sample(measured)) if measured else None
        masking, precision = measured_masking(run, measurement, reviewed_masking(run)), metrics.masking.precision
        if (estimate, masking, review) != (metrics.estimate, metrics.masking, metrics.review):
            metrics = _with_figures(metrics, estimate, masking, review)
            _publish(run.folder, metrics)
            if run.ranking_folder:
                _rank_again(run.ranking_folder)
        run.metrics = metrics
    needed = f" The share of the masking that was needed is now {percent(masking.precision or 0)}."
    needed *= masking.precision != precision
    if measured is None:
        why = "the strategy hides nothing" if run.reveals_values else "no passage of a sample was read"
        return f"There is no measurement, because {why}.{needed}"
    return f"{_describe(measured)} {why_kept or 'It is in the report now.'}{needed}"


def _why_own_estimate_stays(
    measurement: Measurement, measured: Estimate, own: Estimate, metrics: RunMetrics
) -> str | None:
    """A sample takes over when it says enough, or at once when it shows the run's own figure to be too good."""
    records = metrics.records
    if own.basis == "gold" and records.labelled >= records.total - records.failed:
        return (
            None if _shows_more_leaks(measured, own.leaks) else "Every record has gold, so the run keeps that figure."
        )
    if own.leaks_interval and _shows_more_leaks(measured, own.leaks_interval[1]):
        return None
    if not measurement.says_enough:
        return "Not enough is read yet to replace the run's own estimate."
    gate = measurement.outlook(measured)
    is_open = gate and gate.passed is None and not measurement.is_whole_run
    if gate and is_open and own.interval and min(own.interval[0], measured.hidden or 0) >= gate.limit:
        return "That agrees with the run's own estimate, which stays until enough is read to settle the gate."
    return None


def _shows_more_leaks(measured: Estimate, leaks: int | None) -> bool:
    """Even gold may lack a kind of value that the reviewer marked."""
    return bool(measured.leaks_interval and measured.leaks_interval[0] > (leaks or 0))


def _with_figures(metrics: RunMetrics, estimate: Estimate, masking: Masking, review: Review | None) -> RunMetrics:
    """The other gates rest on figures that a review leaves as they are."""
    outdated = metrics.figure_warnings
    metrics = metrics.model_copy(update={"estimate": estimate, "masking": masking, "review": review})
    warnings = [one for one in metrics.warnings if one not in outdated or one in metrics.figure_warnings]
    warnings += [one for one in metrics.figure_warnings if one not in outdated]
    verdicts = (
        check_bound(one.gate, one.limit, metrics) if one.gate in _REVIEWED_GATES and one.limit is not None else one
        for one in metrics.gates.verdicts
    )
    return metrics.model_copy(update={"warnings": warnings, "gates": Gates.from_verdicts(verdicts)})


def _publish(folder: Path, metrics: RunMetrics) -> None:
    """`metrics.json` comes last, so that the next command does the rest again after a crash."""
    counts = load_run(folder).counts
    save_run(metrics, counts, folder=folder)
    save_run(metrics, counts)
    write_report(folder, metrics)
    write_metrics(folder, metrics)


def _rank_again(folder: Path) -> None:
    if isinstance(ranked := read_metrics(folder), RankedMetrics):
        outputs = {name: read_run(folder / name) for name in ranked.outputs}
        ranked = rank_outputs(Provenance.model_validate(ranked.to_dict()), outputs)
        write_ranking(folder, ranked)
        write_metrics(folder, ranked)


def _describe(estimate: Estimate) -> str:
    fewest, most = estimate.leaks_interval or (0, 0)
    leaks = counted(estimate.leaks or 0, "leak")
    figure = leaks if fewest == most else f"about {leaks} ({fewest:,} to {most:,})"
    share = f", so {percent_range(estimate.interval)} is hidden" if estimate.interval else ""
    sample = f"{estimate.sample_size:,} of {counted(estimate.passages or 0, 'passage')}"
    return f"Measured on {sample}: {figure} in the run{share}."

"""Writes what a review found into `metrics.json`, the report and the history."""

from pathlib import Path

from leakgauge.measure.figures.counting import summarize
from leakgauge.measure.figures.estimate import Estimate
from leakgauge.measure.figures.figure import Counts
from leakgauge.measure.figures.groups import TableRisk
from leakgauge.measure.figures.linkage import Linkage
from leakgauge.measure.figures.review import AppliedCorrections, Review
from leakgauge.measure.figures.risk import Risk
from leakgauge.measure.gates import check_bound, check_gates
from leakgauge.measure.history import load_run, save_run
from leakgauge.measure.history.regression import REGRESSION
from leakgauge.measure.metrics import RankedMetrics, RunMetrics
from leakgauge.measure.settings import GateSettings
from leakgauge.model.metrics import Gates, Provenance
from leakgauge.report.page import write_ranking, write_report
from leakgauge.report.ranking import rank_outputs
from leakgauge.review.corrected import Corrected
from leakgauge.review.folder import ReviewedRun, read_metrics, read_run
from leakgauge.review.found import by_label
from leakgauge.review.harmless import reviewed_masking
from leakgauge.review.measurement import MIN_HIDDEN, Measurement
from leakgauge.review.precision import measured_masking
from leakgauge.review.recount import Measuring
from leakgauge.storage.run_folder import write_metrics
from leakgauge.text.wording import counted, percent, percent_range

APPLY_AGAIN = (
    "The review of the earlier run is carried over, but its corrections are not in the new file. "
    "To write them again, give --apply to leakgauge review."
)
_REVIEWED_GATES = (MIN_HIDDEN, "min_precision")
_RECOUNTED = ("records", "entity_coverage", "verified_coverage", "coverage", "scores", "masking", "known_values")
_UNMASKED_SINCE = "a review has lifted masks since the attack, and only a run with --corrections repeats it"
_CELLS_CHANGED = "a review has changed kept cells since, and only a run with --corrections counts the groups again"


def publish_measurement(run: ReviewedRun) -> str:
    """Returns what became of it, in a sentence or two."""
    with run.locked():
        run.metrics = before = read_run(run.folder)
        measurement = Measurement(run)
        if (metrics := reviewed_metrics(run)) != before:
            _publish(run.folder, metrics)
            if run.ranking_folder:
                _rank_again(run.ranking_folder)
        run.metrics, measured = metrics, measurement.estimate()
        why_kept = measured and _why_own_estimate_stays(measurement, measured, measurement.without_sample, metrics)
    changes = ""
    if metrics.review and metrics.review.readable:
        changes += f" The output still has {counted(metrics.review.readable, 'leak')} that you marked."
    if metrics.masking.precision not in (None, before.masking.precision):
        changes += f" The share of the masking that was needed is now {percent(metrics.masking.precision or 0)}."
    if measured is None:
        why = "the strategy hides nothing" if run.reveals_values else "no passage of a sample was read"
        return f"There is no measurement, because {why}.{changes}"
    return f"{_describe(measured)} {why_kept or 'It is in the report now.'}{changes}"


def reviewed_metrics(run: ReviewedRun) -> RunMetrics:
    """Of the file as it is now. The stored counts stay the run's own, so an unreviewed run still compares with it."""
    metrics, corrected, measuring = run.metrics, run.corrected, Measuring.of(run)
    if metrics.has_nothing_new:
        return metrics
    counts, gates = load_run(run.folder).counts, None
    if corrected and corrected.recount and measuring:
        counts, gates = corrected.recount.counts(counts), GateSettings(**measuring.gates)
        figures = summarize([counts], measuring.label_mapping)
        recounted = {name: getattr(figures, name) for name in _RECOUNTED}
        metrics = metrics.model_copy(update=recounted | {"risk": _risk_after(corrected, measuring.risk)})
    measurement = Measurement(run)
    own, measured = measurement.without_sample, measurement.estimate()
    takes_over = measured and not _why_own_estimate_stays(measurement, measured, own, metrics)
    review = Review(
        sample=measurement.sample(measured) if measured else None,
        found=by_label(run, measurement.found),
        applied=corrected and _applied(corrected, metrics),
    )
    update = {
        "estimate": measured if takes_over else own,
        "masking": measured_masking(run, measurement, reviewed_masking(run, metrics.masking, counts)),
        "review": None if review == Review() else review,
    }
    metrics = metrics.model_copy(update=update)
    outdated = [*run.metrics.figure_warnings, *([APPLY_AGAIN] if corrected else [])]
    warnings = [one for one in metrics.warnings if one not in outdated or one in metrics.figure_warnings]
    warnings += [one for one in metrics.figure_warnings if one not in outdated]
    return metrics.model_copy(update={"warnings": warnings, "gates": _checked_again(metrics, gates, counts)})


def _risk_after(corrected: Corrected, own: Risk) -> Risk:
    """These compare records with each other, so they cannot be counted again. One that may be worse is voided."""
    linkage, table = own.linkage, own.table
    if corrected.lifted and linkage and linkage.rate is not None:
        linkage = Linkage(reason=_UNMASKED_SINCE, failed=True, has_subjects=linkage.has_subjects)
    if table and table.k and corrected.kept_cells:
        table = TableRisk(columns=table.columns, reason=_CELLS_CHANGED, failed=True)
    return Risk(linkage=linkage, table=table)


def _applied(corrected: Corrected, metrics: RunMetrics) -> AppliedCorrections | None:
    if not (corrected.lines or corrected.kept_cells):
        return None
    linkage = metrics.risk.linkage
    stale = {
        "the linkage": linkage and linkage.rate is not None,
        "the surrogates": metrics.surrogates,
        "the detections' validity": metrics.validity,
    }
    return AppliedCorrections(
        masks_added=sum(corrected.masked.values()),
        masks_lifted=corrected.lifted,
        identifiers_exposed=len(corrected.recount.exposed) if corrected.recount else None,
        kept_cells=corrected.kept_cell_count,
        not_measured_again=[name for name, one in stale.items() if one] if corrected.recount else ["the file"],
    )


def _why_own_estimate_stays(
    measurement: Measurement, measured: Estimate, own: Estimate, metrics: RunMetrics
) -> str | None:
    """A sample takes over when it says enough, or at once when it shows the run's own figure to be too good."""
    records = metrics.records
    if own.basis == "gold" and records.labelled >= records.total - records.failed:
        # Even gold may lack a kind of value that the reviewer marked.
        shows_more = measured.leaks_interval and measured.leaks_interval[0] > (own.leaks or 0)
        return None if shows_more else "Every record has gold, so the run keeps that figure."
    if measurement.refutes_own_estimate:
        return None
    if not measurement.says_enough:
        return "Not enough is read yet to replace the run's own estimate."
    gate = measurement.outlook(measured)
    is_open = gate and gate.passed is None and not measurement.is_whole_run
    if gate and is_open and own.interval and min(own.interval[0], measured.hidden or 0) >= gate.limit:
        return "That agrees with the run's own estimate, which stays until enough is read to settle the gate."
    return None


def _checked_again(metrics: RunMetrics, settings: GateSettings | None, counts: Counts) -> Gates:
    """`settings` are given where the file was counted again. The regression gate compares the run's own counts."""
    if settings:
        regression = [one for one in metrics.gates.verdicts if one.gate == REGRESSION]
        return Gates.from_verdicts([*check_gates(settings, metrics, counts).verdicts, *regression])
    return Gates.from_verdicts(
        check_bound(one.gate, one.limit, metrics) if one.gate in _REVIEWED_GATES and one.limit is not None else one
        for one in metrics.gates.verdicts
    )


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

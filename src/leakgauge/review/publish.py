"""Make the measurement the run's estimate: in `metrics.json`, the report and the history."""

from pathlib import Path

from leakgauge.measure.gates.limits import check_hidden
from leakgauge.measure.history import load_run, save_run
from leakgauge.model.metrics.estimate import Estimate
from leakgauge.model.metrics.gates import Gates
from leakgauge.model.metrics.provenance import Provenance
from leakgauge.model.metrics.run import RankedMetrics, RunMetrics
from leakgauge.report.page import write_ranking, write_report
from leakgauge.report.ranking import rank_outputs
from leakgauge.review.folder import ReviewedRun, read_metrics, read_run
from leakgauge.review.measurement import MIN_HIDDEN, Measurement
from leakgauge.storage.run_folder import write_metrics
from leakgauge.text.wording import counted, percent_range


def publish_measurement(run: ReviewedRun) -> str:
    """Returns what became of it, in a sentence or two."""
    with run.locked():
        own, measured, metrics = run.index.summary.estimate, Measurement(run).estimate(), read_run(run.folder)
        records = metrics.records
        has_full_gold = own is not None and own.basis == "gold" and records.labelled >= records.total - records.failed
        has_full_gold = has_full_gold and not _shows_more_leaks(measured, own)
        estimate = own if has_full_gold or measured is None else measured
        if estimate != metrics.estimate:
            metrics = _with_estimate(metrics, estimate)
            _publish(run.folder, metrics)
            if run.ranking_folder:
                _rank_again(run.ranking_folder)
        run.metrics = metrics
    if measured is None:
        why = "the strategy hides nothing" if run.reveals_values else "no passage of a sample was read"
        return f"There is no measurement, because {why}."
    fate = "Every record has gold, so the run keeps that figure." if has_full_gold else "It is in the report now."
    return f"{_describe(measured)} {fate}"


def _shows_more_leaks(measured: Estimate | None, own: Estimate | None) -> bool:
    """The gold may lack a kind of value that the reviewer marked."""
    return bool(measured and measured.leaks_interval and own and measured.leaks_interval[0] > (own.leaks or 0))


def _with_estimate(metrics: RunMetrics, estimate: Estimate | None) -> RunMetrics:
    """The other gates rest on figures that a review leaves as they are."""
    metrics = metrics.model_copy(update={"estimate": estimate})
    verdicts = (
        check_hidden(one.limit, metrics) if one.gate == MIN_HIDDEN and one.limit is not None else one
        for one in metrics.gates.verdicts
    )
    return metrics.model_copy(update={"gates": Gates.from_verdicts(verdicts)})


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

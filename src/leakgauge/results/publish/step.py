"""The publish step: every file of a run, in one pass over its batches."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from leakgauge.app.job import Job
from leakgauge.app.provenance import describe_run, describe_work
from leakgauge.core.count_frames import Counts, concatenate
from leakgauge.core.figures import Json
from leakgauge.core.outcomes import Outcome
from leakgauge.core.records import Record
from leakgauge.io.anonymized import write_anonymized
from leakgauge.io.run_folder import ERRORS, METRICS, PRIVATE, run_folder
from leakgauge.io.storage.files import private_folder
from leakgauge.io.tables.values import json_line
from leakgauge.results.figures.summary import summarize
from leakgauge.results.gates import check_gates
from leakgauge.results.history import save_run
from leakgauge.results.lines import describe_outcome
from leakgauge.results.publish.failures import FailureLog
from leakgauge.results.ranking import rank_outputs
from leakgauge.results.report.page import write_ranking, write_report
from leakgauge.results.report.private import write_private_reports
from leakgauge.runtime.schemas.batch import Batch
from leakgauge.runtime.schemas.rows import read_outcomes
from leakgauge.runtime.schemas.validation import validate, validate_frame
from leakgauge.runtime.tally import Tally
from leakgauge.steps.score.counts import COUNT_SCHEMAS
from leakgauge.steps.score.examples import error_examples
from leakgauge.steps.score.mapping import LabelMapping

RECORDS = "records.jsonl"


@dataclass(frozen=True)
class Results:
    """One output's batches, in input order."""

    name: str
    batches: Iterable[Batch]
    counts: Iterable[Batch]
    mapping: LabelMapping


def publish_run(job: Job, outputs: Sequence[Results], tally: Tally) -> Json:
    """Return what `metrics.json` holds. Several outputs get a subfolder each, under their ranking."""
    several = len(outputs) > 1
    runs: dict[str, tuple[Json, Counts]] = {}
    with run_folder(job.plan.out, job.plan.files) as staging:
        for results in outputs:
            name = results.name if several else None
            runs[results.name] = _publish_output(job, results, name, staging / (name or ""), tally)
        metrics = runs[outputs[0].name][0]
        if several:
            metrics = describe_run(job, None) | rank_outputs({name: run[0] for name, run in runs.items()})
            write_ranking(staging, metrics)
            _write_metrics(staging, metrics)
            (staging / PRIVATE).rmdir()
    for run in runs.values():
        save_run(*run)
    return metrics


def _publish_output(job: Job, results: Results, name: str | None, folder: Path, tally: Tally) -> tuple[Json, Counts]:
    folder.mkdir(exist_ok=True)
    private = private_folder(folder / PRIVATE)
    failures = FailureLog()
    rows = _write_private_lines(job, results, private, failures)
    write_anonymized(private if job.settings.reveals_values else folder, job.plan.source.layout, rows)

    counts = concatenate(batch.frames for batch in results.counts)
    for frame_name, frame in counts.items():
        validate_frame(frame_name, frame, COUNT_SCHEMAS[frame_name])
    metrics = describe_run(job, name) | summarize([counts], results.mapping) | describe_work(job.context, tally)
    metrics["failures"] = failures.summary()
    metrics["gates"] = check_gates(job.settings, metrics, counts)

    save_run(metrics, counts, folder=folder)
    write_report(folder, metrics)
    write_private_reports(private / RECORDS, metrics)
    _write_metrics(folder, metrics)
    for path in private.rglob("*"):
        path.chmod(0o700 if path.is_dir() else 0o600)
    return metrics, counts


def _write_private_lines(
    job: Job, results: Results, private: Path, failures: FailureLog
) -> Iterator[tuple[Record, str | None]]:
    """Yield each record's shareable text as its lines are written."""
    settings, scope = job.settings, job.settings.scope
    with (
        (private / RECORDS).open("w", encoding="utf-8", newline="\n") as records,
        (private / ERRORS).open("w", encoding="utf-8", newline="\n") as errors,
    ):
        for outcome in _outcomes(results.batches):
            records.write(json_line(describe_outcome(outcome, with_validity=settings.compute_detection_validity)))
            errors.writelines(map(json_line, error_examples(outcome, results.mapping, scope)))
            failures.add(outcome)
            yield outcome.record, outcome.shareable_text
    if not (private / ERRORS).stat().st_size:
        (private / ERRORS).unlink()


def _outcomes(batches: Iterable[Batch]) -> Iterator[Outcome]:
    for batch in batches:
        validate(batch, ("records", "anonymized", "coverage"))
        yield from read_outcomes(batch)


def _write_metrics(folder: Path, metrics: Json) -> None:
    (folder / METRICS).write_text(json.dumps(metrics, indent=2, allow_nan=False) + "\n", encoding="utf-8")

"""Write every file of a run, in one pass over its outcomes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from leakgauge.anonymize.screen.revealing import RevealingIds, evidence_of, find_revealing_ids
from leakgauge.anonymize.screen.stand_ins import StandIns, id_warnings
from leakgauge.anonymize.screen.step import PersonalCells
from leakgauge.detect.reviewed import Correction
from leakgauge.formats.anonymized import write_anonymized
from leakgauge.formats.table import Layout
from leakgauge.formats.values import json_line
from leakgauge.measure.figures.counting import concatenate, summarize, validate_counts
from leakgauge.measure.figures.figure import Counts
from leakgauge.measure.gates.limits import check_gates
from leakgauge.measure.history import StoredRun, save_run
from leakgauge.measure.history.digests import Originals
from leakgauge.measure.metrics import Metrics, RunMetrics
from leakgauge.measure.scores.mapping import LabelMapping
from leakgauge.measure.scores.matching import error_examples
from leakgauge.model.document import OWN_ID, Anonymized, Document
from leakgauge.model.metrics import Gates, Provenance, Work
from leakgauge.model.outcomes import Outcome
from leakgauge.report.lines import describe_outcome
from leakgauge.report.page import write_ranking, write_report
from leakgauge.report.private import write_private_reports
from leakgauge.report.ranking import rank_outputs
from leakgauge.review.apply import save_strategies
from leakgauge.review.corrections import hand_down
from leakgauge.review.index import write_index
from leakgauge.run.provenance import FailureLog
from leakgauge.settings import RunSettings
from leakgauge.storage.files import private_folder
from leakgauge.storage.run_folder import ERRORS, PRIVATE, RECORDS, run_folder, write_metrics


@dataclass(frozen=True)
class ScoredOutput:
    """One output's outcomes, in input order, and the counts of each batch."""

    name: str
    outcomes: Iterable[Outcome]
    """They are read twice, as one row's id may show what a later row hides."""
    counts: Iterable[Counts]
    mapping: LabelMapping


@dataclass(frozen=True, repr=False)
class RunToPublish:
    """What all outputs of a run share."""

    folder: Path
    input_files: Sequence[Path]
    layout: Layout
    settings: RunSettings
    provenance: Callable[[str | None], Provenance]
    """Takes the name of one of several outputs, or None for the whole run."""
    work: Work
    key: bytes | None = None
    corrections: Sequence[Correction] = ()
    prepare: Callable[[Path, Metrics], None] = lambda folder, metrics: None
    """Called with the whole results, before they appear in the run's folder."""
    finish: Callable[[Metrics], None] = lambda metrics: None
    """Called once they have."""
    left_out: Sequence[str] = ()
    """The names of the columns that have no role, of which a shared report may show only some."""


def publish_run(run: RunToPublish, outputs: Sequence[ScoredOutput]) -> Metrics:
    """Return what `metrics.json` holds. Several outputs get a subfolder each, under their ranking."""
    several = len(outputs) > 1
    published: dict[str, StoredRun] = {}
    with run_folder(run.folder, run.input_files) as staging:
        for output in outputs:
            name = output.name if several else None
            published[output.name] = _publish_output(run, output, run.provenance(name), staging / (name or ""))
            hand_down(run.folder / (name or ""), run.corrections, staging / (name or ""))
        metrics: Metrics = published[outputs[0].name].metrics
        if several:
            metrics = rank_outputs(run.provenance(None), {name: one.metrics for name, one in published.items()})
            write_ranking(staging, metrics)
            write_metrics(staging, metrics)
            (staging / PRIVATE).rmdir()
        run.prepare(staging, metrics)
    run.finish(metrics)
    for one in published.values():
        if not one.metrics.has_nothing_new:
            save_run(one.metrics, one.counts)
    return metrics


def _publish_output(run: RunToPublish, output: ScoredOutput, provenance: Provenance, folder: Path) -> StoredRun:
    folder.mkdir(exist_ok=True)
    private = private_folder(folder / PRIVATE)
    failures, cells = FailureLog(), PersonalCells()
    originals = Originals()
    ids, replaces_ids = _revealing_ids(run.layout, output), not run.layout.ids_are_named
    naming = StandIns.of_run(run.settings, run.key, provenance, integer_ids=run.layout.integer_ids)
    stand_ins = naming.choose(ids) if replaces_ids else {}
    rows = _write_private_lines(run.settings, output, private, stand_ins, [originals.add, failures.add, cells.add])
    write_anonymized(private if run.settings.reveals_values else folder, run.layout, rows, private, stand_ins)

    counts = concatenate(output.counts) | {"originals": originals.ranks()}
    validate_counts(counts)
    figures = summarize([counts], output.mapping)
    warnings = [*provenance.warnings, *cells.warnings(), *figures.figure_warnings]
    warnings += id_warnings(ids, run.layout.id_column, are_replaced=replaces_ids)
    hashes = provenance.hashes.model_copy(update={"originals": originals.digest()})
    metrics = RunMetrics(
        **dict(provenance.model_copy(update={"warnings": warnings, "hashes": hashes})),
        **dict(figures),
        **dict(run.work),
        failures=failures.groups(),
        gates=Gates.from_verdicts([]),
    )
    metrics = metrics.model_copy(update={"gates": check_gates(run.settings, metrics, counts)})

    if not metrics.has_nothing_new:  # it must never be a baseline
        save_run(metrics, counts, folder=folder)
    write_report(folder, metrics)
    write_private_reports(private / RECORDS, metrics)
    if run.left_out:
        (private / "left_out.json").write_text(json_line(run.left_out), encoding="utf-8")
    write_index(private / RECORDS, metrics)
    save_strategies(private, run.settings, run.key, run.layout)
    write_metrics(folder, metrics)
    for path in private.rglob("*"):
        path.chmod(0o700 if path.is_dir() else 0o600)
    return StoredRun(metrics, counts)


def _revealing_ids(layout: Layout, output: ScoredOutput) -> RevealingIds:
    if not (layout.publishes_ids or layout.nested):
        return RevealingIds()
    return find_revealing_ids(
        evidence_of(one, shows_id=layout.publishes_ids or OWN_ID in one.document.extra) for one in output.outcomes
    )


def _write_private_lines(
    settings: RunSettings,
    output: ScoredOutput,
    private: Path,
    stand_ins: Mapping[str, str],
    observers: Sequence[Callable[[Outcome], None]],
) -> Iterator[tuple[Document, Anonymized | None]]:
    """Yield each record's output as its lines are written."""
    scope = settings.scope
    with (
        (private / RECORDS).open("w", encoding="utf-8", newline="\n") as records,
        (private / ERRORS).open("w", encoding="utf-8", newline="\n") as errors,
    ):
        for outcome in output.outcomes:
            line = describe_outcome(outcome, with_validity=settings.compute_detection_validity)
            if line["id"] in stand_ins:
                line["anonymized_id"] = stand_ins[line["id"]]
            records.write(json_line(line))
            errors.writelines(map(json_line, error_examples(outcome, output.mapping, scope)))
            for observe in observers:
                observe(outcome)
            yield outcome.document, outcome.output
    if not (private / ERRORS).stat().st_size:
        (private / ERRORS).unlink()

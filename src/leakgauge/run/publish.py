"""Write every file of a run, in one pass over its outcomes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from leakgauge.anonymize.replacer import Replacer
from leakgauge.anonymize.screen.revealing import RevealingIds, evidence_of, find_revealing_ids
from leakgauge.anonymize.screen.stand_ins import StandIns, id_warnings
from leakgauge.anonymize.screen.step import PersonalCells
from leakgauge.formats.anonymized import write_anonymized
from leakgauge.formats.table import Layout
from leakgauge.formats.values import json_line
from leakgauge.measure.figures.counting import concatenate, summarize, validate_counts
from leakgauge.measure.figures.figure import Counts
from leakgauge.measure.figures.groups import TableRisk
from leakgauge.measure.gates import check_gates
from leakgauge.measure.history import StoredRun, save_run
from leakgauge.measure.history.digests import Originals
from leakgauge.measure.linkage.step import Attack
from leakgauge.measure.metrics import Metrics, RunMetrics
from leakgauge.measure.scores.mapping import LabelMapping
from leakgauge.measure.scores.matching import error_examples
from leakgauge.model.document import OWN_ID, Anonymized, Document
from leakgauge.model.metrics import Gates, Provenance
from leakgauge.model.outcomes import Outcome
from leakgauge.pipeline.steps import leak_filter
from leakgauge.report.lines import describe_outcome
from leakgauge.report.page import write_ranking, write_report
from leakgauge.report.private import write_private_reports
from leakgauge.report.ranking import rank_outputs
from leakgauge.review.apply import save_strategies
from leakgauge.review.carrying import carry_over
from leakgauge.review.corrections import hand_down
from leakgauge.review.index import write_index
from leakgauge.review.kept import KeptCells
from leakgauge.review.linkable import write_at_risk
from leakgauge.review.recount import save_measuring, storing_outcomes
from leakgauge.run.job import Job
from leakgauge.run.provenance import FailureLog, describe_run, describe_work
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
    attack: Attack
    table: TableRisk | None = None


def publish_run(job: Job, outputs: Sequence[ScoredOutput]) -> Metrics:
    """Return what `metrics.json` holds. Several outputs get a subfolder each, under their ranking."""
    delivery, several = job.plan.delivery, len(outputs) > 1
    folder = delivery.destination.folder
    published: dict[str, StoredRun] = {}
    with run_folder(folder, job.plan.files) as staging:
        for output in outputs:
            name = output.name if several else ""
            published[output.name] = _publish_output(
                job, output, describe_run(job, name), staging / name, folder / name
            )
            hand_down(folder / name, job.context.corrections.all, staging / name)
        metrics: Metrics = published[outputs[0].name].metrics
        if several:
            metrics = rank_outputs(describe_run(job), {name: one.metrics for name, one in published.items()})
            write_ranking(staging, metrics)
            write_metrics(staging, metrics)
            (staging / PRIVATE).rmdir()
        delivery.prepare(staging, metrics)
    delivery.finish(metrics)
    for one in published.values():
        if not one.metrics.has_nothing_new:
            save_run(one.metrics, one.counts)
    return metrics


def _publish_output(job: Job, output: ScoredOutput, provenance: Provenance, folder: Path, replaced: Path) -> StoredRun:
    settings, layout, key = job.settings, job.plan.source.layout, job.context.key
    folder.mkdir(exist_ok=True)
    private = private_folder(folder / PRIVATE)
    failures, cells = FailureLog(), PersonalCells()
    originals = Originals()
    ids, replaces_ids = _revealing_ids(layout, output), not layout.ids_are_named
    naming = StandIns.of_run(settings, key, provenance, integer_ids=layout.integer_ids)
    stand_ins = naming.choose(ids) if replaces_ids else {}
    rows = _write_private_lines(settings, output, private, stand_ins, [originals.add, failures.add, cells.add])
    if corrections := job.context.corrections:
        kept = KeptCells(Replacer(settings, key), corrections)
        rows = ((kept.correct_document(document), anonymized) for document, anonymized in rows)
    write_anonymized(
        private if settings.reveals_values else folder, layout, rows, private, stand_ins, job.context.cache
    )

    counts = concatenate(output.counts) | {"originals": originals.ranks()}
    validate_counts(counts)
    is_increment = bool(provenance.incremental and provenance.incremental.unchanged)
    table = output.table and output.table.model_copy(update={"is_increment": is_increment})
    figures = summarize([counts], output.mapping).with_risk(linkage=output.attack.linkage, table=table)
    warnings = [*provenance.warnings, *cells.warnings(), *figures.figure_warnings]
    warnings += id_warnings(ids, layout.id_column, are_replaced=replaces_ids)
    hashes = provenance.hashes.model_copy(update={"originals": originals.digest()})
    metrics = RunMetrics(
        **dict(provenance.model_copy(update={"warnings": warnings, "hashes": hashes})),
        **dict(figures),
        **dict(describe_work(job.context)),
        failures=failures.groups(),
        gates=Gates.from_verdicts([]),
    )
    metrics = metrics.model_copy(update={"gates": check_gates(settings, metrics, counts)})

    if not metrics.has_nothing_new:  # it must never be a baseline
        save_run(metrics, counts, folder=folder)
    write_private_reports(private / RECORDS, metrics)
    write_at_risk(private, output.attack.at_risk)
    if job.left_out:
        (private / "left_out.json").write_text(json_line(list(job.left_out)), encoding="utf-8")
    write_index(private / RECORDS, metrics)
    save_strategies(private, settings, key, layout)
    save_measuring(private, settings, leak_filter(job.context), output.mapping, metrics.risk)
    write_metrics(folder, metrics)
    if (reviewed := carry_over(replaced, folder, metrics)) != metrics:
        write_metrics(folder, metrics := reviewed)
        if not metrics.has_nothing_new:
            save_run(metrics, counts, folder=folder)
    write_report(folder, metrics)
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
        for outcome in storing_outcomes(private, output.outcomes):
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

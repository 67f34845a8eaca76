"""What `metrics.json` says beside the figures: the run's setup, its work and its failures. Nothing is from a record."""

from collections import Counter
from dataclasses import asdict
from importlib.metadata import version

from leakgauge.detect.detector import DetectionPipeline
from leakgauge.formats.records.left_out import describe_left_out
from leakgauge.formats.skipped import PageTally
from leakgauge.llm.usage import summarize_usage
from leakgauge.measure.history.digests import digest_input
from leakgauge.model.metrics import (
    BatchCounts,
    FailureGroup,
    Hashes,
    PageFigures,
    Provenance,
    RetryCount,
    RunInfo,
    Setup,
    SkippedInput,
    Work,
)
from leakgauge.model.outcomes import Outcome
from leakgauge.model.policies import STANDARD
from leakgauge.pipeline.components import undetectable_labels, unjudged_labels
from leakgauge.pipeline.context import Context, collect_tally
from leakgauge.pipeline.preflight import list_warnings
from leakgauge.pipeline.steps import judge_identity
from leakgauge.run.job import Job
from leakgauge.settings import RunSettings
from leakgauge.storage.hashing import digest

FORMAT_VERSION = 1
_ROWS_LISTED = 100
_REASONS_LISTED = 200
# The hash of a short list of names can be reversed by guessing, so only the length of these is hashed.
_SETTINGS_WITH_PERSONAL_DATA = {"allow", "deny", "patterns", "public_people"}


def describe_run(job: Job, output: str = "") -> Provenance:
    """`output` names one of an audit's several outputs, each of which is a run of its own in the history."""
    context, settings, plugin = job.context, job.settings, job.context.detector_plugin
    increment = job.plan.increment and job.plan.increment.counts
    restart = (
        [f"Every row was processed again, because {increment.restarted}."] if increment and increment.restarted else []
    )
    detector = f"{plugin.name} {plugin.version}" if plugin else settings.detector
    return Provenance(
        format_version=FORMAT_VERSION,
        run=RunInfo(
            id=f"{job.run_id}-{output}" if output else job.run_id,
            started_at=job.started_at.isoformat(timespec="milliseconds"),
            flow="audit" if context.auditing else "evaluate",
            series=f"{job.series}: {output}" if output else job.series,
            version=version("leakgauge"),
        ),
        setup=Setup(
            detector=None if context.auditing else detector,
            strategy=settings.strategy.kind,
            repair=settings.repair,
            labels=None if settings.scope.labels is None else list(settings.scope.labels),
            judges=_judges(context),
            judge_sample=settings.judge_sample,
            matching=settings.matching,
            strict_entity_protection=settings.strict,
            policy=settings.policy,
            undetectable_labels=[] if context.auditing else undetectable_labels(settings),
            unjudged_labels=unjudged_labels(settings, auditing=context.auditing),
            has_text=job.has_text,
        ),
        hashes=Hashes(
            data=job.data_digest,
            settings=_settings_digest(settings),
            judge=digest([judge_identity(context), settings.matching]),
            scope=_scope_digest(settings),
            detector=None if context.auditing else digest(DetectionPipeline(settings, plugin).identity),
            input=digest_input(job.plan.input_path, settings.text_column),
        ),
        warnings=[*list_warnings(settings, auditing=context.auditing), *job.input_warnings, *restart],
        skipped=[SkippedInput(**asdict(one)) for one in job.skipped],
        pages=_pages(job.pages),
        left_out=describe_left_out(job.left_out),
        incremental=increment,
    )


def describe_work(context: Context) -> Work:
    tally = collect_tally(context)
    batches = {}
    for (step,), submitted in tally.entries("submitted"):
        if submitted:
            computed = tally.total("computed", step)
            batches[step] = BatchCounts(computed=computed, cached=max(submitted - computed, 0))
    return Work(
        llm=summarize_usage(context.settings, tally),
        retries=[RetryCount(step=step, reason=why, count=count) for (step, why), count in tally.entries("retries")],
        batches=batches,
    )


def _pages(tally: PageTally) -> PageFigures | None:
    if not tally.count:
        return None
    return PageFigures(count=tally.count, read_by_ocr=tally.read_by_ocr, blanked_share=tally.blanked / tally.count)


def _judges(context: Context) -> list[str]:
    settings = context.settings
    llm = settings.model_for("entity_coverage_judge") if settings.judges_by_llm else None
    return [*([f"LLM {llm.model}"] if llm else []), *([context.local_judge.name] if context.local_judge else [])]


def _scope_digest(settings: RunSettings) -> str:
    """The standard policy adds nothing, so that baselines which name no policy still compare."""
    labels, policy = settings.scope.labels, [] if settings.policy == STANDARD.name else [settings.policy]
    public = [len(settings.public_people)] if settings.public_people else []
    return digest([labels and sorted(labels), settings.strict, *policy, *public])


def _settings_digest(settings: RunSettings) -> str:
    sizes = {name: len(getattr(settings, name)) for name in _SETTINGS_WITH_PERSONAL_DATA}
    return digest(settings.model_dump(mode="json", exclude=_SETTINGS_WITH_PERSONAL_DATA) | sizes)


class FailureLog:
    """Failed records, by row number and reason. An id may identify someone, so none is kept."""

    def __init__(self) -> None:
        self._records = Counter[tuple[str, str]]()
        self._rows: dict[tuple[str, str], list[int]] = {}

    def add(self, outcome: Outcome) -> None:
        for failure in outcome.failures:
            group = (failure.step, failure.reason)
            if group not in self._rows and len(self._rows) >= _REASONS_LISTED:
                group = (failure.step, "other reasons, which private/records.jsonl gives")
            self._records[group] += 1
            rows = self._rows.setdefault(group, [])
            if len(rows) < _ROWS_LISTED:
                rows.append(outcome.document.row)

    def groups(self) -> list[FailureGroup]:
        """The largest first."""
        return [
            FailureGroup(step=step, reason=reason, records=records, rows=self._rows[step, reason])
            for (step, reason), records in self._records.most_common()
        ]

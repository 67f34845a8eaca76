"""One run over files: its settings, its input and where its results go."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from leakgauge.detect.reviewed import Corrections
from leakgauge.errors import InputError, SettingsError
from leakgauge.formats.documents.extra import ocr_version
from leakgauge.formats.gold.labels import detector_labels
from leakgauge.formats.series.increment import Increment
from leakgauge.formats.settings import GroupSettings, InputSettings
from leakgauge.formats.source import Source, open_source
from leakgauge.measure.audit.other_records import compare_records
from leakgauge.measure.audit.outputs import Output, attach_spans, name_outputs, spans_warnings, without_outputs
from leakgauge.measure.history.regression import check_baseline
from leakgauge.model.document import Document
from leakgauge.pipeline.batches import in_batches
from leakgauge.pipeline.context import Context
from leakgauge.pipeline.preflight import check_settings
from leakgauge.run.delivery import Delivery, Destination
from leakgauge.sample import resolve_input
from leakgauge.settings import RunSettings
from leakgauge.storage.cache import Cache
from leakgauge.storage.hashing import digest, digest_files
from leakgauge.storage.run_folder import check_run_folder

Audited = tuple[Sequence[str], Sequence[str]]
"""The columns and the span files of an audit."""


@dataclass(frozen=True, repr=False)
class Plan:
    """A request that has passed every check that needs neither a model nor a server. Its source stays open."""

    settings: RunSettings
    source: Source
    input_path: Path
    input_name: str
    delivery: Delivery
    outputs: Sequence[Output]
    """What to audit. Empty for a run of our own."""

    @property
    def increment(self) -> Increment | None:
        return self.delivery.increment

    @property
    def corrections(self) -> Corrections | None:
        """Of a series, which may know more of them than the settings name."""
        return self.increment.corrections if self.increment else None

    @property
    def files(self) -> list[Path]:
        return [*self.source.files, *(output.spans_file for output in self.outputs if output.spans_file)]

    def data_digest(self) -> str:
        """Of the original texts, and of how they are read."""
        reading = self.settings.model_dump(
            mode="json", include=set(InputSettings.model_fields), exclude=set(GroupSettings.model_fields)
        )
        reading["columns"] = self.settings.column_labels
        chosen = [self.increment.fingerprint()] if self.increment else []
        for name in ("whole_record", "columns", "subject_column", "gold_column"):
            if not reading[name]:  # so that stored runs without this setting still pair
                del reading[name]
        return digest([self.source.digest(), reading, *chosen])

    def records(self) -> Iterator[Document]:
        documents = self.source.records(only=self.increment.is_due if self.increment else None)
        return (replace(one, row=one.row + self._offset) for one in documents) if self._offset else documents

    @property
    def _offset(self) -> int:
        return self.increment.offset if self.increment else 0

    def load_fingerprint(self, data_digest: str) -> object:
        audited = [[output.field, digest_files(_files_of(output))] for output in self.outputs]
        typed = list(self.settings.column_labels), self.settings.subject_label
        files = [str(file) for file in self.source.files]
        labels = sorted(self.source.declared_labels)
        return [data_digest, files, audited, self.settings.batch_size, labels, typed, self._offset, ocr_version()]

    def batches(self) -> Iterator[list[list[Document]]]:
        """For each batch its records and, in an audit, the same records with the outputs attached."""
        compared = compare_records(self.records, self.outputs)
        documents = attach_spans(compared, self.outputs, self.settings, self.source.name_predicted)
        for batch in in_batches(documents, self.settings.batch_size):
            if self.outputs:
                yield [[without_outputs(one, self.source.layout.keep) for one in batch], batch]
            else:
                yield [batch]


def _files_of(output: Output) -> list[Path]:
    path = output.spans_file
    if path is None:
        return []
    return sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]


def plan_run(given: str | Path, out: str | Path, settings: RunSettings, audited: Audited | None = None) -> Plan:
    if audited and len(settings.text_column) > 1:
        raise InputError("An audit takes one text column: give --text-column once.")
    if audited and settings.repair:
        raise SettingsError("An audit measures another tool's output as it is, so repair does not apply.")
    outputs = name_outputs(*audited) if audited else []
    path = resolve_input(given)
    columns = [output.column for output in outputs if output.column]
    labels = () if outputs else detector_labels(settings)
    # Only replacements at known places can be put back into a document.
    with_documents, cache = not (outputs or settings.rewrites), Cache.at(settings.cache_dir)
    source = open_source(path, settings, columns, labels, with_documents=with_documents, keep_open=True, cache=cache)
    name = source.anonymous_name or path.name
    destination = Destination(Path(out).expanduser().absolute())
    plan = Plan(settings, source, path, name, Delivery(destination), outputs)
    check_run_folder(destination.folder, plan.files)
    check_plan_settings(settings, auditing=bool(outputs))
    return plan


def check_plan_settings(settings: RunSettings, *, auditing: bool) -> None:
    check_settings(settings, auditing=auditing)
    check_baseline(settings)
    if settings.dask_scheduler and not find_spec("prefect_dask"):
        raise SettingsError("Running on Dask needs the extra: install leakgauge[dask].")


class Job:
    """What a task is handed. It is a plain class, so that Prefect neither looks inside it nor prints it."""

    def __init__(self, plan: Plan, context: Context, run_id: str, started_at: datetime) -> None:
        self.plan = plan
        self.context = context
        self.settings = plan.settings
        self.run_id = run_id
        self.series = plan.settings.series or (f"audit of {plan.input_name}" if plan.outputs else plan.input_name)
        self.started_at = started_at
        self.has_text = plan.source.has_text
        # These read the input, which may be gone or replaced by the time that the run is published.
        self.skipped = plan.source.skipped()
        self.pages = plan.source.pages()
        self.left_out = plan.source.left_out()
        self.input_warnings = [*plan.source.warnings(), *spans_warnings(plan.outputs, plan.settings)]
        self.data_digest = plan.data_digest()  # last, as that pass has hashed the input on its way
        self.load_fingerprint = plan.load_fingerprint(self.data_digest)

    def input_has_changed(self) -> bool:
        return self.plan.source.has_changed() or self.plan.load_fingerprint(self.data_digest) != self.load_fingerprint

    def __getstate__(self) -> dict[str, Any]:
        """A Dask worker reads batches from the cache, and never the input."""
        return vars(self) | {"plan": replace(self.plan, source=None, delivery=None)}  # type: ignore[arg-type]

"""What the Python API returns."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, groupby
from pathlib import Path
from typing import Any, Self

import pandas as pd

from leakgauge.errors import InputError, StepError, describe
from leakgauge.formats.records.nested import anonymized_row
from leakgauge.model.document import JSON_COLUMN, NO_TEXT_COLUMN, OWN_ID
from leakgauge.model.json_values import to_json
from leakgauge.model.metrics import LlmUsage
from leakgauge.model.outcomes import Outcome
from leakgauge.model.policies import STANDARD
from leakgauge.pipeline.schemas.batch import Batch
from leakgauge.pipeline.schemas.rows import read_outcomes
from leakgauge.pipeline.schemas.validation import validate
from leakgauge.report.lines import RecordLine, describe_outcome
from leakgauge.report.record_view import RecordView
from leakgauge.settings import AnonymizerConfig, validate_settings
from leakgauge.storage.files import write_atomically

FORMAT_VERSION = 2
ResultsByStep = Mapping[str, Batch]
"""One batch's results by step, in the order in which the steps ran."""
# No endpoint is among them: opening a result must never decide where its text is sent.
_REMEMBERED = {
    "policy",
    "entity_labels",
    "label_aliases",
    "data_summary",
    "strict_entity_protection",
    "allow",
    "public_people",
    "detector",
}


def remembered_settings(config: AnonymizerConfig) -> dict[str, Any]:
    """What a later evaluation must know of a run."""
    strategy = "rewrite" if config.rewrites else "annotate" if config.reveals_values else "redact"
    return config.model_dump(mode="json", include=_REMEMBERED) | {"strategy": strategy}


def _with_columns(line: Mapping[str, object], outcome: Outcome) -> dict[str, object]:
    """A table's own column named `subject` must hold its output, where the line has the original of the subject."""
    document, replaced = outcome.document, outcome.output.cells if outcome.output else {}
    cells = () if document.column == JSON_COLUMN else document.cells  # those of a nested row are replaced in its text
    columns = {**document.extra, **{cell.column: replaced.get(cell.column) for cell in cells}}
    return columns | {name: value for name, value in line.items() if name != "subject" or name not in columns}


@dataclass(frozen=True)
class FailedRecord:
    id: str = field(repr=False)
    row: int
    step: str
    reason: str


class AnonymizerResult:
    """It holds the original texts, and so does its saved file."""

    def __init__(
        self,
        batches: Sequence[ResultsByStep],
        settings: dict[str, Any],
        usage: Mapping[str, Any] | None = None,
        warnings: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self.batches = batches
        self.settings = settings
        self.warnings_by_stage = dict(warnings or {})
        """A second evaluation replaces the first one's, and keeps those of the run."""
        self.usage: dict[str, Any] = {
            role: one.to_dict() if isinstance(one, LlmUsage) else one for role, one in (usage or {}).items()
        }

    def __len__(self) -> int:
        return len(self.outcomes)

    def __repr__(self) -> str:
        return f"<AnonymizerResult: {len(self)} records, {len(self.failed_records)} failures>"

    @property
    def policy(self) -> str:
        """The policy of the run that made it, which `evaluate` follows too."""
        return str(self.settings.get("policy", STANDARD.name))

    @cached_property
    def outcomes(self) -> list[Outcome]:
        return [outcome for batch in self._joined() for outcome in read_outcomes(batch)]

    @cached_property
    def dataframe(self) -> pd.DataFrame:
        """One row for each record, with the fields of `records.jsonl` and the kept and typed columns.

        A rewrite that needs review has its text under `withheld_text`, and none under `anonymized_text`.
        """
        with_validity = any("validity" in parts for parts in self.batches)
        rows = [
            _with_columns(describe_outcome(outcome, with_validity=with_validity), outcome)
            | {"anonymized_text": outcome.shareable_text}
            | ({"withheld_text": outcome.anonymized_text} if outcome.needs_human_review else {})
            for outcome in self.outcomes
        ]
        # As objects, a missing text or error stays None, where pandas would make it a truthy NaN.
        frame = pd.DataFrame(rows, dtype=object)
        # A null text travels like a kept cell, but is no column of this frame.
        texts = {outcome.document.column for outcome in self.outcomes} - RecordLine.__annotations__.keys()
        frame = frame.drop(columns=[*texts, OWN_ID], errors="ignore")
        numbers = {"row": int, "entity_coverage": float, "verified_coverage": float, "repairs": int}
        return frame.astype(numbers | {"rewritten": bool, "needs_human_review": bool}) if rows else frame

    @cached_property
    def rows(self) -> list[Any]:
        """The anonymized rows, nested as they came, with their kept values. None for one that failed or is withheld."""
        rows: list[Any] = []
        for _, group in groupby(self.outcomes, key=lambda outcome: outcome.document.row):
            outcomes = list(group)
            document, texts = outcomes[0].document, {one.document.column: one.shareable_text for one in outcomes}
            if (text := texts.get(JSON_COLUMN)) is not None:
                rows.append(anonymized_row(document.text, text, document.extra))
            else:
                row = {**texts, **outcomes[0].cells, **document.extra}
                row.pop(NO_TEXT_COLUMN, None)
                rows.append(None if None in texts.values() else row)
        return list(json.loads(to_json(rows)))  # with plain floats, which any library can write

    @cached_property
    def failed_records(self) -> list[FailedRecord]:
        """Each failure, the judge's too."""
        return [
            FailedRecord(outcome.document.id, outcome.document.row, failure.step, failure.reason)
            for outcome in self.outcomes
            for failure in outcome.failures
        ]

    @cached_property
    def metrics(self) -> dict[str, Any]:
        """The pooled figures, as in `metrics.json`. Coverage is None before `evaluate`."""
        from leakgauge.measure.counts.step import map_labels, score_batch
        from leakgauge.measure.figures.counting import summarize

        settings = validate_settings(AnonymizerConfig, self.settings)
        mapping = map_labels(settings, self._joined())
        counts = [score_batch(settings, batch, mapping).frames for batch in self._joined()]
        figures = summarize(counts, mapping)
        warnings = dict.fromkeys(
            chain(
                *self.warnings_by_stage.values(),
                figures.records.warnings,
                figures.language_warnings,
                figures.surrogate_warnings,
            )
        )
        return figures.to_dict() | {"llm": dict(self.usage), "warnings": list(warnings)}

    def display_record(self, index: int = 0) -> None:
        """Show a record with its entities and leaks: as HTML in a notebook, and in colour in a terminal."""
        RecordView(self.outcomes[index]).show()

    def save(self, path: str | Path) -> None:
        """Write one JSON file that only its owner can read."""
        batches = [{step: part.to_json() for step, part in parts.items()} for parts in self.batches]
        stored = {"format_version": FORMAT_VERSION, "settings": self.settings, "usage": self.usage, "batches": batches}
        stored["warnings"] = self.warnings_by_stage
        write_atomically(Path(path), json.dumps(stored).encode())

    @classmethod
    def load(cls, path: str | Path) -> Self:
        try:
            stored = json.loads(Path(path).read_bytes())
            if stored["format_version"] > FORMAT_VERSION:
                raise InputError(f"{path} was saved by a newer leakgauge.")
            read = _from_version_1 if stored["format_version"] == 1 else Batch.from_json
            batches = [{step: read(part) for step, part in parts.items()} for parts in stored["batches"]]
            settings = remembered_settings(validate_settings(AnonymizerConfig, stored["settings"]))
            result = cls(batches, settings, stored["usage"], stored.get("warnings"))
            for batch in result._joined():
                validate(batch)
        except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError, StepError) as error:
            problem = describe(error)
        else:
            return result
        raise InputError(f"{path} cannot be read as a saved result: {problem}.")

    def _joined(self) -> list[Batch]:
        return [Batch.join(list(parts.values())) for parts in self.batches]


def _from_version_1(stored: Mapping[str, Any]) -> Batch:
    """Its typed cells have no traits."""
    frames = Batch.from_json(stored).frames
    return Batch({name: one.assign(traits=0) if name in ("cells", "known") else one for name, one in frames.items()})

"""What the Python API returns."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from leakgauge.api.saved import SavedResult, read_result, write_result
from leakgauge.errors import attempt, describe
from leakgauge.formats.records.nested import anonymized_row
from leakgauge.formats.settings import GroupSettings
from leakgauge.model.document import JSON_COLUMN, NO_TEXT_COLUMN, OWN_ID
from leakgauge.model.json_values import to_json
from leakgauge.model.metrics import LlmUsage
from leakgauge.model.outcomes import Outcome, releasing_bodies
from leakgauge.model.policies import STANDARD
from leakgauge.pipeline.steps import map_labels
from leakgauge.report.lines import RecordLine, describe_outcome
from leakgauge.report.record_view import RecordView
from leakgauge.settings import AnonymizerConfig, validate_settings

if TYPE_CHECKING:
    from pandas import DataFrame

# No endpoint is among them: opening a result must never decide where its text is sent.
_REMEMBERED = {
    "policy",
    "entity_labels",
    "label_aliases",
    "data_summary",
    "strict_entity_protection",
    "allow",
    "deny",
    "patterns",
    "public_people",
    "detector",
    *GroupSettings.model_fields,
}


def remembered_settings(config: AnonymizerConfig) -> dict[str, Any]:
    """What a later evaluation must know of a run."""
    strategy = "rewrite" if config.rewrites else "annotate" if config.reveals_values else "redact"
    return config.model_dump(mode="json", include=_REMEMBERED) | {"strategy": strategy}


def _with_columns(line: Mapping[str, object], outcome: Outcome) -> dict[str, object]:
    """A table's own column named `subject` must hold its output, where the line has the original of the subject."""
    document, replaced = outcome.document, outcome.output.cells if outcome.output else {}
    columns = {**document.extra, **{cell.column: replaced.get(cell.column) for cell in document.cells_beside_text}}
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
        outcomes: Sequence[Outcome],
        settings: dict[str, Any],
        usage: Mapping[str, Any] | None = None,
        warnings: Mapping[str, Sequence[str]] | None = None,
        *,
        with_validity: bool = False,
    ) -> None:
        self.outcomes = list(outcomes)
        self._with_validity = with_validity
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
    def dataframe(self) -> "DataFrame":
        """One row for each record, with the fields of `records.jsonl` and the kept and typed columns.

        A rewrite that needs review has its text under `withheld_text`, and none under `anonymized_text`.
        """
        import pandas as pd

        rows = [
            _with_columns(describe_outcome(outcome, with_validity=self._with_validity), outcome)
            | {"anonymized_text": outcome.shareable_text}
            | ({"withheld_text": outcome.anonymized_text} if outcome.needs_human_review else {})
            for outcome in releasing_bodies(self.outcomes)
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
        from leakgauge.measure.figures.counting import count_outcomes, summarize
        from leakgauge.measure.figures.groups import TableRisk
        from leakgauge.measure.groups import measure_groups
        from leakgauge.measure.linkage.step import Attack, link_people

        settings = validate_settings(AnonymizerConfig, self.settings)
        mapping = map_labels(settings, self.outcomes)
        figures = summarize([count_outcomes(releasing_bodies(self.outcomes), mapping, settings.scope)], mapping)
        if isinstance(attack := attempt(link_people, self.outcomes), Exception):
            attack = Attack.failed(describe(attack))
        if isinstance(table := attempt(lambda outcomes: measure_groups(outcomes, settings), self.outcomes), Exception):
            table = TableRisk.of_failure(describe(table))
        figures = figures.with_risk(linkage=attack.linkage, table=table)
        warnings = dict.fromkeys(chain(*self.warnings_by_stage.values(), figures.figure_warnings))
        return figures.to_dict() | {"llm": dict(self.usage), "warnings": list(warnings)}

    def display_record(self, index: int = 0) -> None:
        """Show a record with its entities and leaks: as HTML in a notebook, and in colour in a terminal."""
        RecordView(self.outcomes[index]).show()

    def save(self, path: str | Path) -> None:
        """Write one JSON file that only its owner can read."""
        write_result(
            Path(path),
            SavedResult(self.outcomes, self.settings, self.usage, self.warnings_by_stage, self._with_validity),
        )

    @classmethod
    def load(cls, path: str | Path) -> Self:
        saved = read_result(Path(path))
        settings = remembered_settings(validate_settings(AnonymizerConfig, saved.settings))
        return cls(saved.outcomes, settings, saved.usage, saved.warnings, with_validity=saved.with_validity)

"""Column types for a table that has none yet, as settings to paste."""

import json
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import yaml

from leakgauge.anonymize.columns import KEEP, TEXT
from leakgauge.api.anonymizer import Anonymizer
from leakgauge.api.column_type import Suggestion, suggest_type
from leakgauge.errors import InputError
from leakgauge.formats import gold, names
from leakgauge.formats.records.samples import Samples, sample_columns
from leakgauge.settings import AnonymizerConfig

_SUBJECT_LABELS = ("customer_id", "medical_record_number", "employee_id", "username", "email")
_COMMENT_COLUMN = 40


@dataclass(frozen=True)
class SuggestedColumns:
    by_name: Mapping[str, Suggestion]
    """Empty for nested records without a text column, which are best anonymized whole."""
    is_needed: bool
    """No text column is named or found, so the table cannot be read without them."""

    @property
    def settings(self) -> dict[str, object]:
        kinds = {name: one.kind for name, one in self.by_name.items()}
        return {"columns": kinds} if kinds else {"whole_record": True}

    def as_yaml(self) -> str:
        if not self.by_name:
            return "whole_record: true"
        entries = {f"  {_quoted(name)}: {one.kind}": one.reason for name, one in self.by_name.items()}
        width = min(max(map(len, entries)), _COMMENT_COLUMN)
        lines = ["columns:", *(f"{entry:<{width}}  # {reason}" for entry, reason in entries.items())]
        subjects = [name for label in _SUBJECT_LABELS for name, one in self.by_name.items() if one.kind == label]
        return "\n".join([*lines, *(f"subject_column: {_quoted(name)}" for name in subjects[:1])])


def suggest_for_input(path: Path, settings: AnonymizerConfig) -> SuggestedColumns | None:
    """None where the types are given, or the input is no more than ids and texts. No LLM sees the cells."""
    samples, are_nested = Samples({})
    if not (settings.is_nested or settings.columns):
        with suppress(InputError):  # reading the records says what is wrong
            samples, are_nested = sample_columns(path, settings)
    texts = _present(samples, settings.text_column) or _present(samples, gold.TEXT_COLUMNS)[:1]
    ids = _present(samples, [settings.id_column] if settings.id_column else gold.ID_COLUMNS)[:1]
    has_no_text = not (texts or settings.text_column)
    if has_no_text and are_nested:
        return SuggestedColumns({}, is_needed=True)
    samples = {name: cells for name, cells in samples.items() if "[]" not in name}
    if not samples.keys() - {*texts, *ids}:
        return None
    detect = Anonymizer(AnonymizerConfig(detector=settings.detector, policy=settings.policy)).detect
    given = dict.fromkeys(_present(samples, settings.keep), Suggestion(KEEP, "as given"))
    given |= dict.fromkeys(texts, Suggestion(TEXT, "the text column"))
    found = {name: given.get(name) or suggest_type(name, cells, detect) for name, cells in samples.items()}
    plain_ids = [name for name in ids if found[name].kind in (TEXT, KEEP, "identifier")]
    by_name = {name: one for name, one in found.items() if name not in plain_ids}
    return SuggestedColumns(by_name, has_no_text and any(one.kind != KEEP for one in by_name.values()))


def _present(columns: Collection[str], wanted: Iterable[str]) -> list[str]:
    return [found for name in wanted for found in names.matches(columns, name)]


def _quoted(name: str) -> str:
    """YAML reads some plain words, such as `no`, as other things than strings."""
    is_plain = re.fullmatch(r"[^\W\d][\w .-]*", name) and yaml.safe_load(name) == name
    return name if is_plain else json.dumps(name, ensure_ascii=not name.isprintable())

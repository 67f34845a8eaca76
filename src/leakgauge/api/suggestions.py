"""Column types for a table that has none yet, as settings to paste."""

import json
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import yaml

from leakgauge.api.anonymizer import Anonymizer
from leakgauge.app.column_type import Suggestion, suggest_type
from leakgauge.config.columns import KEEP, TEXT
from leakgauge.config.run import AnonymizerConfig
from leakgauge.errors import InputError
from leakgauge.io import gold
from leakgauge.io.records.samples import sample_columns
from leakgauge.io.tables import names

_SUBJECT_LABELS = ("customer_id", "medical_record_number", "employee_id", "username", "email")
_COMMENT_COLUMN = 40


@dataclass(frozen=True)
class SuggestedColumns:
    by_name: Mapping[str, Suggestion]
    is_needed: bool
    """No text column is named or found, so the table cannot be read without them."""

    @property
    def kinds(self) -> dict[str, str]:
        return {name: one.kind for name, one in self.by_name.items()}

    def as_settings(self) -> str:
        entries = {f"  {_quoted(name)}: {one.kind}": one.reason for name, one in self.by_name.items()}
        width = min(max(map(len, entries)), _COMMENT_COLUMN)
        lines = ["columns:", *(f"{entry:<{width}}  # {reason}" for entry, reason in entries.items())]
        single = {name: kind for name, kind in self.kinds.items() if "[]" not in name}
        subjects = [name for label in _SUBJECT_LABELS for name in single if single[name] == label]
        return "\n".join([*lines, *(f"subject_column: {_quoted(name)}" for name in subjects[:1])])


def suggest_for_input(path: Path, settings: AnonymizerConfig) -> SuggestedColumns | None:
    """None where the types are given, or the input is no more than ids and texts. No LLM sees the cells."""
    samples: dict[str, list[str]] = {}
    if not (settings.whole_record or settings.columns):
        with suppress(InputError):  # reading the records says what is wrong
            samples = sample_columns(path, settings)
    texts = (
        _present(samples, settings.text_column) if settings.text_column else _present(samples, gold.TEXT_COLUMNS)[:1]
    )
    ids = _present(samples, [settings.id_column] if settings.id_column else gold.ID_COLUMNS)[:1]
    if not samples.keys() - {*texts, *ids}:
        return None
    detect = Anonymizer(AnonymizerConfig(detector=settings.detector, policy=settings.policy)).detect
    given = dict.fromkeys(_present(samples, settings.keep), Suggestion(KEEP, "as given"))
    given |= dict.fromkeys(texts, Suggestion(TEXT, "the text column"))
    found = {name: given.get(name) or suggest_type(name, cells, detect) for name, cells in samples.items()}
    plain_ids = [name for name in ids if found[name].kind in (TEXT, KEEP, "identifier")]
    by_name = {name: one for name, one in found.items() if name not in plain_ids}
    is_needed = not (texts or settings.text_column) and any(one.kind != KEEP for one in by_name.values())
    return SuggestedColumns(by_name, is_needed)


def _present(columns: Collection[str], wanted: Iterable[str]) -> list[str]:
    return [found for name in wanted for found in names.matches(columns, name)]


def _quoted(name: str) -> str:
    """YAML reads some plain words, such as `no`, as other things than strings."""
    is_plain = re.fullmatch(r"[^\W\d][\w .-]*", name) and yaml.safe_load(name) == name
    return name if is_plain else json.dumps(name, ensure_ascii=not name.isprintable())

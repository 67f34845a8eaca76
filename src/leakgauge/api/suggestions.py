"""Column types for a table that has none yet, as settings to paste."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

import yaml

from leakgauge.anonymize.columns import KEEP, TEXT
from leakgauge.api.anonymizer import Anonymizer
from leakgauge.api.group_suggestions import suggest_groups
from leakgauge.errors import InputError
from leakgauge.formats import gold, names
from leakgauge.formats.records.typed import cell_value
from leakgauge.formats.registry import open_tables
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.table import RowError
from leakgauge.model.labels import OTHER, resolve, root
from leakgauge.model.spans import Span
from leakgauge.settings import AnonymizerConfig
from leakgauge.text.fields.words import PEOPLE, singular, words_of

_SUBJECT_LABELS = ("customer_id", "medical_record_number", "employee_id", "username", "email")
_COMMENT_COLUMN = 40
_SAMPLED_ROWS = 50
_WORDS_OF_PROSE = 7
_SAMPLED_CHARACTERS = 300
_CODE = re.compile(r"(?=.*\d)[\w/#-]+")
_ENDS_OF_A_CODE = ("id", "number", "no", "nr", "ref", "code", "key")
# A product has a name, an error a code and an order a state.
_VAGUE_WORDS = frozenset(("name", "code", "id", "state", "group", "language", "quantity", "token", "card", "time"))

_Detect = Callable[[Sequence[str]], Sequence[Sequence[Span]]]


class Suggestion(NamedTuple):
    kind: str
    """A label, `text` or `keep`."""
    reason: str


@dataclass(frozen=True)
class SuggestedColumns:
    by_name: Mapping[str, Suggestion]
    """Empty for nested records without a text column, which are best anonymized whole."""
    is_needed: bool
    """No text column is named or found, so the table cannot be read without them."""
    groups: Mapping[str, object] = field(default_factory=dict)
    """The settings that measure the table's risk. Where the types are given, they are all that is suggested."""

    @property
    def settings(self) -> dict[str, object]:
        kinds = {name: one.kind for name, one in self.by_name.items()}
        return {"columns": kinds, **self.groups} if kinds else {"whole_record": True}

    def as_yaml(self) -> str:
        groups = [f"{key}: {_as_yaml(value)}" for key, value in self.groups.items()]
        if not self.by_name:
            return "\n".join(groups) or "whole_record: true"
        entries = {f"  {_quoted(name)}: {one.kind}": one.reason for name, one in self.by_name.items()}
        width = min(max(map(len, entries)), _COMMENT_COLUMN)
        lines = ["columns:", *(f"{entry:<{width}}  # {reason}" for entry, reason in entries.items())]
        subjects = [name for label in _SUBJECT_LABELS for name, one in self.by_name.items() if one.kind == label]
        return "\n".join([*lines, *(f"subject_column: {_quoted(name)}" for name in subjects[:1]), *groups])


def suggest_for_input(path: Path, settings: AnonymizerConfig) -> SuggestedColumns | None:
    """None where all is given, or the input is no more than ids and texts. No LLM sees the cells."""
    has_types = settings.is_nested or bool(settings.columns)
    if has_types and settings.quasi_identifier:
        return None
    try:
        samples, are_nested = _sample_columns(path, settings)
    except InputError:  # reading the records says what is wrong
        return None
    if has_types:
        kinds = dict.fromkeys(settings.keep, KEEP) | settings.column_labels
        groups = suggest_groups({one: kinds[name] for name in kinds for one in names.matches(samples, name)}, samples)
        return SuggestedColumns({}, is_needed=False, groups=groups) if groups else None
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
    found = {name: given.get(name) or _suggest_type(name, cells, detect) for name, cells in samples.items()}
    plain_ids = [name for name in ids if found[name].kind in (TEXT, KEEP, "identifier")]
    by_name = {name: one for name, one in found.items() if name not in plain_ids}
    kinds = {name: one.kind for name, one in by_name.items()}
    groups = {} if settings.quasi_identifier else suggest_groups(kinds, samples)
    return SuggestedColumns(by_name, has_no_text and bool(groups or {*kinds.values()} - {KEEP}), groups)


def _present(columns: Collection[str], wanted: Iterable[str]) -> list[str]:
    return [found for name in wanted for found in names.matches(columns, name)]


def _as_yaml(value: object) -> str:
    """Within brackets, a name that `_quoted` leaves plain is plain too."""
    return f"[{', '.join(map(_quoted, value))}]" if isinstance(value, list) else _quoted(str(value))


def _quoted(name: str) -> str:
    """YAML reads some plain words, such as `no`, as other things than strings."""
    is_plain = re.fullmatch(r"[^\W\d][\w .-]*", name) and yaml.safe_load(name) == name
    return name if is_plain else json.dumps(name, ensure_ascii=not name.isprintable())


def _suggest_type(name: str, values: Sequence[str], detect: _Detect) -> Suggestion:
    """From the column's name, and from what is detected in its first cells."""
    cells, words = [value[:_SAMPLED_CHARACTERS] for value in values], [*map(singular, words_of(name))]
    named = _label_by_name(words)
    if median(len(cell.split()) for cell in cells) >= _WORDS_OF_PROSE and named != "street_address":
        return Suggestion(TEXT, "long cells")
    prefix = f"{' '.join(words[-3:])}: "
    texts = [prefix + cell for cell in cells]
    found = [[span for span in spans if span.end > len(prefix)] for spans in detect(texts)]
    whole = [_label_of_all(text, len(prefix), spans) for text, spans in zip(texts, found, strict=True)]
    label, count = _commonest([one for one in whole if one])
    if count * 2 > len(cells):
        # The name wins unless the cells say the same more exactly.
        return Suggestion(label if named in (None, root(label)) else str(named), f"{count} of {len(cells)} detected")
    if named:
        return Suggestion(named, "by its name")
    is_varied = len(set(cells)) * 2 > len(cells)
    if is_varied and words and words[-1] in _ENDS_OF_A_CODE and all(map(_CODE.fullmatch, cells)):
        return Suggestion("identifier", "codes that seldom repeat")
    if touched := sum(map(bool, found)):
        return Suggestion(TEXT, f"personal data in {touched} of {len(cells)}")
    if is_varied and any(map(str.isalpha, "".join(cells))):
        return Suggestion(TEXT, "words that seldom repeat")
    return Suggestion(KEEP, f"nothing found in {len(cells)}; copied as it is")


def _label_by_name(words: Sequence[str]) -> str | None:
    if words[-2:-1] and words[-2] in PEOPLE and words[-1] in ("name", *_ENDS_OF_A_CODE):
        of_an_id = {"patient": "medical_record_number", "employee": "employee_id"}.get(words[-2], "customer_id")
        return resolve("_".join(words[-2:])) or ("person" if words[-1] == "name" else of_an_id)
    endings = (words[start:] for start in range(len(words)))
    labels = (resolve("_".join(ending)) for ending in endings if not _VAGUE_WORDS.issuperset(ending))
    return next((label for label in labels if label not in (None, OTHER)), None)


def _label_of_all(text: str, start: int, spans: Sequence[Span]) -> str | None:
    """The label of a cell that is one value and nothing else."""
    hidden = {place for span in spans for place in range(span.start, span.end)}
    letters = [place for place in range(start, len(text)) if text[place].isalnum()]
    if not spans or len({root(span.label) for span in spans}) > 1 or not hidden.issuperset(letters):
        return None
    return max(spans, key=lambda span: span.end - span.start).label


def _commonest(labels: Sequence[str]) -> tuple[str, int]:
    """A family of labels counts as one, under its commonest member's name."""
    family, count = next(iter(Counter(map(root, labels)).most_common(1)), (OTHER, 0))
    members = Counter(label for label in labels if root(label) == family)
    return max(members, key=members.__getitem__, default=family), count


def _sample_columns(path: Path, settings: InputSettings) -> tuple[dict[str, list[str]], bool]:
    """The first values of each column or path, without empty cells and gold, and whether any is nested."""
    _, table = open_tables(path, settings)[0]
    values: dict[str, list[str]] = defaultdict(list)
    are_nested = False
    for row in islice(table.rows(), 0 if table.is_document else _SAMPLED_ROWS):
        cells = {name: cell for name, cell in row.cells.items() if not gold.holds_spans(name, cell)}
        for name, cell in _leaves(cells):
            with suppress(RowError):
                if (value := cell_value(cell, name)) and value != "[]":
                    values[name].append(value)
                    are_nested |= name not in cells
    return {name: found[:_SAMPLED_ROWS] for name, found in values.items()}, are_nested


def _leaves(value: object, path: str = "") -> Iterator[tuple[str, object]]:
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _leaves(inner, f"{path}.{key}" if path else str(key))
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(inner, f"{path}[]")
    else:
        yield path, value

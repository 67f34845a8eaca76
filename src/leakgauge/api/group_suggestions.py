"""Which of a table's published columns could single a person out together, and which one a group must not reveal."""

from collections.abc import Mapping, Sequence

from leakgauge.anonymize.columns import KEEP, TEXT
from leakgauge.model.labels import is_direct, resolve, root
from leakgauge.text.fields.words import singular, words_of

_KNOWN_TO_OTHERS = ("location", "date", "demographic", "organization")
_PLAIN_WORDS = frozenset(("born", "birth", "birthday", "year", "race", "ethnicity", "marital", "region", "district"))
_SENSITIVE_WORDS = frozenset(
    ("diagnosis", "disease", "condition", "icd", "medication", "treatment", "salary", "income", "offence", "offense")
)


def suggest_groups(kinds: Mapping[str, str], samples: Mapping[str, Sequence[str]]) -> dict[str, object]:
    """Takes each column's label, `text` or `keep`, and its first cells. Gives settings, or none."""
    readable = [name for name, kind in kinds.items() if kind in (KEEP, TEXT)]
    sensitive = [name for name in readable if _SENSITIVE_WORDS.intersection(_words(name))]
    columns = [
        name
        for name, kind in kinds.items()
        if name not in sensitive and (_sorts_people(name, samples[name]) if kind == KEEP else _is_indirect(kind))
    ]
    if not columns:
        return {}
    return {"quasi_identifier": columns} | ({"sensitive_column": sensitive[0]} if sensitive else {})


def _sorts_people(name: str, cells: Sequence[str]) -> bool:
    """By its name, or because it has a few values that repeat, as a category does."""
    words = _words(name)
    is_named = _PLAIN_WORDS.intersection(words) or any(map(_is_indirect, (name, *words)))
    return bool(is_named) or 1 < len(set(cells)) <= len(cells) / 2


def _is_indirect(name: str) -> bool:
    label = resolve(name)
    return label is not None and root(label) in _KNOWN_TO_OTHERS and not is_direct(label)


def _words(name: str) -> list[str]:
    return [form for word in words_of(name) for form in (word, singular(word))]

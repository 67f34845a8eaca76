"""A number for each entity of the record, counted by label in reading order."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

from leakgauge.core.labels import root
from leakgauge.strategies.base import SpanStrategy, checked_template
from leakgauge.strategies.mentions import Mention, RecordContext
from leakgauge.text.name_words import SAFE_TITLES
from leakgauge.text.normalization import fold, words

_Name = tuple[str, ...]
_LABELS_IGNORING_SEPARATORS = ("phone_number", "fax_number", "ssn", "iban", "credit_card")


class Placeholder(SpanStrategy):
    """Number the entities of each record, so that a reader can tell them apart."""

    kind: Literal["placeholder"] = "placeholder"
    template: Annotated[str, checked_template("number")] = "[{LABEL}_{number}]"
    """Must use {number}; may use {label} and {LABEL}."""

    def replace(self, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
        people = _link_names(words(fold(value)) for label, value, _ in mentions if label == "person")
        # Without the label in the template, only the number tells a person from a place.
        by_label = "{label}" in self.template.lower()
        numbers: dict[str, dict[object, int]] = defaultdict(dict)
        placeholders = []
        for mention in mentions:
            seen = numbers[mention.label if by_label else ""]
            number = seen.setdefault((root(mention.label), _entity_key(mention, people)), len(seen) + 1)
            placeholders.append(mention.fill(self.template, number=number))
        return placeholders


def _entity_key(mention: Mention, people: dict[_Name, _Name]) -> object:
    folded = fold(mention.value)
    if mention.label == "person":
        return people[words(folded)] or folded
    if mention.label in _LABELS_IGNORING_SEPARATORS:
        return "".join(words(folded)) or folded
    return folded


def _link_names(mentions: Iterable[_Name]) -> dict[_Name, _Name]:
    """Map "Vance" and "Dr Nora Vance" to "Nora Vance", unless the record has a second Vance."""
    without_titles = {name: tuple(word for word in name if word not in SAFE_TITLES) or name for name in mentions}
    titled: dict[_Name, set[_Name]] = defaultdict(set)
    full_names_with: dict[str, set[_Name]] = defaultdict(set)
    for name, plain in without_titles.items():
        if name != plain:
            titled[plain].add(name)
        for word in plain if len(plain) > 1 else ():
            full_names_with[word].add(plain)

    def link(name: _Name, plain: _Name) -> _Name:
        if len(plain) != 1:
            return plain
        if len(titled[plain]) > 1:  # Mr Vance and Mrs Vance
            return name
        return next(iter(full_names_with[plain[0]])) if len(full_names_with[plain[0]]) == 1 else plain

    return {name: link(name, plain) for name, plain in without_titles.items()}

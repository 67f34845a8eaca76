"""A number for each entity of the record, counted by label in reading order."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from leakgauge.config.strategies import Placeholder
from leakgauge.core.labels import root
from leakgauge.strategies.mentions import Mention, RecordContext
from leakgauge.text.name_words import SAFE_TITLES
from leakgauge.text.normalization import fold, words

_Name = tuple[str, ...]
_SEPARATED = ("phone_number", "fax_number", "ssn", "iban", "credit_card")


def replace(settings: Placeholder, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
    people = _link_people(words(fold(value)) for label, value in mentions if label == "person")
    # Without the label in the template, only the number tells a person from a place.
    by_label = "{label}" in settings.template.lower()
    numbers: dict[str, dict[object, int]] = defaultdict(dict)
    placeholders = []
    for mention in mentions:
        seen = numbers[mention.label if by_label else ""]
        number = seen.setdefault((root(mention.label), _entity(mention, people)), len(seen) + 1)
        placeholders.append(mention.fill(settings.template, number=number))
    return placeholders


def _entity(mention: Mention, people: dict[_Name, _Name]) -> object:
    folded = fold(mention.value)
    if mention.label == "person":
        return people[words(folded)] or folded
    if mention.label in _SEPARATED:
        return "".join(words(folded)) or folded
    return folded


def _link_people(mentions: Iterable[_Name]) -> dict[_Name, _Name]:
    """Map "Vance" and "Dr Nora Vance" to "Nora Vance", unless the record has a second Vance."""
    bare = {name: tuple(word for word in name if word not in SAFE_TITLES) or name for name in mentions}
    titled: dict[_Name, set[_Name]] = defaultdict(set)
    bearers: dict[str, set[_Name]] = defaultdict(set)
    for name, plain in bare.items():
        if name != plain:
            titled[plain].add(name)
        for word in plain if len(plain) > 1 else ():
            bearers[word].add(plain)

    def link(name: _Name, plain: _Name) -> _Name:
        if len(plain) != 1:
            return plain
        if len(titled[plain]) > 1:  # Mr Vance and Mrs Vance
            return name
        return next(iter(bearers[plain[0]])) if len(bearers[plain[0]]) == 1 else plain

    return {name: link(name, plain) for name, plain in bare.items()}

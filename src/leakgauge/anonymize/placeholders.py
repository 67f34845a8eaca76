"""A number for each entity: counted by label in reading order, or with a subject derived from the key and the value."""

import hmac
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

from leakgauge.anonymize.mentions import Mention, RecordContext
from leakgauge.model.labels import root
from leakgauge.storage.key import derive_key
from leakgauge.text.name_words import SAFE_TITLES
from leakgauge.text.normalization import fold, words

_Name = tuple[str, ...]
_LABELS_IGNORING_SEPARATORS = ("phone_number", "fax_number", "ssn", "iban", "credit_card")


def number_entities(mentions: Sequence[Mention], context: RecordContext, template: str) -> list[int]:
    people = _link_names(words(fold(one.referent)) for one in mentions if one.label == "person")
    entities = [_entity_key(mention, people) for mention in mentions]
    if context.subject is None:
        return _counted(mentions, entities, context.text, template)
    key = derive_key(context.key, "placeholder")
    return [_keyed_number(key, entity) for entity in entities]


def _counted(mentions: Sequence[Mention], entities: Sequence[str], text: str, template: str) -> list[int]:
    # Without the label in the template, only the number tells a person from a place.
    by_label = "{label}" in template.lower()
    given: dict[str, dict[tuple[str, str], int]] = defaultdict(dict)
    held = {label: _numbers_in(text, label, template) for label in {mention.label for mention in mentions}}
    numbers = []
    for mention, entity in zip(mentions, entities, strict=True):
        seen, name = given[mention.label if by_label else ""], (root(mention.label), entity)
        if name not in seen:
            last = next(reversed(seen.values()), 0)
            seen[name] = next(number for number in count(last + 1) if number not in held[mention.label])
        numbers.append(seen[name])
    return numbers


def _numbers_in(text: str, label: str, template: str) -> set[int]:
    """Of the placeholders that the text already holds. They stand for other values."""
    first, *rest = map(re.escape, Mention(label, "").fill(template, number="\0").split("\0"))
    pattern = first + r"(?<![0-9])([0-9]{1,9})(?![0-9])" + r"\1".join(f"(?:{part})" for part in rest)
    return set(map(int, re.findall(pattern, text, re.IGNORECASE)))


def _keyed_number(key: bytes, entity: str) -> int:
    """Of 18 digits: among a million values, two share one with a chance of one in two million."""
    return 10**17 + int.from_bytes(hmac.digest(key, entity.encode(errors="surrogatepass"), "sha256")) % (9 * 10**17)


def _entity_key(mention: Mention, people: dict[_Name, _Name]) -> str:
    folded = fold(mention.referent)
    if mention.label == "person":
        # A cell is never linked to a longer name: its placeholder must not depend on the text beside it.
        return " ".join(people[words(folded)] if mention.known is None else words(folded)) or folded
    if mention.label in _LABELS_IGNORING_SEPARATORS:
        return "".join(words(folded)) or folded
    return mention.identity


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

"""Finds the ids that show a hidden value or personal data. It takes the whole run to know."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from leakgauge.core.labels import OTHER, is_direct
from leakgauge.results.ids.evidence import IdEvidence
from leakgauge.text.id_forms import is_distinctive, keys_of, shape_of, shows

# A ticket's number is masked in the text too, but that does not make the other tickets' numbers personal.
_IMPERSONAL = ("identifier", "case_number", "url")
_TELLING_SHARE = 0.2
"""Of the ids of one shape. The screen errs on fewer than these."""


@dataclass(repr=False)
class RevealingIds:
    first_rows: dict[str, int] = field(default_factory=dict)
    """Of each id that reveals something."""
    labels: set[str] = field(default_factory=set)
    """Of what they reveal."""
    ordinary: set[str] = field(default_factory=set)


def find_revealing_ids(records: Iterable[IdEvidence]) -> RevealingIds:
    first_rows: dict[str, int] = {}
    mentioned: dict[str, str] = {}
    screened: dict[str, str] = {}
    hidden: dict[str, str] = {}
    for row, name, values, labels in records:
        for label, value in values:
            if is_direct(label) or label == OTHER:
                hidden |= dict.fromkeys(keys_of(value), label)
        if name and name != str(row):  # the row's place shows its number anyway
            first_rows.setdefault(name, row)
            if own := [label for label, value in values if shows(name, label, value)]:
                mentioned[name] = own[0]
            if labels:
                screened[name] = labels[0]
    personal_shapes = _personal_shapes(first_rows, mentioned, screened)
    found = RevealingIds()
    for name, row in first_rows.items():
        elsewhere = filter(None, map(hidden.get, keys_of(name)))
        if shown := screened.get(name) or mentioned.get(name) or next(elsewhere, personal_shapes.get(shape_of(name))):
            found.first_rows[name] = row
            found.labels.add(shown)
        else:
            found.ordinary.add(name)
    return found


def _personal_shapes(names: Iterable[str], mentioned: dict[str, str], screened: dict[str, str]) -> dict[str, str]:
    """If some ids are record numbers, so are those that look the same, though no text happens to quote them."""
    if not (mentioned or screened):
        return {}
    quoted: dict[str, Counter[str]] = defaultdict(Counter)
    for name in filter(is_distinctive, mentioned):
        quoted[shape_of(name)][mentioned[name]] += 1
    commonest = {shape: labels.most_common(1)[0][0] for shape, labels in quoted.items()}
    shapes = {shape: label for shape, label in commonest.items() if is_direct(label) and label not in _IMPERSONAL}
    sizes, flagged = Counter(map(shape_of, names)), Counter(map(shape_of, screened))
    labels = {shape_of(name): label for name, label in screened.items() if label != OTHER}
    return shapes | {shape: label for shape, label in labels.items() if flagged[shape] >= _TELLING_SHARE * sizes[shape]}

"""Suggests what a column holds, from its name and from what is detected in its first cells."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import median
from typing import NamedTuple

from leakgauge.anonymize.columns import KEEP, TEXT
from leakgauge.model.labels import OTHER, resolve, root
from leakgauge.model.spans import Span
from leakgauge.text.fields.words import PEOPLE, singular, words_of

Detect = Callable[[Sequence[str]], Sequence[Sequence[Span]]]

_WORDS_OF_PROSE = 7
_SAMPLED_CHARACTERS = 300
_CODE = re.compile(r"(?=.*\d)[\w/#-]+")
_ENDS_OF_A_CODE = ("id", "number", "no", "nr", "ref", "code", "key")
# A product has a name, an error a code and an order a state.
_VAGUE_WORDS = frozenset(("name", "code", "id", "state", "group", "language", "quantity", "token", "card", "time"))


class Suggestion(NamedTuple):
    kind: str
    """A label, `text` or `keep`."""
    reason: str


def suggest_type(name: str, values: Sequence[str], detect: Detect) -> Suggestion:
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

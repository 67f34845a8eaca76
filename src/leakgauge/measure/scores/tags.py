"""Read entities out of tag sequences by seqeval's strict rule, in the scheme that they are written in."""

from collections.abc import Iterable, Sequence
from typing import Literal

from seqeval.scheme import IOB2, IOBES, Tokens

from leakgauge.model.tagging import Entity, read_leniently, split_tag

Scheme = Literal["IOB1", "IOB2", "BIOES"]


def read_strictly(tags: Sequence[str], scheme: Scheme) -> list[Entity]:
    """Only the well-formed entities. In IOB1 every sequence is well formed."""
    if scheme == "IOB1":
        return read_leniently(tags)
    parts = [split_tag(tag) for tag in tags]
    allowed = "BI" if scheme == "IOB2" else "BIES"
    # The brackets keep seqeval from stripping hyphens off a label.
    plain = [f"{prefix}-[{label}]" if prefix in allowed else "O" for prefix, label in parts]
    found = Tokens(plain, IOB2 if scheme == "IOB2" else IOBES).entities
    return [Entity(entity.start, entity.end, entity.tag[1:-1]) for entity in found]


def count_ill_formed(tags: Sequence[str], well_formed: Iterable[Entity]) -> int:
    return sum(tag != "O" for tag in tags) - sum(entity.end - entity.start for entity in well_formed)


def detect_scheme(sentences: Iterable[Sequence[str]]) -> Scheme:
    """The scheme that most entities are written in, so that a few ill-formed tags do not change it."""
    total = closed = opened_inside = 0
    for tags in sentences:
        for start, end, _ in read_leniently(tags):
            total += 1
            closed += split_tag(tags[end - 1])[0] in "ES"
            opened_inside += split_tag(tags[start])[0] == "I"
    if 2 * closed > total:
        return "BIOES"
    return "IOB1" if 2 * opened_inside > total else "IOB2"


def predicted_scheme(predicted: Iterable[Sequence[str]], gold: Scheme | None) -> Scheme:
    """Entities that open with `I-` are IOB1 only if the gold has no other scheme. Otherwise they are ill formed."""
    scheme = detect_scheme(predicted)
    return gold if scheme == "IOB1" and gold else scheme

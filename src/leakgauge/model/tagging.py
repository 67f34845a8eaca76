"""The entities that a sequence of tags marks, in IOB1, IOB2, BIOES or BILOU."""

from collections.abc import Sequence
from typing import NamedTuple

_PREFIXES = {"B": "B", "I": "I", "E": "E", "S": "S", "L": "E", "U": "S"}


class Entity(NamedTuple):
    """Offsets count tokens or characters, and the end is exclusive."""

    start: int
    end: int
    label: str


def split_tag(tag: str) -> tuple[str, str]:
    """A tag's prefix and label. A bare label continues an entity; seqeval would read `PERSON` as `ERSON`."""
    if tag == "O":
        return "O", ""
    if tag[1:2] in ("-", "_") and tag[0] in _PREFIXES:
        return _PREFIXES[tag[0]], tag[2:] or "entity"
    return (tag, "entity") if tag in ("B", "I") else ("I", tag)


def read_leniently(tags: Sequence[str]) -> list[Entity]:
    """conlleval's rule: any tag that cannot continue an entity opens one. It reads all three schemes."""
    entities: list[Entity] = []
    open_label = None
    for position, (prefix, label) in enumerate(map(split_tag, tags)):
        if prefix in "IE" and label == open_label:
            entities[-1] = entities[-1]._replace(end=position + 1)
        elif prefix != "O":
            entities.append(Entity(position, position + 1, label))
        open_label = label if prefix in "BI" else None
    return entities

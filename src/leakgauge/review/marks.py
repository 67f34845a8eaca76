"""What a reviewer sends, from the page or in a file, checked against its passage."""

from collections.abc import Sequence

from pydantic import StrictBool, StrictInt

from leakgauge.detect.reviewed import context_of
from leakgauge.errors import InputError
from leakgauge.model.labels import OTHER, canonical, is_direct, resolve
from leakgauge.model.policies import PERSONAL_FACTS
from leakgauge.review.decisions import Mark, Stored
from leakgauge.review.index import Located

_SHORTEST_DISTINCTIVE = 4


class GivenMark(Stored):
    start: StrictInt
    end: StrictInt
    label: str | None = None
    everywhere: StrictBool | None = None


def check_marks(
    given: Sequence[GivenMark], passage: Located, own_labels: Sequence[str], *, harmless: bool
) -> tuple[Mark, ...]:
    text, marks = passage.line["text"], dict[tuple[int, int], Mark]()
    for one in given:
        # A leak is counted where it starts. A harmless place need only reach into the passage.
        is_inside = one.start < passage.end and (one.end > passage.start if harmless else one.start >= passage.start)
        if not (is_inside and 0 <= one.start < one.end <= len(text)):
            raise InputError(
                f"{one.start} to {one.end} does not start in the passage, or does not end in the record. "
                "Offsets are the record's, and count code points."
            )
        value, label = text[one.start : one.end], _known_label(one.label or OTHER, own_labels)
        everywhere = (not harmless and _is_distinctive(value, label)) if one.everywhere is None else one.everywhere
        context = context_of(text, one.start, one.end)
        mark = Mark(start=one.start, end=one.end, label=label, everywhere=everywhere, value=value, context=context)
        marks.setdefault((one.start, one.end), mark)  # a place under two labels is one leak
    return tuple(marks.values())


def _known_label(name: str, own_labels: Sequence[str]) -> str:
    """A label ends up in the anonymized text, and one that was made up may quote the record."""
    own = canonical(name)
    return own if own in own_labels or own in PERSONAL_FACTS else resolve(name) or OTHER


def _is_distinctive(value: str, label: str) -> bool:
    """A name identifies wherever it stands. An age of "34" or the job "cook" does not."""
    if is_direct(label):
        return len(value.strip()) >= (_SHORTEST_DISTINCTIVE if value.isdigit() else 2)
    return len(value.strip()) >= _SHORTEST_DISTINCTIVE and not (value.islower() or value.isdigit())

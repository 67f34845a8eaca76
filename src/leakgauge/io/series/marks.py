"""The corrections that apply to a row, as a series' state notes them: a word for each place."""

from collections.abc import Callable, Iterable

from leakgauge.core.records import Record
from leakgauge.text.corrections import Corrections

_LEAK, _HARMLESS = "L", "H"


def describe_marks(records: Iterable[Record], corrections: Corrections, digest: Callable[[object], str]) -> str:
    marks = []
    for record in records if corrections else ():
        places = corrections.places_in(record.text)
        for kind, spans in ((_LEAK, places.leaks), (_HARMLESS, [*places.harmless_here, *places.harmless_values])):
            marks += [kind + digest([record.column, span.start, span.end]) for span in spans]
    return " ".join(marks)


def needs_correcting(published: str, now: str) -> bool:
    """A run that merely lacks earlier corrections must not bring a marked leak back."""
    before, after = {*published.split()}, {*now.split()}
    dropped = {mark[0] for mark in before - after}
    return bool(after - before) or dropped == {_HARMLESS}

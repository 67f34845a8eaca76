"""What a series' state notes of a review: the marked leaks, and for each row a word for each corrected place."""

from collections.abc import Callable, Iterable

from leakgauge.detect.reviewed import Correction, Corrections
from leakgauge.formats.series.state import State
from leakgauge.model.document import Document

_LEAK, _HARMLESS = "L", "H"


def remember_leaks(state: State, given: Corrections) -> Corrections:
    """With the leaks that the series' earlier runs were given, which hold until a review calls them harmless."""
    noted = state.sealed_note("leaks") or ()
    earlier = [Correction(value, label, False, context and tuple(context)) for value, label, context in noted]
    repeated = set(given.all)
    both = Corrections([*(one for one in earlier if one not in repeated), *given.all])
    if both:
        state.set_sealed_note("leaks", [[one.value, one.label, one.context] for one in both.all if not one.harmless])
    return both


def describe_marks(documents: Iterable[Document], corrections: Corrections, digest: Callable[[object], str]) -> str:
    marks = []
    for document in documents if corrections else ():
        places = corrections.places_in(document.text)
        for kind, spans in ((_LEAK, places.leaks), (_HARMLESS, [*places.harmless_here, *places.harmless_values])):
            marks += [kind + digest([document.column, span.start, span.end]) for span in spans]
    return " ".join(marks)


def needs_correcting(published: str, now: str) -> bool:
    """A run that merely lacks earlier corrections must not bring a marked leak back."""
    before, after = {*published.split()}, {*now.split()}
    dropped = {mark[0] for mark in before - after}
    return bool(after - before) or dropped == {_HARMLESS}

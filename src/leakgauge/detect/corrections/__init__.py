"""The corrections to spans."""

from collections.abc import Callable, Iterable, Sequence

from leakgauge.detect.corrections.boundaries import fix_boundaries, trim_generic_words
from leakgauge.detect.corrections.look_alikes import drop_look_alikes, relabel_other_dates
from leakgauge.model.spans import Span
from leakgauge.text.view import NormalizedView

Correction = Callable[[NormalizedView, Sequence[Span]], Iterable[Span]]

CORRECTIONS: dict[str, Correction] = {
    "fix_boundaries": fix_boundaries,
    "trim_generic_words": trim_generic_words,
    "drop_look_alikes": drop_look_alikes,
    "relabel_other_dates": relabel_other_dates,
}


def correct(view: NormalizedView, spans: Iterable[Span]) -> list[Span]:
    corrected = list(spans)
    for correction in CORRECTIONS.values():
        corrected = list(correction(view, corrected))
    return corrected

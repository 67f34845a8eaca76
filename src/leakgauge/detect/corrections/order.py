"""The corrections to a model's spans, in the order in which they run.

benchmarks/corrections.py measures each of them switched off, though it cannot see a change of label.
"""

from collections.abc import Callable, Iterable, Sequence

from leakgauge.detect.corrections.birth_dates import relabel_other_dates
from leakgauge.detect.corrections.boundaries import fix_boundaries
from leakgauge.detect.corrections.look_alikes import drop_look_alikes
from leakgauge.detect.corrections.trimming import trim_generic_words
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

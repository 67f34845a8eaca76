"""The corrections to spans, in the order in which they run. To add one, write a function and list it here.

benchmarks/corrections.py measures each of them switched off, though it cannot see a change of label.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from leakgauge.detect.corrections.boundaries import fix_boundaries, trim_generic_words
from leakgauge.detect.corrections.cells import fit_to_cells
from leakgauge.detect.corrections.harmless import drop_harmless
from leakgauge.detect.corrections.look_alikes import drop_generic_identifiers, drop_look_alikes, relabel_other_dates
from leakgauge.model.spans import Span
from leakgauge.text.view import NormalizedView


class OfModel(NamedTuple):
    """Corrects the model's spans, before the thresholds apply."""

    apply: Callable[[NormalizedView, Sequence[Span]], Iterable[Span]]


class OfUncertain(NamedTuple):
    """Corrects the model's spans together with the recognizers' weaker matches. It also gets all their matches."""

    apply: Callable[[NormalizedView, Sequence[Span], Sequence[Span]], Iterable[Span]]


CORRECTIONS: dict[str, OfModel | OfUncertain] = {
    "fix_boundaries": OfModel(fix_boundaries),
    "trim_generic_words": OfModel(trim_generic_words),
    "drop_look_alikes": OfModel(drop_look_alikes),
    "fit_to_cells": OfModel(fit_to_cells),
    "relabel_other_dates": OfModel(relabel_other_dates),
    "drop_generic_identifiers": OfUncertain(drop_generic_identifiers),
    "drop_harmless": OfUncertain(drop_harmless),
}


def correct_model_spans(view: NormalizedView, spans: list[Span]) -> list[Span]:
    for correction in CORRECTIONS.values():
        if isinstance(correction, OfModel):
            spans = list(correction.apply(view, spans))
    return spans


def correct_uncertain_spans(view: NormalizedView, spans: list[Span], matches: Sequence[Span]) -> list[Span]:
    for correction in CORRECTIONS.values():
        if isinstance(correction, OfUncertain):
            spans = list(correction.apply(view, spans, matches))
    return spans

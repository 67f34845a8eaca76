"""Drops guesses at values that have a harmless form. Evidence that a value is personal always outranks the form."""

import re
from collections.abc import Iterable, Sequence

from leakgauge.detect.corrections.harmless_forms import HARMLESS_FORMS, SHARED_FORMS
from leakgauge.detect.cues.index import find_phrases
from leakgauge.detect.recognizer_group import RecognizerGroup
from leakgauge.model.labels import root
from leakgauge.model.spans import Span, SpanIndex
from leakgauge.text.patterns import CERTAIN, LIKELY
from leakgauge.text.view import NormalizedView

_FORMS = RecognizerGroup(HARMLESS_FORMS)
# A name may stand in any form, and a code may be a diagnosis or a next of kin.
_NEVER_HARMLESS = frozenset(("person", "health", "relationship"))
# From a cue to the first number of its clause: "phone for the driver: 06.39.98.56.78".
_TO_THE_NUMBER = re.compile(r"(?:[ _-][^\W\d_]{1,12}+\.?){0,5}+[ :=#\"']{1,4}(?=\d)")


def drop_harmless(view: NormalizedView, spans: Sequence[Span], recognized: Iterable[Span] = ()) -> list[Span]:
    """Without the spans that lie wholly in a harmless form. `recognized` holds the recognizers' matches."""
    if all(root(span.label) in _NEVER_HARMLESS for span in spans):
        return list(spans)
    candidates = SpanIndex(spans)
    forms = [form for form in _FORMS.find(view) if candidates.touching(form)]
    if not forms:
        return list(spans)
    evidence = SpanIndex([*_cued_numbers(view), *_unexplained(recognized, forms)])
    harmless = SpanIndex(form for form in forms if not evidence.touching(form))
    return [span for span in spans if root(span.label) in _NEVER_HARMLESS or not harmless.holds(span)]


def _unexplained(recognized: Iterable[Span], forms: Sequence[Span]) -> list[Span]:
    """The matches that count as evidence. All do but a bare form that a harmless one shares: `version 10.2.3.4`."""
    matches = [span for span in recognized if span.score >= LIKELY]
    explained = {
        label: SpanIndex(form for form in forms if label in SHARED_FORMS.get(form.label, ()))
        for label in {span.label for span in matches}
    }
    return [span for span in matches if span.score >= CERTAIN or not explained[span.label].holds(span)]


def _cued_numbers(view: NormalizedView) -> list[Span]:
    """The numbers that a cue precedes by a few words, and that have the format which it announces."""
    return [
        Span(gap.end(), value_end, phrase.cue.label)
        for _, end, phrases in find_phrases(view)
        if (gap := _TO_THE_NUMBER.match(view.text, end))
        for phrase in phrases
        if phrase.position == "anywhere"
        and (value_end := phrase.cue.value_format.find_end(view.text, gap.end(), gap.end() + 64, field=False))
    ]

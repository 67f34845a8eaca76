"""Which gold spans a record's output hides, under any label, and how many of the others the judge flagged.

Only letters and digits count.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from leakgauge.measure.scores.mapping import LabelMapping
from leakgauge.measure.scores.matching import detections, is_required
from leakgauge.model.document import GoldSpan
from leakgauge.model.labels import Scope, canonical, root
from leakgauge.model.outcomes import Outcome
from leakgauge.model.spans import Span
from leakgauge.text.exemptions import permitted_parts
from leakgauge.text.name_words import NOT_NAME_PARTS
from leakgauge.text.normalization import FoldedText, fold, trim_punctuation
from leakgauge.text.search import locate

_SHORTEST_NAME = 2


@dataclass(frozen=True)
class Exposure:
    spans: list[tuple[GoldSpan, set[int]]]
    """Each span that has to be hidden, with its characters that are still visible."""
    repaired: set[int]
    hidden_after_repair: int
    masked: int
    masked_in_gold: int
    leaks_found: int
    flags: int
    flags_right: int


def exposure_in_scope(outcome: Outcome, mapping: LabelMapping, scope: Scope) -> Exposure:
    text = outcome.document.text
    required = [span for span in outcome.document.gold or () if is_required(text, span, mapping, scope)]
    permitted = set[int]()
    for span in required:
        for part in permitted_parts(scope, mapping.canonical_label(span.label), text, span.start, span.end):
            permitted.update(range(*part))
    return measure_exposure(outcome, required, permitted)


def measure_exposure(outcome: Outcome, required: Iterable[GoldSpan], permitted: set[int]) -> Exposure:
    """`permitted` holds the characters of required spans that the policy lets stand."""
    text = outcome.document.text
    labelled = _characters(text, outcome.document.gold or ())
    wanted = [(span, inside) for span in required if (inside := _characters(text, [span]))]
    if outcome.rewritten and outcome.anonymized_text is not None:
        masked: set[int] = set()
        present = _present_in_rewrite(text, [span for span, _ in wanted], outcome.anonymized_text)
        spans = [(span, inside if span in present else set()) for span, inside in wanted]
        repaired: set[int] = set()
    else:
        masked = _characters(text, detections(outcome))
        spans = [(span, inside - masked - permitted) for span, inside in wanted]
        repaired = set() if outcome.anonymized_text is None else _characters(text, outcome.repaired_spans)

    leaks = outcome.coverage.leaks if outcome.coverage else []
    flags = [_characters(text, (Span(*place, leak.label) for place in leak.occurrences)) - masked for leak in leaks]
    flagged = set().union(*flags)
    return Exposure(
        spans=spans,
        repaired=repaired,
        hidden_after_repair=sum(visible <= repaired for _, visible in spans),
        masked=len(masked),
        masked_in_gold=len(masked & labelled),
        leaks_found=sum(not visible.isdisjoint(flagged) for _, visible in spans),
        flags=len(flags),
        flags_right=sum(not flag.isdisjoint(labelled) for flag in flags),
    )


def _characters(text: str, spans: Iterable[Span | GoldSpan]) -> set[int]:
    return {index for span in spans for index in range(span.start, span.end) if text[index].isalnum()}


def _present_in_rewrite(text: str, spans: Sequence[GoldSpan], rewritten: str) -> set[GoldSpan]:
    """After a rewrite a value is visible when the new text holds it, by the filter's rule for comparing."""
    forms = {span: _telling_forms(text[span.start : span.end], span.label) for span in spans}
    lower_case = {one for span in spans if text[span.start : span.end].islower() for one in forms[span]}
    sought = {one: one in lower_case for own in forms.values() for one in own if one}
    output = FoldedText.of(rewritten)
    whole_words, present = locate(FoldedText.of(text), sought), locate(output, sought)
    # A value that is only part of a word in the original is looked for inside words too.
    return {
        span for span in spans if any(one in (present if one in whole_words else output.folded) for one in forms[span])
    }


def _telling_forms(value: str, label: str) -> set[str]:
    """A surname or a first name gives a person away by itself."""
    whole = trim_punctuation(fold(value))
    words = map(trim_punctuation, whole.split()) if root(canonical(label)) == "person" else ()
    return {whole, *(word for word in words if len(word) >= _SHORTEST_NAME and word not in NOT_NAME_PARTS)}

"""Small outcomes, and their figures by the product's own path."""

from dataclasses import replace

from leakgauge.measure.figures.counting import concatenate, count_outcomes, summarize
from leakgauge.measure.filter.findings import measure_coverage
from leakgauge.measure.scores.mapping import LabelMapping
from leakgauge.model.document import Anonymized, Document, GoldSpan
from leakgauge.model.labels import Scope
from leakgauge.model.outcomes import Candidate, Detection, Outcome
from leakgauge.model.spans import Span


def placed(text, spans):
    """Spans given as (value, label, ...) get the offsets of the value's first occurrence."""
    return [
        (text.index(span[0]), text.index(span[0]) + len(span[0]), *span[1:]) if isinstance(span[0], str) else span
        for span in spans
    ]


def outcome(text, gold=None, predicted=(), seen=None, key=0, anonymized_text="", rewritten=False, **fields):
    """`seen` lists the judge's (value, label) pairs."""
    entities = tuple(sorted(Span(*span) for span in placed(text, predicted)))
    spans = None if gold is None else tuple(GoldSpan(*span) for span in placed(text, gold))
    if seen is not None:
        candidates, new = [Candidate(*one) for one in seen], anonymized_text if rewritten else None
        fields["coverage"] = measure_coverage(text, entities, candidates, rewritten=new)
    output = None if anonymized_text is None else Anonymized(anonymized_text, rewritten=rewritten)
    return Outcome(Document(key, key + 1, f"id-{key}", text, gold=spans), Detection(entities), output, **fields)


def with_output(one, **fields):
    return one.with_result(replace(one.anonymized, **fields))


def mapping_of(outcomes, aliases=None):
    gold = {span.label for one in outcomes for span in one.document.gold or ()}
    return LabelMapping.between(gold, {span.label for one in outcomes for span in one.entities}, aliases)


def measured(outcomes, labels=None, aliases=None, batch_size=1000):
    """The figures and the counts."""
    mapping = mapping_of(outcomes, aliases)
    batches = [outcomes[start : start + batch_size] for start in range(0, len(outcomes), batch_size)]
    counts = concatenate(count_outcomes(batch, mapping, Scope(labels)) for batch in batches)
    return summarize([counts], mapping), counts


def scores_of(*outcomes, **options):
    return measured(outcomes, **options)[0].scores

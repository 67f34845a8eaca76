"""The anonymize and repair steps. In rewrite mode, the first makes the draft that the rewriter reads."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from leakgauge.anonymize.replacer import Replacer
from leakgauge.anonymize.settings import StrategySettings
from leakgauge.anonymize.strategies import Substitute
from leakgauge.anonymize.surrogates.by_llm import propose_surrogates
from leakgauge.llm.chat import Chat
from leakgauge.model.document import Anonymized, Document
from leakgauge.model.labels import Scope, root
from leakgauge.model.outcomes import Outcome
from leakgauge.model.spans import Span, resolve_overlaps

Replace = Callable[[Document, Sequence[Span]], Anonymized]


def anonymize(outcome: Outcome, replace_spans: Replace) -> Anonymized:
    return replace_spans(outcome.document, outcome.entities)


def repair(outcome: Outcome, replace_spans: Replace, scope: Scope) -> Anonymized:
    """Masks the judge's leaks too. Coverage stays as it was measured: a judge cannot grade its own fixes."""
    leaks = outcome.coverage.leaks if outcome.coverage else []
    found = [Span(*place, scope.shareable(leak.label)) for leak in leaks for place in leak.occurrences]
    output = replace_spans(outcome.document, resolve_overlaps([*outcome.entities, *found]))
    return replace(output, repairs=len(leaks), repaired_spans=tuple(resolve_overlaps(found)))


def asks_for_surrogates(settings: StrategySettings) -> bool:
    return any(isinstance(one, Substitute) and one.use_llm for one in settings.replace_strategies)


def by_strategies(
    settings: StrategySettings, key: bytes | None, surrogate_writer: Chat | None, replacer: Replacer | None = None
) -> Replace:
    replacer = replacer or Replacer(settings, key)
    if not surrogate_writer:
        return replacer.anonymize

    def replace_spans(document: Document, spans: Sequence[Span]) -> Anonymized:
        wanted = [
            (span.label, value, strategy.instructions)
            for span, value in document.body.values_at(spans)
            if isinstance(strategy := settings.strategy_for(span.label), Substitute) and strategy.use_llm
            if root(span.label) != "date"  # a document's dates shift together, which needs no LLM
        ]
        return replacer.anonymize(document, spans, propose_surrogates(surrogate_writer, key or b"", wanted))

    return replace_spans

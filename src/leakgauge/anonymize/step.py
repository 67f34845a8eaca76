"""The anonymize and repair steps."""

from collections.abc import Callable, Iterable, Sequence

from leakgauge.anonymize.replacer import Replacer
from leakgauge.anonymize.strategies import Substitute
from leakgauge.anonymize.surrogates.by_llm import propose_surrogates
from leakgauge.llm.chat import Chat
from leakgauge.model.document import Anonymized, Document
from leakgauge.model.json_body import values_at
from leakgauge.model.labels import root
from leakgauge.model.outcomes import Outcome
from leakgauge.model.spans import Span, resolve_overlaps
from leakgauge.pipeline.context import Context
from leakgauge.pipeline.schemas.batch import Rows
from leakgauge.pipeline.schemas.rows import REPLACED_FRAMES, replaced_rows, span_rows
from leakgauge.pipeline.step import Step, is_anonymized
from leakgauge.settings import AnonymizerConfig
from leakgauge.storage.key import key_fingerprint
from leakgauge.text.dates import last_year_of_top_age

Replace = Callable[[Document, Sequence[Span]], Anonymized]


def asks_for_surrogates(settings: AnonymizerConfig) -> bool:
    return any(isinstance(one, Substitute) and one.use_llm for one in settings.replace_strategies)


def replacement_fingerprint(context: Context) -> object:
    settings = context.settings
    return [
        [one.model_dump(mode="json") for one in settings.replace_strategies],
        list(settings.label_strategies),
        list(settings.column_strategies),
        settings.label_aliases,
        settings.generalizes and last_year_of_top_age(),
        context.key and key_fingerprint(context.key),
        asks_for_surrogates(settings) and context.model_identity("surrogate_writer"),
    ]


def replace_in_each(
    step: str, context: Context, outcomes: Sequence[Outcome], work: Callable[[Outcome, Replace], Rows]
) -> Iterable[Rows]:
    """Call `work` for each record, with the function that applies the run's strategies."""
    settings = context.settings
    replacer = Replacer(settings, context.key)
    if not asks_for_surrogates(settings):
        return [work(outcome, replacer.anonymize) for outcome in outcomes]
    chat = Chat(context, "surrogate_writer")

    def replace(document: Document, spans: Sequence[Span]) -> Anonymized:
        wanted = [
            (span.label, value, strategy.instructions)
            for span, value in values_at(document.text, spans)
            if isinstance(strategy := settings.strategy_for(span.label), Substitute) and strategy.use_llm
            if root(span.label) != "date"  # a record's dates shift together, which needs no LLM
        ]
        return replacer.anonymize(document, spans, propose_surrogates(chat, context.key or b"", wanted))

    return chat.for_each_record(step, outcomes, lambda outcome: work(outcome, replace))


def _anonymize(context: Context, outcomes: Sequence[Outcome]) -> Iterable[Rows]:
    def work(outcome: Outcome, replace: Replace) -> Rows:
        return replaced_rows(outcome.document.key, replace(outcome.document, outcome.entities))

    return replace_in_each("anonymize", context, outcomes, work)


ANONYMIZE = Step("anonymize", REPLACED_FRAMES, lambda outcome: outcome.detected, replacement_fingerprint, _anonymize)


def _repair(context: Context, outcomes: Sequence[Outcome]) -> Iterable[Rows]:
    def work(outcome: Outcome, replace: Replace) -> Rows:
        document, leaks = outcome.document, outcome.coverage.leaks if outcome.coverage else []
        found = [Span(*place, context.shareable_label(leak.label)) for leak in leaks for place in leak.occurrences]
        output = replace(document, resolve_overlaps([*outcome.entities, *found]) if found else outcome.entities)
        repaired = {"repairs": span_rows(document, resolve_overlaps(found))}
        return {**replaced_rows(document.key, output, repairs=len(leaks)), **repaired}

    return replace_in_each("repair", context, outcomes, work)


REPAIR = Step("repair", (*REPLACED_FRAMES, "repairs"), is_anonymized, replacement_fingerprint, _repair)

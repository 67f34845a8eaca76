"""Apply the run's strategies to each record, for the anonymize, repair and adopt steps."""

from collections.abc import Callable, Iterable, Sequence

from leakgauge.config.run import AnonymizerConfig
from leakgauge.config.strategies import Substitute
from leakgauge.core.labels import root
from leakgauge.core.outcomes import Outcome
from leakgauge.core.records import Anonymized, Record, Span
from leakgauge.io.key import key_fingerprint
from leakgauge.runtime.context import Context
from leakgauge.runtime.llm.chat import Chat
from leakgauge.runtime.llm.surrogates import propose_surrogates
from leakgauge.runtime.replacer import Replacer
from leakgauge.runtime.schemas.batch import Rows
from leakgauge.text.json_text.document import values_at
from leakgauge.text.years import last_year_of_top_age

Replace = Callable[[Record, Sequence[Span]], Anonymized]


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

    def replace(record: Record, spans: Sequence[Span]) -> Anonymized:
        wanted = [
            (span.label, value, strategy.instructions)
            for span, value in values_at(record.text, spans)
            if isinstance(strategy := settings.strategy_for(span.label), Substitute) and strategy.use_llm
            if root(span.label) != "date"  # a record's dates shift together, which needs no LLM
        ]
        return replacer.anonymize(record, spans, propose_surrogates(chat, context.key or b"", wanted))

    return chat.for_each_record(step, outcomes, lambda outcome: work(outcome, replace))

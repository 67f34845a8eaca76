"""The rewrite step: rewrite each draft, and send back what still leaks."""

from collections.abc import Sequence
from typing import cast

from leakgauge.config.strategies import Rewrite
from leakgauge.engine.context import Context
from leakgauge.engine.step import Step, is_anonymized
from leakgauge.filter.step import build_filter, filter_fingerprint
from leakgauge.llm.chat import Chat
from leakgauge.outcomes import Outcome
from leakgauge.rewrite.rewriter import Rewriter
from leakgauge.schemas.batch import Rows
from leakgauge.schemas.rows import anonymized_rows


def _fingerprint(context: Context) -> object:
    own = context.settings.model_dump(mode="json", include={"strategy", "data_summary", "strict_entity_protection"})
    return [own, context.model_identity("rewriter"), filter_fingerprint(context)]


def _rewrite(context: Context, outcomes: Sequence[Outcome]) -> list[Rows]:
    settings, strategy = context.settings, cast(Rewrite, context.settings.strategy)
    chat = Chat(context, "rewriter")
    rewriter = Rewriter(chat, strategy, settings.data_summary, strict=settings.strict)
    measure = build_filter(settings)

    def work(outcome: Outcome) -> Rows:
        text, repairs = rewriter.rewrite(outcome.anonymized_text or ""), 0
        while (leaks := measure(outcome, text).leaks) and repairs < strategy.max_repairs:
            repairs += 1
            text = rewriter.repair(text, leaks, repairs)
        review = bool(leaks) or outcome.candidates is None  # a rewrite that no judge checked is not known to be safe
        return anonymized_rows(outcome.record.key, text, rewritten=True, review=review, repairs=repairs)

    return chat.for_each_record("rewrite", outcomes, work)


REWRITE = Step("rewrite", ("anonymized",), is_anonymized, _fingerprint, _rewrite)

"""The rewrite step: rewrite each draft, and send back what still leaks."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import cast

from leakgauge.anonymize.rewrite.in_json import rewrite_strings, typed_leaves
from leakgauge.anonymize.rewrite.rewriter import Rewriter
from leakgauge.anonymize.strategies import Rewrite
from leakgauge.llm.chat import Chat
from leakgauge.model.json_body import is_json
from leakgauge.model.labels import root
from leakgauge.model.outcomes import Candidate, Coverage, Outcome
from leakgauge.pipeline.context import Context
from leakgauge.pipeline.schemas.batch import Rows
from leakgauge.pipeline.schemas.rows import anonymized_rows
from leakgauge.pipeline.step import Step, is_anonymized
from leakgauge.settings import AnonymizerConfig
from leakgauge.text.name_words import (
    NOT_NAME_PARTS,
)

_NAME_WORD = re.compile(r"[^\W\d_]{3,}")


BuildFilter = Callable[[AnonymizerConfig], Callable[[Outcome, str], Coverage]]


def rewrite_step(build_filter: BuildFilter, filter_fingerprint: Callable[[Context], object]) -> Step:
    """A rewrite is checked by the filter that later measures it, so the DAG hands that filter in."""
    fingerprint = partial(_fingerprint, filter_fingerprint)
    return Step("rewrite", ("anonymized",), is_anonymized, fingerprint, partial(_rewrite, build_filter))


def _fingerprint(filter_fingerprint: Callable[[Context], object], context: Context) -> object:
    own = context.settings.model_dump(mode="json", include={"strategy", "data_summary", "strict_entity_protection"})
    return [own, context.model_identity("rewriter"), filter_fingerprint(context)]


def _with_name_parts(outcome: Outcome) -> Outcome:
    """Coverage asks whether "Nora Vance" still stands. A text that says "Ms Vance" is not fit to share either."""
    if outcome.candidates is None:
        return outcome
    parts = [
        Candidate(word, name.label, "It is part of a name.")
        for name in outcome.candidates
        if root(name.label) == "person"
        for word in _NAME_WORD.findall(name.value)
        if word.lower() not in NOT_NAME_PARTS
    ]
    return replace(outcome, candidates=(*outcome.candidates, *parts))


def _rewrite(build_filter: BuildFilter, context: Context, outcomes: Sequence[Outcome]) -> list[Rows]:
    settings, strategy = context.settings, cast(Rewrite, context.settings.strategy)
    chat = Chat(context, "rewriter")
    rewriter = Rewriter(chat, strategy, settings.data_summary, strict=settings.strict, policy=settings.policy)
    measure = build_filter(settings)

    def work(outcome: Outcome) -> Rows:
        outcome = _with_name_parts(outcome)
        draft, repairs, as_json = outcome.anonymized_text or "", 0, is_json(outcome.document.text)
        fixed = typed_leaves(outcome.document)
        text = rewrite_strings(draft, rewriter.rewrite, fixed, only_prose=True) if as_json else rewriter.rewrite(draft)
        while (leaks := measure(outcome, text).leaks) and repairs < strategy.max_repairs:
            repairs += 1
            repair = partial(rewriter.repair, leaks=leaks, attempt=repairs)
            text = rewrite_strings(text, repair, fixed, only_prose=False) if as_json else repair(text)
        review = bool(leaks) or outcome.candidates is None  # a rewrite that no judge checked is not known to be safe
        return anonymized_rows(outcome.document.key, text, rewritten=True, review=review, repairs=repairs)

    return chat.for_each_record("rewrite", outcomes, work)

"""The rewrite step: rewrite each draft, and send back what still leaks."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from leakgauge.anonymize.rewrite.fields import rewrite_strings, typed_fields
from leakgauge.anonymize.rewrite.rewriter import Rewriter
from leakgauge.model.document import Anonymized
from leakgauge.model.labels import root
from leakgauge.model.outcomes import Candidate, Coverage, Outcome
from leakgauge.text.name_words import NOT_NAME_PARTS

_NAME_WORD = re.compile(r"[^\W\d_]{3,}")


FindLeaks = Callable[[Outcome, str], Coverage]
"""The filter that will measure the rewrite. It takes the outcome and the new text."""


def rewrite(outcome: Outcome, rewriter: Rewriter, find_leaks: FindLeaks, max_repairs: int) -> Anonymized:
    outcome, fixed = _with_name_parts(outcome), typed_fields(outcome.document)

    def change(text: str, ask: Callable[[str], str], *, only_prose: bool) -> str:
        is_structured = outcome.document.body.is_structured
        return rewrite_strings(text, ask, fixed, only_prose=only_prose) if is_structured else ask(text)

    text, repairs = change(outcome.anonymized_text or "", rewriter.rewrite, only_prose=True), 0
    while (leaks := find_leaks(outcome, text).leaks) and repairs < max_repairs:
        repairs += 1
        text = change(text, partial(rewriter.repair, leaks=leaks, attempt=repairs), only_prose=False)
    review = bool(leaks) or outcome.candidates is None  # a rewrite that no judge checked is not known to be safe
    return Anonymized(text, cells=outcome.cells, rewritten=True, needs_human_review=review, repairs=repairs)


def _with_name_parts(outcome: Outcome) -> Outcome:
    """Coverage asks whether "Nora Vance" still stands. A text that says "Ms Vance" is not fit to share either."""
    if not (judgement := outcome.judgement):
        return outcome
    parts = [
        Candidate(word, name.label, "It is part of a name.")
        for name in judgement.candidates
        if root(name.label) == "person"
        for word in _NAME_WORD.findall(name.value)
        if word.lower() not in NOT_NAME_PARTS
    ]
    return outcome.with_result(replace(judgement, candidates=(*judgement.candidates, *parts)))

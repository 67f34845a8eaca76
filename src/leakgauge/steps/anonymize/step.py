"""The anonymize step. In rewrite mode it makes the draft that the rewriter reads."""

from collections.abc import Iterable, Sequence

from leakgauge.core.outcomes import Outcome
from leakgauge.runtime.apply_strategies import Replace, replace_in_each, replacement_fingerprint
from leakgauge.runtime.context import Context
from leakgauge.runtime.schemas.batch import Rows
from leakgauge.runtime.schemas.rows import REPLACED_FRAMES, replaced_rows
from leakgauge.runtime.step import Step


def _anonymize(context: Context, outcomes: Sequence[Outcome]) -> Iterable[Rows]:
    def work(outcome: Outcome, replace: Replace) -> Rows:
        return replaced_rows(outcome.record.key, replace(outcome.record, outcome.entities))

    return replace_in_each("anonymize", context, outcomes, work)


ANONYMIZE = Step("anonymize", REPLACED_FRAMES, lambda outcome: outcome.detected, replacement_fingerprint, _anonymize)

"""The repair step. The coverage frames stay as they are: a judge cannot grade its own fixes."""

from collections.abc import Iterable, Sequence

from leakgauge.core.outcomes import Outcome
from leakgauge.core.overlaps import resolve_overlaps
from leakgauge.core.records import Span
from leakgauge.runtime.apply_strategies import Replace, replace_in_each, replacement_fingerprint
from leakgauge.runtime.context import Context
from leakgauge.runtime.schemas.batch import Rows
from leakgauge.runtime.schemas.rows import REPLACED_FRAMES, replaced_rows, span_rows
from leakgauge.runtime.step import Step, is_anonymized


def _repair(context: Context, outcomes: Sequence[Outcome]) -> Iterable[Rows]:
    def work(outcome: Outcome, replace: Replace) -> Rows:
        record, leaks = outcome.record, outcome.coverage.leaks if outcome.coverage else []
        found = [Span(*place, context.shareable_label(leak.label)) for leak in leaks for place in leak.occurrences]
        output = replace(record, resolve_overlaps([*outcome.entities, *found]) if found else outcome.entities)
        repaired = {"repairs": span_rows(record, resolve_overlaps(found))}
        return {**replaced_rows(record.key, output, repairs=len(leaks)), **repaired}

    return replace_in_each("repair", context, outcomes, work)


REPAIR = Step("repair", (*REPLACED_FRAMES, "repairs"), is_anonymized, replacement_fingerprint, _repair)

"""The repair step. The coverage frames stay as they are: a judge cannot grade its own fixes."""

from collections.abc import Iterable, Sequence

from leakgauge.anonymize.step import Replace, replace_in_each, replacement_fingerprint
from leakgauge.detect.overlaps import resolve_overlaps
from leakgauge.engine.context import Context
from leakgauge.engine.step import Step, is_anonymized
from leakgauge.outcomes import Outcome
from leakgauge.records import Span
from leakgauge.schemas.batch import Rows
from leakgauge.schemas.rows import anonymized_rows, span_rows


def _repair(context: Context, outcomes: Sequence[Outcome]) -> Iterable[Rows]:
    def work(outcome: Outcome, replace: Replace) -> Rows:
        record, leaks = outcome.record, outcome.coverage.leaks if outcome.coverage else []
        found = [Span(*place, context.shareable_label(leak.label)) for leak in leaks for place in leak.occurrences]
        text = replace(record.text, resolve_overlaps([*outcome.entities, *found]) if found else outcome.entities)
        repaired = {"repairs": span_rows(record, resolve_overlaps(found))}
        return {**anonymized_rows(record.key, text, repairs=len(leaks)), **repaired}

    return replace_in_each("repair", context, outcomes, work)


REPAIR = Step("repair", ("anonymized", "repairs"), is_anonymized, replacement_fingerprint, _repair)

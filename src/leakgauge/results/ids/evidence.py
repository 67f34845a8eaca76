"""What one record says about its id."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from leakgauge.core.labels import LABELS, OTHER
from leakgauge.core.outcomes import COVERED, ID_CELL, Outcome
from leakgauge.core.records import Record, Span
from leakgauge.text.id_forms import is_distinctive
from leakgauge.text.json_text.document import values_at


class IdEvidence(NamedTuple):
    row: int
    id: str
    """Empty where the output has no place for it."""
    hidden: Sequence[tuple[str, str]]
    """The label and the value of all that the record's output hides."""
    screened: Sequence[str] = ()
    """The labels of what the screen found in the id itself."""


def evidence_of(outcome: Outcome, *, shows_id: bool = True) -> IdEvidence:
    record = outcome.record
    hidden = hidden_values(record, (*outcome.entities, *outcome.repaired_spans))
    if outcome.rewritten:
        hidden += _rewritten_away(outcome)
    screened = [label for column, label in outcome.personal_cells if column == ID_CELL]
    if any(failure.step == "screen" for failure in outcome.failures):
        screened.append(OTHER)
    return IdEvidence(record.row, record.id if shows_id else "", hidden, screened)


def hidden_values(record: Record, masks: Iterable[Span]) -> list[tuple[str, str]]:
    text = record.text
    has_escapes = "\\" in text  # parsing is slow
    values = values_at(text, masks) if has_escapes else ((span, text[span.start : span.end]) for span in masks)
    return [*((span.label, value) for span, value in values), *((cell.label, cell.value) for cell in record.cells)]


def _rewritten_away(outcome: Outcome) -> Iterator[tuple[str, str]]:
    """No span says what a rewrite has taken out."""
    findings = outcome.coverage.findings if outcome.coverage else ()
    # A judge makes up labels of its own, and one of them may quote the record.
    yield from ((one.label if one.label in LABELS else OTHER, one.value) for one in findings if one.verdict in COVERED)
    name = outcome.record.id
    if is_distinctive(name) and name in outcome.record.text and name not in (outcome.anonymized_text or ""):
        yield OTHER, name

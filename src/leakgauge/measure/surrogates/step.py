"""The step that lists each record's surrogates and checks them by rule."""

from collections.abc import Iterator

from leakgauge.anonymize.replacer import Replacer
from leakgauge.anonymize.strategies import Substitute
from leakgauge.detect.known.spans import mention_behind
from leakgauge.model.body import Body
from leakgauge.model.document import Cell, Trait
from leakgauge.model.outcomes import Outcome, Pair, Surrogates
from leakgauge.model.spans import Span


def check_surrogates(outcome: Outcome, replacer: Replacer) -> Surrogates:
    from leakgauge.measure.surrogates.rules import apply_rules  # a run with no surrogates need not load its libraries

    pairs = tuple(dict.fromkeys(_substituted(outcome, replacer)))
    return Surrogates(pairs, tuple(apply_rules(pairs)))


def _substituted(outcome: Outcome, replacer: Replacer) -> Iterator[Pair]:
    """The row's typed cells, then the text's values in reading order."""
    document, edits = outcome.document, outcome.anonymized.edits if outcome.anonymized else None
    for cell in document.cells_beside_text:
        if isinstance(strategy := replacer.strategy_of_cell(cell), Substitute) and not cell.is_missing:
            yield Pair(cell.label, cell.value.strip(), outcome.cells[cell.column].strip(), _day_first(cell, strategy))
    for edit in edits or ():
        span = Span(edit.start, edit.end, edit.label)
        if isinstance(strategy := replacer.strategy_of_span(document, span), Substitute):
            written = document.text[edit.start : edit.end], edit.text
            value, surrogate = (_as_read(one, span, document.body).strip() for one in written)
            known = mention_behind(document.text, span, document.known)
            order = _day_first(known.cell, strategy) if known and known.cell.value == value else None
            if not (known and known.cell.is_missing):
                yield Pair(edit.label, value, surrogate, order)


def _day_first(cell: Cell, strategy: Substitute) -> bool | None:
    return strategy.day_first if Trait.OPEN_ORDER in cell.traits else cell.traits.day_first


def _as_read(written: str, place: Span, body: Body) -> str:
    """Without a field's escapes, and the quotes that a number's surrogate may need."""
    if not body.is_structured:
        return written
    field, _ = next(body.parts(body.from_source(place)))
    plain = body.unescape(written, field.depth)
    return plain.strip('"') if field.kind == "number" else plain

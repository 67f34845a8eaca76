"""The step that lists each record's surrogates and checks them by rule."""

from collections.abc import Iterator, Sequence

from leakgauge.config.strategies import Substitute
from leakgauge.core.outcomes import Outcome
from leakgauge.core.records import JSON_COLUMN, Cell, Span
from leakgauge.core.surrogates import RULES_STEP, Pair
from leakgauge.core.traits import Trait
from leakgauge.runtime.apply_strategies import replacement_fingerprint
from leakgauge.runtime.context import Context
from leakgauge.runtime.replacer import Replacer
from leakgauge.runtime.schemas.batch import Rows
from leakgauge.runtime.schemas.surrogate_rows import check_rows
from leakgauge.runtime.step import Step
from leakgauge.text.json_text.document import JsonText, parse_json
from leakgauge.text.json_text.escapes import unescape
from leakgauge.text.known.spans import mention_behind


def _substituted(outcome: Outcome, replacer: Replacer) -> Iterator[Pair]:
    """The row's typed cells, then the text's values in reading order."""
    record, document = outcome.record, parse_json(outcome.record.text)
    for cell in () if record.column == JSON_COLUMN else record.cells:  # a nested row's cells stand in its text
        if isinstance(strategy := replacer.strategy_of_cell(cell), Substitute) and not cell.is_missing:
            yield Pair(cell.label, cell.value.strip(), outcome.cells[cell.column].strip(), _day_first(cell, strategy))
    for edit in outcome.edits or ():
        span = Span(edit.start, edit.end, edit.label)
        if isinstance(strategy := replacer.strategy_of_span(record, span), Substitute):
            written = record.text[edit.start : edit.end], edit.text
            value, surrogate = (_as_read(one, span, document).strip() for one in written)
            known = mention_behind(record.text, span, record.known)
            order = _day_first(known.cell, strategy) if known and known.cell.value == value else None
            if not (known and known.cell.is_missing):
                yield Pair(edit.label, value, surrogate, order)


def _day_first(cell: Cell, strategy: Substitute) -> bool | None:
    return strategy.day_first if Trait.OPEN_ORDER in cell.traits else cell.traits.day_first


def _as_read(written: str, place: Span, document: JsonText | None) -> str:
    """Without JSON's escapes, and the quotes that a number's surrogate may need."""
    if document is None:
        return written
    leaf, _ = next(document.parts(document.from_source(place)))
    plain = unescape(written, leaf.depth)
    return plain.strip('"') if leaf.kind == "number" else plain


def _check(context: Context, outcomes: Sequence[Outcome]) -> Iterator[Rows]:
    from leakgauge.steps.surrogates.rules import apply_rules  # a run with no surrogates need not load its libraries

    replacer = Replacer(context.settings, context.key)
    for outcome in outcomes:
        key, pairs = outcome.record.key, list(dict.fromkeys(_substituted(outcome, replacer)))
        yield {
            "substituted": [(key,)],
            "surrogates": [(key, pair.label, pair.value, pair.surrogate) for pair in pairs],
            "surrogate_checks": check_rows(key, pairs, apply_rules(pairs)),
        }


CHECK_SURROGATES = Step(
    RULES_STEP,
    ("substituted", "surrogates", "surrogate_checks"),
    lambda outcome: outcome.edits is not None,
    replacement_fingerprint,
    _check,
)

"""The step that lists each record's surrogates and checks them by rule."""

from collections.abc import Iterator, Sequence

from leakgauge.anonymize.replacer import Replacer
from leakgauge.anonymize.step import replacement_fingerprint
from leakgauge.anonymize.strategies import Substitute
from leakgauge.detect.known.spans import mention_behind
from leakgauge.model.document import JSON_COLUMN, Cell, Trait
from leakgauge.model.json_body import JsonBody, parse_json
from leakgauge.model.json_values import unescape
from leakgauge.model.outcomes import RULES_STEP, Outcome, Pair
from leakgauge.model.spans import Span
from leakgauge.pipeline.context import Context
from leakgauge.pipeline.schemas.batch import Rows
from leakgauge.pipeline.schemas.surrogate_rows import check_rows
from leakgauge.pipeline.step import Step


def _substituted(outcome: Outcome, replacer: Replacer) -> Iterator[Pair]:
    """The row's typed cells, then the text's values in reading order."""
    document, body = outcome.document, parse_json(outcome.document.text)
    for cell in () if document.column == JSON_COLUMN else document.cells:  # a nested row's cells stand in its text
        if isinstance(strategy := replacer.strategy_of_cell(cell), Substitute) and not cell.is_missing:
            yield Pair(cell.label, cell.value.strip(), outcome.cells[cell.column].strip(), _day_first(cell, strategy))
    for edit in outcome.edits or ():
        span = Span(edit.start, edit.end, edit.label)
        if isinstance(strategy := replacer.strategy_of_span(document, span), Substitute):
            written = document.text[edit.start : edit.end], edit.text
            value, surrogate = (_as_read(one, span, body).strip() for one in written)
            known = mention_behind(document.text, span, document.known)
            order = _day_first(known.cell, strategy) if known and known.cell.value == value else None
            if not (known and known.cell.is_missing):
                yield Pair(edit.label, value, surrogate, order)


def _day_first(cell: Cell, strategy: Substitute) -> bool | None:
    return strategy.day_first if Trait.OPEN_ORDER in cell.traits else cell.traits.day_first


def _as_read(written: str, place: Span, body: JsonBody | None) -> str:
    """Without JSON's escapes, and the quotes that a number's surrogate may need."""
    if body is None:
        return written
    leaf, _ = next(body.parts(body.from_source(place)))
    plain = unescape(written, leaf.depth)
    return plain.strip('"') if leaf.kind == "number" else plain


def _check(context: Context, outcomes: Sequence[Outcome]) -> Iterator[Rows]:
    from leakgauge.measure.surrogates.rules import apply_rules  # a run with no surrogates need not load its libraries

    replacer = Replacer(context.settings, context.key)
    for outcome in outcomes:
        key, pairs = outcome.document.key, list(dict.fromkeys(_substituted(outcome, replacer)))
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
